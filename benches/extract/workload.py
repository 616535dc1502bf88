"""The inputs of the extract benchmarks, made from the pages in $TAGSIFT_DATA."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TAGSIFT = os.environ.get("TAGSIFT", str(ROOT / "target" / "release" / "tagsift"))
ARCHIVE_FIELDS = "url,title,text,links"


def pages(name: str) -> list[bytes]:
    """The pages of the set `web` or `legacy`."""
    if "TAGSIFT_DATA" not in os.environ:
        sys.exit("set TAGSIFT_DATA to the data folder")
    folder = Path(os.environ["TAGSIFT_DATA"], "pages", name)
    return [path.read_bytes() for path in sorted(folder.iterdir())]


def record(kind: str, url: str, message: bytes) -> bytes:
    head = (
        f"WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Date: 2026-01-01T00:00:00Z\r\n"
        f"WARC-Record-ID: <{url}#{kind}>\r\nWARC-Target-URI: {url}\r\n"
        f"Content-Type: application/http; msgtype={kind}\r\nContent-Length: {len(message)}\r\n\r\n"
    )
    return head.encode() + message + b"\r\n\r\n"


def records(bodies: list[bytes], content_type: str) -> Iterator[bytes]:
    """A request and a response for each page, as crawlers store them."""
    for number, body in enumerate(bodies):
        host = f"www.site{number}.example"
        url = f"https://{host}/section/page.html"
        head = f"HTTP/1.1 200 OK\r\nContent-Type: {content_type}\r\nContent-Length: {len(body)}"
        request = f"GET /section/page.html HTTP/1.1\r\nHost: {host}\r\nAccept: */*\r\n\r\n"
        yield record("request", url, request.encode())
        yield record("response", url, f"{head}\r\n\r\n".encode() + body)
