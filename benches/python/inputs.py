"""Times a WACZ file, a tar file and a URL against the bare archive, and `extract_many` against
`read_warc`, all on every core.

TAGSIFT_PAGES=FOLDER python -m benches.python.inputs [COPIES]
"""

import gzip
import shutil
import subprocess
import sys
import tarfile
import tempfile
import threading
import zipfile
from collections import deque
from collections.abc import Callable
from functools import partial
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from typing import Any

import pyarrow as pa

import tagsift
from benches.extract.workload import records
from benches.python.timing import URL, Sides, pages, race


def serve(path: Path) -> str:
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.send_response_only(200)
            self.send_header("Content-Length", str(path.stat().st_size))
            self.send_header("ETag", '"1"')
            self.end_headers()
            with path.open("rb") as file:
                self.connection.sendfile(file)

    server = HTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}/{path.name}"


def command(given: Path | str, count: int) -> None:
    call = [shutil.which("tagsift") or "tagsift", "extract", given]
    done = subprocess.run(call, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True)
    assert f" {count} pages".encode() in done.stderr


def arrow(read: Callable[[], tagsift.Archive], count: int) -> None:
    rows = read()
    deque(pa.RecordBatchReader.from_stream(rows), maxlen=0)
    assert rows.counts["pages"] == count


def show(sides: Sides, size: int) -> None:
    best = race(sides, rounds=5)
    first = next(iter(best.values()))
    for name, seconds in best.items():
        print(f"{name:28}{size / 1e6 / seconds:6.0f} MB/s of HTML {first / seconds:6.0%}")


def main(copies: int) -> None:
    documents = pages()
    plain = list(records(documents, "text/html; charset=utf-8"))
    size, count = sum(map(len, documents)) * copies, len(documents) * copies
    with tempfile.TemporaryDirectory() as folder:
        bare, wacz, tar, warc = (
            Path(folder, name) for name in ("a.warc.gz", "a.wacz", "a.tar", "a.warc")
        )
        bare.write_bytes(b"".join(gzip.compress(record, 6) for record in plain) * copies)
        warc.write_bytes(b"".join(plain) * copies)
        with zipfile.ZipFile(wacz, "w") as zipped, tarfile.open(tar, "w") as tarred:
            zipped.write(bare, "archive/a.warc.gz")
            tarred.add(bare, "a.warc.gz")
        inputs: dict[str, Path | str] = {
            "the bare archive": bare,
            "WACZ": wacz,
            "tar": tar,
            "URL": serve(bare),
        }
        show({name: partial(command, given, count) for name, given in inputs.items()}, size)

        urls, kinds = pa.array([URL] * count), pa.array(["text/html; charset=utf-8"] * count)
        many = partial(tagsift.extract_many, urls=urls, content_types=kinds)
        reads: dict[str, Callable[[], Any]] = {
            "read_warc, plain archive": partial(tagsift.read_warc, warc),
            "extract_many, Arrow column": partial(many, pa.array(documents * copies)),
            "extract_many, list": partial(many, documents * copies),
        }
        show({name: partial(arrow, read, count) for name, read in reads.items()}, size)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 10)
