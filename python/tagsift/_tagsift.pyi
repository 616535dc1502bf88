from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Self, TypeAlias, final

from typing_extensions import Buffer, CapsuleType, disjoint_base

from tagsift._errors import Kind
from tagsift._types import Counts, Record

__all__ = [
    "Archive",
    "Cdata",
    "Character",
    "Comment",
    "Doctype",
    "EndTag",
    "ProcessingInstruction",
    "StartTag",
    "Stream",
    "Token",
    "__version__",
    "extract",
    "links",
    "run_command",
    "text",
    "tokenize",
]
__version__: str

_Html: TypeAlias = str | Buffer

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

@final
class Archive:
    @staticmethod
    def _open(
        chunks: Iterator[bytes],
        source: str,
        report: Callable[[str, Kind, int | None], None],
        fields: str | Iterable[str] | None,
        status: str,
        encoding: str | None,
        max_page_size: int | None,
    ) -> Archive: ...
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
def extract(
    html: _Html,
    url: str | None = None,
    content_type: str | None = None,
    *,
    encoding: str | None = None,
    fields: str | Iterable[str] | None = None,
) -> Record: ...
def links(
    html: _Html,
    url: str | None = None,
    content_type: str | None = None,
    *,
    encoding: str | None = None,
) -> list[str]: ...
def text(html: _Html, *, content_type: str | None = None, encoding: str | None = None) -> str: ...
def run_command(arguments: list[str]) -> int: ...
