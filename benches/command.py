"""Times the commands that read one document, and watches `tokens` on a very long pipe.

    TAGSIFT_PAGES=FOLDER python3 benches/command.py [GIGABYTES]

The pages, which must be UTF-8, are joined into one document. The pipe carries 2 GB by default.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from process import DRIVE, ROOT, TAGSIFT, build, measure


def speeds(document: bytes) -> None:
    with tempfile.NamedTemporaryFile() as file:
        Path(file.name).write_bytes(document)
        commands = {"html5ever": (DRIVE, "html5ever")}
        commands |= {name: (TAGSIFT, name) for name in ("tokens", "check", "tree")}
        rounds = [
            [measure(*command, file.name).seconds for command in commands.values()]
            for _ in range(7)
        ]
    fastest = [min(times) for times in zip(*rounds, strict=True)]
    for name, seconds in zip(commands, fastest, strict=True):
        speed, ratio = len(document) / 1e6 / seconds, fastest[0] / seconds
        print(f"{name:10}{speed:6.0f} MB/s{ratio:6.2f} x html5ever")


def trace(page: Path) -> None:
    """It prints some 50 bytes for each that it reads, so it gets one page."""
    seconds = min(measure(TAGSIFT, "trace", str(page)).seconds for _ in range(3))
    print(f"{'trace':10}{page.stat().st_size / 1e6 / seconds:6.0f} MB/s")


def small_file() -> None:
    times = []
    for _ in range(200):
        start = time.perf_counter()
        subprocess.run(
            [TAGSIFT, "tokens", ROOT / "examples/page.html"], stdout=subprocess.DEVNULL, check=True
        )
        times.append(time.perf_counter() - start)
    print(f"a small file: {statistics.median(times) * 1000:.2f} ms, start to exit")


def long_pipe(document: bytes, gigabytes: float) -> None:
    copies, last = round(gigabytes * 1e9 / len(document)), b"<last>"
    command = [
        "bash",
        "-c",
        'command time --format=%M "$0" tokens --encoding utf-8 | tail -n 1',
        TAGSIFT,
    ]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe) as process:
        assert process.stdin
        for _ in range(copies):
            process.stdin.write(document)
        token, peak = process.communicate(last)
    total = copies * len(document) + len(last)
    assert json.loads(token)["span"] == [total - len(last), total]
    megabytes = int(peak) * 1024 / 1e6
    print(f"{total / 1e9:.1f} GB on a pipe: the last span is right, peak memory {megabytes:.1f} MB")


if __name__ == "__main__":
    build()
    pages = sorted(Path(os.environ["TAGSIFT_PAGES"]).glob("*.html"))
    joined = b"".join(page.read_bytes() for page in pages).removeprefix(b"\xef\xbb\xbf")
    speeds(b"<meta charset=utf-8>" + joined)
    trace(max(pages, key=lambda page: page.stat().st_size))
    small_file()
    long_pipe(joined, float(sys.argv[1]) if sys.argv[1:] else 2)
