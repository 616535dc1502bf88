"""Checks that hostile pages and archives cost `tagsift extract` time in proportion to their size.

    cargo build --release && python benches/extract/growth.py [SHAPE...]

Each shape is read at two sizes. Linear time gives a growth near 1, and quadratic time one near 4.
"""

import gzip
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from workload import TAGSIFT, record

SMALL, LARGE = 1 << 20, 4 << 20
MAX_GROWTH = 2.5

RECORD = record("response", "https://a.example/", b"HTTP/1.1 200 OK\r\n\r\n<p>text")
MEMBER = gzip.compress(RECORD)
GZIP_HEADER = b"\x1f\x8b\x08\0\0\0\0\0\0\x03"
BASE = b"<base href=https://a.example/"


def repeat(unit: bytes, size: int) -> bytes:
    return unit * (size // len(unit))


def long_base(segment: bytes, link: bytes) -> Callable[[int], bytes]:
    return lambda n: BASE + repeat(segment, n // 2) + b"/>" + repeat(link, n // 2)


def in_response(headers: bytes, body: bytes) -> bytes:
    message = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n" + headers + b"\r\n" + body
    return record("response", "https://a.example/", message)


# A member whose stored block holds the next headers, so that each runs on into all the others.
RUNAWAY = GZIP_HEADER + b"\0\x14\0\xeb\xff" + b"WARC/"

SHAPES: dict[str, Callable[[int], bytes]] = {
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
    "interim-responses": lambda n: record("response", "a:b", repeat(b"HTTP/1.1 100\r\n\r\n", n)),
    "tiny-chunks": lambda n: in_response(
        b"Transfer-Encoding: chunked\r\n", repeat(b"1\r\nx\r\n", n)
    ),
    "tiny-members-in-body": lambda n: in_response(b"", repeat(gzip.compress(b"x"), n)),
}


def cost(path: Path) -> tuple[float, int]:
    """The mean CPU time of a run on one thread and one on two, and the exit status."""
    times = []
    for jobs in "12":
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        command = [TAGSIFT, "extract", "--jobs", jobs, str(path)]
        quiet = subprocess.DEVNULL
        status = subprocess.run(command, stdout=quiet, stderr=quiet, check=False).returncode
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        times.append(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)
    return sum(times) / len(times), status


def main(names: list[str]) -> bool:
    failed = False
    print(f"{'':26}{'ns/byte':>9}{'growth':>8}{'status':>8}")
    with tempfile.TemporaryDirectory() as scratch:
        for name in names:
            path, rates = Path(scratch, name), []
            for size in (SMALL, LARGE):
                written = path.write_bytes(SHAPES[name](size))
                seconds, status = cost(path)
                rates.append(seconds / written)
            growth = rates[1] / rates[0]
            failed |= growth > MAX_GROWTH or status not in (0, 1)
            print(f"{name:26}{rates[1] * 1e9:9.1f}{growth:8.2f}{status:8}", flush=True)
    return failed


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] or list(SHAPES)))
