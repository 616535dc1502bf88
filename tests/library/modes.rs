//! The mode after a tag is the one that a full parser chooses.

use tagsift::{EncodingHints, Namespace, Options, RawTextMode, Token, Tokenizer};
use tagsift_testkit::oracle::{Departure, Setup};
use tagsift_testkit::properties::{
    chunks_change_nothing, shortcuts_change_nothing, tokens_match_a_parser,
};
use tagsift_testkit::trees::matches_html5ever;
use tagsift_testkit::{data, soup, suite};

use crate::assert_tokens;

/// Whether `<b>` is text after `prefix`.
fn is_raw(prefix: &str, options: Options) -> bool {
    let mut tokenizer = Tokenizer::with_options(prefix, options);
    let mut opens = false;
    while tokenizer.next().is_some() {
        opens = tokenizer.opens_raw_text();
    }
    let html = format!("{prefix}<b>");
    let is_raw =
        matches!(Tokenizer::with_options(&html, options).last(), Some(Token::Character(_)));
    // In a `title` fragment, no tag has opened it.
    assert_eq!(opens, is_raw && !prefix.ends_with("</title>"), "{prefix}");
    is_raw
}

#[test]
fn raw_text_starts_where_shortcuts_miss_it() {
    for prefix in [
        "<svg/><script>",
        "<div><svg></div><style>",
        "<svg><svg><p><style>",
        "<svg><desc><div></desc><style>",
        "<svg><font color=red><style>",
        "<select><style>",
        "<p><b></p><svg></b><style>",
        "<table><tr><td><svg></tr><style>",
        "<math><annotation-xml encoding=TEXT/HTML><style>",
        "x<frameset><title>",
        "<frameset><noframes>",
    ] {
        assert!(is_raw(prefix, Options::new()), "{prefix}");
    }
}

#[test]
fn markup_goes_on_where_shortcuts_start_raw_text() {
    for prefix in [
        "<svg><title/>",
        "<svg><font><style>",
        "<math><mi><mglyph><style>",
        "<math><annotation-xml><style>",
        "<template><col><style>",
        "<frameset><title>",
        "<span><div><svg></span><style>",
        "<foreigno><svg><foreignObject><svg></foreigno><style>",
    ] {
        assert!(!is_raw(prefix, Options::new()), "{prefix}");
    }
}

#[test]
fn the_standard_decides_where_html5ever_departs() {
    for (prefix, departure) in [
        ("<g><td><svg><desc></g>", Departure::ForeignNotSpecial),
        ("<div><math><annotation-xml></div>", Departure::AnnotationNoScope),
        ("<math><annotation-xml encoding=text/html><svg><br>", Departure::BreakoutPassesAnnotation),
        ("<template><thead><caption><svg></thead>", Departure::LoneTheadOverlooked),
    ] {
        let html = format!("{prefix}<![CDATA[>]]>");
        assert_eq!(Tokenizer::new(&html).last(), Some(Token::Cdata(">".into())));
        assert_eq!(matches_html5ever(&html, Setup::default()), [departure]);
    }
}

#[test]
fn in_a_fragment_an_end_tag_reaches_the_rules_for_html() {
    let html = "<svg><desc><p><b></p></desc></b></svg><svg></b><![CDATA[>]]>";
    let setup = Setup { scripting: false, context: Some((Namespace::Html, "div")) };
    assert_eq!(
        Tokenizer::with_options(html, setup.options()).last(),
        Some(Token::Cdata(">".into()))
    );
    assert_eq!(matches_html5ever(html, setup), [Departure::EndTagStopsAtRoot]);

    // The end tag clears the form element pointer, so the start tag is not ignored.
    let (html, context) = ("<math></form></math><form>", Some((Namespace::Html, "form")));
    let setup = Setup { scripting: false, context };
    let fragment = tagsift::dom::Parser::new(setup.options()).parse(html).unwrap();
    assert_eq!(fragment.root().html(), "<math></math><form></form>");
    assert_eq!(matches_html5ever(html, setup), [Departure::EndTagStopsAtRoot]);
}

#[test]
fn an_end_tag_does_not_see_a_form_through_annotation_xml() {
    let html = "<form><math><annotation-xml encoding=text/html><dd></form>x";
    let document = tagsift::dom::Document::parse(html).unwrap();
    assert!(document.root().html().contains("<dd>x</dd>"));
    assert_eq!(matches_html5ever(html, Setup::default()), [Departure::AnnotationNoScope]);
}

#[test]
fn the_adoption_agency_does_not_see_through_annotation_xml() {
    let html = format!("<a>{}<math><annotation-xml encoding=text/html><a>", "<div>".repeat(12));
    let document = tagsift::dom::Document::parse(&html).unwrap();
    assert_eq!(document.root().html().matches("<a>").count(), 2);
    assert_eq!(matches_html5ever(&html, Setup::default()), [Departure::AnnotationNoScope]);
}

#[test]
fn a_table_does_not_see_a_paragraph_through_annotation_xml() {
    // The `svg` reopens the `i` inside the `annotation-xml`, so breaking out stops there.
    let html = "<!DOCTYPE html><p><math><mi><x><i></x></mi><annotation-xml><svg><table>";
    let document = tagsift::dom::Document::parse(html).unwrap();
    assert!(document.root().html().contains("</table></i></annotation-xml></math></p>"));
    assert_eq!(matches_html5ever(html, Setup::default()), [Departure::AnnotationNoScope]);
}

#[test]
fn html5ever_is_not_excused_where_annotation_xml_makes_no_difference() {
    for html in [
        "<b><math><annotation-xml encoding=text/html><b><p></b>",
        "<b><math><annotation-xml encoding=text/html><object></b>",
        "<b><math><mi><math><annotation-xml encoding=text/html></b>",
        "<!DOCTYPE html><p><math><annotation-xml><table>",
        "<p><math><annotation-xml encoding=text/html><table>",
        "<select><math><annotation-xml><hr>",
    ] {
        assert_eq!(
            tagsift_testkit::oracle::html5ever_departure(html, Setup::default()),
            None,
            "{html}"
        );
    }
}

#[test]
fn an_option_does_not_see_a_select_through_annotation_xml() {
    let html = "<select><math><annotation-xml encoding=text/html><p><option></option><![CDATA[]]>";
    assert_eq!(Tokenizer::new(html).last(), Some(Token::Comment("[CDATA[]]".into())));
    assert_eq!(matches_html5ever(html, Setup::default()), [Departure::AnnotationNoScope]);
}

#[test]
fn cdata_exists_only_in_svg_and_mathml() {
    assert_tokens(&[
        ("<svg><title><![CDATA[a>b]]>", "<svg> <title> [[a>b]]"),
        ("<math><![CDATA[]]]]></math><![CDATA[]]>", "<math> [[]]]] </math> <!--[CDATA[]]-->"),
    ]);
}

#[test]
fn scripting_and_the_context_element_count() {
    assert!(is_raw("<noscript>", Options::new().scripting(true)));
    assert!(is_raw("</title>", Options::new().fragment(Namespace::Html, "TITLE")));
    assert!(!is_raw("<style>", Options::new().fragment(Namespace::Svg, "g")));
    assert!(is_raw("<style>", Options::new().fragment(Namespace::Svg, "foreignObject")));
}

#[test]
fn a_token_knows_its_namespace_and_its_mode() {
    use Namespace::*;
    let mut tokenizer = Tokenizer::new("<title>a</title><svg><title>b</title></svg>c<math/>");
    let mut seen = Vec::new();
    while tokenizer.next().is_some() {
        seen.push((tokenizer.namespace(), tokenizer.raw_text_mode()));
    }
    let (html, svg) = ((Html, None), (Svg, None));
    assert_eq!(
        seen,
        [
            html,
            (Html, Some(RawTextMode::Rcdata)),
            html,
            svg,
            svg,
            svg,
            svg,
            svg,
            html,
            (MathMl, None)
        ]
    );
}

/// A stream skims its first 4 KiB, and then goes over to the tracker. This has it do so `at` bytes
/// into `html`, which comes in chunks of `size`.
fn stream_past_skimming(html: &str, at: usize, size: usize, options: Options) {
    let padding = format!("<!--{}-->", "x".repeat(4088usize.saturating_sub(at)));
    let sizes = [vec![padding.len()], vec![size; html.len()]].concat();
    let utf8 = EncodingHints::new().content_type("text/html; charset=utf-8");
    chunks_change_nothing((padding + html).as_bytes(), &sizes, options, utf8);
}

#[test]
fn a_stream_may_go_over_to_the_tracker_anywhere() {
    for seed in 0..1000 {
        let (html, setup) = soup::seeded(seed);
        let at = seed as usize % (html.len() + 1);
        stream_past_skimming(&html, at, 1 + seed as usize % 7, setup.options());
    }
}

#[test]
fn a_stream_compares_formatting_tags_that_have_left_its_buffer() {
    // Only three alike are reopened. A fourth `b` that differs is left to close the `svg`.
    for (first, ends_svg) in [("<b id=1>", false), ("<b id=2>", true), ("<b>", true)] {
        let prefix =
            format!("x<p>{first}<b id=1><b id=1><b id=1></p>y</b></b></b><svg></b><style>");
        assert_eq!(is_raw(&prefix, Options::new()), ends_svg, "{prefix}");
        let html = prefix + "<b>";
        assert!(tokens_match_a_parser(&html, Setup::default()));
        for size in 1..html.len() {
            stream_past_skimming(&html, 0, size, Options::new());
        }
    }
}

#[test]
fn past_the_bounds_the_elements_around_an_svg_are_forgotten_too() {
    let html = format!("x<div><svg>{}</div><![CDATA[y]]>", "<g>".repeat(100_001));
    for lanes in [true, false] {
        let mut tokenizer = Tokenizer::with_options(&html, Options::new().fast_lanes(lanes));
        assert_eq!(tokenizer.by_ref().last(), Some(Token::Cdata("y".into())));
        assert!(!tokenizer.is_exact());
    }
}

#[test]
fn deep_pages_stay_exact() {
    let html = format!("<section>{}<svg></section><style><b>", "<div><p><span>x".repeat(30_000));
    let mut tokenizer = Tokenizer::new(&html);
    assert_eq!(tokenizer.by_ref().last(), Some(Token::Character("<b>".into())));
    assert!(tokenizer.is_exact());
}

#[test]
fn past_the_bounds_tokenizing_goes_on_and_says_so() {
    let rebuilt: String = (0..5000).map(|id| format!("<p><b id={id}>x")).collect();
    let adopted = format!("<b>{}<div></b>", "<span>".repeat(9000) + &"<i>".repeat(3000) + "<p>");
    for hostile in [rebuilt, "<div>".repeat(100_001), adopted.replace("<p>", &"<div>".repeat(3000))]
    {
        let html = format!("{hostile}<svg><p><style><b>");
        let mut tokenizer = Tokenizer::new(&html);
        assert_eq!(tokenizer.by_ref().last(), Some(Token::Character("<b>".into())));
        assert!(!tokenizer.is_exact(), "{}", &hostile[..20]);
        chunks_change_nothing(html.as_bytes(), &[1000], Options::new(), EncodingHints::new());
    }
}

#[test]
fn shortcuts_choose_the_same_modes_on_tag_soup() {
    for (html, setup) in soup::for_a_test() {
        shortcuts_change_nothing(&html, setup.options(), None);
    }
}

#[test]
fn the_tree_suite_is_read_as_a_full_parser_reads_it() {
    let Some(folder) = data::find("html5lib-tests/tree-construction") else { return };
    let cases = suite::cases(&folder);
    for case in &cases {
        let html = case.text("data").unwrap();
        for setup in case.setups() {
            assert!(tokens_match_a_parser(html, setup), "{html}");
            shortcuts_change_nothing(html, setup.options(), None);
            chunks_change_nothing(html.as_bytes(), &[1], setup.options(), EncodingHints::new());
            stream_past_skimming(html, html.len() / 3, 1, setup.options());
        }
    }
    println!("{} inputs", cases.len());
}

#[test]
fn shortcuts_choose_the_same_modes_on_real_pages() {
    let Some(folder) = data::find("pages/web") else { return };
    for (path, bytes) in data::pages(&folder) {
        let html = str::from_utf8(&bytes).unwrap();
        let mut plain = Tokenizer::with_options(html, Options::new().fast_lanes(false));
        assert!(plain.by_ref().eq(Tokenizer::new(html)) && plain.is_exact(), "{path:?}");
    }
}
