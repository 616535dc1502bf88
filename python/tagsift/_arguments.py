"""The arguments that `read_warc` and `extract_many` share, as the native reader takes them."""

import warnings
from collections.abc import Callable, Iterable, Mapping
from typing import Literal

from tagsift._errors import ArchiveError, ArchiveWarning, Kind

OnProblem = Literal["warn", "raise"] | Callable[[ArchiveError], object]


def settings(
    fields: str | Iterable[str] | None,
    select: Mapping[str, str] | None,
    encoding: str | None,
    keep_hidden: bool,
    drop: str | None,
    markdown_links: bool,
    markdown_images: bool,
) -> dict[str, object]:
    return {
        "fields": fields,
        "select": select,
        "encoding": encoding,
        "keep_hidden": bool(keep_hidden),
        "drop": drop,
        "no_links": not markdown_links,
        "no_images": not markdown_images,
    }


def reporter(
    on_problem: OnProblem, only: str | None
) -> Callable[[str, Kind, str, int | None], None]:
    """What the native reader calls with each problem. `only` is the source, if there is one."""
    if on_problem not in ("warn", "raise") and not callable(on_problem):
        raise ValueError(f'on_problem must be "warn", "raise" or a function, not {on_problem!r}')

    def report(message: str, kind: Kind, source: str, offset: int | None) -> None:
        problem = ArchiveError(message, kind, source, offset)
        # A member of a tar or zip file has the file's source, a slash and its own name.
        is_whole_input = only is not None and not source.startswith(f"{only}/")
        if callable(on_problem):
            on_problem(problem)
        elif on_problem == "raise" or (is_whole_input and kind == "refused" and offset is None):
            raise problem
        elif only is not None and kind == "unreadable":
            raise OSError(message)
        else:
            _warn(message)

    return report


def _warn(message: str) -> None:
    # `warnings.warn` shows a text once, and two nameless files can be damaged at the same offset.
    warnings.warn_explicit(message, ArchiveWarning, "tagsift", 0, module="tagsift", registry=None)
