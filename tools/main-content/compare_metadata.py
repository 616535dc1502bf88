#!/usr/bin/env python3
"""Scores `author` and `published` on the pages that have such a label, beside trafilatura's."""

import re

import extractor
import trafilatura
from corpus import labelled_pages
from score import Record


def is_right(field: str, found: str, wanted: str | list[str]) -> bool:
    """Dates must name the same day. Authors must have the same words, in any order."""
    if field == "date":
        return found[:10] == wanted[:10]
    found_words, wanted_words = (
        set(re.findall(r"\w+", str(names).lower())) - {"and", "und"} for names in (found, wanted)
    )
    return found_words == wanted_words


def of_trafilatura(html: bytes) -> Record:
    """With its defaults, which search the page's text too. Neither side is given the URL."""
    return trafilatura.extract_metadata(html).as_dict()


def main() -> None:
    pages = [
        page for page in labelled_pages() if page.truth.get("author") or page.truth.get("date")
    ]
    answers = {
        "tagsift": list(extractor.answers("metadata", pages)),
        f"trafilatura {trafilatura.__version__}": [of_trafilatura(page.html) for page in pages],
    }
    print(f"{'':<28}labels  right  wrong   null  right when given")
    for field in ("author", "date"):
        for name, found in answers.items():
            pairs = [
                (it[field], page.truth.get(field)) for it, page in zip(found, pages, strict=True)
            ]
            pairs = [(value, wanted) for value, wanted in pairs if wanted]
            given = [is_right(field, value, wanted) for value, wanted in pairs if value]
            counts = (sum(given), len(given) - sum(given), len(pairs) - len(given))
            shares = "".join(f"{count / len(pairs):7.1%}" for count in counts)
            print(f"{field:<8}{name:<20}{len(pairs):6}{shares}{sum(given) / len(given):18.1%}")


if __name__ == "__main__":
    main()
