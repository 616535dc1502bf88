"""Markdown, main content, selections and the fields that come only when asked for."""

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import tagsift
from support import CRAWL, command

URL = "https://example.com/shop/"
PROSE = "Green tea turns bitter in boiling water, so let the kettle cool for a while."
PAGE = f"""<base href=/tea/><meta name=author content="Tea Shed">
<meta name=description content=Tips><meta property=article:published_time content=2026-03-01>
<nav><a href=/>Home</a> <a href=/shop>Shop</a></nav>
<article><h1>Tea</h1><p>{PROSE}
<p id=x><a href=cup>Cup</a> <img src=c.png alt=C><b hidden>Oops</b>"""
EVERY_FIELD = list(tagsift.Record.__annotations__)
SELECT = {"heading": "h1", "target": "a@href", "none": "blink"}


@pytest.mark.parametrize("name", ["text", "main_text", "markdown", "main_markdown"])
def test_every_way_to_a_field_gives_the_same(name):
    call, document = getattr(tagsift, name), tagsift.parse(PAGE)
    method = getattr(document, "visible_text" if name == "text" else name)
    for options in [{}, {"keep_hidden": True, "drop": "h1"}]:
        text = call(PAGE, **options)
        assert PROSE in text
        assert ("Shop" in text) != name.startswith("main")
        assert text == call(PAGE.encode(), **options) == call(document, **options)
        assert text == method(**options) == tagsift.extract(PAGE, fields=name, **options)[name]


def test_a_node_is_read_with_its_documents_base():
    node = tagsift.parse(PAGE).select_one("#x")
    cup = "https://example.com/tea/cup"
    assert node.markdown(URL, images=False).strip() == f"[Cup]({cup})"
    assert node.markdown(URL, links=False).strip() == "Cup ![C](https://example.com/tea/c.png)"
    assert tagsift.links(node, URL) == [cup]
    assert node.visible_text() == "Cup"
    assert node.visible_text(keep_hidden=True, drop="a") == "Oops"


def test_what_a_page_declares():
    assert tagsift.extract(PAGE, fields="description,author,published") == {
        "description": "Tips",
        "author": "Tea Shed",
        "published": "2026-03-01",
    }


def test_select_adds_its_field():
    assert tagsift.extract(PAGE, URL, fields="url", select=SELECT) == {
        "url": URL,
        "selected": {"heading": ["Tea"], "target": ["/", "/shop", "cup"], "none": []},
    }


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ({"select": {"a": "p >"}}, tagsift.SelectorError),
        ({"drop": "p >"}, tagsift.SelectorError),
        ({"select": "h1"}, TypeError),
        ({"select": {"": "h1"}}, ValueError),
        ({"fields": "selected"}, ValueError),
    ],
)
def test_wrong_options_raise(options, error):
    with pytest.raises(error):
        tagsift.extract(PAGE, **options)
    with pytest.raises(error):
        tagsift.read_warc(CRAWL, **options)


def test_dicts_arrow_parquet_and_the_command_agree_on_every_field(tmp_path):
    options = {"fields": EVERY_FIELD, "select": SELECT, "drop": "h1", "markdown_links": False}
    pages = list(tagsift.read_warc(CRAWL, **options))
    assert list(pages[0]) == EVERY_FIELD
    assert all(page["headers"] and page["html"] and page["selected"]["target"] for page in pages)

    table = pa.table(tagsift.read_warc(CRAWL, **options))
    strings = pa.list_(pa.field("element", pa.string()))
    assert table.schema.field("selected").type == pa.struct(dict.fromkeys(SELECT, strings))
    pq.write_table(table, tmp_path / "pages.parquet")
    assert pq.read_table(tmp_path / "pages.parquet").to_pylist() == pages

    flags = [f"--select={name}={query}" for name, query in SELECT.items()]
    flags += ["--fields", ",".join(EVERY_FIELD), "--drop=h1", "--no-links"]
    assert command("extract", *flags, CRAWL)[0] == pages


def test_parse_reads_bytes_and_xhtml_as_extraction_does():
    page = "<meta charset=latin1><script/>café".encode()
    kind = "application/xhtml+xml"
    assert tagsift.parse(page, content_type=kind).visible_text() == "café"
    assert tagsift.text(page, content_type=kind) == "café"
