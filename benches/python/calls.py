"""Times every call of the Python module, on small and large inputs.

TAGSIFT_PAGES=FOLDER python -m benches.python.calls [pages] [archives]
"""

import gzip
import subprocess
import sys
import tempfile
from collections import deque
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

import pyarrow as pa

import tagsift
from benches.extract.workload import records
from benches.python.timing import URL, Sides, pages, race

SNIPPET = b'<p class="note">Fish &amp; <a href="/chips">chips</a></p>'
FEW_FIELDS = "url,title,text,links"


def drain(items: Iterable[object]) -> None:
    deque(items, maxlen=0)


def attributes(html: bytes) -> None:
    for token in tagsift.tokenize(html):
        if isinstance(token, tagsift.StartTag):
            token.attributes.items()


def hrefs(html: bytes) -> None:
    for token in tagsift.tokenize(html):
        match token:
            case tagsift.StartTag("a", {"href": _}):
                pass


def stream(size: int, html: bytes) -> None:
    tokens = tagsift.Stream()
    for at in range(0, len(html), size):
        tokens.feed(html[at : at + size])
    tokens.finish()


CALLS: dict[str, Callable[[bytes], object]] = {
    "text": tagsift.text,
    "text(bytes.decode())": lambda html: tagsift.text(html.decode(errors="replace")),
    "links": tagsift.links,
    "links, resolved": partial(tagsift.links, url=URL),
    "extract": partial(tagsift.extract, url=URL),
    "tokenize": lambda html: drain(tagsift.tokenize(html)),
    "tokenize, attributes": attributes,
    "tokenize, match": hrefs,
    "Stream, 64 KiB": partial(stream, 64 << 10),
    "Stream, 1 KiB": partial(stream, 1 << 10),
}


def cut(documents: list[bytes]) -> list[bytes]:
    """2 KB from the middle of each page."""
    middles = (html[html.find(b"<", len(html) // 2) :][:2000] for html in documents)
    return [html.decode(errors="ignore").encode() for html in middles]


def time_pages(documents: list[bytes]) -> None:
    sets = {
        "snippet": [SNIPPET] * 20_000,
        "2 KB": cut(documents) * 10,
        "pages": documents,
        "one huge": [b"<meta charset=utf-8>" + b"".join(documents[::2])],
    }
    print(f"{'MB/s (µs a call)':22}" + "".join(f"{name:>18}" for name in sets))
    for name, call in CALLS.items():
        sides: Sides = {
            key: partial(lambda call, inputs: drain(map(call, inputs)), call, inputs)
            for key, inputs in sets.items()
        }
        cells = (
            f"{sum(map(len, sets[key])) / 1e6 / time:.0f} ({time * 1e6 / len(sets[key]):.1f})"
            for key, time in race(sides).items()
        )
        print(f"{name:22}" + "".join(f"{cell:>18}" for cell in cells))


def write_archive(path: Path, documents: list[bytes], copies: int) -> int:
    """Writes a gzip member a record, and returns the size of the HTML."""
    plain = records(documents, "text/html; charset=utf-8")
    path.write_bytes(b"".join(gzip.compress(record, 6) for record in plain) * copies)
    return sum(map(len, documents)) * copies


def readers(path: Path, fields: str | None) -> Sides:
    def read() -> tagsift.Archive:
        # An open file is read on the calling thread alone.
        return tagsift.read_warc(path.open("rb", buffering=0), fields=fields)

    command = [sys.executable, "-m", "tagsift", "extract", "-q", "--jobs=1", str(path)]
    command += [f"--fields={fields}"] if fields else []
    return {
        "dicts": lambda: drain(read()),
        "Arrow": lambda: drain(pa.RecordBatchReader.from_stream(read())),
        "command": partial(subprocess.run, command, stdout=subprocess.DEVNULL, check=True),
    }


def time_archives(documents: list[bytes]) -> None:
    sets = {"pages": (documents, 3), "2 KB": (cut(documents), 80), "one snippet": ([SNIPPET], 1)}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "archive.warc.gz")
        print("\nread_warc, MB/s of HTML (ms)")
        for name, (bodies, copies) in sets.items():
            size = write_archive(path, bodies, copies)
            for fields in (None, FEW_FIELDS):
                best = race(readers(path, fields)).items()
                cells = (
                    f"{side} {size / 1e6 / time:.0f} ({time * 1e3:.2f})" for side, time in best
                )
                print(f"{name:12}{fields or 'all fields':22}" + "".join(f"{c:24}" for c in cells))


if __name__ == "__main__":
    for part in sys.argv[1:] or ["pages", "archives"]:
        {"pages": time_pages, "archives": time_archives}[part](pages())
