"""What the tests share: the command, made-up archives, and what a machine may lack."""

import gzip
import json
import os
import re
import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ROOT / "examples"
CRAWL = EXAMPLES / "crawl.warc.gz"
SCRIPTS = Path(sysconfig.get_path("scripts"))
TAGSIFT = SCRIPTS / "tagsift"


def lacking(what):
    if "CI" in os.environ:
        pytest.fail(f"needs {what}")
    pytest.skip(f"DID NOT RUN: needs {what}")


def data_files(part):
    folder = Path(os.environ.get("TAGSIFT_DATA", ""), part)
    if "TAGSIFT_DATA" not in os.environ or not folder.is_dir():
        lacking(f"$TAGSIFT_DATA/{part}")
    files = sorted(folder.iterdir())
    assert files
    return files


def need_java():
    home = os.environ.get("JAVA_HOME")
    java = shutil.which("java", path=home and f"{home}/bin")
    # macOS has a `java` that only says that there is none.
    if not java or subprocess.run([java, "-version"], capture_output=True).returncode:
        lacking("Java 17 or later, for the Spark tests")


def command(*arguments):
    """The JSON lines that the command prints, and its messages."""
    done = subprocess.run([TAGSIFT, *arguments], capture_output=True)
    assert done.returncode in (0, 1), done.stderr
    messages = [line.removeprefix("tagsift: ") for line in done.stderr.decode().splitlines()]
    return [json.loads(line) for line in done.stdout.splitlines()], messages


def python_in(page):
    """The Python blocks of a page of the docs, as one program."""
    blocks = re.findall(r"^```python\n(.*?)^```", (ROOT / page).read_text("utf-8"), re.M | re.S)
    assert blocks
    return "\n".join(blocks)


def response(url, html):
    message = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n" + html.encode()
    head = f"WARC/1.1\r\nWARC-Type: response\r\nWARC-Target-URI: {url}\r\n"
    return f"{head}Content-Length: {len(message)}\r\n\r\n".encode() + message + b"\r\n\r\n"


def numbered(count):
    """The records of pages whose titles count from 0."""
    page = "<title>{0}</title><a href=//to{1}.example/>next</a>"
    return [response(f"https://a.example/{n}", page.format(n, n % 3)) for n in range(count)]


def damaged():
    """An archive of the pages 0 to 2, of which page 1 is ruined, and the offset of that."""
    first, second, third = (gzip.compress(record) for record in numbered(3))
    return first + second[:10] + b"\xff" * 40 + second[50:] + third, len(first)
