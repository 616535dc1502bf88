"""scripts/fetch_data.py, against a server on loopback."""

import gzip
import hashlib
import json
import subprocess
import sys
import threading
import tomllib
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote

import pytest

from support import CRAWL, ROOT, data_files
from tagsift import read_warc

SCRIPT = ROOT / "scripts/fetch_data.py"
PAGE = b"<style>p{}</style><script type=application/ld+json>{}</script><SCRIPT>x</SCRIPT><p>Tea"
EMPTIED = b"<style></style><script type=application/ld+json>{}</script><SCRIPT></SCRIPT><p>Tea"
ARCHIVE = gzip.decompress(CRAWL.read_bytes())
TRUTH = {name: {"url": f"https://example.org/{name}", "articleBody": "Tea"} for name in "ab"}
FILES = {
    "thé 1.html": PAGE,
    "crawl.warc": ARCHIVE,
    "ground-truth.json": json.dumps(TRUTH).encode(),
    "html/a.html.gz": gzip.compress(PAGE),
    "html/b.html.gz": gzip.compress(PAGE),
}


def label(name):
    known = {"id": name, "url": f"https://example.org/{name}", "type": "article", "text": "Tea"}
    return json.dumps({**known, "path": f"html/{name}.html.gz", "metric": "shingles"}) + "\n"


def sha256(data):
    return hashlib.sha256(data).hexdigest()


MANIFEST = f"""
derived = {{ "crawl.warc.zst" = ["crawl.warc", "zstd"] }}

[[source]]
repository = "owner/name"
commit = "0123abc"
set = "zyte"
files."pages/tea.html" = ["thé 1.html", "{sha256(PAGE)}"]
files."crawl.warc" = ["crawl.warc", "{sha256(ARCHIVE)}"]
pages."html/a.html.gz" = "{sha256(label("a").encode() + EMPTIED)}"
pages."html/b.html.gz" = "{sha256(label("b").encode() + EMPTIED)}"
"""


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        path = unquote(self.path).removeprefix("/owner/name/0123abc/")
        self.server.asked.add(path)
        fault, body = self.server.faults.pop(path, None), FILES[path]
        if fault == "changed":
            body = gzip.compress(b"other") if path.endswith(".gz") else b"other"
        self.send_response({"missing": 404, "busy": 429}.get(fault, 200))
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[:9] if fault == "cut" else body)


@pytest.fixture
def fetch(tmp_path):
    """Runs the script, with a fault in the first answer for some paths."""
    manifest = tmp_path / "data.toml"
    manifest.write_text(MANIFEST, encoding="utf-8")

    def run(faults=()):
        server.faults, server.asked = dict(faults), set()
        host = f"http://127.0.0.1:{server.server_port}"
        command = [sys.executable, SCRIPT, tmp_path, "--manifest", manifest, "--host", host]
        done = subprocess.run(command, capture_output=True, text=True, timeout=120)
        return done.returncode, done.stderr, server.asked

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield run
        server.shutdown()


def assert_whole(folder):
    assert (folder / "pages/tea.html").read_bytes() == PAGE
    assert (folder / "content/zyte.jsonl").read_text() == label("a") + label("b")
    pages = read_warc(folder / "content/zyte.warc.gz", fields="id,text")
    assert list(pages) == [{"id": "a", "text": "Tea"}, {"id": "b", "text": "Tea"}]
    derived, original = (read_warc(it, fields="text") for it in (folder / "crawl.warc.zst", CRAWL))
    assert list(derived) == list(original)
    assert not list(folder.rglob("*.partial"))


def test_a_second_run_fetches_only_what_has_changed(fetch, tmp_path):
    assert fetch({"crawl.warc": "busy"}) == (0, "", set(FILES))
    assert_whole(tmp_path)
    assert fetch() == (0, "", set())
    (tmp_path / "pages/tea.html").write_text("edited")
    (tmp_path / "content/zyte.warc.gz").write_text("edited")
    assert fetch() == (0, "", set(FILES) - {"crawl.warc"})
    assert_whole(tmp_path)


@pytest.mark.parametrize(
    ("fault", "cause"), [("changed", "SHA-256"), ("cut", "IncompleteRead"), ("missing", "404")]
)
def test_a_bad_download_is_named_and_not_kept(fetch, tmp_path, fault, cause):
    bad = {"thé 1.html", "html/b.html.gz"}
    status, messages, _ = fetch(dict.fromkeys(bad, fault))
    assert status == 1
    for path in bad:
        assert any(path in line and cause in line for line in messages.splitlines()), messages
    assert not (tmp_path / "pages/tea.html").exists()
    assert not (tmp_path / "content/zyte.jsonl").exists()
    assert fetch() == (0, "", {*bad, "ground-truth.json"})
    assert_whole(tmp_path)


@pytest.mark.parametrize("part", ["archives", "pages/web", "pages/legacy"])
def test_the_manifest_names_the_files_that_the_tests_read(part):
    manifest = tomllib.loads(SCRIPT.with_name("data.toml").read_text(encoding="utf-8"))
    hashes = {k: v[1] for it in manifest["source"] for k, v in it.get("files", {}).items()}
    found = {f"{part}/{path.name}": sha256(path.read_bytes()) for path in data_files(part)}
    fetched = {name: digest for name, digest in found.items() if name not in manifest["derived"]}
    assert fetched == {name: digest for name, digest in hashes.items() if name.startswith(part)}
