"""The shapes of the dicts, for type checkers."""

from typing import NotRequired, TypedDict


class Meta(TypedDict):
    name: str
    content: str


class Link(TypedDict):
    url: str
    text: str
    rel: str | None


class Resource(TypedDict):
    url: str
    tag: str
    attribute: str
    rel: str | None
    type: str | None
    hreflang: str | None
    alt: str | None


class Header(TypedDict):
    name: str
    value: str


class Record(TypedDict):
    """What is kept of a page. It has the keys in `fields`: by default, up to `resources`."""

    id: str | None
    url: str | None
    date: str | None
    status: int | None
    truncated: bool | None
    source: str | None
    offset: int | None
    length: int | None
    encoding: str | None
    title: str | None
    lang: str | None
    canonical: str | None
    meta: list[Meta]
    json_ld: list[str]
    text: str
    links: list[Link]
    resources: list[Resource]
    html: str
    headers: list[Header]
    warc_headers: list[Header]
    robots: list[str]
    redirect: str | None
    selected: dict[str, list[str]]
    markdown: str
    main_text: str
    main_markdown: str
    description: str | None
    author: str | None
    published: str | None


class Counts(TypedDict):
    """What has been read, skipped and lost. `skipped` has a count for each reason that applied."""

    pages: int
    truncated: int
    html_bytes: int
    input_bytes: int
    damaged: int
    refused: int
    unreadable: NotRequired[int]
    skipped: dict[str, int]
