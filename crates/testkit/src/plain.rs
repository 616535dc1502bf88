//! Tokens in the form of the html5lib tests, in which tokenizers can be compared.

use serde_json::{Value, json};
use tagsift::Token;

/// An owned token. CDATA is text, and an end tag has only its name.
#[derive(Clone, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the variants are those of `Token`")]
pub enum Plain {
    Doctype(String, Option<String>, Option<String>, bool),
    StartTag(String, Vec<(String, String)>, bool),
    EndTag(String),
    Comment(String),
    Character(String),
    ProcessingInstruction(String, String),
}

impl Plain {
    /// `None` for the end of the input.
    pub fn new(token: Token) -> Option<Self> {
        Some(match token {
            Token::Doctype(doctype) => Self::Doctype(
                doctype.name.into(),
                doctype.public_id.map(Into::into),
                doctype.system_id.map(Into::into),
                doctype.force_quirks,
            ),
            Token::StartTag(tag) => {
                let attributes = tag.attributes.iter().map(|it| (it.name.into(), it.value.into()));
                Self::StartTag(tag.name.to_string(), attributes.collect(), tag.self_closing)
            }
            Token::EndTag(tag) => Self::EndTag(tag.name.into()),
            Token::Comment(text) => Self::Comment(text.into()),
            Token::Character(text) | Token::Cdata(text) => Self::Character(text.into()),
            Token::ProcessingInstruction(pi) => {
                Self::ProcessingInstruction(pi.target.into(), pi.data.into())
            }
            _ => return None,
        })
    }

    /// As the suite writes it.
    pub fn to_json(&self) -> Value {
        match self {
            Self::Doctype(name, public, system, quirks) => {
                json!([
                    "DOCTYPE",
                    Some(name).filter(|name| !name.is_empty()),
                    public,
                    system,
                    !quirks
                ])
            }
            Self::StartTag(name, attributes, self_closing) => {
                let attributes = Value::from_iter(attributes.iter().cloned());
                if *self_closing {
                    json!(["StartTag", name, attributes, true])
                } else {
                    json!(["StartTag", name, attributes])
                }
            }
            Self::EndTag(name) => json!(["EndTag", name]),
            Self::Comment(text) => json!(["Comment", text]),
            Self::Character(text) => json!(["Character", text]),
            Self::ProcessingInstruction(target, data) => {
                json!(["ProcessingInstruction", target, data])
            }
        }
    }
}

/// Appends `token`, joining adjacent text and dropping empty text.
pub fn push(tokens: &mut Vec<Plain>, token: Plain) {
    match (tokens.last_mut(), token) {
        (Some(Plain::Character(text)), Plain::Character(more)) => *text += &more,
        (_, Plain::Character(text)) if text.is_empty() => {}
        (_, token) => tokens.push(token),
    }
}

/// All of `tokens` in plain form.
pub fn collect<'a>(tokens: impl IntoIterator<Item = Token<'a>>) -> Vec<Plain> {
    let mut plain = Vec::new();
    tokens.into_iter().filter_map(Plain::new).for_each(|token| push(&mut plain, token));
    plain
}

/// All of `tokens` as the suite writes them.
pub fn to_json(tokens: &[Plain]) -> Value {
    tokens.iter().map(Plain::to_json).collect()
}
