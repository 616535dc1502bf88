"""Times `tagsift extract` beside FastWARC with turbohtml or Resiliparse.

    cargo build --release && python benches/extract/speed.py [CASE...]

Both sides read a file and find each page's URL, title, text and absolute links. tagsift is timed as
a whole process that also writes JSON. The peer is timed inside this process, and writes nothing.
A second peer is FastWARC with Resiliparse, the usual pipeline. It leaves links as they are written.
In the case main-content, they find each page's URL and main content, which ours writes as Markdown.
Each round runs every side. A ratio is the median of the rounds' ratios. MB/s is of HTML.
"""

import gzip
import itertools
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from operator import truediv
from pathlib import Path
from statistics import median
from typing import cast

import deflate
import turbohtml
import zstandard
from fastwarc.warc import ArchiveIterator, WarcRecordType
from resiliparse.extract.html2text import extract_plain_text
from resiliparse.parse.html import HTMLTree
from workload import ARCHIVE_FIELDS, TAGSIFT, pages, records

ROUNDS = 3
COPIES = 5
SMALL_FILES = 50_000
UTF8 = "text/html; charset=utf-8"
SELECTIONS = ["heading=h1", 'image=meta[property="og:image"]@content', "lead=.content p, #main p"]

Page = tuple[str | None, str | None, str, list[str]]
Sides = dict[str, Callable[[], object]]


def peer_page(body: bytes, url: str | None, charset: str | None) -> Page:
    document = turbohtml.parse(body, encoding=charset, positions=False)
    title = document.select_one("title")
    if url:
        document.resolve_links(document.base_url(url))
    links = cast(list[str], document.xpath("//a/@href"))
    return url, None if title is None else title.text, document.to_text(), links


def peer_archive(path: Path) -> Iterator[Page]:
    kind = WarcRecordType.response
    for found in ArchiveIterator(str(path), record_types=kind):
        yield peer_page(found.reader.read(), found.headers["WARC-Target-URI"], found.http_charset)


def resiliparse_archive(path: Path) -> Iterator[Page]:
    for found in ArchiveIterator(str(path), record_types=WarcRecordType.response):
        url = found.headers["WARC-Target-URI"]
        tree = HTMLTree.parse_from_bytes(found.reader.read(), found.http_charset or "utf-8")
        # A loop over the list itself, not over a slice, is hundreds of times slower.
        anchors = tree.document.query_selector_all("a[href]")[:] if tree.document else []
        links = [anchor.getattr("href") or "" for anchor in anchors]
        yield url, tree.title, extract_plain_text(tree), links


def peer_main_content(path: Path) -> Iterator[tuple[str, str]]:
    for found in ArchiveIterator(str(path), record_types=WarcRecordType.response):
        tree = HTMLTree.parse_from_bytes(found.reader.read(), found.http_charset or "utf-8")
        yield found.headers["WARC-Target-URI"], extract_plain_text(tree, main_content=True)


def peer_folder(path: Path) -> Iterator[Page]:
    return (peer_page(file.read_bytes(), None, None) for file in path.glob("*/*"))


def extract(path: Path, *options: str, output: int = subprocess.DEVNULL) -> bytes:
    command = [TAGSIFT, "extract", "--quiet", *options, str(path)]
    return subprocess.run(command, stdout=output, check=True).stdout


def compare(
    name: str, path: Path, size: int, peer: Callable[[Path], Iterator[Page]], more: Sides
) -> None:
    """Prints the speed of each side, after checking that both find about the same."""
    lines = extract(path, "--fields=links", output=subprocess.PIPE).splitlines()
    ours = [len(json.loads(line)["links"]) for line in lines]
    theirs = [len(links) for *_, links in peer(path)]
    if len(ours) != len(theirs) or abs(sum(ours) - sum(theirs)) > 0.03 * sum(theirs):
        sys.exit(f"{name}: {len(ours)} pages, {sum(ours)} links; peer {len(theirs)}, {sum(theirs)}")

    sides: Sides = {
        "peer": lambda: sum(1 for _ in peer(path)),
        "tagsift, 1 core": partial(extract, path, "--jobs=1", f"--fields={ARCHIVE_FIELDS}"),
        "tagsift, 2 cores": partial(extract, path, "--jobs=2", f"--fields={ARCHIVE_FIELDS}"),
        "tagsift, 1 core, all fields": partial(extract, path, "--jobs=1"),
        **more,
    }
    race(f"{name}: {len(ours)} pages, {size / 1e6:.0f} MB, {sum(ours)} links", sides, size)


def race(heading: str, sides: Sides, size: int) -> None:
    times: dict[str, list[float]] = {side: [] for side in sides}
    for _, (side, run) in itertools.product(range(ROUNDS), sides.items()):
        start = time.perf_counter()
        run()
        times[side].append(time.perf_counter() - start)
    print(f"\n{heading}")
    print(f"{'':30}{'MB/s':>8}{'x peer':>10}{'x 1 core':>10}")
    for side, own in times.items():
        ratios = [median(map(truediv, times[other], own)) for other in ("peer", "tagsift, 1 core")]
        print(f"{side:30}{size / 1e6 / median(own):8.0f}{ratios[0]:10.2f}{ratios[1]:10.2f}")


def archive(name: str, folder: Path) -> None:
    legacy = name == "legacy"
    # UTF-16 with no byte order mark is skipped by us, and read as garbage by the peer.
    bodies = [body for body in pages("legacy" if legacy else "web") if b"\0" not in body[:2]]
    size = sum(map(len, bodies))
    copies = COPIES * round(44e6 / size) // (2 if legacy else 1)
    plain = list(records(bodies, "text/html" if legacy else UTF8))
    more: Sides = {}
    path = folder / "archive"
    if name == "whole-gzip":
        content = bytes(deflate.gzip_compress(b"".join(plain) * copies, 6))
    elif name == "zstd":
        content = (
            b"".join(map(zstandard.ZstdCompressor(write_checksum=True).compress, plain)) * copies
        )
    elif name == "plain":
        content = b"".join(plain) * copies
    else:
        members = [gzip.compress(one, 6) for one in plain] * copies
        content = b"".join(members)
        selections = [f"--select={selection}" for selection in SELECTIONS]
        more["tagsift, 1 core, 3 selections"] = partial(
            extract, path, "--jobs=1", "--fields=url", *selections
        )
        more["FastWARC with Resiliparse"] = lambda: sum(1 for _ in resiliparse_archive(path))
        more["libdeflate, inflating only"] = lambda: sum(
            len(deflate.gzip_decompress(member)) for member in members
        )
    path.write_bytes(content)
    compare(name, path, size * copies, peer_archive, more)


def main_content(name: str, folder: Path) -> None:
    bodies, path = pages("web"), folder / "archive"
    path.write_bytes(b"".join(gzip.compress(one, 6) for one in records(bodies, UTF8)) * COPIES)
    lines = extract(path, "--fields=main_text", output=subprocess.PIPE).splitlines()
    ours = [len(json.loads(line)["main_text"].split()) for line in lines]
    theirs = [len(text.split()) for _, text in peer_main_content(path)]
    if len(ours) != len(theirs) or not 0.5 < sum(ours) / sum(theirs) < 2:
        sys.exit(f"{name}: {len(ours)} pages, {sum(ours)} words; peer {len(theirs)}, {sum(theirs)}")
    sides: Sides = {
        "peer": lambda: sum(1 for _ in peer_main_content(path)),
        "tagsift, 1 core": partial(extract, path, "--jobs=1", "--fields=url,main_markdown"),
    }
    heading = f"{name}: {len(ours)} pages, {sum(ours)} words; the peer finds {sum(theirs)}"
    race(heading, sides, sum(map(len, bodies)) * COPIES)


def small_files(name: str, folder: Path) -> None:
    """Each file is 4 KB from the start of a page's body."""
    starts = [(page, max(page.find(b"<body"), 0)) for page in pages("web")]
    bodies = [page[at : at + 4096].decode(errors="ignore").encode() for page, at in starts]
    size = 0
    for number, body in zip(range(SMALL_FILES), itertools.cycle(bodies)):
        path = folder / str(number // 1000) / f"{number}.html"
        path.parent.mkdir(exist_ok=True)
        size += path.write_bytes(b"<!DOCTYPE html><meta charset=utf-8>" + body)
    compare(name, folder, size, peer_folder, {})


CASES = {
    **dict.fromkeys(["gzip", "zstd", "whole-gzip", "plain", "legacy"], archive),
    "main-content": main_content,
    "small-files": small_files,
}

if __name__ == "__main__":
    for case in sys.argv[1:] or CASES:
        if case not in CASES:
            sys.exit(f"the cases are {', '.join(CASES)}")
        with tempfile.TemporaryDirectory() as scratch:
            CASES[case](case, Path(scratch))
