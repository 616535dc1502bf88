import gc
import gzip
import io
import os
import pickle
import time
import warnings
import weakref

import pytest

from support import CRAWL, command, damaged, data_files, numbered
from tagsift import ArchiveError, ArchiveWarning, read_warc


class Trickle:
    """Gives a few bytes a read, then raises `failure` or ends."""

    def __init__(self, content, size, failure=None):
        self.file, self.size, self.failure = io.BytesIO(content), size, failure

    def read(self, _size):
        chunk = self.file.read(self.size)
        if not chunk and self.failure:
            raise self.failure
        return memoryview(chunk)


def titles(records):
    return [record["title"] for record in records]


@pytest.mark.parametrize("kind", [str, os.fsencode, lambda path: path])
def test_records_equal_the_commands(kind):
    expected, _ = command("extract", CRAWL)
    assert len(expected) == 3
    assert list(read_warc(kind(CRAWL))) == expected


def test_real_archives_give_the_commands_records_and_problems():
    for path in data_files("archives"):
        expected, messages = command("extract", "--quiet", path)
        problems = []
        assert list(read_warc(path, on_problem=problems.append)) == expected, path
        assert [str(problem) for problem in problems] == messages, path


def test_options_are_the_commands():
    flags = ["--fields=url,text", "--status=all", "--encoding=koi8-r", "--max-page-size=400"]
    expected, _ = command("extract", *flags, CRAWL)
    options = {"fields": "url,text", "status": "all", "encoding": "koi8-r", "max_page_size": 400}
    with pytest.warns(ArchiveWarning, match="larger than 400 bytes"):
        assert list(read_warc(CRAWL, **options)) == expected
    assert titles(read_warc(CRAWL, status=404)) == ["Not found"]


def test_file_objects_are_read_and_left_open():
    expected = list(read_warc(CRAWL))
    with CRAWL.open("rb") as file:
        assert list(read_warc(file)) == expected
        assert not file.closed
    assert list(read_warc(Trickle(CRAWL.read_bytes(), 1), source=str(CRAWL))) == expected
    assert next(read_warc(io.BytesIO(CRAWL.read_bytes())))["source"] == "-"
    with gzip.open(CRAWL) as inflated:
        assert titles(read_warc(inflated)) == titles(expected)


def test_counts():
    archive = read_warc(CRAWL)
    assert len(list(archive)) == 3
    counts = archive.counts
    assert counts.pop("html_bytes") > 0
    assert counts == {
        "pages": 3,
        "truncated": 0,
        "input_bytes": CRAWL.stat().st_size,
        "damaged": 0,
        "refused": 0,
        "skipped": {"record_type": 5, "not_html": 1, "status": 1},
    }
    assert list(archive) == []


def test_damage_warns_every_time_and_reading_goes_on():
    content, offset = damaged()
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("default")
        for _ in range(2):
            archive = read_warc(io.BytesIO(content))
            assert titles(archive) == ["0", "2"]
            assert archive.counts["damaged"] == 1
    assert [warning.category for warning in caught] == [ArchiveWarning] * 2
    assert str(caught[0].message).startswith(f"-: offset {offset}: ")


def test_damage_can_raise():
    content, offset = damaged()
    archive = read_warc(io.BytesIO(content), source="a\x1b", on_problem="raise")
    assert next(archive)["title"] == "0"
    with pytest.raises(ArchiveError, match=rf"^a\\u{{1b}}: offset {offset}") as raised:
        next(archive)
    error = pickle.loads(pickle.dumps(raised.value))
    assert (error.kind, error.source, error.offset) == ("damaged", "a\x1b", offset)
    assert titles(archive) == ["2"]


def test_a_handler_may_look_at_the_counts():
    seen = []
    archive = read_warc(io.BytesIO(damaged()[0]), on_problem=lambda _: seen.append(archive.counts))
    assert titles(archive) == ["0", "2"]
    assert [(counts["pages"], counts["damaged"]) for counts in seen] == [(1, 1)]


@pytest.mark.parametrize("failure", [ConnectionError(), InterruptedError(), KeyboardInterrupt()])
@pytest.mark.parametrize("length", [0, 500, 2_000_000])
def test_what_a_file_raises_reaches_the_caller(failure, length):
    file = Trickle(b"".join(numbered(20_000))[:length], 10_000, failure)
    with pytest.raises(type(failure)) as raised:
        for record in read_warc(file):
            assert not record["truncated"]
    assert raised.value is failure


def test_a_file_that_reads_its_own_archive_does_not_deadlock():
    class Loop(Trickle):
        archive = None

        def read(self, size):
            return next(self.archive) if self.archive else super().read(size)

    Loop.archive = read_warc(Loop(b"".join(numbered(20_000)), 10_000))
    with pytest.raises(RuntimeError, match="being read already"):
        list(Loop.archive)


class NotReady:
    def read(self, _size):
        return None


@pytest.mark.parametrize(
    ("given", "options", "error", "message"),
    [
        ("missing.warc", {}, FileNotFoundError, "missing.warc"),
        (CRAWL.with_name("page.html"), {}, ArchiveError, "not a WARC archive"),
        (io.StringIO("WARC/1.1"), {}, TypeError, "binary mode"),
        (NotReady(), {}, BlockingIOError, "blocking mode"),
        (0, {}, TypeError, "a path or a binary file, not int"),
        (CRAWL.read_bytes(), {}, TypeError, "io.BytesIO"),
        (CRAWL, {"status": "2x"}, ValueError, "not a status"),
        (CRAWL, {"on_problem": "ignore"}, ValueError, "on_problem"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_errors_name_the_cause(given, options, error, message):
    with pytest.raises(error, match=message):
        list(read_warc(given, **options))


@pytest.mark.skipif(not os.path.isdir("/proc/self/task"), reason="DID NOT RUN: needs /proc")
def test_a_path_is_closed_and_its_threads_end_with_its_archive(tmp_path):
    path = tmp_path / "a.warc"
    path.write_bytes(b"".join(numbered(200_000)))

    def held():
        files = [os.path.realpath(f"/proc/self/fd/{name}") for name in os.listdir("/proc/self/fd")]
        return files.count(str(path.resolve()))

    before = set(os.listdir("/proc/self/task"))
    with read_warc(path, jobs=2) as archive:
        next(archive)
        started = set(os.listdir("/proc/self/task")) - before
        assert held() == 1
        assert len(started) >= 3
    with pytest.raises(ValueError, match="closed"):
        next(archive)
    next(read_warc(path))
    assert held() == 0
    # The system may list a thread for a moment after it has been joined.
    time.sleep(0.05)
    assert not started & set(os.listdir("/proc/self/task"))


@pytest.mark.parametrize("through", ["handler", "file"])
def test_an_archive_that_leads_back_to_its_owner_is_collected(through):
    class Owner(Trickle):
        def note(self, problem):
            raise problem

    owner = Owner(b"".join(numbered(20_000)), 10_000)
    is_file = through == "file"
    owner.archive = read_warc(owner) if is_file else read_warc(CRAWL, on_problem=owner.note)
    gc.collect()
    assert next(owner.archive)["title"]
    alive = weakref.ref(owner)
    del owner
    gc.collect()
    assert alive() is None


def test_an_archive_of_no_bytes_is_damaged():
    with pytest.warns(ArchiveWarning, match="no bytes"):
        assert list(read_warc(io.BytesIO())) == []
