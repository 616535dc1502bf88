"""The exceptions and warnings. Malformed HTML causes none of them."""

from typing import Literal

Kind = Literal["damaged", "refused", "unreadable"]


class LimitError(ValueError):
    """A token, a tree or a record would be larger than its limit."""


class SelectorError(ValueError):
    """A CSS selector is invalid. `offset` is the index in `selector` of the fault."""

    def __init__(self, message: str, selector: str, offset: int) -> None:
        super().__init__(message, selector, offset)
        self.selector = selector
        self.offset = offset

    def __str__(self) -> str:
        return str(self.args[0])


class ArchiveError(ValueError):
    """A part of an archive was lost.

    `kind` is "damaged" for missing or wrong bytes, "refused" for a page past a limit or a file that
    is no archive, and "unreadable" for an input that could not be opened or downloaded.
    `offset` is where in `source`, or None for all of it.
    """

    def __init__(self, message: str, kind: Kind, source: str, offset: int | None) -> None:
        super().__init__(message, kind, source, offset)
        self.kind = kind
        self.source = source
        self.offset = offset

    def __str__(self) -> str:
        return str(self.args[0])


class ArchiveWarning(UserWarning):
    """A part of an archive was lost, and reading went on after it."""
