"""The labelled pages, their folds, and older-looking copies of them."""

import os
import re
import zlib
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import urlsplit

from score import Record, load
from warcio.archiveiterator import ArchiveIterator

SETS = ("wcxb", "zyte", "trafilatura", "magic")
FOLDS = 5
#: These are part of the ending in a host such as example.co.uk.
SECOND_LEVELS = {"ac", "co", "com", "edu", "go", "gov", "net", "or", "org"}

SECTION_TAG = re.compile(
    rb"<(/?)(?:article|aside|figcaption|figure|footer|header|main|nav|section)\b", re.IGNORECASE
)
ROLE = re.compile(rb"\s(?:role|itemprop)=", re.IGNORECASE)
NAME = re.compile(rb"\s(?:class|id)=", re.IGNORECASE)


@dataclass(frozen=True)
class Page:
    set: str
    truth: Record
    html: bytes
    site: str
    #: A copy stands for pages in languages whose words the model does not know.
    is_copy: bool = False

    @property
    def fold(self) -> int:
        return zlib.crc32(self.site.encode()) % FOLDS


def site(truth: Record) -> str:
    """The name that a host shares with its subdomains, other endings and archived copies."""
    url = (truth.get("url") or truth["id"]).lower()
    url = re.sub(r"^https?://web\.archive\.org/web/\w+/", "", url)
    labels = (urlsplit(url).hostname or url).split(".")
    if len(labels) > 2 and labels[-2] in SECOND_LEVELS:
        return labels[-3]
    return labels[-2:][0]


def labelled_pages() -> list[Page]:
    folder = Path(os.environ["TAGSIFT_DATA"], "content")
    pages = []
    for name in SETS:
        with (folder / f"{name}.warc.gz").open("rb") as archive:
            html = {
                record.rec_headers["WARC-Record-ID"]: record.raw_stream.read()
                for record in ArchiveIterator(archive)
            }
        truths = load(folder / f"{name}.jsonl")
        pages += [Page(name, truth, html[truth["id"]], site(truth)) for truth in truths]
    return pages


def aged(page: Page, *, keep_names: bool) -> Page:
    """The page as it might be without HTML5's sections, and perhaps without classes and ids."""
    html = ROLE.sub(b" data-role=", SECTION_TAG.sub(rb"<\1div", page.html))
    return replace(page, html=html if keep_names else NAME.sub(b" data-name=", html), is_copy=True)


def with_copies(pages: list[Page]) -> list[Page]:
    """The pages, and an aged copy of every third article. A copy is in the fold of its page."""
    articles = [page for page in pages if page.truth["type"] == "article"][::3]
    return pages + [aged(page, keep_names=index % 2 == 0) for index, page in enumerate(articles)]
