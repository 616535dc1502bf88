"""The pages, and a fair race between ways of doing the same work."""

import os
import sys
import time
from collections.abc import Callable, Mapping
from pathlib import Path

URL = "https://www.example.com/section/page.html"

Sides = Mapping[str, Callable[[], object]]


def pages() -> list[bytes]:
    if "TAGSIFT_PAGES" not in os.environ:
        sys.exit("set TAGSIFT_PAGES to a folder of HTML pages")
    return [path.read_bytes() for path in sorted(Path(os.environ["TAGSIFT_PAGES"]).iterdir())]


def race(sides: Sides, rounds: int = 3) -> dict[str, float]:
    """Each side's best time in seconds. Rounds alternate, so that noise hits all alike."""
    best = dict.fromkeys(sides, float("inf"))
    for _ in range(rounds):
        for name, run in sides.items():
            start = time.perf_counter()
            run()
            best[name] = min(best[name], time.perf_counter() - start)
    return best
