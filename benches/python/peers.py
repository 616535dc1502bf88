"""Times each call beside the fastest packages that do its job, and on two threads.

    TAGSIFT_PAGES=FOLDER python -m benches.python.peers [PART...]

The parts are text, links, tokenize, attributes, parse, scrape, main_text, markdown and threads.
The pages must be UTF-8. tagsift starts from bytes. Each peer gets bytes, or text that is already
decoded where that is faster for it. No side resolves links, which only some peers can do natively.
"""

import sys
from collections.abc import Callable
from functools import partial
from multiprocessing import get_context
from threading import Thread
from typing import Any

import htmd
import html_to_markdown
import turbohtml
from lxml import etree
from lxml.cssselect import CSSSelector
from resiliparse.extract.html2text import extract_plain_text
from resiliparse.parse.html import HTMLTree
from selectolax.lexbor import LexborHTMLParser

import tagsift
from benches.python.timing import pages, race

HIDDEN = ["script", "style", "template", "title"]
LXML = etree.HTMLParser(encoding="utf-8", collect_ids=False)
HREFS = "//a/@href | //area/@href"
LXML_HREFS = etree.XPath(HREFS, smart_strings=False)
SCRAPED = [
    "title",
    "h1",
    "a[href]",
    "div > p",
    'meta[property="og:title"]',
    "article img[src]",
    "ul li:nth-child(2) a",
    ".content p, #main p",
]
LXML_SCRAPED = [CSSSelector(css) for css in SCRAPED]

HTMD = htmd.create_options_with_skip_tags(HIDDEN)
HTML_TO_MARKDOWN = html_to_markdown.ConversionOptions(
    extract_metadata=False, preprocessing=html_to_markdown.PreprocessingOptions(enabled=False)
)
TAKE_TEXT = ("turbohtml", "htmd", "html-to-markdown")
# By what share of ours the sides' findings may differ. Each has its own idea of main content, and
# of how much of a link or an image Markdown needs.
TOLERANCE = {"main_text": 0.75, "markdown": 0.75}

Call = Callable[[Any], Any]


def selectolax_text(html: bytes) -> Any:
    tree = LexborHTMLParser(html)
    tree.strip_tags(HIDDEN)
    return tree.text(separator=" ")


def selectolax_links(html: bytes) -> Any:
    return [node.attrs["href"] for node in LexborHTMLParser(html).css("a[href], area[href]")]


def selectolax_tokens(html: bytes) -> None:
    """It has no tokenizer, so this walks its nodes, which have no end tags."""
    root: Any = LexborHTMLParser(html).root
    for node in root.traverse(include_text=True):
        _ = node.text_content or node.tag


def lxml_text(html: bytes) -> Any:
    tree = etree.fromstring(html, LXML)
    etree.strip_elements(tree, *HIDDEN, with_tail=False)
    return etree.tostring(tree, method="text", encoding="unicode")


def lxml_tokens(html: bytes) -> None:
    """Likewise; that is faster than its events."""
    for element in etree.fromstring(html, LXML).iter():
        _ = element.tag, element.text, element.tail


def turbohtml_tokens(html: str) -> None:
    for token in turbohtml.tokenize(html, capture_attributes=False):
        _ = token.tag or token.data


def tagsift_tokens(html: bytes) -> None:
    for token in tagsift.tokenize(html, encoding="utf-8"):
        _ = token.name or token.data


def turbohtml_attributes(html: str) -> None:
    start_tag = turbohtml.TokenType.START_TAG
    for token in turbohtml.tokenize(html):
        if token.type is start_tag:
            for _name, _value in token.attrs or ():
                pass


def tagsift_attributes(html: bytes) -> None:
    start_tag = tagsift.StartTag
    for token in tagsift.tokenize(html, encoding="utf-8"):
        if type(token) is start_tag:
            for _name, _value in token.attributes.items():
                pass


def scrape(page: Any) -> list[str]:
    """tagsift and turbohtml have the same names."""
    return [node.text for css in SCRAPED for node in page.select(css)]


def selectolax_scrape(html: bytes) -> list[str]:
    page = LexborHTMLParser(html)
    return [node.text() for css in SCRAPED for node in page.css(css)]


def lxml_scrape(html: bytes) -> list[str]:
    page = etree.fromstring(html, LXML)
    return [
        etree.tostring(node, method="text", encoding="unicode", with_tail=False)
        for select in LXML_SCRAPED
        for node in select(page)
    ]


CALLS: dict[str, dict[str, Call]] = {
    "text": {
        "tagsift": partial(tagsift.text, encoding="utf-8"),
        "turbohtml": lambda html: turbohtml.parse(html, positions=False).to_text(),
        "selectolax": selectolax_text,
        "lxml": lxml_text,
    },
    "links": {
        "tagsift": partial(tagsift.links, encoding="utf-8"),
        "turbohtml": lambda html: turbohtml.parse(html, positions=False).xpath(HREFS),
        "turbohtml, tokens": lambda html: [
            href
            for token in turbohtml.tokenize(html)
            if token.tag in ("a", "area") and (href := token.attr("href")) is not None
        ],
        "selectolax": selectolax_links,
        "lxml": lambda html: LXML_HREFS(etree.fromstring(html, LXML)),
    },
    "tokenize": {
        "tagsift": tagsift_tokens,
        "turbohtml": turbohtml_tokens,
        "decode, turbohtml": lambda html: turbohtml_tokens(html.decode()),
        "selectolax": selectolax_tokens,
        "lxml": lxml_tokens,
    },
    "attributes": {"tagsift": tagsift_attributes, "turbohtml": turbohtml_attributes},
    "parse": {
        "tagsift": partial(tagsift.parse, encoding="utf-8"),
        "turbohtml": partial(turbohtml.parse, positions=False),
        "selectolax": LexborHTMLParser,
        "lxml": partial(etree.fromstring, parser=LXML),
    },
    "scrape": {
        "tagsift": lambda html: scrape(tagsift.parse(html, encoding="utf-8")),
        "turbohtml": lambda html: scrape(turbohtml.parse(html, positions=False)),
        "selectolax": selectolax_scrape,
        "lxml": lxml_scrape,
    },
    "main_text": {
        "tagsift": partial(tagsift.main_text, encoding="utf-8"),
        "Resiliparse": lambda html: extract_plain_text(
            HTMLTree.parse_from_bytes(html, "utf-8"), main_content=True
        ),
    },
    "markdown": {
        "tagsift": partial(tagsift.markdown, encoding="utf-8"),
        "turbohtml": lambda html: turbohtml.parse(html, positions=False).to_markdown(),
        "htmd": lambda html: htmd.convert_html(html, HTMD),
        "html-to-markdown": lambda html: html_to_markdown.convert(html, HTML_TO_MARKDOWN).content,
    },
}


def each(call: Call, inputs: list[Any]) -> None:
    for html in inputs:
        call(html)


def found(workload: str, side: str, inputs: list[Any]) -> int | None:
    """How many letters, links, tokens, attributes or matches a side finds, if comparable."""
    tokenize: Any = {"tagsift": tagsift.tokenize, "turbohtml": turbohtml.tokenize}.get(side)
    if workload == "attributes":
        field = "attributes" if side == "tagsift" else "attrs"
        tokens = (token for html in inputs for token in tokenize(html))
        return sum(len(getattr(token, field, None) or ()) for token in tokens)
    if workload == "tokenize":
        return tokenize and sum(1 for html in inputs for _ in tokenize(html))
    if workload == "parse":
        return None
    results = map(CALLS[workload][side], inputs)
    return sum(sum(map(str.isalpha, one)) if isinstance(one, str) else len(one) for one in results)


def compare(workload: str, documents: list[bytes]) -> None:
    decoded = [html.decode() for html in documents]
    calls = CALLS[workload]
    inputs: dict[str, list[Any]] = {
        side: decoded if side.startswith(TAKE_TEXT) else documents for side in calls
    }
    amounts = {side: found(workload, side, inputs[side]) for side in calls}
    ours = amounts["tagsift"] or 0
    slack = ours * TOLERANCE.get(workload, 0.1)
    if any(amount is not None and abs(amount - ours) > slack for amount in amounts.values()):
        sys.exit(f"{workload}: the sides disagree: {amounts}")
    # Each page's best time is taken, so that a busy moment spoils only a few.
    numbers = range(len(documents))
    runs = {f"{side} {n}": partial(calls[side], inputs[side][n]) for side in calls for n in numbers}
    times = race(runs, rounds=5)
    best = {side: sum(times[f"{side} {n}"] for n in numbers) for side in calls}
    print(f"\n{workload:20}{'MB/s':>8}{'tagsift is':>12}{'found':>10}")
    for side, seconds in best.items():
        rate, ratio = sum(map(len, documents)) / 1e6 / seconds, seconds / best["tagsift"]
        print(f"{side:20}{rate:8.0f}{ratio:11.2f}x{amounts[side] or '':>10}")


def threads(documents: list[bytes]) -> None:
    """Each worker does all the pages. Processes show what the machine's two cores can give."""
    print(f"\n{'workers':20}{'1, MB/s':>8}{'2 threads':>12}{'2 processes':>13}")
    calls = {name: sides["tagsift"] for name, sides in CALLS.items()} | {"extract": tagsift.extract}
    work = documents * 3

    def run(kind: Callable[..., Any], count: int, call: Call) -> None:
        workers = [kind(target=each, args=(call, work)) for _ in range(count)]
        for worker in workers:
            worker.start()
        for worker in workers:
            worker.join()

    ways = {"one": (Thread, 1), "threads": (Thread, 2), "forks": (get_context("fork").Process, 2)}
    for name, call in calls.items():
        best = race({way: partial(run, *how, call) for way, how in ways.items()}, rounds=7)
        rate, twice = sum(map(len, work)) / 1e6 / best["one"], 2 * best["one"]
        print(f"{name:20}{rate:8.0f}{twice / best['threads']:11.2f}x{twice / best['forks']:12.2f}x")


if __name__ == "__main__":
    for workload in sys.argv[1:] or [*CALLS, "threads"]:
        if workload == "threads":
            threads(pages())
        else:
            compare(workload, pages())
