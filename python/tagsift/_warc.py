"""`read_warc`: from a path or file to chunks for the native reader, and from its problems to
warnings or exceptions."""

import os
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Literal, Protocol, cast

from tagsift._errors import ArchiveError, ArchiveWarning, Kind
from tagsift._tagsift import Archive

# Each read takes the GIL, and from a remote file it may be a request.
CHUNK_SIZE = 1 << 20

Path = str | bytes | os.PathLike[str] | os.PathLike[bytes]


class BinaryFile(Protocol):
    def read(self, size: int, /) -> bytes | bytearray | memoryview | None: ...


def read_warc(
    path_or_file: Path | BinaryFile,
    *,
    fields: str | Iterable[str] | None = None,
    select: Mapping[str, str] | None = None,
    keep_hidden: bool = False,
    drop: str | None = None,
    markdown_links: bool = True,
    markdown_images: bool = True,
    status: int | str = "2xx",
    encoding: str | None = None,
    max_page_size: int | None = None,
    source: str | None = None,
    on_problem: Literal["warn", "raise"] | Callable[[ArchiveError], object] = "warn",
) -> Archive:
    """The HTML pages of a WARC archive (plain, gzip or zstd), as dicts or as Arrow batches.

    Args:
        path_or_file: A path, or any object whose `read(size)` gives bytes. That is left open, and
            what it raises reaches the caller.
        fields: The keys to fill; the others cost nothing. By default, `id` to `resources`.
        select: Maps names to `CSS` or `CSS@ATTRIBUTE`, and fills `selected` with the matches'
            texts or that attribute's values.
        keep_hidden: Keeps the text that a page hides.
        drop: A CSS selector whose matches are left out of all text and Markdown.
        markdown_links: With False, a link in Markdown is only its text.
        markdown_images: With False, Markdown has no images.
        status: The HTTP statuses to read, such as 200, "2xx,404" or "all".
        encoding: Overrides the encoding that pages declare.
        max_page_size: A page that decompresses to more bytes is refused. 64 MiB by default.
        source: The archive's name in records and messages. By default its path, or else "-".
        on_problem: What happens when a part is damaged or refused. "warn" gives an
            `ArchiveWarning` and goes on at the next good record, but raises `ArchiveError` for a
            file that is no WARC archive. "raise" always raises it. A function is called with it.
    """
    name: object = path_or_file
    if hasattr(path_or_file, "read"):
        chunks = _read_file(cast(BinaryFile, path_or_file))
        name = getattr(path_or_file, "name", None)
    elif isinstance(path_or_file, bytes) and (b"\0" in path_or_file or b"\n" in path_or_file):
        raise TypeError("bytes are taken as a path; wrap an archive's content in io.BytesIO")
    elif isinstance(path_or_file, str | bytes | os.PathLike):
        chunks = _read_path(path_or_file)
    else:
        raise TypeError(f"expected a path or a binary file, not {type(path_or_file).__name__}")
    if source is None:
        source = os.fsdecode(name) if isinstance(name, str | bytes | os.PathLike) else "-"
    if on_problem not in ("warn", "raise") and not callable(on_problem):
        raise ValueError(f'on_problem must be "warn", "raise" or a function, not {on_problem!r}')

    def report(message: str, kind: Kind, offset: int | None) -> None:
        problem = ArchiveError(message, kind, source, offset)
        if callable(on_problem):
            on_problem(problem)
        elif on_problem == "raise" or (kind == "refused" and offset is None):
            raise problem
        else:
            _warn(message)

    settings: dict[str, object] = {
        "fields": fields,
        "select": select,
        "encoding": encoding,
        "keep_hidden": bool(keep_hidden),
        "drop": drop,
        "no_links": not markdown_links,
        "no_images": not markdown_images,
    }
    return Archive._open(chunks, source, report, settings, str(status), max_page_size)


def _warn(message: str) -> None:
    # `warnings.warn` shows a text once, and two nameless files can be damaged at the same offset.
    warnings.warn_explicit(message, ArchiveWarning, "tagsift", 0, module="tagsift", registry=None)


def _read_path(path: Path) -> Iterator[bytes]:
    with open(path, "rb", buffering=0) as file:
        yield from _read_file(file)


def _read_file(file: BinaryFile) -> Iterator[bytes]:
    while True:
        chunk = file.read(CHUNK_SIZE)
        if chunk is None:
            raise BlockingIOError("read() returned None; the file must be in blocking mode")
        if isinstance(chunk, str):
            raise TypeError("read() returned str; open the file in binary mode")
        if len(chunk) == 0:
            return
        yield bytes(chunk)
