"""Checks that awkward input costs time and memory in proportion to its size.

    python3 benches/growth.py [SHAPE...]

Each shape is read at one and ten times the size, through every interface, under a cap on time and
memory. A cell is MB/s at the larger size and how much the time grew: 10 is linear, and 100 is
quadratic. `!` marks input that met a stated limit, or for `check`, has errors. Deep and
wide trees are searched with each kind of selector.

Then pages that cost as much as they can, each just under the size limit, are read between two good
pages. Both of those must come out, in less than 1 GB of memory. It needs the package `brotli`.
"""

import gzip
import subprocess
import sys
import tempfile
from pathlib import Path

from process import DRIVE, TAGSIFT, Run, build, cap, measure
from shapes import ARCHIVES, COSTLY, PAGES, TREES, Shape, in_response

SIZE = 200_000
MAX_GROWTH = 25
MAX_PEAK = 10**9
GOOD = in_response(b"", b"<title>good</title>")
EXTRACT = {f"extract -j{jobs}": (TAGSIFT, "extract", "--jobs", jobs) for jobs in "12"}
INTERFACES = {
    **{name: (DRIVE, name) for name in ("library", "links", "dom", "stream", "one-byte")},
    **{name: (TAGSIFT, name) for name in ("tokens", "check", "trace", "tree")},
    "extract": (TAGSIFT, "extract", "--jobs", "1"),
}
SELECTORS = {
    "a b": "div div div x, x div div div, .x *",
    "a > b": ".x > *, [class*=y i] > div > *",
    "a ~ b": "x ~ * ~ *, x + * ~ div, x ~ * *",
    ":nth-*": ":nth-child(2n):nth-last-child(3n), :nth-last-of-type(2), :nth-child(8)",
    ":nth-* of": ":nth-child(2 of :nth-last-child(n + 2 of :not(x *)))",
    ":has(a)": ":has(x), :has(div div x), :has(> div b):not(*)",
    ":has(~ a)": ":has(~ x), :has(+ * ~ * x), :has(~ b) > x",
    "nested": ":is(:not(:has(:is(x *, x ~ *))) *) :not(:has(x) ~ *) *",
    "states": ":lang(x), :dir(rtl), :read-write, :disabled, :default, :indeterminate, :checked",
}
SEARCHES = {name: (DRIVE, f"select={css}") for name, css in SELECTORS.items()}


def is_linear(small: Run, large: Run) -> bool:
    # Below a millisecond, noise and fixed costs hide the growth.
    in_time = large.seconds <= MAX_GROWTH * max(small.seconds, 0.001)
    in_memory = large.peak_bytes <= 10 * small.peak_bytes
    return in_time and in_memory and {small.status, large.status} <= {0, 1}


def table(shapes: dict[str, Shape], interfaces: dict[str, tuple[str, ...]], scratch: Path) -> bool:
    """Prints a row a shape, and returns whether all grew linearly."""
    print(f"\n{'':23}" + "".join(f"{name:>13}" for name in interfaces))
    passed = True
    for name, shape in shapes.items():
        if sys.argv[1:] and name not in sys.argv[1:]:
            continue
        paths = [scratch / "small", scratch / "large"]
        sizes = [
            path.write_bytes(shape(SIZE * times))
            for path, times in zip(paths, (1, 10), strict=True)
        ]
        row = f"{name:23}"
        for interface, command in interfaces.items():
            # The yardstick is quadratic on some shapes, so it gets only the smaller size.
            if interface == "html5ever":
                row += f"{sizes[0] / 1e6 / measure(*command, str(paths[0])).seconds:13.1f}"
                continue
            # A slow run may be noise, so only three in a row count.
            for _ in range(3):
                small, large = (measure(*command, str(path)) for path in paths)
                if linear := is_linear(small, large):
                    break
            passed &= linear
            mark = "FAIL " if not linear else "!" if large.status else ""
            speed, growth = sizes[1] / 1e6 / large.seconds, large.seconds / small.seconds
            row += f"{mark}{speed:.0f} x{growth:.0f}".rjust(13)
        print(row, flush=True)
    return passed


def peaks(path: Path) -> bool:
    """Prints a row a costly shape, and returns whether all stayed within bounds."""
    print(f"\n{'':23}" + "".join(f"{name:>24}" for name in EXTRACT))
    passed = True
    for name, records in COSTLY.items():
        if sys.argv[1:] and name not in sys.argv[1:]:
            continue
        parts = list(records())
        good = GOOD if parts[0].startswith(b"WARC/") else gzip.compress(GOOD)
        with path.open("wb") as file:
            file.writelines([good, *parts, good])
        row = f"{name:23}"
        for command in EXTRACT.values():
            timed = ["time", "--format=%M", *command, "--quiet", str(path)]
            pipe = subprocess.PIPE
            with subprocess.Popen(timed, stdout=pipe, stderr=pipe, preexec_fn=cap) as run:
                found = sum(b'"title":"good"' in line[:1000] for line in run.stdout or ())
                peak = int(run.communicate()[1].split()[-1]) * 1024
            within = found == 2 and peak < MAX_PEAK and run.returncode in (0, 1)
            passed &= within
            mark = "FAIL " if not within else "!" if run.returncode else ""
            row += f"{mark}{peak / 1e6:.0f} MB".rjust(24)
        print(row, flush=True)
    return passed


if __name__ == "__main__":
    build()
    with tempfile.TemporaryDirectory() as folder:
        pages = table(PAGES, INTERFACES | {"html5ever": (DRIVE, "html5ever")}, Path(folder))
        trees = table(TREES, SEARCHES, Path(folder))
        archives = table(ARCHIVES, EXTRACT, Path(folder))
        costly = peaks(Path(folder, "costly"))
    sys.exit(0 if pages and trees and archives and costly else 1)
