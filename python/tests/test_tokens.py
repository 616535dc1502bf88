import json
import operator
import pickle
import tracemalloc
from collections.abc import ItemsView, Mapping

import pytest

import tagsift
from support import ROOT, command, data_files
from tagsift import (
    Cdata,
    Character,
    Comment,
    Doctype,
    EndTag,
    ProcessingInstruction,
    StartTag,
    Stream,
    tokenize,
)

HTML = (
    "<!DOCTYPE html SYSTEM 'x'><?php echo?><!--c--><A HREF='?a&amp;é' href=no hidden>é&lt;</A>"
    "<script><b></script><svg><![CDATA[c]]><g/>"
)
TOKENS = [
    Doctype("html", None, "x"),
    ProcessingInstruction("php", "echo"),
    Comment("c"),
    StartTag("a", {"href": "?a&é", "hidden": ""}),
    Character("é<"),
    EndTag("a"),
    StartTag("script"),
    Character("<b>"),
    EndTag("script"),
    StartTag("svg"),
    Cdata("c"),
    StartTag("g", self_closing=True),
]
TYPES = {
    "doctype": Doctype,
    "processing_instruction": ProcessingInstruction,
    "comment": Comment,
    "cdata": Cdata,
    "character": Character,
    "start_tag": StartTag,
    "end_tag": EndTag,
}


def streamed(document, size):
    """The tokens of a stream, with adjacent text joined."""
    stream, tokens = Stream(), []
    chunks = (document[at : at + size] for at in range(0, len(document), size))
    for token in [token for chunk in chunks for token in stream.feed(chunk)] + stream.finish():
        if tokens and type(token) is type(tokens[-1]) is Character:
            token = Character(tokens.pop().data + token.data)
        tokens.append(token)
    return tokens


def check_against_command(path):
    lines, _ = command("tokens", path)
    for line in lines:
        del line["span"]
    expected = [TYPES[line.pop("type")](**line) for line in lines]
    assert list(tokenize(path.read_bytes())) == expected, path
    assert streamed(path.read_bytes(), 1000) == expected, path


@pytest.mark.parametrize(
    "html",
    [HTML, "\ufeff" + HTML, HTML.encode(), bytearray(HTML.encode()), HTML.encode("utf-16")],
    ids=["str", "bom", "bytes", "bytearray", "utf-16"],
)
def test_every_kind_of_token_from_every_kind_of_input(html):
    assert list(tokenize(html)) == TOKENS
    for size in (1, 7, 1000):
        assert streamed(html, size) == TOKENS


def test_tokens_suit_match():
    found = []
    for token in tokenize(HTML):
        match token:
            case StartTag("a", {"href": href}):
                found.append(href)
            case StartTag(name, self_closing=True) | ProcessingInstruction(name, "echo"):
                found.append(name)
            case Character(data):
                found.append(data)
    assert found == ["php", "?a&é", "é<", "<b>", "g"]


def test_every_token_has_name_and_data():
    pairs = [(token.name, token.data) for token in tokenize("<p>a</p><?x y>")]
    assert pairs == [("p", None), (None, "a"), ("p", None), (None, "y")]


def test_tokens_are_values():
    tokens = list(tokenize(HTML))
    assert pickle.loads(pickle.dumps(tokens)) == TOKENS
    assert eval(repr(tokens), vars(tagsift)) == TOKENS
    assert set(tokens) == set(TOKENS)
    assert len(set(tokens)) == len(tokens)
    assert Comment("c") != Cdata("c") != "c"
    assert StartTag("a", {"x": "1"}) != StartTag("a", {"x": "2"})
    assert repr(Character("\x1b[2J\x9b")) == r"Character('\x1b[2J\x9b')"


def test_no_change_to_one_token_can_reach_its_twin():
    first, _ = tokenize("<p id=a><p id=a>")
    with pytest.raises(TypeError):
        first.attributes["id"] = "b"
    with pytest.raises(AttributeError):
        first.name = "b"


@pytest.mark.parametrize("value", ["&", "&" * 2000], ids=["short", "long"])
def test_attributes_behave_as_a_dict(value):
    expected = {"z": value, "href": "", "é": "x"}
    uses = [
        *[len, list, dict, repr, bool, lambda found: pickle.loads(pickle.dumps(found))],
        lambda found: (found["z"], found.get("href"), found.get("no"), found.get("no", 1)),
        lambda found: [key in found for key in ("é", "Z", "", "\ud800", 1)],
        lambda found: [*found.keys(), *found.values(), *found.items()],
        lambda found: (found == expected, expected == found, found != {}, found == found.copy()),
        lambda found: isinstance(found, Mapping),
    ]
    for use in uses:
        [tag] = tokenize(f"<a Z='{value.replace('&', '&amp;')}' href z=no é=x>")
        assert use(tag.attributes) == use(expected)
    with pytest.raises(KeyError, match="no"):
        tag.attributes["no"]


def test_items_behave_as_those_of_a_dict():
    def items():
        return next(tokenize("<a z=&amp; href Z=no>")).attributes.items()

    expected = {"z": "&", "href": ""}.items()
    for use in [list, len, repr, dict, lambda found: [*reversed(found), *found, *found]]:
        assert use(items()) == use(expected)
    assert isinstance(items(), ItemsView)
    assert items().mapping == expected.mapping
    assert [it in items() for it in [("z", "&"), ("z", "no"), "z"]] == [True, False, False]
    assert [items().isdisjoint([("z", value)]) for value in "&x"] == [False, True]
    for name in ["eq", "ne", "lt", "le", "gt", "ge", "and_", "or_", "xor", "sub"]:
        apply = getattr(operator, name)
        for other in [items(), expected, {("z", "&")}, {"z": "&", "id": "a"}.items()]:
            assert apply(items(), other) == apply(expected, other), name
            assert apply(other, items()) == apply(other, expected), name
    assert list(StartTag("a", {"z": "&", "href": ""}).attributes.items()) == list(expected)


def test_the_items_of_a_long_tag_are_hashed():
    names = [f"a{number}" for number in range(1000)]
    items = next(tokenize(f"<a {' '.join(names)}>")).attributes.items()
    assert type(items) is type({}.items())
    assert all((name, "") in items for name in names)


def test_the_same_string_in_other_roles_is_another_token():
    assert list(tokenize("<p>p</p><!--p-->&lt;p><p>")) == [
        *[StartTag("p"), Character("p"), EndTag("p"), Comment("p")],
        *[Character("<p>"), StartTag("p")],
    ]


def test_tokens_outlive_their_document_and_cross_batches():
    tokens = list(tokenize("".join(f"<i id={n}>{n}" for n in range(20_000)).encode()))
    assert [tag.attributes["id"] for tag in tokens[::2]] == [str(n) for n in range(20_000)]
    assert [text.data for text in tokens[1::2]] == [str(n) for n in range(20_000)]


def test_tokens_are_made_as_the_loop_goes():
    html = "".join(f"<i>{n}" for n in range(200_000))
    tracemalloc.start()
    count = sum(1 for _ in tokenize(html))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert count == 400_000
    assert peak < len(html)


def test_options():
    assert list(tokenize("<noscript><b>", scripting=True))[1] == Character("<b>")
    assert Stream(scripting=True).feed("<noscript><b></noscript>")[1] == Character("<b>")
    koi8 = "да".encode("koi8-r")
    for options in [{"encoding": "koi8-r"}, {"content_type": "text/html; charset=koi8-r"}]:
        assert list(tokenize(koi8, **options)) == [Character("да")]
        stream = Stream(**options)
        assert "".join(token.data for token in stream.feed(koi8) + stream.finish()) == "да"
        assert stream.encoding == "KOI8-R"


def test_a_str_is_not_decoded_again():
    html = "<meta charset=koi8-r>é"
    assert list(tokenize(html))[1] == streamed(html, 3)[1] == Character("é")


def test_a_stream_refuses_misuse():
    stream = Stream()
    stream.feed(b"<p>")
    with pytest.raises(TypeError, match="all bytes or all str"):
        stream.feed("a")
    stream.finish()
    with pytest.raises(ValueError, match="finished"):
        stream.feed(b"<p>")


def test_a_stream_gives_the_tokens_before_one_that_is_too_long():
    stream = Stream(max_token_size=100)
    assert stream.feed("<p><!--" + "x" * 1000) == [StartTag("p")]
    for call in (lambda: stream.feed("x"), stream.finish):
        with pytest.raises(tagsift.LimitError, match="limit of 100 bytes"):
            call()


def test_hard_cases_give_the_commands_tokens(tmp_path):
    for line in (ROOT / "tests/cases/tokens.jsonl").read_bytes().splitlines():
        (tmp_path / "case").write_bytes(json.loads(line)["input"].encode("utf-8-sig"))
        check_against_command(tmp_path / "case")


@pytest.mark.parametrize("part", ["pages/web", "pages/legacy"])
def test_real_pages_give_the_commands_tokens(part):
    for path in data_files(part)[::8]:
        check_against_command(path)
