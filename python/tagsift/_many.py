"""`extract_many`: from columns of pages to their records."""

import importlib
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Protocol, cast

from tagsift._arguments import OnProblem, reporter, settings
from tagsift._tagsift import Archive
from tagsift._types import Counts, Record


class Extracted(Protocol):
    """An `Archive` in which a row may be null."""

    def __iter__(self) -> Iterator[Record | None]: ...
    def __next__(self) -> Record | None: ...
    @property
    def counts(self) -> Counts: ...
    def close(self) -> None: ...
    def __arrow_c_schema__(self) -> object: ...
    def __arrow_c_stream__(self, requested_schema: object = None) -> object: ...


def extract_many(
    pages: object,
    urls: object = None,
    content_types: object = None,
    *,
    fields: str | Iterable[str] | None = None,
    select: Mapping[str, str] | None = None,
    keep_hidden: bool = False,
    drop: str | None = None,
    markdown_links: bool = True,
    markdown_images: bool = True,
    encoding: str | None = None,
    max_page_size: int | None = None,
    jobs: int | None = None,
    on_problem: OnProblem = "warn",
) -> Extracted:
    """A record for each page, in order and on all cores, as an Arrow stream or as dicts.

    A null page gives a row of nulls, or None. So does a page that is refused, after its problem has
    been reported. The other arguments are those of `read_warc`.

    Args:
        pages: An Arrow, Polars or pandas column, or any iterable, of text or bytes. Or a table
            with the column `html`, whose columns `url` and `content_type` count too.
        urls: A column with the address of each page.
        content_types: A column with the HTTP `Content-Type` of each page.
    """
    if pages is None:
        raise TypeError("pages must be a column or an iterable, not None")
    columns = _column(pages, "html"), _column(urls, "url"), _column(content_types, "content_type")
    taken = settings(fields, select, encoding, keep_hidden, drop, markdown_links, markdown_images)
    report = reporter(on_problem, None)
    records = Archive._open(columns, "-", report, taken, "2xx", max_page_size, None, jobs)
    return cast(Extracted, records)


def _column(given: Any, name: str) -> object:
    """`given` as the native reader takes it: Arrow's streams must be of tables."""
    if isinstance(given, str | bytes | bytearray | memoryview):
        raise TypeError(f"expected a column with one {name} a row, not {type(given).__name__}")
    if hasattr(given, "to_frame"):
        is_pandas = hasattr(given, "iloc")
        if is_pandas and getattr(given.dtype, "storage", None) != "pyarrow":
            return iter(given.astype(object).where(given.notna(), None))
        return given.to_frame(name=name)
    if hasattr(given, "iterchunks"):
        return importlib.import_module("pyarrow").table({name: given})
    return given
