"""Runs the release binaries, and measures a whole process. Needs Linux and GNU time."""

import resource
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
TAGSIFT = str(ROOT / "target" / "release" / "tagsift")
DRIVE = str(ROOT / "target" / "release" / "drive")
MAX_SECONDS = 60
MAX_MEMORY = 4 << 30


@dataclass
class Run:
    """`status` is 0 or 1 unless the process crashed or met a cap."""

    seconds: float
    peak_bytes: int
    status: int


def build() -> None:
    command = ["cargo", "build", "-q", "--release", "-p", "tagsift-cli", "-p", "tagsift-testkit"]
    subprocess.run(command, cwd=ROOT, check=True)


def cap() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY, MAX_MEMORY))
    resource.setrlimit(resource.RLIMIT_CPU, (MAX_SECONDS, MAX_SECONDS))


def measure(*command: str) -> Run:
    """Runs `command` under the caps. `drive` times its own work, without reading the file."""
    timed_inside = command[0] == DRIVE
    start = time.perf_counter()
    done = subprocess.run(
        ["time", "--format=%M", *command],
        stdout=subprocess.PIPE if timed_inside else subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        preexec_fn=cap,
        check=False,
    )
    seconds = float(done.stdout) if done.stdout else time.perf_counter() - start
    return Run(seconds, int(done.stderr.split()[-1]) * 1024, done.returncode)
