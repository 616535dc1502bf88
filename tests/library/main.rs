//! The library's tests. Those that need other people's data find it through `TAGSIFT_DATA`.

mod api;
mod dom;
mod encoding;
mod modes;
mod properties;
mod select;
mod simd;
mod stream;
mod suite;
mod syntax;
mod token_writer;
mod tree_construction;

use serde_json::Value;
use tagsift::{Options, Token};
use tagsift_testkit::properties::shortcuts_change_nothing;

/// Tokens in a short form: `<a b="c"/>`, `</a>`, `<!--comment-->`, `[[cdata]]`, and `'text'`.
fn show<'a>(tokens: impl IntoIterator<Item = Token<'a>>) -> Vec<String> {
    let show = |token| match token {
        Token::StartTag(tag) => {
            let attributes =
                tag.attributes.iter().map(|it| format!(" {}=\"{}\"", it.name, it.value));
            let slash = if tag.self_closing { "/" } else { "" };
            format!("<{}{}{slash}>", tag.name, attributes.collect::<String>())
        }
        Token::EndTag(tag) => format!("</{}>", tag.name),
        Token::Comment(text) => format!("<!--{text}-->"),
        Token::Cdata(text) => format!("[[{text}]]"),
        Token::Character(text) => format!("'{text}'"),
        Token::ProcessingInstruction(pi) => format!("<?{}|{}>", pi.target, pi.data),
        other => format!("{other:?}"),
    };
    tokens.into_iter().map(show).collect()
}

/// Each input gives its tokens, written in the form of [`show`] with a space between them.
#[track_caller]
fn assert_tokens(table: &[(&str, &str)]) {
    for (input, expected) in table {
        assert_eq!(show(tagsift::tokenize(input)).join(" "), *expected, "for {input:?}");
        // The fastest lanes need a block of input ahead of them.
        shortcuts_change_nothing(&format!("{input}{:70}", ""), Options::new(), None);
    }
}

/// The project's own cases, with an `input` and its `tokens`.
fn own_cases() -> impl Iterator<Item = Value> {
    [include_str!("../cases/tokens.jsonl"), include_str!("../cases/processing-instructions.jsonl")]
        .into_iter()
        .flat_map(str::lines)
        .map(|line| serde_json::from_str(line).unwrap())
}
