"""`read_warc`: from paths, URLs or a file to the native reader."""

import os
from collections.abc import Iterable, Iterator, Mapping
from typing import Protocol, cast

from tagsift._arguments import OnProblem, reporter, settings
from tagsift._tagsift import Archive

# Each read takes the GIL, and from a remote file it may be a request.
CHUNK_SIZE = 1 << 20

Path = str | bytes | os.PathLike[str] | os.PathLike[bytes]


class BinaryFile(Protocol):
    def read(self, size: int, /) -> bytes | bytearray | memoryview | None: ...


def read_warc(
    path_or_file: Path | BinaryFile | Iterable[Path],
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
    url: str | None = None,
    jobs: int | None = None,
    on_problem: OnProblem = "warn",
) -> Archive:
    """The HTML pages of archives, folders and URLs, as dicts or as Arrow batches.

    Args:
        path_or_file: The path of an archive or a folder, a URL, or an iterable of anything that the
            command reads. Or an archive as any object whose `read(size)` gives bytes. That is left
            open, and what it raises reaches the caller.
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
        source: One archive's name in records and messages. By default its path, or else "-".
        url: The address of one folder, tar or zip file of pages.
        jobs: The number of threads that extract. One for each core by default. An open file is
            read on the caller's thread.
        on_problem: What happens when a part is damaged or refused. "warn" gives an
            `ArchiveWarning` and goes on at the next good record, but raises if the only input is
            no archive or cannot be read. "raise" always raises `ArchiveError`. A function is called
            with it.
    """
    given: Iterator[bytes] | list[str] | str
    if hasattr(path_or_file, "read"):
        given = _read_file(cast(BinaryFile, path_or_file))
        name = getattr(path_or_file, "name", None)
        only: str | None = os.fsdecode(name) if isinstance(name, str | bytes | os.PathLike) else "-"
    elif isinstance(path_or_file, bytes) and (b"\0" in path_or_file or b"\n" in path_or_file):
        raise TypeError("bytes are taken as a path; wrap an archive's content in io.BytesIO")
    elif isinstance(path_or_file, str | bytes | os.PathLike):
        given, only = _one(os.fsdecode(path_or_file))
    elif isinstance(path_or_file, Iterable):
        given, only = [_existing(os.fsdecode(path)) for path in path_or_file], None
    else:
        raise TypeError(f"expected a path or a binary file, not {type(path_or_file).__name__}")
    if isinstance(given, list) and source is not None:
        raise ValueError("source names one archive, given as a file or its path")
    if isinstance(given, list) and len(given) > 1 and url is not None:
        raise ValueError("url is the address of a single document or folder; give one")
    only = only if source is None else source
    return Archive._open(
        given,
        only or "",
        reporter(on_problem, only),
        settings(fields, select, encoding, keep_hidden, drop, markdown_links, markdown_images),
        str(status),
        max_page_size,
        url,
        jobs,
    )


def read_list(path: Path, prefix: str = "") -> list[str]:
    """The inputs in a list file, each after `prefix`, for `read_warc`.

    The list has one input on each line. It may be compressed, and `path` may be a URL.
    """
    return Archive._list(_existing(os.fsdecode(path)), prefix)


def _one(path: str) -> tuple[Iterator[bytes] | list[str] | str, str | None]:
    """What the native reader takes for `path`, and its `source` unless it is a folder."""
    if (source := Archive._url(path)) or os.path.isdir(path):
        return [path], source
    if not os.path.isfile(path):
        return _read_path(path), path
    # Python's own error names the file.
    with open(path, "rb"):
        return path, path


def _existing(path: str) -> str:
    if not Archive._url(path):
        os.stat(path)
    return path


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
