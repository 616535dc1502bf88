"""The examples, and the Python in the docs."""

import gzip
import json
import os
import shutil
import subprocess
import sys

import pytest

import tagsift
from support import CRAWL, EXAMPLES, SCRIPTS, lacking, python_in, response


@pytest.fixture(params=["search.py", "search.sh"])
def search(request):
    program = [EXAMPLES / request.param]
    if request.param.endswith(".py"):
        program.insert(0, sys.executable)
    elif not shutil.which("sqlite3"):
        lacking("the sqlite3 command")
    environment = os.environ | {"PATH": f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}"}

    def run(archive, query):
        found = subprocess.check_output([*program, archive, query], env=environment, text=True)
        return found.replace('"', "'").splitlines()

    return run


def test_search(search):
    green = "'https://tea.example/brewing/green.html' 'Brewing green tea'"
    assert search(CRAWL, "green AND kettle") == [green]
    assert search(CRAWL, "title: gruner") == ["'https://tea.example/de/' 'Grüner Tee'"]
    assert len(search(CRAWL, "tea")) == 2
    assert search(CRAWL, '"it\'s absent"') == []


def test_search_shows_no_control_characters(search, tmp_path):
    page = response("https://a.example/", '<title>\x1b[2J\x9b"|</title><pre>a\tword\x1e\x1f')
    (tmp_path / "a.warc").write_bytes(page)
    [line] = search(tmp_path / "a.warc", "word")
    assert line.isprintable()


def test_datatrove_reads_an_archive(tmp_path):
    (tmp_path / "tea.warc.gz").write_bytes(CRAWL.read_bytes())
    private = response("https://a.example/", "<meta name=robots content=noindex><p>Private")
    (tmp_path / "private.warc.gz").write_bytes(gzip.compress(private))
    program = [sys.executable, EXAMPLES / "datatrove_reader.py"]
    subprocess.run([*program, tmp_path, tmp_path / "out"], check=True)
    [output] = (tmp_path / "out" / "documents").iterdir()
    documents = map(json.loads, gzip.decompress(output.read_bytes()).splitlines())
    pages = tagsift.read_warc(CRAWL, fields="id,url,main_text")
    assert [(it["id"], it["metadata"]["url"], it["text"]) for it in documents] == [
        tuple(page.values()) for page in pages
    ]


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_python_in_the_docs_runs(page, tmp_path):
    (tmp_path / "examples").symlink_to(EXAMPLES)
    subprocess.run([sys.executable, "-c", python_in(page)], cwd=tmp_path, check=True)
