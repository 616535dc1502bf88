//! Tokens written back as HTML.

use tagsift::{
    Attribute, EncodingHints, Error, Options, ProcessingInstruction, Tag, Token, TokenWriter,
    Tokenizer, tokenize,
};
use tagsift_testkit::properties::written_tokens_read_back;
use tagsift_testkit::{data, plain, soup};

/// What is written for `tokens` after those of `opening`.
fn write_after(opening: &str, tokens: &[Token]) -> Result<String, Error> {
    let (mut writer, mut html) = (TokenWriter::new(), String::new());
    Tokenizer::new(opening).for_each(|token| writer.write(&token, &mut html).unwrap());
    html.clear();
    tokens.iter().try_for_each(|token| writer.write(token, &mut html)).map(|()| html)
}

fn text(text: &str) -> Token<'_> {
    Token::Character(text.into())
}

fn tag<'a>(name: &'a str, attributes: &[(&'a str, &'a str)]) -> Tag<'a> {
    let attribute =
        |&(name, value): &(&'a str, &'a str)| Attribute { name: name.into(), value: value.into() };
    let attributes = attributes.iter().map(attribute).collect();
    Tag { name: name.into(), attributes, self_closing: false }
}

#[test]
fn each_token_has_one_spelling() {
    for (input, expected) in [
        ("<A b='\"&#13;<' b c/>&#13;\r&nbsp;", "<a b=\"&quot;&#13;&lt;\" c=\"\"/>&#13;\n&nbsp;"),
        ("<title><b>&amp;</title><xmp><b>&amp;", "<title>&lt;b&gt;&amp;</title><xmp><b>&amp;"),
        (
            "<svg><g/><![CDATA[<]]></svg><![CDATA[]]>",
            "<svg><g/><![CDATA[<]]></svg><!--[CDATA[]]-->",
        ),
        ("<!doctype html><?a b><?xml?>", "<!DOCTYPE html><?a b?><!--?xml?-->"),
        ("<!doctype a public '\"' 'c'>", "<!DOCTYPE a PUBLIC '\"' \"c\">"),
        ("<!doctype a b><!doctype a public 'b' c>", "<!DOCTYPE a SYSTEM><!DOCTYPE a PUBLIC \"b>"),
    ] {
        assert_eq!(write_after("", &tokenize(input)).unwrap(), expected);
    }
}

#[test]
fn the_output_so_far_decides_how_a_token_is_written() {
    for (opening, token, expected) in [
        ("<style>", text("<b>"), "<b>"),
        ("<svg><style>", text("<b>"), "&lt;b&gt;"),
        ("<textarea>", text("</textarea>"), "&lt;/textarea&gt;"),
        ("<p>", Token::Cdata("><b>".into()), "&gt;&lt;b&gt;"),
        ("<svg>", Token::Cdata("]]><b>".into()), "]]&gt;&lt;b&gt;"),
        ("<svg>", Token::StartTag(tag("foreignObject", &[])), "<foreignObject>"),
        ("<p>", Token::Eof, ""),
    ] {
        assert_eq!(write_after(opening, &[token]).unwrap(), expected);
    }
}

#[test]
fn what_would_read_back_as_something_else_is_refused() {
    let instruction = ProcessingInstruction { target: "a".into(), data: "><b".into() };
    for (opening, tokens) in [
        ("<script>", vec![text("</script><b>")]),
        ("<style>", vec![text("</sty"), text("LE ")]),
        ("<style>", vec![text("\r")]),
        ("<title>", vec![text("\0")]),
        ("<script>", vec![text("<!--<script>"), Token::EndTag(tag("script", &[]))]),
        ("<title>", vec![Token::StartTag(tag("b", &[]))]),
        ("<style>", vec![Token::Comment("</style><b>".into())]),
        ("", vec![Token::Comment("--><b>".into())]),
        ("", vec![Token::Comment(">".into())]),
        ("", vec![Token::StartTag(tag("a onclick=b", &[]))]),
        ("", vec![Token::StartTag(tag("a", &[("b onclick", "c")]))]),
        ("", vec![Token::StartTag(tag("", &[]))]),
        ("", vec![Token::EndTag(tag("", &[]))]),
        ("", vec![Token::ProcessingInstruction(instruction)]),
    ] {
        assert!(write_after(opening, &tokens[..tokens.len() - 1]).is_ok(), "{tokens:?}");
        assert!(write_after(opening, &tokens).is_err(), "{tokens:?}");
    }
    assert!(write_after("", &tokenize(&"<div>".repeat(200_000))).is_err());
}

#[test]
fn manual_options_do_not_let_text_become_markup() {
    let mut writer = TokenWriter::with_options(Options::new().manual(true));
    let mut html = String::new();
    for token in [Token::Cdata("><b>".into()), Token::StartTag(tag("style", &[]))] {
        writer.write(&token, &mut html).unwrap();
    }
    assert!(writer.write(&Token::Comment("</style><b>".into()), &mut html).is_err());
    assert_eq!(html, "&gt;&lt;b&gt;<style>");
}

#[test]
fn a_refusal_writes_nothing_and_is_final() {
    let (mut writer, mut html) = (TokenWriter::new(), String::new());
    writer.write(&text("<"), &mut html).unwrap();
    for token in [Token::Comment("-->".into()), text("a")] {
        assert_eq!(writer.write(&token, &mut html), Err(Error::Unwritable { offset: 4 }));
    }
    assert_eq!(html, "&lt;");
}

#[test]
fn soups_read_back_whole_and_with_tokens_left_out() {
    let mut random = soup::Random(1);
    for (html, setup) in soup::for_a_test() {
        let options = setup.options();
        written_tokens_read_back(&html, options);

        let (mut writer, mut output) = (TokenWriter::with_options(options), String::new());
        let written: Vec<_> = Tokenizer::with_options(&html, options)
            .filter(|_| random.below(5) > 0)
            .take_while(|token| writer.write(token, &mut output).is_ok())
            .collect();
        let read = Tokenizer::with_options(&output, options);
        assert_eq!(plain::collect(read), plain::collect(written), "{output:?}");
    }
}

#[test]
fn real_pages_read_back() {
    for part in ["pages/legacy", "pages/web"] {
        let Some(folder) = data::find(part) else { return };
        for (_, bytes) in data::pages(&folder) {
            let html = tagsift::decode(&bytes, EncodingHints::new()).text;
            written_tokens_read_back(&html, Options::new());
        }
    }
}
