import subprocess
import sys
import threading
import time
import typing
from pathlib import Path

import pytest

import tagsift
from support import EXAMPLES, command, data_files

URL = "https://example.com/shop/"
HTML = "<title>Tea</title><p>Grün<p><a href=../a rel=me>One</a><a href=../a>One</a><img src=b>"
CALLS = [tagsift.text, tagsift.links, tagsift.extract, lambda html: list(tagsift.tokenize(html))]


def test_the_three_calls():
    assert tagsift.text(HTML) == "Grün\nOneOne"
    assert tagsift.links(HTML) == ["../a"] * 2
    assert tagsift.links(HTML, URL) == ["https://example.com/a"] * 2
    assert tagsift.extract(HTML, URL, fields=["title", "links", "resources"]) == {
        "title": "Tea",
        "links": [
            {"url": "https://example.com/a", "text": "One", "rel": "me"},
            {"url": "https://example.com/a", "text": "One", "rel": None},
        ],
        "resources": [
            {"url": f"{URL}b", "tag": "img", "attribute": "src"}
            | dict.fromkeys(["rel", "type", "hreflang", "alt"])
        ],
    }


def test_the_record_type_lists_the_fields():
    names = list(typing.get_type_hints(tagsift.Record))
    assert list(tagsift.extract("")) == names[: names.index("resources") + 1]
    with pytest.raises(ValueError, match=f"the fields are {','.join(names)}$"):
        tagsift.extract("", fields="unknown")


def test_bytes_are_decoded_as_declared():
    html = b"<meta charset=koi8-r>\xc4\xc1"
    assert tagsift.text(html) == "да"
    assert tagsift.text(html, content_type="text/html; charset=latin1") == "ÄÁ"
    assert tagsift.extract(html, encoding="greek", fields="encoding") == {"encoding": "ISO-8859-7"}


@pytest.mark.parametrize("call", CALLS)
def test_any_buffer_is_bytes(call):
    html = HTML.encode()
    doubled = bytes(byte for byte in html for _ in range(2))
    for buffer in (bytearray(html), memoryview(html), memoryview(doubled)[::2]):
        assert call(buffer) == call(html)


@pytest.mark.parametrize("call", CALLS)
def test_a_lone_surrogate_is_one_replacement_character(call):
    assert call("<a href=\ud800>a\udc00b") == call("<a href=\ufffd>a\ufffdb")


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"html": None}, TypeError, "str or bytes, not NoneType"),
        ({"html": 3}, TypeError, "str or bytes, not int"),
        ({"html": "", "url": "example.com/a"}, ValueError, "whole address"),
        ({"html": "", "encoding": "utf-9"}, LookupError, "utf-9"),
        ({"html": "", "fields": ["titel"]}, ValueError, 'no field "titel"'),
        ({"html": "", "fields": []}, ValueError, "at least one"),
        ({"html": "<a href=a>" * 999, "url": URL + "a/" * 9999}, tagsift.LimitError, "URLs"),
    ],
)
def test_errors_name_the_cause(arguments, error, message):
    with pytest.raises(error, match=message):
        tagsift.extract(**arguments)


@pytest.mark.parametrize("call", CALLS)
def test_other_threads_run_during_a_call(call):
    """With no forced switches, this thread runs again only if the worker gives up the GIL."""
    html, running, stop = HTML * 2000, threading.Event(), threading.Event()

    def work():
        running.set()
        for _ in range(2000):
            if stop.is_set():
                return
            call(html)

    interval, worker = sys.getswitchinterval(), threading.Thread(target=work)
    sys.setswitchinterval(1000)
    try:
        worker.start()
        running.wait()
        time.sleep(0)
        interrupted = worker.is_alive()
        stop.set()
        worker.join()
    finally:
        sys.setswitchinterval(interval)
    assert interrupted


def check_against_command(path, expected):
    html, url = path.read_bytes(), expected["url"]
    assert tagsift.extract(html, url) == expected | {"source": None, "truncated": None}, path
    assert tagsift.text(html) == expected["text"], path
    assert tagsift.links(html, url) == [link["url"] for link in expected["links"]], path


def test_the_example_page_gives_the_commands_record():
    path = EXAMPLES / "page.html"
    [expected], _ = command("extract", "--url", URL, path)
    check_against_command(path, expected)


@pytest.mark.parametrize("part", ["pages/web", "pages/legacy"])
def test_real_pages_give_the_commands_records(part):
    paths = data_files(part)
    records, refusals = command("extract", "--quiet", *paths)
    # The command takes UTF-16 with no byte order mark for binary data.
    assert len(records) == len(paths) - len(refusals) >= len(paths) - 1
    for expected in records:
        check_against_command(Path(expected["source"]), expected)


def test_the_stubs_match_the_module(tmp_path):
    stubtest = [sys.executable, "-m", "mypy.stubtest", "tagsift._tagsift"]
    done = subprocess.run(stubtest, capture_output=True, text=True, cwd=tmp_path)
    assert done.returncode == 0, done.stdout
