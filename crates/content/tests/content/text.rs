//! What counts as text, and how it is laid out.

use tagsift::dom::{Document, Node};
use tagsift_content::{LinkTexts, NodeSet, Options, collapse, line, text};
use tagsift_testkit::soup::Random;

#[track_caller]
fn check(options: Options, cases: &[(&str, &str)]) {
    for (html, expected) in cases {
        assert_eq!(text(Document::parse(html).unwrap().root(), options), *expected, "{html}");
    }
}

fn named<'d>(page: &'d Document, name: &str) -> impl Iterator<Item = Node<'d>> {
    page.root().descendants().filter(move |node| node.name() == Some(name))
}

#[test]
fn a_block_is_a_line_and_inline_tags_split_no_word() {
    check(
        Options::new(),
        &[
            ("", ""),
            (" <h1> A \r\n b </h1>\n<p>c<br><br>d</p> ", "A b\nc\nd"),
            ("a <b> b </b> c&nbsp; d&#32;<i>&#10;</i> e", "a b c\u{a0} d e"),
            ("<ul><li>a<li>b</ul><table><tr><th>c<td>d</table><dl><dt>e<dd>f", "a\nb\nc\nd\ne\nf"),
            (
                "<b>W</b>ater is H<sub>2</sub>O, un<wbr>break<!-- -->able",
                "Water is H2O, unbreakable",
            ),
            (
                "<select><option>a<option>b</select>c<img>d<input>e<input type=hidden>f",
                "a\nb\nc d ef",
            ),
            ("<button>a</button><button>b</button><x-y>c</x-y>d", "a b cd"),
            ("a\0b \0 c", "ab c"),
        ],
    );
}

#[test]
fn text_follows_the_tree() {
    check(
        Options::new(),
        &[
            ("<div><pre>a</div><p>c   d", "a\nc d"),
            ("foo</div>bar <a href=x>one</td>two</a>", "foobar onetwo"),
            ("<table><td><svg><desc>d<td>kept", "kept"),
            ("<table><tr><td>cell</td></tr>Heading</table>", "Heading\ncell"),
            ("<frameset></frameset>hi<a href=x>y</a>", ""),
        ],
    );
}

#[test]
fn what_is_not_for_readers_is_never_text() {
    let cases = [
        ("<title>t</title><iframe>x</iframe><noframes>y</noframes><noscript>z</noscript>", "z"),
        ("a<script>x</script><style>y</style><template>z</template>b", "ab"),
        ("a<svg><title>t</title><desc>d</desc><style>s</style><text>b</text></svg>", "a b"),
        ("<math><mi>x</mi><annotation>\\tex</annotation><mn>2</mn></math>", "x2"),
        ("<select><button><selectedcontent></button><option>a</select>", "a"),
        ("a<rt>b</rt>c <rtc>d</rtc><rp>(</rp>", "abc d"),
        ("<ruby><b>図<rt>と</rt></b><rtc><rt>zu</rtc></ruby>", "図"),
        ("<ruby>図<rp>(<rt>と<rp>)</rp>書<rt>しょ</rt></ruby>へ", "図書へ"),
    ];
    check(Options::new(), &cases);
    check(Options::new().keep_hidden(true), &cases);
}

#[test]
fn with_scripting_on_the_markup_in_noscript_is_not_text() {
    let parser = tagsift::dom::Parser::new(tagsift::Options::new().scripting(true));
    let page = parser.parse("a<noscript><p>x</noscript>").unwrap();
    assert_eq!(text(page.root(), Options::new()), "a");
}

#[test]
fn hidden_text_is_left_out_or_kept_apart() {
    for (html, shown, all) in [
        ("a<div hidden>x</div>b", "ab", "a\nx\nb"),
        ("<span style='display:none'>0412</span>412", "412", "0412 412"),
        ("a<b STYLE='color:red; DISPLAY : None !important;display:block'>x</b>b", "ab", "a x b"),
        ("a<b style='/* ; */display:/**/none'>x</b>b", "ab", "a x b"),
        ("a<b style='display:none;display:nonsense'>x</b>b", "ab", "a x b"),
        ("a<b style='display:none;display:inline'>x</b>b", "axb", "axb"),
        ("a<b style='content:\";display:none;\";b:url(;display:none;)'>x</b>b", "axb", "axb"),
        ("a<b hidden style='display:inline'>x</b>b", "axb", "axb"),
        ("a<b style=visibility:hidden>x<i style=visibility:visible>y</i></b>b", "a yb", "a xy b"),
        ("a<dialog>x</dialog><dialog open>b</dialog><p popover>y", "a\nb", "a\nx\nb\ny"),
        ("a<datalist><option>x</datalist>b", "ab", "a\nx\nb"),
        ("a<video>x</video>b<audio controls>y</audio>c", "a b c", "a x b y c"),
        ("a<svg><g display=none><text>x</text></g></svg>", "a", "a x"),
    ] {
        check(Options::new(), &[(html, shown)]);
        check(Options::new().keep_hidden(true), &[(html, all)]);
    }
}

#[test]
fn a_page_that_hides_itself_is_not_lost() {
    check(
        Options::new(),
        &[
            ("<html hidden><body style='display:none;visibility:hidden'>a<p hidden>x", "a"),
            ("a<p hidden=Until-Found>b</p><details><summary>c</summary>d</details>", "a\nb\nc\nd"),
            ("a<div hidden id=S:1f>b</div><div hidden id=S:>x</div>", "a\nb"),
            ("a<table hidden><tbody id=S:0><td>b</table>", "a\nb"),
            ("a<div hidden>x y z</div>", "a"),
            ("a<div hidden>w x y z</div>", "a\nw x y z"),
            ("a<p style=visibility:hidden>w x<p hidden>y z", "a\nw x\ny z"),
            ("a b<p hidden>今日は朝から晴れていて暑いです", "a b\n今日は朝から晴れていて暑いです"),
            ("a<p hidden>วันนี้อากาศร้อนมาก", "a\nวันนี้อากาศร้อนมาก"),
            ("今日は朝から晴れ<p hidden>w x y z", "今日は朝から晴れ"),
            ("a<div hidden><script>v w x y z</script>x</div>", "a"),
        ],
    );
}

#[test]
fn display_and_white_space_are_obeyed() {
    check(
        Options::new(),
        &[
            ("a<pre>\n b  c\n\n</pre>d  e", "a\n b  c\n\nd e"),
            ("<textarea>\n<b> x</textarea><xmp>\n&amp;</xmp>", "<b> x\n\n&amp;"),
            ("<pre>a = 1<br><br>b = 2</pre>", "a = 1\n\nb = 2"),
            ("<pre><div>a</div><div><br></div><div> b</div></pre>", "a\n\n b"),
            ("<p style=white-space:pre-wrap>a\n  b</p>c\nd", "a\n  b\nc d"),
            ("<p style=white-space:pre-line>a  b \n  c\n\nd", "a b\nc\n\nd"),
            ("<pre>a  <b style=white-space:normal>b  c</b>  d", "a  b c  d"),
            ("<i style=display:block>a</i><i style=display:table-cell>b</i>c", "a\nb\nc"),
            ("a<div style=display:inline>b</div><p style=display:inline-block>c", "ab c"),
            ("<p style=display:flex><i>a<b>b</b></i><i>c</i></p><i>d</i>e", "ab\nc\nde"),
            ("<body style=display:grid><i>a</i><i>b</i>", "a\nb"),
            ("a<div style=float:left;display:inline>b</div>c", "a\nb\nc"),
            ("a<div style='display:inline;position:absolute'>b</div>c", "a\nb\nc"),
            ("a<div style=float:left;float:none;display:inline>b</div>c", "abc"),
            ("<b style=float:left;display:inline>T</b>ea", "Tea"),
        ],
    );
}

#[test]
fn words_stay_findable() {
    check(
        Options::new(),
        &[
            ("Fahr&shy;rad<b>&shy;</b>weg &shy; \u{feff}frei<pre>a&shy;b", "Fahrradweg frei\nab"),
            ("10<sup>4</sup> 10<sup>−4</sup> 1<sup>st</sup> m<sup>2</sup>", "10 4 10 −4 1st m2"),
            ("CO<sub>2</sub>-Ausstoß 10<sup>4</sup>-fold", "CO2-Ausstoß 10 4-fold"),
            ("CO<sub>2</sub>-<a>Ausstoß</a> 10<sup>-<i>4</i></sup>", "CO2-Ausstoß 10 -4"),
            ("10<sup>4</sup>-10<sup>5</sup> 2<sup>-x</sup>", "10 4-10 5 2 -x"),
            ("1<sup>1</sup>/<sub>2</sub> <sup>1</sup>2", "1 1/2 1 2"),
            ("<math><mn>1</mn><mfrac><mn>3</mn><mi>x</mi></mfrac></math>", "1 3 x"),
            ("<math><msup><mn>10</mn><mrow><mo>-</mo><mn>4</mn></mrow></msup></math>", "10 -4"),
            ("<svg><text><tspan y=2>a</tspan><tspan x=0 dy=1>b</tspan><tspan>c", "a b c"),
            ("<svg><text><tspan x=1>a</tspan><tspan x=2>b</tspan>", "ab"),
        ],
    );
}

#[test]
fn a_shadow_root_is_read_as_it_is_drawn() {
    let open = |html: &str| {
        html.replace("<T>", "<template shadowrootmode=open>").replace("</T>", "</template>")
    };
    for (html, expected) in [
        ("a<x-y><T><p>b</p></T></x-y>c", "a\nb\nc"),
        ("<div><T>1<slot name=n></slot>2<slot>x</slot>3</T>a<b slot=n>b</b>c</div>d", "1b2ac3\nd"),
        ("<div><T><slot name=n>a</slot><slot></slot><slot>c</slot></T>b</div>", "abc"),
        ("<div><T><p hidden><slot></slot></p></T>all of it</div>", "all of it"),
        ("<div><T>a</T>unslotted</div>", "a"),
        ("<div><T><span><T>[<slot></slot>]</T><slot></slot></span></T>a</div>", "[a]"),
        ("<div><T>a</T><T>x</T></div><ul><T>y</T></ul><slot>b</slot>", "a\nb"),
    ] {
        check(Options::new(), &[(&open(html), expected)]);
    }
    check(Options::new().keep_hidden(true), &[(&open("<div><T>a</T>b</div>"), "a b")]);
}

#[test]
fn dropped_nodes_leave_their_neighbours_apart() {
    let page =
        Document::parse("a<s><p>x</p></s>b<s>[1]</s>.<nav>y</nav>c<s hidden>z</s>d").unwrap();
    let dropped: NodeSet = named(&page, "s").chain(named(&page, "nav")).map(Node::id).collect();
    assert_eq!(text(page.root(), Options::new().without(&dropped)), "a b.\ncd");
}

#[test]
fn a_hyphen_after_a_dropped_note_or_inside_a_link_stays_in_its_word() {
    let html = "B-19<sup><s>[1]</s></sup>-<b>related</b> 10<s>[2]</s><sup>-4</sup>";
    let page = Document::parse(html).unwrap();
    let dropped: NodeSet = named(&page, "s").map(Node::id).collect();
    assert_eq!(text(page.root(), Options::new().without(&dropped)), "B-19-related 10 -4");

    let (page, mut link) = (Document::parse("CO<sub><a>2</sub>-free</a>").unwrap(), String::new());
    LinkTexts::default().push(&Vec::from_iter(named(&page, "a")), &mut link);
    assert_eq!(link, "2-free");
}

#[test]
fn any_node_can_be_read() {
    let page =
        "<title> a\n b</title><pre><code>c\n d</code></pre><ul hidden><li>e<li>f</ul><template>g";
    let page = Document::parse(page).unwrap();
    for (name, in_lines, on_one) in [
        ("title", "a b", "a b"),
        ("code", "c\n d", "c d"),
        ("ul", "e\nf", "e f"),
        ("template", "g", "g"),
    ] {
        let node = named(&page, name).next().unwrap();
        assert_eq!(text(node, Options::new()), in_lines);
        assert_eq!(line(node, Options::new()), on_one);
    }
}

#[test]
fn a_link_has_its_text_or_an_alt() {
    for (html, expected) in [
        ("<a> One <div>two</div><img alt=x></a>", "|One two"),
        ("<p hidden><a>a<b hidden>x</b></a><a><b hidden>b</b></a>", "|a|b"),
        ("<a> <img alt=' '><img hidden alt=' A\n b'><img alt=x></a><a></a>", "|A b|"),
        ("<a>a<b hidden>w x y z</b></a><a><img alt=b><b hidden>x</b></a>", "|a|b"),
        ("<a>a<object><a>b</a></object>c</a>", "|a c|b"),
        ("<a><object><a><img alt=b></a></object></a>", "||b"),
    ] {
        let (page, mut texts) = (Document::parse(html).unwrap(), String::new());
        for link in named(&page, "a") {
            texts.push('|');
            LinkTexts::default().push(&[link], &mut texts);
        }
        assert_eq!(texts, expected, "{html}");
    }
}

#[test]
fn white_space_collapses_wherever_it_stands() {
    let parts =
        [" ", " ", "\n", "\r", "\t", "\x0c", "\x0b", "a", "é", "word", "&amp;", "<b>", "\u{ad}"];
    let mut random = Random(7);
    for _ in 0..3000 {
        let html: String =
            (0..random.below(120)).map(|_| parts[random.below(parts.len())]).collect();
        let plain = html.replace("<b>", "").replace("&amp;", "&").replace('\u{ad}', "");
        let expected = Vec::from_iter(plain.split_ascii_whitespace()).join(" ");
        check(Options::new(), &[(&html, &expected)]);
        assert_eq!(collapse(&plain), expected);
    }
}
