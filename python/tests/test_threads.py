"""An object that threads share may refuse one of them, but never crashes or loses an item."""

import io
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import tagsift
from support import numbered


@pytest.fixture(autouse=True)
def eager_switches():
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    yield
    sys.setswitchinterval(interval)


def on_threads(work):
    with ThreadPoolExecutor(3) as pool:
        return sum(future.result() for future in [pool.submit(work) for _ in range(3)])


@pytest.mark.parametrize("retries", [False, True])
@pytest.mark.parametrize(
    ("make", "expected"),
    [
        (lambda: tagsift.tokenize(b"<p a=b>x" * 200_000), 400_000),
        (lambda: tagsift.read_warc(io.BytesIO(b"".join(numbered(2000)))), 2000),
    ],
    ids=["tokenize", "read_warc"],
)
def test_a_shared_iterator_gives_each_item_once(make, expected, retries):
    items = make()

    def count():
        seen = 0
        while True:
            try:
                for _ in items:
                    seen += 1
                return seen
            except RuntimeError as error:
                assert "give each thread its own" in str(error)
                if not retries:
                    return seen

    assert on_threads(count) == expected


def test_a_shared_stream_takes_a_chunk_whole_or_not_at_all():
    stream = tagsift.Stream(encoding="utf-8")

    def feed():
        fed = tokens = 0
        while fed < 20:
            try:
                tokens += len(stream.feed(b"<p a=b>" * 1000))
                fed += 1
            except RuntimeError:
                pass
        return tokens

    assert on_threads(feed) + len(stream.finish()) == 60_000
