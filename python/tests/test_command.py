"""The command that the package installs."""

import signal
import subprocess
import sys

import pytest

import tagsift
from support import CRAWL, TAGSIFT, numbered


@pytest.mark.parametrize("program", [[TAGSIFT], [sys.executable, "-m", "tagsift"]])
def test_version(program):
    shown = subprocess.check_output([*program, "--version"], text=True)
    assert shown == f"tagsift {tagsift.__version__}\n"


@pytest.mark.parametrize(("argument", "status"), [(CRAWL, 0), (b"missing\xff", 1), ("--no", 2)])
def test_exit_status(argument, status):
    done = subprocess.run([TAGSIFT, "links", argument], capture_output=True)
    assert done.returncode == status
    assert b"Traceback" not in done.stderr


def test_ctrl_c_ends_it_while_it_waits_for_input():
    with subprocess.Popen(
        [TAGSIFT, "links"],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        # More than a pipe holds, so the command is running when this returns.
        process.stdin.write(b"".join(numbered(5000)))
        process.stdin.flush()
        process.send_signal(signal.SIGINT)
        assert process.wait(timeout=60) == -signal.SIGINT


def test_a_closed_pipe_ends_it_quietly(tmp_path):
    (tmp_path / "a.warc").write_bytes(b"".join(numbered(5000)))
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([TAGSIFT, "extract", tmp_path / "a.warc"], **pipes) as process:
        process.stdout.close()
        assert process.stderr.read() == b""
        assert process.wait() == 0
