"""Awkward inputs, each as a function from a size in bytes to a file of about that size."""

import gzip
from collections.abc import Callable, Iterator

import brotli
from extract.workload import record

Shape = Callable[[int], bytes]

RECORD = record("response", "https://a.example/", b"HTTP/1.1 200 OK\r\n\r\n<p>text")
MEMBER = gzip.compress(RECORD)
GZIP_HEADER = b"\x1f\x8b\x08\0\0\0\0\0\0\x03"
WRONG_DIGEST = b"WARC-Block-Digest: sha1:" + b"A" * 32 + b"\r\n"
BASE = b"<base href=https://a.example/"


def repeat(unit: bytes, size: int) -> bytes:
    return unit * (size // len(unit))


def long_base(segment: bytes, link: bytes) -> Shape:
    return lambda n: BASE + repeat(segment, n // 2) + b"/>" + repeat(link, n // 2)


def in_response(headers: bytes, body: bytes) -> bytes:
    message = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n" + headers + b"\r\n" + body
    return record("response", "https://a.example/", message)


# A member whose stored block holds the next headers, so that each runs on into all the others.
RUNAWAY = GZIP_HEADER + b"\0\x14\0\xeb\xff" + b"WARC/"

#: For `tagsift extract`.
ARCHIVES: dict[str, Shape] = {
    "nested-anchors": lambda n: repeat(b"<a href=x>word ", n),
    "anchors-in-tables": lambda n: repeat(b"<a href=x><table><td>word ", n),
    "anchors-in-svg": lambda n: b"<p><svg>" + repeat(b"<a href=x><desc>word</desc>", n),
    "long-base": long_base(b"x", b"<a href=y>"),
    "long-base-climbed": long_base(b"x", b"<a href=../y>"),
    "long-base-dropped": long_base(b"x/", b"<a href=/y>"),
    "dot-segments": lambda n: (
        BASE + b"><a href=" + repeat(b"x/", n // 2) + repeat(b"../", n // 2) + b">"
    ),
    "long-host": lambda n: b"<a href=//" + repeat("é日本".encode(), n) + b">",
    "unmappable-query": lambda n: (
        b"<meta charset=koi8-r>" + BASE + b"><a href=?" + repeat(b"&#256;", n) + b">"
    ),
    "srcset": lambda n: (
        b"<p><img srcset='" + repeat(b"a (,", n // 2) + repeat(b"),a,, ", n // 2) + b"'>"
    ),
    "false-gzip-headers": lambda n: MEMBER + repeat(GZIP_HEADER, n),
    "false-gzip-names": lambda n: MEMBER + repeat(b"\x1f\x8b\x08\x08", n),
    "runaway-members": lambda n: MEMBER + repeat(RUNAWAY, n) + b"\xff" * 64 + MEMBER,
    "junk-between-members": lambda n: repeat(MEMBER + b"x", n),
    "empty-members": lambda n: MEMBER + repeat(gzip.compress(b""), n),
    "false-zstd-headers": lambda n: repeat(b"\x28\xb5\x2f\xfd\0\x58\xf8\xff\x0f", n),
    "version-lines": lambda n: repeat(b"WARC/1.0\r\nA: b\r\n", n),
    "headers-without-length": lambda n: repeat(b"WARC/1.0\r\nA: b\r\n\r\n", n),
    "wrong-lengths": lambda n: repeat(RECORD.replace(b"Length: ", b"Length: 9999"), n),
    "wrong-digests": lambda n: repeat(RECORD.replace(b"WARC-Date", WRONG_DIGEST + b"WARC-Date"), n),
    "overlapping-claims": lambda n: repeat(
        b"WARC/1.0\r\nWARC-Type: resource\r\n%sContent-Length: %d\r\n\r\n" % (WRONG_DIGEST, n // 2),
        n,
    ),
    "junk-between-records": lambda n: repeat(RECORD + b"<p>junk", n),
    "junk-after-members": lambda n: repeat(MEMBER + b"<p>junk", n),
    "interim-responses": lambda n: record("response", "a:b", repeat(b"HTTP/1.1 100\r\n\r\n", n)),
    "tiny-chunks": lambda n: in_response(
        b"Transfer-Encoding: chunked\r\n", repeat(b"1\r\nx\r\n", n)
    ),
    "tiny-members-in-body": lambda n: in_response(b"", repeat(gzip.compress(b"x"), n)),
}


def repeated(unit: bytes, before: bytes = b"", after: bytes = b"") -> Shape:
    return lambda n: before + repeat(unit, n) + after


def numbered(unit: bytes, before: bytes = b"", after: bytes = b"") -> Shape:
    return lambda n: (
        before + b"".join(unit % i for i in range(10**6, 10**6 + n // (len(unit) + 5))) + after
    )


def halves(first: Shape, second: Shape) -> Shape:
    return lambda n: first(n // 2) + second(n // 2)


# Takes a whole document off the skim, so that the tracker follows all of it.
ODD = b"<svg><p></p>"

#: For the library, the stream and every command.
PAGES: dict[str, Shape] = {
    "distinct-attributes": numbered(b" a%d=1", b"<p", b">"),
    "equal-attributes": repeated(b" a", b"<p", b">"),
    "look-alike-attributes": repeated(b"<p" + b"".join(b" a%02da" % i for i in range(32)) + b">"),
    "open-value": repeated(b"x>", b'<a b="'),
    "declared-open-value": repeated(b"x>", b'<meta charset=utf-8><a b="'),
    "comment-openers": repeated(b"<!--"),
    "abrupt-comments": repeated(b"<!-->"),
    "dashes": repeated(b"-", b"<!--"),
    "less-than": repeated(b"<"),
    "end-tags": repeated(b"</a>"),
    "empty-end-tags": repeated(b"x</>"),
    "ampersands": repeated(b"&"),
    "near-references": repeated(b"&abcdefg;"),
    "endless-number": repeated(b"0", b"&#"),
    "carriage-returns": repeated(b"\r"),
    "nul": repeated(b"\0", b"<title>"),
    "script-escapes": repeated(b"<!--<script></script>-->", b"<script>"),
    "near-end-tags": repeated(b"</scrip", b"<script>"),
    "cdata-brackets": repeated(b"]", b"<svg><![CDATA["),
    "deep-div": repeated(b"<div>", ODD),
    "deep-svg": repeated(b"<svg><desc>"),
    "deep-tables": repeated(b"<table><td>", ODD),
    "deep-formatting": numbered(b"<b id=%d>", ODD),
    "rebuilt-formatting": numbered(b"<p><b id=%d>x", ODD),
    "adopted-formatting": halves(repeated(b"<b><span><div>", ODD), repeated(b"</b>")),
    "wide-formatting": halves(numbered(b" a%d", b"<b", b">"), repeated(b"<b>x</b>")),
    "padded-formatting": halves(repeated(b" ", b"<p><b a a", b">"), repeated(b"<p>x")),
    "selects-in-templates": repeated(b"<select><option><template>", b"<selectedcontent/>"),
    "joined-text": repeated(b"a&amp;</x>"),
    "selected-content": halves(
        repeated(b"<selectedcontent></selectedcontent>", b"<select>"),
        repeated(b"<br>", b"<option>"),
    ),
    "stray-end-tags": halves(repeated(b"<x>", ODD), repeated(b"</y>")),
    "stray-svg-end-tags": halves(repeated(b"<g>", b"<svg>"), repeated(b"</y>")),
    "foster-parents": repeated(b"<i></i>x", b"<table>"),
    "body-attributes": numbered(b"<body a%d>"),
    "open-encoding": repeated(b"<meta name=x>", "<title>é</title>".encode()),
}

#: Trees on which a selector's walk from each element would take quadratic time.
TREES: dict[str, Shape] = {
    "deep-tree": repeated(b"<div>", after=b"<b>"),
    "wide-tree": repeated(b"<div></div> ", after=b"<b>"),
    "deep-then-wide": halves(repeated(b"<div>"), repeated(b"<div></div>")),
    "comb": repeated(b"<div><div></div><p></p>"),
    "sibling-types": numbered(b"<x%d/>", b"<svg>"),
    "long-class": halves(repeated(b"xx ", b"<div class='", b"'>"), repeated(b"<div></div>")),
    "sibling-comments": halves(repeated(b"<!>", b"<div></div>"), repeated(b"<div></div>")),
    "deep-controls": repeated(
        b"<fieldset dir=auto><input type=radio name=a checked><button></button>"
    ),
    "many-options": repeated(b"<option>", b"<select>"),
}


PAGE_LIMIT = 64 << 20


def costly(shape: Shape, coding: str | None) -> Callable[[], Iterator[bytes]]:
    """The records of four pages just under the size limit."""

    def records() -> Iterator[bytes]:
        page, header = shape(PAGE_LIMIT - 100), b""
        if coding:
            page = brotli.compress(page, quality=2) if coding == "br" else gzip.compress(page, 1)
            header = f"Content-Encoding: {coding}\r\n".encode()
        yield from [in_response(header, page)] * 4

    return records


def long_ids() -> Iterator[bytes]:
    long = RECORD.replace(b"WARC-Record-ID: <", b"WARC-Record-ID: <" + b"x" * 1_000_000)
    yield from [gzip.compress(long)] * 3000


SRCSET = repeated(b"a, ", b"<img srcset='", b"'>")

#: The records, or gzip members, of archives whose pages cost as much as they can.
COSTLY: dict[str, Callable[[], Iterator[bytes]]] = {
    "srcset-brotli": costly(SRCSET, "br"),
    "srcset-plain": costly(SRCSET, None),
    "anchors-brotli": costly(repeated(b"<a href>"), "br"),
    "anchors-plain": costly(repeated(b"<a href>"), None),
    "long-ids": long_ids,
    "metas": costly(repeated(b"<meta name=a property=b content>"), "gzip"),
    "paragraphs": costly(repeated(b"<p>x"), "gzip"),
    "moved-cells": costly(repeated(b"<td>xx", b"<table>x"), "gzip"),
    "open-elements": costly(repeated(b"<i style>"), "gzip"),
    "link-copies": costly(repeated(b"<p>xxxxxxxxx", b"<p><a href=x>"), "gzip"),
    "invisible-lines": costly(repeated(b"xxx<br>", b"<p style=visibility:hidden>"), "gzip"),
    "words": costly(repeated(b"word ", b"<p>"), None),
    "control-characters": costly(repeated(b"\x01", b"<a href=x>"), "gzip"),
    "widening-text": costly(repeated(b"\x80", b"<meta charset=latin1><a href=x>"), "gzip"),
    "widening-url": costly(repeated(b"\x80", b"<meta charset=latin1><a href=a:", b">"), "gzip"),
    "many-attributes": costly(numbered(b" a%d", b"<a", b" href=x>"), None),
}
