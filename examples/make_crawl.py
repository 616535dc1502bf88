"""Writes crawl.warc.gz, a small made-up crawl for the examples in the docs.

It holds what a crawler would store: requests, a style sheet, a missing page, a chunked
and compressed body, and a page in a legacy encoding. Run it with no arguments.
"""

import gzip
import uuid
from collections.abc import Iterator
from pathlib import Path

SITE = "https://tea.example"
DATE = "2026-05-04T09:30:00Z"

HOME = """<!DOCTYPE html>
<html lang="en">
<head>
  <title>The Tea Shed</title>
  <meta name="description" content="Loose tea, and how to brew it">
  <link rel="stylesheet" href="/style.css">
  <script>if (visits<1) document.write("<a href='/not-a-link'>")</script>
</head>
<body>
  <h1>Loose tea &amp; how to brew it</h1>
  <ul>
    <li><a href="brewing/green.html">Green tea</a>
    <li><a href="/de/">Auf Deutsch</a>
  </ul>
</body>
</html>
"""

GREEN = """<!DOCTYPE html>
<html lang="en">
<title>Brewing green tea</title>
<link rel="canonical" href="/brewing/green.html">
<meta property="og:type" content="article">
<script type="application/ld+json">{"@type": "HowTo", "totalTime": "PT2M"}</script>
<h1><svg><title>Leaf icon</title><path d="M0 0h8v8z"/></svg>Green tea</h1>
<img src="cup.jpg" srcset="cup-w800,h600.jpg 2x" alt="A cup">
<table><tr><th>Water<td>75&nbsp;&deg;C<tr><th>Time<td>2 minutes</table>
<p>Back to <a href="../">the shed</a>, or buy a
<a href="//kettles.example/?size=1&amp;lid=glass" rel="sponsored">kettle</a>.
"""

GERMAN = """<!DOCTYPE html>
<html lang="de">
<meta charset="iso-8859-1">
<title>Gr\xfcner Tee</title>
<p>Nicht zu hei\xdf aufgie\xdfen. <a href="/suche?q=gr\xfcn">Mehr dar\xfcber</a>
"""


def compress(data: bytes) -> bytes:
    return gzip.compress(data, mtime=0)


def record(kind: str, path: str, message: bytes) -> bytes:
    identifier = uuid.uuid5(uuid.NAMESPACE_URL, f"{SITE}{path}#{kind}")
    head = (
        f"WARC/1.1\r\nWARC-Type: {kind}\r\nWARC-Record-ID: <urn:uuid:{identifier}>\r\n"
        f"WARC-Date: {DATE}\r\nWARC-Target-URI: {SITE}{path}\r\n"
        f"Content-Type: application/http; msgtype={kind}\r\nContent-Length: {len(message)}\r\n\r\n"
    )
    return compress(head.encode() + message + b"\r\n\r\n")


def records() -> Iterator[bytes]:
    utf8 = "Content-Type: text/html; charset=utf-8"
    packed = compress(GREEN.encode())
    chunked = b"%x\r\n%s\r\n0\r\n\r\n" % (len(packed), packed)
    codings = "Content-Encoding: gzip\r\nTransfer-Encoding: chunked"
    for path, status, headers, body in [
        ("/", "200 OK", utf8, HOME.encode()),
        ("/style.css", "200 OK", "Content-Type: text/css", b"h1 { color: green }\n"),
        ("/brewing/green.html", "200 OK", f"{utf8}\r\n{codings}", chunked),
        ("/de/", "200 OK", "Content-Type: text/html", GERMAN.encode("latin-1")),
        ("/suche?q=gr%FCn", "404 Not Found", utf8, b"<title>Not found</title>\n"),
    ]:
        yield record("request", path, f"GET {path} HTTP/1.1\r\nHost: tea.example\r\n\r\n".encode())
        yield record("response", path, f"HTTP/1.1 {status}\r\n{headers}\r\n\r\n".encode() + body)


if __name__ == "__main__":
    Path(__file__).with_name("crawl.warc.gz").write_bytes(b"".join(records()))
