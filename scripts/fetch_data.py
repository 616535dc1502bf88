#!/usr/bin/env python3
"""Fetches the suites, pages, archives and labelled sets into a folder for $TAGSIFT_DATA.

data.toml names each file's repository, commit, path and SHA-256. Only what has the right hash is
kept, and a second run fetches only what is missing or changed.
"""

import argparse
import functools
import gzip
import hashlib
import io
import json
import re
import shutil
import sys
import tomllib
import zlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any
from urllib.parse import quote

import requests
import zstandard
from requests.adapters import HTTPAdapter
from urllib3 import Retry
from warcio.archiveiterator import ArchiveIterator
from warcio.warcwriter import WARCWriter

Table = dict[str, Any]
SCRIPT_OR_STYLE = re.compile(rb"(<(script|style)\b[^>]*>).*?(</\2)", re.IGNORECASE | re.DOTALL)


class Source:
    """A repository at one commit."""

    def __init__(self, host: str, table: Table) -> None:
        self.url = f"{host}/{table['repository']}/{table['commit']}"
        self.session = requests.Session()
        retry = Retry(total=5, backoff_factor=1, status_forcelist=[429, 500, 502, 503, 504])
        self.session.mount(host, HTTPAdapter(max_retries=retry))
        #: For the files that hold the labels of a whole set.
        self.json = functools.cache(lambda path: json.loads(self.get(path)))

    def get(self, path: str) -> bytes:
        response = self.session.get(f"{self.url}/{quote(path)}", timeout=60)
        response.raise_for_status()
        return response.content


def write(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f"{path.name}.partial")
    partial.write_bytes(data)
    partial.replace(path)


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def obtain(jobs: list[tuple[Path, str, str, Callable[[], bytes]]]) -> int:
    """Gives each file the content with its hash, and returns the number of failures.

    A job is the file, its hash, its origin's URL and the function that fetches it.
    """

    def fails(file: Path, expected: str, origin: str, fetch: Callable[[], bytes]) -> bool:
        if file.exists() and sha256(file.read_bytes()) == expected:
            return False
        file.unlink(missing_ok=True)
        try:
            data = fetch()
            if sha256(data) != expected:
                raise ValueError(f"its SHA-256 is {sha256(data)}, and the manifest has {expected}")
        except requests.ConnectionError:
            raise
        except (OSError, EOFError, zlib.error, ValueError, KeyError) as error:
            print(f"{origin}: {type(error).__name__}: {error}", file=sys.stderr)
            return True
        write(file, data)
        return False

    with ThreadPoolExecutor(8) as pool:
        return sum(pool.map(lambda job: fails(*job), jobs))


def metadata(title: object, author: object, date: object) -> Table:
    return {k: v for k, v in {"title": title, "author": author, "date": date}.items() if v}


def wcxb(source: Source, path: str) -> Table:
    number = Path(path).name.removesuffix(".html.gz")
    entry = json.loads(source.get(f"dev/ground-truth/{number}.json"))
    truth = entry["ground_truth"]
    kind = (entry.get("_internal") or {}).get("page_type") or {}
    kind = kind if isinstance(kind, str) else kind.get("primary", "article")
    return {
        "id": f"dev-{number}",
        **({"url": entry["url"]} if entry.get("url") else {}),
        "type": "collection" if kind == "category" else kind,
        "text": truth.get("main_content") or "",
        **metadata(truth.get("title"), truth.get("author"), truth.get("publish_date")),
    }


def zyte(source: Source, path: str) -> Table:
    name = Path(path).name.removesuffix(".html.gz")
    entry = source.json("ground-truth.json")[name]
    return {"id": name, "url": entry["url"], "type": "article", "text": entry["articleBody"]}


def trafilatura(source: Source, path: str) -> Table:
    entries = source.json("tests/evaldata.json")
    url = {entry["file"]: url for url, entry in entries.items()}[Path(path).name]
    entry = entries[url]
    return {
        "id": sha256(url.encode())[:16],
        "url": url,
        "type": "article",
        "with": entry["with"],
        "without": entry["without"],
        **metadata(entry.get("title"), entry.get("author"), entry.get("date")),
    }


def magic(source: Source, path: str) -> Table:
    name, kind = Path(path).stem, Path(path).parts[2]
    entry = source.json(f"benchmark/data/{kind}/base.json")[name]
    return {"id": name, "url": entry["url"], "type": kind, "text": entry["content"]}


#: For each set, what reads a page's label, and the metric of tools/main-content/score.py.
SETS = {
    "wcxb": (wcxb, "words"),
    "zyte": (zyte, "shingles"),
    "trafilatura": (trafilatura, "snippets"),
    "magic": (magic, "sequence"),
}


def labelled_page(source: Source, name: str, path: str) -> bytes:
    """The label as a line of JSON, then the page with no script but JSON-LD and no style sheet."""
    read_label, metric = SETS[name]
    label = {**read_label(source, path), "path": path, "metric": metric}
    html = source.get(path)
    html = gzip.decompress(html) if path.endswith(".gz") else html
    html = SCRIPT_OR_STYLE.sub(lambda it: it[0] if b"ld+json" in it[1] else it[1] + it[3], html)
    return f"{json.dumps(label)}\n".encode() + html


def pack(pages: list[bytes], labels: Path, archive: Path) -> None:
    lines, output = [], io.BytesIO()
    writer = WARCWriter(output)
    for page in pages:
        line, html = page.split(b"\n", 1)
        lines.append(line + b"\n")
        label = json.loads(line)
        url = label.get("url", "")
        record = writer.create_warc_record(
            url if url.startswith("http") else "https://example.com/",
            "resource",
            io.BytesIO(html),
            len(html),
            warc_content_type="text/html",
            warc_headers_dict={"WARC-Record-ID": label["id"], "WARC-Date": "2027-01-02T00:00:00Z"},
        )
        writer.write_record(record)
    write(labels, b"".join(lines))
    write(archive, output.getvalue())


def packed_hashes(labels: Path, archive: Path) -> list[str]:
    """The hashes of what `pack` was given. Empty if a file is missing or cannot be read."""
    try:
        records = ArchiveIterator(io.BytesIO(gzip.decompress(archive.read_bytes())))
        pairs = zip(labels.read_bytes().splitlines(keepends=True), records, strict=True)
        return [sha256(line + record.raw_stream.read()) for line, record in pairs]
    except (OSError, EOFError, zlib.error, ValueError):
        return []


def fetch_set(source: Source, name: str, pages: dict[str, str], folder: Path) -> int:
    labels, archive = folder / f"{name}.jsonl", folder / f"{name}.warc.gz"
    if packed_hashes(labels, archive) == list(pages.values()):
        return 0
    # The pages wait here until all have come, so that a second run need not fetch them again.
    waiting = folder / f"{name}.partial"
    page = functools.partial(labelled_page, source, name)
    failures = obtain(
        [
            (waiting / digest, digest, f"{source.url}/{path}", functools.partial(page, path))
            for path, digest in pages.items()
        ]
    )
    if not failures:
        pack([(waiting / digest).read_bytes() for digest in pages.values()], labels, archive)
        shutil.rmtree(waiting)
    return failures


def zstd_records(archive: bytes, *, with_dictionary: bool) -> bytes:
    """A frame for each record, after a skippable frame with their dictionary if there is one."""
    reader = ArchiveIterator(io.BytesIO(archive))
    starts = [reader.get_record_offset() for _ in reader]
    records = [archive[a:b] for a, b in zip(starts, [*starts[1:], None], strict=True)]
    head, dictionary = b"", None
    if with_dictionary:
        dictionary = zstandard.train_dictionary(8192, list(records))
        head = b"\x5d\x2a\x4d\x18" + len(dictionary).to_bytes(4, "little") + dictionary.as_bytes()
    compressor = zstandard.ZstdCompressor(dict_data=dictionary, write_checksum=True)
    return head + b"".join(map(compressor.compress, records))


def first_body(archive: bytes) -> bytes:
    records = ArchiveIterator(io.BytesIO(archive))
    return bytes(next(it for it in records if it.rec_type == "response").content_stream().read())


DERIVATIONS: dict[str, Callable[[bytes], bytes]] = {
    "gzip": functools.partial(gzip.compress, mtime=0),
    "zstd": functools.partial(zstd_records, with_dictionary=False),
    "zstd with a dictionary": functools.partial(zstd_records, with_dictionary=True),
    "first body": first_body,
}


def fetch(manifest: Table, host: str, folder: Path) -> int:
    failures = 0
    for table in manifest["source"]:
        source = Source(host, table)
        print(f"{table['repository']} at {table['commit'][:7]}", flush=True)
        failures += obtain(
            [
                (folder / name, digest, f"{source.url}/{path}", functools.partial(source.get, path))
                for name, (path, digest) in table.get("files", {}).items()
            ]
        )
        if "set" in table:
            failures += fetch_set(source, table["set"], table["pages"], folder / "content")
    if not failures:
        for name, (original, how) in manifest.get("derived", {}).items():
            write(folder / name, DERIVATIONS[how]((folder / original).read_bytes()))
    return failures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--manifest", type=Path, default=Path(__file__).with_name("data.toml"))
    parser.add_argument(
        "--host",
        default="https://raw.githubusercontent.com",
        help="a server that has each file at OWNER/REPOSITORY/COMMIT/PATH",
    )
    arguments = parser.parse_args()
    manifest = tomllib.loads(arguments.manifest.read_text(encoding="utf-8"))
    try:
        failures = fetch(manifest, arguments.host.rstrip("/"), arguments.folder)
    except requests.ConnectionError as error:
        sys.exit(f"{error}\nThe server cannot be reached. Run again to fetch the rest.")
    if failures:
        sys.exit(f"Files that failed: {failures}. Run again to fetch only those.")
    print(f"Done. Set TAGSIFT_DATA={arguments.folder.resolve()}")


if __name__ == "__main__":
    main()
