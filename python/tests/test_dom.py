"""`tagsift.parse`. What selectors match is tested in Rust."""

import gc
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import tagsift
from support import python_in

HTML = """<!DOCTYPE html><title>Tea</title>
<ul id=teas><li class=green><a HREF='/a?b&amp;c' hidden>Sen<b>cha</b></a> 4 €<!--low--></li>
<li>Assam</li> <li> </li></ul><template><p>later</template><svg viewbox=0><clippath/></svg>"""


@pytest.fixture
def page():
    return tagsift.parse(HTML)


def names(nodes):
    return [node.name or node.kind for node in nodes]


def test_select(page):
    assert isinstance(page, tagsift.Document)
    assert [node.text for node in page.select("li:not(.green), b")] == ["cha", "Assam", " "]
    assert page.select("table") == []
    assert page.select_one("table") is None
    teas = page.select_one("ul")
    assert names(teas.select("body :scope > :first-child *")) == ["a", "b"]
    bold = teas.select_one("b")
    assert bold.matches(".green b") and not bold.matches("li > b")
    assert [bold.closest(css) for css in ["b", "[id]", "p"]] == [bold, teas, None]


def test_what_a_node_holds(page):
    link = page.select_one("a")
    assert (link.kind, link.name, link.namespace, link.text) == ("element", "a", "html", "Sencha")
    assert list(link.attributes.items()) == [("href", "/a?b&c"), ("hidden", "")]
    assert link["href"] == link.get("HREF") == "/a?b&c"
    assert (link.get("hidden", "no"), link.get("rel", "no"), link.get("rel")) == ("", "no", None)
    assert "hidden" in link and "rel" not in link
    with pytest.raises(KeyError, match="rel"):
        link["rel"]
    assert link.html == str(link) == '<a href="/a?b&amp;c" hidden="">Sen<b>cha</b></a>'
    assert link.inner_html == "Sen<b>cha</b>"
    assert page.html.startswith("<!DOCTYPE html><html><head><title>")

    svg = page.select_one("svg")
    assert (svg.namespace, svg.attributes) == ("svg", {"viewBox": "0"})
    assert names(svg.children) == ["clipPath"]
    comment = link.parent.children[-1]
    assert (comment.kind, comment.name, comment.attributes) == ("comment", None, {})
    assert comment.text == comment.get_text() == "low"


def test_get_text(page):
    teas = page.select_one("ul")
    assert teas.get_text() == teas.text == "Sencha 4 €\nAssam  "
    assert teas.get_text("|", strip=True) == "Sen|cha|4 €|Assam"


def test_from_node_to_node(page):
    first, second, third = page.select("li")
    assert names(first.ancestors) == ["ul", "body", "html", "document"]
    assert first.ancestors[-1] == first.document == page and page.parent is None
    assert type(first.ancestors[-1]) is tagsift.Document
    assert names(first.children) == ["a", "text", "comment"]
    assert names(first.descendants) == ["a", "text", "b", "text", "text", "comment"]
    assert first.parent.child_elements == [first, second, third]
    assert names(second.siblings) == ["li", "text", "text", "li"]
    assert (second.previous_sibling.text, second.next_sibling.text) == ("\n", " ")
    assert (second.previous_element_sibling, second.next_element_sibling) == (first, third)
    assert first.previous_sibling is third.next_element_sibling is None
    assert names([page.head, page.body, page.children[0]]) == ["head", "body", "doctype"]
    assert page.select("p") == []
    assert page.select_one("template").content.select_one("p").text == "later"


def test_nodes_are_equal_if_they_are_the_same(page):
    assert len({*page.select("li"), *page.select("ul > *")}) == 3
    assert page.body != tagsift.parse(HTML).body
    assert page.body != "body"
    assert page.select_one("li:last-child").children[0], "a node is true, whatever it holds"


def test_repr(page):
    assert repr(page) == '<Document of 24 nodes: "Tea">'
    assert repr(page.select_one("a")) == '<Node a href="/a?b&c" hidden="": "Sencha">'
    assert repr(page.select_one("clipPath")) == "<Node clipPath>"
    assert repr(page.select_one("li").next_sibling) == '<Node #text: "\\n">'
    hostile = tagsift.parse(f"<x\x1b a\x9b='\x07' b={'b' * 999} c d e>{'word ' * 999}")
    shown = repr(hostile.body.children[0])
    assert shown.isprintable() and len(shown) < 150


def test_removal(page):
    link, teas = page.select_one("a"), page.select_one("ul")
    assert teas.remove_matches("ul, .green, b") == 2
    assert page.select_one("li:first-child").text == "Assam"
    assert (link.text, link.parent.parent) == ("Sen", None)
    teas.remove()
    page.remove()
    assert page.text == "Tea\n"
    assert len(teas.select("li")) == 2


@pytest.mark.parametrize(
    ("html", "arguments", "encoding"),
    [
        ("\ufeff<p>é", {}, None),
        (b"\xef\xbb\xbf<p>\xc3\xa9", {}, "UTF-8"),
        ("\ufeff<p>é".encode("utf-16-le"), {}, "UTF-16LE"),
        (bytearray(b"<meta charset=latin1><p>\xe9"), {}, "windows-1252"),
        (b"<p>\x8e", {"content_type": "text/html; charset=macintosh"}, "macintosh"),
        (memoryview(b"<meta charset=koi8-r><p>\xc3\xa9"), {"encoding": "utf-8"}, "UTF-8"),
    ],
)
def test_encodings(html, arguments, encoding):
    page = tagsift.parse(html, **arguments)
    assert (page.text, page.encoding) == ("é", encoding)


def test_scripting_and_fragments():
    html = "<body><noscript><img></noscript>"
    assert len(tagsift.parse(html).select("img")) == 1
    assert tagsift.parse(html, scripting=True).select("img") == []
    cells = tagsift.parse("<td>a<td>b", fragment="TR")
    assert (cells.kind, cells.html, cells.body) == ("fragment", "<td>a</td><td>b</td>", None)
    assert tagsift.parse("<a/>", fragment="svg").children[0].namespace == "svg"
    with pytest.raises(ValueError, match="name of an element"):
        tagsift.parse("", fragment="<tr>")


def test_bad_arguments(page):
    with pytest.raises(tagsift.SelectorError, match="column 4: unknown pseudo-class") as caught:
        page.select("é a:frist")
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.selector, error.offset, str(error)) == ("é a:frist", 3, str(caught.value))
    with pytest.raises(TypeError):
        page.select(b"a")
    with pytest.raises(TypeError, match="str or bytes"):
        tagsift.parse(None)
    with pytest.raises(TypeError):
        tagsift.Node()
    assert tagsift.parse("<p id=\ud800>").select_one("#\udc00")["id"] == "\ufffd"


def test_a_tree_that_would_dwarf_its_page_is_refused():
    opened = "".join(f"<b id={n}>" for n in range(2000))
    with pytest.raises(tagsift.LimitError):
        tagsift.parse(f"<p>{opened}" + "<p>x" * 2000)


def test_more_selectors_than_the_cache_holds():
    page = tagsift.parse("<p id=n7><p id=n2999>")
    assert [n for n in [*range(3000), 7] if page.select(f"#n{n}")] == [7, 2999, 7]


def test_a_node_outlives_its_input_and_its_document():
    html = bytearray(b"<p>Tea")
    node = tagsift.parse(html).select_one("p")
    html[:] = b"<i>Gin"
    gc.collect()
    assert node.document.body.html == "<body><p>Tea</p></body>"


def test_a_deep_tree():
    page = tagsift.parse("<div>" * 50_000 + "<b>Tea")
    assert page.select("div div div x") == []
    assert len(page.select("div:has(b)")) == 50_000
    assert len(page.select_one("b").ancestors) == 50_003


def test_threads_share_a_document_while_one_removes():
    rows, kinds = 20_000, 20
    page = tagsift.parse("".join(f"<p class=k{n % kinds}>{n}" for n in range(rows)))

    def work(kind):
        page.remove_matches(f".k{kind}")
        return len(page.select("p"))

    with ThreadPoolExecutor(4) as pool:
        counts = list(pool.map(work, range(kinds)))
    assert all(count % (rows // kinds) == 0 for count in counts), "a removal was seen half done"
    assert min(counts) == 0


def test_the_python_in_the_docs_runs():
    subprocess.run([sys.executable, "-c", python_in("docs/dom.md")], check=True)
