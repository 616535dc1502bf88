"""Which files a name stands for. This needs no Java."""

import os

import pytest
from pyarrow.fs import LocalFileSystem, SubTreeFileSystem

from tagsift.spark._locate import locate

FILES = ["a.warc.gz", "b %20[1].warc", ".a.warc.gz", "list.txt", "x/c.warc.gz", "x/y/d.warc.zst"]
ARCHIVES = ["a.warc.gz", "b %20[1].warc", "x/c.warc.gz", "x/y/d.warc.zst"]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    folder = tmp_path / "crawl"
    (folder / "x/y").mkdir(parents=True)
    for name in FILES:
        (folder / name).write_text(name)
    monkeypatch.chdir(folder)
    return folder


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["*.gz"], ["a.warc.gz"]),
        (["?.warc.gz", "a.warc.gz"], ["a.warc.gz"]),
        (["b*"], ["b %20[1].warc"]),
        (["*/*.gz"], ["x/c.warc.gz"]),
        (["**/*.warc*"], ARCHIVES),
        (["x/**"], ARCHIVES[2:]),
        (["x/"], ARCHIVES[2:]),
        (["list.txt", ".a*"], ["list.txt", ".a.warc.gz"]),
    ],
)
@pytest.mark.parametrize("prefix", ["", "{}/", "file://{}/", "crawl/"])
def test_names(folder, names, expected, prefix):
    store = SubTreeFileSystem(str(folder.parent), LocalFileSystem()) if prefix == "crawl/" else None
    prefix = prefix.format(folder)
    found = locate([prefix + name for name in names], store)
    assert [file.source for file in found] == [prefix + name for name in expected]
    os.chdir(folder.parent)
    contents = [file.filesystem.open_input_file(file.path).read().decode() for file in found]
    assert contents == expected


def test_a_local_name_that_exists_is_no_glob(folder):
    assert [file.source for file in locate(["b %20[1].warc"], None)] == ["b %20[1].warc"]
    assert [file.source for file in locate([str(folder)], None)] == [
        f"{folder}/{name}" for name in ARCHIVES
    ]


@pytest.mark.parametrize("name", ["missing.warc", "*.missing", "missing/*", "missing/", ""])
def test_a_name_that_matches_nothing_is_an_error(folder, name):
    with pytest.raises(FileNotFoundError, match="no archive matches"):
        locate(["a.warc.gz", name], None)
