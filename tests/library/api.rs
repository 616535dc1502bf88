//! The promises of the interface.

use std::borrow::Cow;

use tagsift::{
    Attribute, Attributes, Locator, Observer, Options, RawTextMode, State, Step, Stream, Tag,
    Token, Tokenizer, parse_errors, tokenize,
};

use crate::show;

#[test]
fn strings_are_borrowed_unless_they_differ_from_the_source() {
    let tokens =
        tokenize("<é_1 b=\"x&y\" c_d=é>a & b<!--&amp;--!><script>&amp;<!--</script><B c='&lt;'>\r");
    let mut borrowed = Vec::new();
    let mut note = |text: &Cow<str>| borrowed.push(matches!(text, Cow::Borrowed(_)));
    for token in &tokens {
        match token {
            Token::StartTag(tag) => tag.attributes.iter().for_each(|it| note(&it.value)),
            Token::Character(text) | Token::Comment(text) => note(text),
            _ => {}
        }
    }
    assert_eq!(borrowed, [true, true, true, false, false], "{tokens:?}");
}

#[test]
fn tokens_are_plain_values() {
    fn sendable<T: Send + Sync + 'static>(value: T) -> T {
        value
    }
    let html = String::from("<a HREF=x id='1'>");
    let token = sendable(tokenize(&html).remove(0).into_owned());
    drop(html);
    let attribute = |name: &'static str, value: &'static str| Attribute {
        name: name.into(),
        value: value.into(),
    };
    let attributes =
        Attributes::from_iter([attribute("Href", "x"), attribute("id", "1"), attribute("id", "2")]);
    assert_eq!(attributes.get("ID").as_deref(), Some("1"));
    assert_eq!(token, Token::StartTag(Tag { name: "a".into(), attributes, self_closing: false }));
    assert_eq!(
        format!("{token:?}"),
        r#"StartTag(Tag { name: "a", attributes: {"href": "x", "id": "1"}, self_closing: false })"#
    );
    sendable((Tokenizer::new(""), Stream::new()));
    assert!(size_of::<Token>() <= 112);
}

#[test]
#[cfg(target_pointer_width = "64")]
fn a_tag_stands_at_the_start_of_its_token() {
    let token = Tokenizer::new("<a>").next_token();
    let Token::StartTag(tag) = &token else { panic!("{token:?}") };
    assert!(std::ptr::addr_eq(tag, &token));
}

#[test]
fn a_manual_tokenizer_obeys_only_its_caller() {
    let mut tokenizer = Tokenizer::manual("<script><b><![CDATA[x]]><![CDATA[y]]><i></B>&lt;");
    assert_eq!(show(tokenizer.by_ref().take(3)), ["<script>", "<b>", "[[x]]"]);
    tokenizer.set_cdata_allowed(false);
    assert_eq!(show(tokenizer.next()), ["<!--[CDATA[y]]-->"]);
    tokenizer.set_raw_text_mode(RawTextMode::Rawtext, "B");
    assert_eq!(show(tokenizer), ["'<i>'", "</b>", "'<'"]);
}

#[test]
fn the_caller_overrules_an_automatic_tokenizer() {
    let mut tokenizer = Tokenizer::new("<code><b></code><script/><i><svg><p><style><u>");
    tokenizer.next_token();
    tokenizer.set_raw_text_mode(RawTextMode::Rcdata, "code");
    assert_eq!(show(tokenizer.by_ref().take(3)), ["'<b>'", "</code>", "<script/>"]);
    tokenizer.set_data_mode();
    assert_eq!(show(tokenizer), ["<i>", "<svg>", "<p>", "<style>", "'<u>'"]);
}

#[test]
fn a_mode_set_after_text_applies_to_the_markup_that_ended_it() {
    for lanes in [true, false] {
        let mut tokenizer = Tokenizer::with_options("a<b>", Options::new().fast_lanes(lanes));
        tokenizer.next_token();
        tokenizer.set_raw_text_mode(RawTextMode::Plaintext, "");
        assert_eq!(show(tokenizer), ["'<b>'"]);
    }
}

#[test]
fn skipping_to_a_start_tag_sees_through_text_and_end_tags() {
    for skipped in ["</a b='><no>'>", "</a <no>", "</ <no>", "a=b > c <</>é", "<!--<no>--></a>"] {
        for padding in 0..130 {
            let html = format!("{}{}<yes>{:70}", "x".repeat(padding), skipped.repeat(9), "");
            assert_eq!(Tokenizer::new(&html).next_start_tag().unwrap().name, "yes", "{html}");
        }
    }
}

#[test]
fn errors_have_a_code_a_line_and_a_column() {
    let html = "é\r\n<a b b>\r😀&#0;\n<?xml?><?a.><?1><?a";
    let mut locator = Locator::new(html);
    let errors = parse_errors(html)
        .into_iter()
        .map(|it| format!("{} {}", locator.locate(it.offset), it.code));
    assert_eq!(
        errors.collect::<Vec<_>>(),
        [
            "2:7 duplicate-attribute",
            "3:6 null-character-reference",
            "4:6 disallowed-processing-instruction-target",
            "4:11 invalid-processing-instruction-target",
            "4:15 invalid-first-character-of-processing-instruction-target",
            "4:20 eof-in-processing-instruction",
        ]
    );
    assert_eq!(locator.locate(2).to_string(), "1:2");
}

#[test]
fn an_observer_sees_the_states_of_the_standard() {
    struct States(Vec<State>);
    impl Observer for States {
        fn wants_steps(&self) -> bool {
            true
        }
        fn step(&mut self, step: Step) {
            self.0.push(step.from);
        }
    }
    let mut states = States(Vec::new());
    Tokenizer::new(r#"<input type="text"/>"#).next_token_observed(&mut states);
    states.0.dedup();
    assert_eq!(
        format!("{:?}", states.0),
        "[Data, TagOpen, TagName, BeforeAttributeName, AttributeName, BeforeAttributeValue, \
         AttributeValueDoubleQuoted, AfterAttributeValueQuoted, SelfClosingStartTag]"
    );
}

#[test]
fn attributes_without_a_source_keep_any_string() {
    let lengths = [0, 1, 63, 64, 65, 4095, 4096, 300_000];
    let list = Vec::from_iter(lengths.map(|len| Attribute {
        name: format!("{len} =>\0").into(),
        value: "\0é@".chars().cycle().take(len).collect(),
    }));
    let attributes = Attributes::from_iter(list.clone());
    assert_eq!((Vec::from_iter(&attributes), attributes.len()), (list.clone(), list.len()));
    assert_eq!(attributes.get("64 =>\0").as_ref(), Some(&list[3].value));
}

#[test]
fn owned_tokens_equal_and_hash_as_borrowed_ones() {
    let indents =
        ["\n  ", "\n\n\n\n\t", "\n\t \t", " \n", &" ".repeat(99), "\n\n", "é "].join("<br>");
    let html = format!("<a HREF='&lt;' href=x data-y><a href='<' DATA-Y=''><a\0>{indents}</div>");
    let tokens = tokenize(&html);
    let owned = Vec::from_iter(tokens.iter().cloned().map(Token::into_owned));
    assert_eq!(owned, tokens);
    let distinct = std::collections::HashSet::<_>::from_iter(tokens.iter().chain(&owned));
    assert_eq!(distinct.len(), ["a", "a\0", "br", "/div"].len() + 7);
}
