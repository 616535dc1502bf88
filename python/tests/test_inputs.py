"""Folders, lists, bundles and URLs, and columns of pages."""

import gzip
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import duckdb
import pandas
import polars
import pyarrow as pa
import pytest

from support import CRAWL, ROOT, command
from tagsift import ArchiveWarning, extract, extract_many, read_list, read_warc

CASES = ROOT / "crates/cli/tests/cases/files"
NAMES = ["arc-1.arc.gz", "bundle-1.tar", "mhtml-1.mhtml", "other-codec-1.warc.xz", "wacz-1.wacz"]


@pytest.fixture
def site(tmp_path, monkeypatch):
    """The address of a server for `tmp_path`."""
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.mark.parametrize("jobs", [1, 3])
def test_paths_give_the_commands_records(jobs):
    paths = [CASES / name for name in [*NAMES, "folder-sniff-1"]]
    expected, _ = command("extract", *paths)
    assert len(expected) == 9
    assert list(read_warc(paths, jobs=jobs)) == expected
    assert [record for path in paths for record in read_warc(path, jobs=jobs)] == expected
    assert pa.table(read_warc(iter(paths), jobs=jobs)).to_pylist() == expected


def test_a_folder_takes_its_address(tmp_path):
    (tmp_path / "a.html").write_text("<a href=b>")
    [record] = read_warc(tmp_path, url="https://a.example/x")
    assert record["links"][0]["url"] == "https://a.example/x/b"


def test_a_list_of_urls_goes_on_after_one_that_fails(tmp_path, site):
    shutil.copy(CRAWL, tmp_path / "a.warc.gz")
    (tmp_path / "paths.gz").write_bytes(gzip.compress(b"gone.warc.gz\r\na.warc.gz\r\n"))
    archive = read_warc(read_list(f"{site}paths.gz", prefix=site), fields="title")
    with pytest.warns(ArchiveWarning, match="404"):
        assert list(archive) == list(read_warc(CRAWL, fields="title"))
    assert archive.counts["unreadable"] == 1
    with pytest.raises(OSError, match="404"):
        list(read_warc(f"{site}gone.warc.gz"))
    with pytest.raises(FileNotFoundError):
        read_warc([CRAWL, tmp_path / "gone"])


PAGES = ["<title>é</title><a href=b>x", None, "", "<p>last"]
URLS = ["https://a.example/", "https://b.example/", None, None]
EXPECTED = [
    None if page is None else extract(page, url) for page, url in zip(PAGES, URLS, strict=True)
]


@pytest.mark.parametrize(
    "column",
    [
        iter,
        pa.array,
        partial(pa.array, type=pa.large_string()),
        lambda items: pa.chunked_array([["sliced", *items[:1]], [], items[1:]], pa.string())[1:],
        polars.Series,
        lambda items: pandas.Series(items, index=[7, 5, 3, 2]),
        lambda items: pandas.Series(items, dtype=object),
        lambda items: pandas.Series(items, dtype="string[python]"),
    ],
)
def test_a_column_gives_a_row_for_each_page_and_null_for_null(column):
    assert list(extract_many(column(PAGES), column(URLS))) == EXPECTED
    table = pa.table(extract_many(column(PAGES), column(URLS)))
    table.validate(full=True)
    assert table.to_pylist() == [row or dict.fromkeys(EXPECTED[0]) for row in EXPECTED]


def test_a_table_gives_its_urls_and_content_types():
    kinds = ["text/html; charset=koi8-r"]
    given = pa.table({"content_type": kinds, "html": [b"<a href=b>\xe4"], "url": URLS[:1]})
    for table in (given, polars.DataFrame(given), duckdb.connect().from_arrow(given)):
        [row] = polars.DataFrame(extract_many(table, fields="url,text")).rows()
        assert row == (URLS[0], "Д")


def test_many_pages_stay_in_order_and_a_refused_one_is_null():
    pages = [f"<title>{n}</title>" + "x" * (n == 4000) * 100 for n in range(5000)]
    with pytest.warns(ArchiveWarning, match="row 4000: the page is larger"):
        rows = list(extract_many(pages, fields="title", max_page_size=50, jobs=3))
    assert rows == [None if n == 4000 else {"title": str(n)} for n in range(5000)]


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        (["<p>"], TypeError, "a column"),
        ([[1]], TypeError, "str or bytes"),
        ([pa.array([1])], TypeError, "to string or binary"),
        ([PAGES, URLS[:2]], ValueError, "differ in length"),
        ([pa.table({"a": [""], "b": [""]})], ValueError, "no column named html"),
    ],
)
def test_wrong_columns_are_named(arguments, error, message):
    with pytest.raises(error, match=message):
        list(extract_many(*arguments))
