//! The places where tokenizers go wrong.

use tagsift::{Doctype, Token, decode_character_references, tokenize};
use tagsift_testkit::plain;

use crate::{assert_tokens, own_cases};

#[test]
fn faults_reported_against_other_tokenizers_and_processing_instructions() {
    let mut count = 0;
    for case in own_cases() {
        let tokens = plain::collect(tokenize(case["input"].as_str().unwrap()));
        assert_eq!(plain::to_json(&tokens), case["tokens"], "{}", case["id"]);
        count += 1;
    }
    assert_eq!(count, 44 + 64);
}

#[test]
fn a_run_of_text_is_one_token() {
    assert_tokens(&[
        ("a < b &amp; c <3 <", "'a < b & c <3 <'"),
        ("a</>b</", "'ab</'"),
        ("</></><b></>", "<b>"),
        ("&am</>p;", "'&amp;'"),
        ("a\r\nb\rc\r</>\n", "'a\nb\nc\n\n'"),
        ("\r\n\r\n<b>\r\n", "'\n\n' <b> '\n'"),
        ("a\0b", "'a\0b'"),
    ]);
}

#[test]
fn attributes_in_every_quoting() {
    assert_tokens(&[
        (r#"<a b="1" c='2' d=3 e>"#, r#"<a b="1" c="2" d="3" e="">"#),
        ("<A\r\nB = 'X'\tC\n=\nY>", r#"<a b="X" c="Y">"#),
        (r#"<a b="1"c="2"/d/>"#, r#"<a b="1" c="2" d=""/>"#),
        ("<a b c ='1' d />", r#"<a b="" c="1" d=""/>"#),
        ("<a b /='1' b='2' >", r#"<a b="" ='1'="">"#),
        (r#"<a b=">" c='>'>"#, r#"<a b=">" c=">">"#),
        (r#"<a b=c="d>"#, r#"<a b="c="d">"#),
        (r#"<a ="x>"#, r#"<a ="x="">"#),
        (r#"<a="x>"#, r#"<a="x>"#),
        ("<a b=c/>", r#"<a b="c/">"#),
        ("<a b=>x", r#"<a b=""> 'x'"#),
        ("<a / >", "<a>"),
        ("<a b=1 B=2 b\0=3 b\u{FFFD}=4>", "<a b=\"1\" b\u{FFFD}=\"3\">"),
        ("<a b='\0\r\n'>", "<a b=\"\u{FFFD}\n\">"),
        ("</a b='>'>x", "</a> 'x'"),
        ("x<a b='>", "'x'"),
    ]);
}

#[test]
fn any_white_space_parts_attributes() {
    let spaces = [" ", "\t", "\n", "\r", "\x0C", "\r\n", "\n\r", " \r"];
    for (first, second) in spaces.iter().flat_map(|first| spaces.map(|second| (first, second))) {
        let (html, tail) = (format!(r#"<a{first}b="1"{second}c="2"{first}/>"#), "x".repeat(70));
        assert_tokens(&[(&(html + &tail), &format!(r#"<a b="1" c="2"/> '{tail}'"#))]);
    }
}

#[test]
fn the_first_of_two_equal_names_wins_among_many_attributes() {
    for count in [7, 8, 9, 31, 32, 33, 100_000] {
        let attributes = |value| (0..count).map(|n| format!(" a{n}={value}")).collect::<String>();
        let html = format!("<p{}{}>", attributes(1), attributes(2).to_uppercase());
        let [Token::StartTag(tag)] = &tokenize(&html)[..] else { panic!("one tag") };
        assert_eq!(tag.attributes.len(), count);
        assert!(tag.attributes.iter().all(|attribute| attribute.value == "1"));
    }
}

#[test]
fn gaps_names_and_values_at_the_limits_of_a_slot_are_read_whole() {
    for len in (28..36).chain(124..132).chain(253..259).chain(4088..4098) {
        let (gap, long) = (" ".repeat(len), "x".repeat(len));
        assert_tokens(&[
            (&format!("<a b=\"1\"{gap}c='&lt;' d>"), r#"<a b="1" c="<" d="">"#),
            (&format!("<a {long}=\"1\" d>"), &format!(r#"<a {long}="1" d="">"#)),
            (
                &format!("<a b=\"{long}\" C={long} d>"),
                &format!(r#"<a b="{long}" c="{long}" d="">"#),
            ),
            (&format!("<{long} b='1'>"), &format!(r#"<{long} b="1">"#)),
        ]);
    }
}

#[test]
fn attributes_too_long_to_remember_are_read_again() {
    let (gap, name, value) = (" ".repeat(300), "n".repeat(70), "v".repeat(20_000));
    assert_tokens(&[
        (&format!("<a b=1{gap}c=2 d>"), r#"<a b="1" c="2" d="">"#),
        (&format!("<a {name}=1 d>"), &format!(r#"<a {name}="1" d="">"#)),
        (&format!("<a b=\"{value}&lt;\" d>"), &format!(r#"<a b="{value}<" d="">"#)),
    ]);
}

#[test]
fn comments_in_every_malformed_form() {
    assert_tokens(&[
        ("<!--a-->", "<!--a-->"),
        ("<!-->x<!--->y<!---->", "<!----> 'x' <!----> 'y' <!---->"),
        ("<!--a--!>x", "<!--a--> 'x'"),
        ("<!--a--->", "<!--a--->"),
        ("<!--a -- > b->c-->", "<!--a -- > b->c-->"),
        ("<!--<!--a-->", "<!--<!--a-->"),
        ("<!---!>-->", "<!---!>-->"),
        ("<!--a--!-->", "<!--a--!-->"),
        ("<!--a-", "<!--a-->"),
        ("<!--a--!", "<!--a-->"),
        ("<!a><!></1><?xml?>", "<!--a--> <!----> <!--1--> <!--?xml?-->"),
        ("<![CDATA[a>b]]>", "<!--[CDATA[a--> 'b]]>'"),
        ("<!--\0\r\n&amp;-->", "<!--\u{FFFD}\n&amp;-->"),
    ]);
}

#[test]
fn raw_text_ends_only_at_its_own_end_tag() {
    assert_tokens(&[
        ("<title>&lt;<b></titles></TITLE >x", "<title> '<<b></titles>' </title> 'x'"),
        ("<textarea></textarea/>", "<textarea> </textarea>"),
        ("<style>&lt;</script><</style\n>", "<style> '&lt;</script><' </style>"),
        ("<xmp></xmp", "<xmp> '</xmp'"),
        ("<iframe>\0</iframe a='>'>", "<iframe> '\u{FFFD}' </iframe>"),
        ("<noscript><b></noscript>", "<noscript> <b> </noscript>"),
        ("<script/>a<b></script>", "<script/> 'a<b>' </script>"),
        ("<plaintext></plaintext>&lt;", "<plaintext> '</plaintext>&lt;'"),
    ]);
}

#[test]
fn a_script_in_a_comment_in_a_script_hides_one_end_tag() {
    assert_tokens(&[
        ("<script><!--</script>x", "<script> '<!--' </script> 'x'"),
        ("<script><!--<script></script></script>", "<script> '<!--<script></script>' </script>"),
        ("<script><!--<SCRIPT/--></script>", "<script> '<!--<SCRIPT/-->' </script>"),
        ("<script><!--<scripts></script>", "<script> '<!--<scripts>' </script>"),
        ("<script><!--><script></script>", "<script> '<!--><script>' </script>"),
        ("<script><!-<script></script>", "<script> '<!-<script>' </script>"),
        ("<script><!--<script></script>", "<script> '<!--<script></script>'"),
    ]);
}

#[test]
fn doctypes_and_their_quirks() {
    for (input, name, public, system, force_quirks) in [
        ("<!doctype HTML>", "html", None, None, false),
        ("<!DOCTYPEa PUBLIC'p'\"s\">", "a", Some("p"), Some("s"), false),
        ("<!DOCTYPE a system 's' x>", "a", None, Some("s"), false),
        ("<!DOCTYPE>", "", None, None, true),
        ("<!DOCTYPE a b>", "a", None, None, true),
        ("<!DOCTYPE a PUBLIC>", "a", None, None, true),
        ("<!DOCTYPE a PUBLIC 'p>", "a", Some("p"), None, true),
        ("<!DOCTYPE a PUBLIC '' x>", "a", Some(""), None, true),
        ("<!DOCTYPE a", "a", None, None, true),
    ] {
        let (public_id, system_id) = (public.map(Into::into), system.map(Into::into));
        let expected = Doctype { name: name.into(), public_id, system_id, force_quirks };
        assert_eq!(tokenize(input), [Token::Doctype(expected)], "{input}");
    }
}

#[test]
fn references_take_the_longest_match() {
    for (written, decoded) in [
        ("&notin; &notit; &not", "∉ ¬it; ¬"),
        ("&CounterClockwiseContourIntegral;&nGt;", "∳≫\u{20D2}"),
        ("&#65&#x42;&#X43;&#x80;&#13;", "ABC€\r"),
        ("&#0;&#xD800;&#x110000;&#99999999999999999999;", "\u{FFFD}\u{FFFD}\u{FFFD}\u{FFFD}"),
        ("& &; &# &#x; &nosuch; &amp;amp;", "& &; &# &#x; &nosuch; &amp;"),
        ("\r\n\0</>", "\r\n\0</>"),
    ] {
        assert_eq!(decode_character_references(written), decoded);
    }
}

#[test]
fn a_name_without_its_semicolon_stays_in_a_query() {
    assert_tokens(&[("<a b='?&copy=1&copy2&copy &copy;='>", r#"<a b="?&copy=1&copy2© ©=">"#)]);
}
