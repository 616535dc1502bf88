"""Which files a name stands for. This needs no Java."""

import os
import traceback

import pytest
from pyarrow.fs import LocalFileSystem, SubTreeFileSystem

from tagsift.spark import _locate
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


@pytest.mark.parametrize(
    ("secret", "sent"),
    [
        ("hush", "hush"),
        ("hush/x+y", "hush%2Fx%2By"),
        ("hush%2F", "hush%2F"),
        ("h@sh", "h%40sh"),
        ("/hush", "%2Fhush"),
        ("12/hush", "12%2Fhush"),
    ],
)
def test_credentials_reach_the_store_and_nothing_else(folder, monkeypatch, secret, sent):
    uris = []

    def connect(uri):
        uris.append(uri)
        return SubTreeFileSystem(str(folder.parent), LocalFileSystem()), "crawl"

    monkeypatch.setattr(_locate, "_connect", connect)
    found = locate([f"s3://KEY:{secret}@crawl/{name}" for name in ("a@b.warc", "x/*.gz")], None)
    assert [file.source for file in found] == ["s3://crawl/a@b.warc", "s3://crawl/x/c.warc.gz"]
    assert uris == [f"s3://KEY:{sent}@crawl/"]
    with pytest.raises(FileNotFoundError, match=r"'s3://crawl/\*\.none'"):
        locate([f"s3://KEY:{secret}@crawl/*.none"], None)


def test_an_error_from_pyarrow_holds_no_credentials():
    names = ["unknown://KEY:hush@bucket/a.warc"]
    with pytest.raises(ValueError, match="unknown://bucket") as raised:
        locate(names, None)
    assert "hush" not in "".join(traceback.format_exception(raised.value))


@pytest.mark.parametrize("name", ["hdfs://host:8020/a@b.warc", "abfs://box@account/a.warc"])
def test_a_port_or_a_container_is_no_credential(name):
    assert _locate._shown(name) == name


@pytest.mark.parametrize("name", ["b%20%2520%5B1%5D.warc", "b%20%2520%5B*"])
def test_escapes_in_a_uri_are_decoded_and_are_no_wildcards(folder, name):
    assert [file.path for file in locate([f"file://{folder}/{name}"], None)] == [
        f"{folder}/b %20[1].warc"
    ]


def test_a_query_goes_to_pyarrow_and_is_no_glob(folder, monkeypatch):
    uris = []

    def connect(uri):
        uris.append(uri)
        return SubTreeFileSystem(str(folder.parent), LocalFileSystem()), "crawl"

    monkeypatch.setattr(_locate, "_connect", connect)
    query = "?region=eu-west-1&endpoint_override=127.0.0.1:9"
    found = locate([f"s3://crawl/{name}{query}" for name in ("a.warc.gz", "x/?.warc.gz")], None)
    assert [file.path for file in found] == ["crawl/a.warc.gz", "crawl/x/c.warc.gz"]
    assert uris == [f"s3://crawl/{query}"]
