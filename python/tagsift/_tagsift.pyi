from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Literal, Self, TypeAlias, TypeVar, final, overload

from typing_extensions import Buffer, CapsuleType, disjoint_base

from tagsift._errors import Kind
from tagsift._types import Counts, Record

__all__ = [
    "Archive",
    "Cdata",
    "Character",
    "Comment",
    "Doctype",
    "Document",
    "EndTag",
    "Node",
    "ProcessingInstruction",
    "StartTag",
    "Stream",
    "Token",
    "__version__",
    "extract",
    "links",
    "main_markdown",
    "main_text",
    "markdown",
    "parse",
    "run_command",
    "text",
    "tokenize",
]
__version__: str

_Html: TypeAlias = str | Buffer
_NodeKind: TypeAlias = Literal[
    "element", "text", "comment", "doctype", "processing-instruction", "document", "fragment"
]
_T = TypeVar("_T")

@disjoint_base
class Token:
    @property
    def name(self) -> str | None: ...
    @property
    def data(self) -> str | None: ...

@final
class StartTag(Token):
    __match_args__ = ("name", "attributes", "self_closing")
    def __new__(
        cls, name: str, attributes: Mapping[str, str] | None = None, self_closing: bool = False
    ) -> Self: ...
    @property
    def name(self) -> str: ...
    @property
    def attributes(self) -> Mapping[str, str]: ...
    @property
    def self_closing(self) -> bool: ...

@final
class EndTag(Token):
    __match_args__ = ("name",)
    def __new__(cls, name: str) -> Self: ...
    @property
    def name(self) -> str: ...

@final
class Character(Token):
    __match_args__ = ("data",)
    def __new__(cls, data: str) -> Self: ...
    @property
    def data(self) -> str: ...

@final
class Comment(Token):
    __match_args__ = ("data",)
    def __new__(cls, data: str) -> Self: ...
    @property
    def data(self) -> str: ...

@final
class Cdata(Token):
    __match_args__ = ("data",)
    def __new__(cls, data: str) -> Self: ...
    @property
    def data(self) -> str: ...

@final
class Doctype(Token):
    __match_args__ = ("name", "public_id", "system_id", "force_quirks")
    def __new__(
        cls,
        name: str,
        public_id: str | None = None,
        system_id: str | None = None,
        force_quirks: bool = False,
    ) -> Self: ...
    @property
    def name(self) -> str: ...
    @property
    def public_id(self) -> str | None: ...
    @property
    def system_id(self) -> str | None: ...
    @property
    def force_quirks(self) -> bool: ...

@final
class ProcessingInstruction(Token):
    __match_args__ = ("target", "data")
    def __new__(cls, target: str, data: str) -> Self: ...
    @property
    def target(self) -> str: ...
    @property
    def data(self) -> str: ...

@final
class Stream:
    def __new__(
        cls,
        *,
        content_type: str | None = None,
        encoding: str | None = None,
        scripting: bool = False,
        max_token_size: int | None = None,
    ) -> Self: ...
    def feed(self, chunk: _Html) -> list[Token]: ...
    def finish(self) -> list[Token]: ...
    @property
    def encoding(self) -> str | None: ...

@disjoint_base
class Node:
    def select(self, css: str) -> list[Node]: ...
    def select_one(self, css: str) -> Node | None: ...
    def matches(self, css: str) -> bool: ...
    def closest(self, css: str) -> Node | None: ...
    def remove(self) -> None: ...
    def remove_matches(self, css: str) -> int: ...
    @overload
    def get(self, name: str, default: None = None) -> str | None: ...
    @overload
    def get(self, name: str, default: _T) -> str | _T: ...
    def __getitem__(self, name: str, /) -> str: ...
    def __contains__(self, name: str, /) -> bool: ...
    def visible_text(self, *, keep_hidden: bool = False, drop: str | None = None) -> str: ...
    def main_text(self, *, keep_hidden: bool = False, drop: str | None = None) -> str: ...
    def markdown(
        self,
        url: str | None = None,
        *,
        keep_hidden: bool = False,
        drop: str | None = None,
        links: bool = True,
        images: bool = True,
    ) -> str: ...
    def main_markdown(
        self,
        url: str | None = None,
        *,
        keep_hidden: bool = False,
        drop: str | None = None,
        links: bool = True,
        images: bool = True,
    ) -> str: ...
    def get_text(self, separator: str = "", strip: bool = False) -> str: ...
    @property
    def kind(self) -> _NodeKind: ...
    @property
    def name(self) -> str | None: ...
    @property
    def namespace(self) -> Literal["html", "svg", "math"] | None: ...
    @property
    def attributes(self) -> dict[str, str]: ...
    @property
    def text(self) -> str: ...
    @property
    def html(self) -> str: ...
    @property
    def inner_html(self) -> str: ...
    @property
    def document(self) -> Document: ...
    @property
    def parent(self) -> Node | None: ...
    @property
    def ancestors(self) -> list[Node]: ...
    @property
    def children(self) -> list[Node]: ...
    @property
    def child_elements(self) -> list[Node]: ...
    @property
    def descendants(self) -> list[Node]: ...
    @property
    def siblings(self) -> list[Node]: ...
    @property
    def next_sibling(self) -> Node | None: ...
    @property
    def previous_sibling(self) -> Node | None: ...
    @property
    def next_element_sibling(self) -> Node | None: ...
    @property
    def previous_element_sibling(self) -> Node | None: ...
    @property
    def content(self) -> Node | None: ...

@final
class Document(Node):
    @property
    def head(self) -> Node | None: ...
    @property
    def body(self) -> Node | None: ...
    @property
    def encoding(self) -> str | None: ...

@final
class Archive:
    @staticmethod
    def _open(
        input: Iterator[bytes] | list[str] | str | tuple[object, object, object],
        source: str,
        report: Callable[[str, Kind, str, int | None], None],
        settings: dict[str, object],
        status: str,
        max_page_size: int | None,
        url: str | None,
        jobs: int | None,
    ) -> Archive: ...
    @staticmethod
    def _url(path: str) -> str | None: ...
    @staticmethod
    def _list(list: str, prefix: str) -> list[str]: ...
    def __iter__(self) -> Self: ...
    def __next__(self) -> Record: ...
    @property
    def counts(self) -> Counts: ...
    def close(self) -> None: ...
    def __enter__(self) -> Self: ...
    def __exit__(self, *_exception: object) -> None: ...
    def __arrow_c_schema__(self) -> CapsuleType: ...
    def __arrow_c_stream__(self, requested_schema: object = None) -> CapsuleType: ...

def tokenize(
    html: _Html,
    *,
    content_type: str | None = None,
    encoding: str | None = None,
    scripting: bool = False,
) -> Iterator[Token]: ...
def parse(
    html: _Html,
    *,
    content_type: str | None = None,
    encoding: str | None = None,
    scripting: bool = False,
    fragment: str | None = None,
) -> Document: ...
def extract(
    html: _Html | Node,
    url: str | None = None,
    content_type: str | None = None,
    *,
    encoding: str | None = None,
    fields: str | Iterable[str] | None = None,
    select: Mapping[str, str] | None = None,
    keep_hidden: bool = False,
    drop: str | None = None,
    markdown_links: bool = True,
    markdown_images: bool = True,
) -> Record: ...
def links(
    html: _Html | Node,
    url: str | None = None,
    content_type: str | None = None,
    *,
    encoding: str | None = None,
) -> list[str]: ...
def text(
    html: _Html | Node,
    url: str | None = None,
    *,
    content_type: str | None = None,
    encoding: str | None = None,
    keep_hidden: bool = False,
    drop: str | None = None,
) -> str: ...
def main_text(
    html: _Html | Node,
    url: str | None = None,
    *,
    content_type: str | None = None,
    encoding: str | None = None,
    keep_hidden: bool = False,
    drop: str | None = None,
) -> str: ...
def markdown(
    html: _Html | Node,
    url: str | None = None,
    *,
    content_type: str | None = None,
    encoding: str | None = None,
    keep_hidden: bool = False,
    drop: str | None = None,
    links: bool = True,
    images: bool = True,
) -> str: ...
def main_markdown(
    html: _Html | Node,
    url: str | None = None,
    *,
    content_type: str | None = None,
    encoding: str | None = None,
    keep_hidden: bool = False,
    drop: str | None = None,
    links: bool = True,
    images: bool = True,
) -> str: ...
def run_command(arguments: list[str]) -> int: ...
