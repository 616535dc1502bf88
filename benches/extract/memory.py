"""Pipes a long .warc.gz through `tagsift extract` and prints its peak memory. Linux only.

    cargo build --release && python benches/extract/memory.py [GIGABYTES]

The size is of the compressed archive, 5 by default.
"""

import gzip
import re
import subprocess
import sys
from pathlib import Path

from workload import TAGSIFT, pages, records


def main(gigabytes: float) -> None:
    part = b"".join(gzip.compress(one, 6) for one in records(pages("web"), "text/html"))
    command = [TAGSIFT, "extract", "-"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as process:
        assert process.stdin
        for _ in range(round(gigabytes * 1e9 / len(part))):
            process.stdin.write(part)
        # The figure that `wait` gives would include this interpreter, from before the `exec`.
        peak = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())
    print(f"{gigabytes} GB compressed: peak memory {int(peak[0]) * 1024 / 1e6:.0f} MB")
    sys.exit(process.returncode)


if __name__ == "__main__":
    main(float(sys.argv[1]) if sys.argv[1:] else 5)
