import io
import subprocess
import sys

import duckdb
import polars
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from support import CRAWL, damaged, data_files, numbered, response
from tagsift import ArchiveWarning, read_warc


def with_duckdb(archive):
    result = duckdb.connect().execute("from archive")
    names = [column[0] for column in result.description]
    return [dict(zip(names, row, strict=True)) for row in result.fetchall()]


CONSUMERS = pytest.mark.parametrize(
    "rows",
    [
        lambda archive: pa.table(archive).to_pylist(),
        lambda archive: polars.DataFrame(archive).to_dicts(),
        with_duckdb,
    ],
    ids=["pyarrow", "polars", "duckdb"],
)


@CONSUMERS
@pytest.mark.parametrize("options", [{}, {"fields": ["status", "links"]}, {"status": 500}])
def test_rows_equal_the_dicts(rows, options):
    archive, dicts = read_warc(CRAWL, **options), read_warc(CRAWL, **options)
    assert rows(archive) == list(dicts)
    assert archive.counts == dicts.counts


@CONSUMERS
def test_rows_cross_batches(rows):
    content = b"".join(numbered(20_000))
    assert rows(read_warc(io.BytesIO(content))) == list(read_warc(io.BytesIO(content)))


@CONSUMERS
def test_damage_is_seen(rows):
    with pytest.warns(ArchiveWarning, match="offset"):
        assert len(rows(read_warc(io.BytesIO(damaged()[0])))) == 2
    with pytest.raises(Exception, match="ArchiveError: -: offset"):
        rows(read_warc(io.BytesIO(damaged()[0]), on_problem="raise"))


@CONSUMERS
def test_a_second_reading_is_an_error_and_not_an_empty_table(rows):
    archive = read_warc(CRAWL)
    assert len(rows(archive)) == 3
    with pytest.raises(Exception, match="read once"):
        rows(archive)


def test_real_archives_give_valid_batches():
    for path in data_files("archives"):
        table = pa.table(read_warc(path, on_problem=str))
        table.validate(full=True)
        assert table.to_pylist() == list(read_warc(path, on_problem=str)), path


def test_parquet_is_one_more_line(tmp_path):
    pq.write_table(pa.table(read_warc(CRAWL)), tmp_path / "pages.parquet")
    table = pq.read_table(tmp_path / "pages.parquet")
    assert table.to_pylist() == list(read_warc(CRAWL))
    assert table.schema == pa.schema(read_warc(CRAWL))


def test_large_pages_make_short_batches():
    content = response("https://a.example/", "word " * 200_000) * 40
    batches = list(pa.RecordBatchReader.from_stream(read_warc(io.BytesIO(content))))
    assert sum(batch.num_rows for batch in batches) == 40
    assert max(batch.nbytes for batch in batches) < 10 << 20


def test_any_exception_crosses_the_interface():
    def fail(_problem):
        raise RuntimeError("a\0b")

    with pytest.raises(OSError, match=r"RuntimeError: a\\0b"):
        pa.table(read_warc(io.BytesIO(damaged()[0]), on_problem=fail))


def test_ctrl_c_is_not_turned_into_an_ordinary_exception():
    program = """
import signal, sys, time, pyarrow, tagsift
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    pyarrow.table(tagsift.read_warc(sys.stdin.buffer, on_problem=lambda _: signal.raise_signal(2)))
except Exception:
    pass
time.sleep(0.1)
"""
    done = subprocess.run([sys.executable, "-c", program], input=damaged()[0], capture_output=True)
    assert done.returncode != 0
    assert done.stderr.splitlines()[-1] == b"KeyboardInterrupt"
