"""Checks that `tagsift extract` finds the 2xx HTML pages that warcio finds, with the same content.

    pip install warcio brotlicffi zstandard
    python crates/extract/tests/against_warcio.py target/release/tagsift

warcio is given each archive in $TAGSIFT_DATA/archives decompressed, as far as that is possible.
"""

import io
import json
import os
import subprocess
import sys
import zlib
from pathlib import Path

import zstandard
from warcio.archiveiterator import ArchiveIterator
from warcio.exceptions import ArchiveLoadFailed

HTML = ("text/html", "application/xhtml+xml")
# warcio takes their broken headers, with no date or length, for pages. We report damage.
BROKEN = ("aut-badexample.arc.gz", "warcio-bad.arc")
# warcio loses this many pages after a record whose length is wrong.
ONLY_OURS = {
    "wacommons-IAH-20080430204825-00000-blackbook-truncated.arc": 2,
    "wacommons-link-extraction-test.warc": 4,
}
FIELDS = "--fields=id,url,date,title,text"


def decompressed(data):
    if data.startswith(b"\x1f\x8b"):
        parts = []
        while data.startswith(b"\x1f\x8b"):
            member = zlib.decompressobj(31)
            try:
                for start in range(0, len(data), 64):
                    parts.append(member.decompress(data[start : start + 64]))
                    if member.eof:
                        break
            except zlib.error:
                break
            data = member.unused_data + data[start + 64 :]
        return b"".join(parts)
    dictionary = None
    if data.startswith(b"\x5d\x2a\x4d\x18"):
        end = 8 + int.from_bytes(data[4:8], "little")
        dictionary, data = zstandard.ZstdCompressionDict(data[8:end]), data[end:]
    if data.startswith(b"\x28\xb5\x2f\xfd"):
        reader = zstandard.ZstdDecompressor(dict_data=dictionary)
        return reader.stream_reader(data, read_across_frames=True).read()
    return data


def name_of(identifier, url, date):
    """A record of ARC has no id."""
    return identifier or ((url or "").replace(" ", "%20"), *filter(str.isdigit, date or ""))


def warcio_pages(data):
    """Each page's id or URL, served type and body, until warcio gives up."""
    try:
        for record in ArchiveIterator(io.BytesIO(data)):
            http, warc = record.http_headers, record.rec_headers
            served = (http or warc).get_header("Content-Type", "")
            kind = warc.get_header("WARC-Identified-Payload-Type", served)
            if (
                record.rec_type in ("response", "resource")
                and kind.lower().startswith(HTML)
                and (not http or http.get_statuscode().startswith("2"))
            ):
                name = name_of(
                    warc.get_header("WARC-Record-ID"),
                    warc.get_header("WARC-Target-URI") or warc.get_header("uri"),
                    warc.get_header("WARC-Date") or warc.get_header("archive-date"),
                )
                yield name, served, record.content_stream().read()
    except ArchiveLoadFailed:
        return


def extract(tagsift, *arguments, content=None):
    command = [tagsift, "extract", "--quiet", FIELDS, *arguments]
    done = subprocess.run(command, input=content, capture_output=True, check=False)
    # Some of the archives are damaged, which gives the status 1.
    if done.returncode not in (0, 1):
        sys.exit(f"{command} ended with {done.returncode}: {done.stderr}")
    return [json.loads(line) for line in done.stdout.splitlines()]


def main(tagsift):
    faults = pages = 0
    for path in sorted(Path(os.environ["TAGSIFT_DATA"], "archives").glob("*.*arc*")):
        if path.name in BROKEN:
            continue
        ours = {
            name_of(record["id"], record["url"], record["date"]): record
            for record in extract(tagsift, path)
        }
        for identifier, served, body in warcio_pages(decompressed(path.read_bytes())):
            pages += 1
            record = ours.pop(identifier, None)
            alone = extract(tagsift, "--content-type", served, content=body)
            if not record or record["text"] != "".join(page["text"] for page in alone):
                faults += 1
                print(f"{path.name}: {identifier} {'differs' if record else 'is missing'}")
        if len(ours) != ONLY_OURS.get(path.name, 0):
            faults += 1
            print(f"{path.name}: only tagsift finds {[it['url'] for it in ours.values()]}")
    print(f"warcio finds {pages} pages, and there are {faults} differences")
    return faults > 0 or pages == 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
