//! Why a selector was refused, and where.
//!
//! Servo's errors have no offset, so we find one: that of the first token after which nothing could
//! make the selector valid.

use std::fmt;

use cssparser::{ParseErrorKind, Token};
use selectors::parser::SelectorParseErrorKind as Syntax;

use super::grammar::{Failure, Fault, Grammar};

/// A selector that is invalid, or past a limit.
///
/// ```
/// let error = tagsift::Selector::parse("ul > li:frist-child").unwrap_err();
/// assert_eq!(error.offset(), 7);
/// assert_eq!(error.to_string(), "\
/// invalid selector at column 8: unknown pseudo-class `:frist-child`
///     ul > li:frist-child
///            ^");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SelectorError {
    css: Box<str>,
    offset: usize,
    cause: String,
}

impl SelectorError {
    pub(super) fn new(css: &str, offset: usize, cause: String) -> Self {
        Self { css: css.into(), offset, cause }
    }

    /// The selector as it was written.
    pub fn selector(&self) -> &str {
        &self.css
    }

    /// The byte offset of the fault in the selector. It is the length if the selector ends too soon.
    pub fn offset(&self) -> usize {
        self.offset
    }

    /// What is wrong, in one line without the place.
    pub fn cause(&self) -> &str {
        &self.cause
    }

    pub(super) fn locate(css: &str, failure: Failure) -> Self {
        let mut edges: Vec<_> = tokens(css).map(|token| token.offset).collect();
        edges.push(css.len());
        let good = edges[1..].partition_point(|&end| could_go_on(&css[..end]));
        let (before, rest) = css.split_at(edges[good]);
        let token = edges.get(good + 1).map(|&end| &css[before.len()..end]);
        let mut offset = before.len();
        let cause = match (failure.kind, token) {
            (ParseErrorKind::Custom(Fault::Unknown(name)), _) => {
                offset = before.trim_end_matches(':').len();
                unknown(&name)
            }
            (ParseErrorKind::Custom(Fault::Syntax(Syntax::ExpectedNamespace)), _) => {
                "namespace prefixes are not declared; leave the prefix out".into()
            }
            (ParseErrorKind::Custom(Fault::Syntax(Syntax::InvalidState)), Some(token)) => {
                format!("`{}` is not allowed here", printable(token))
            }
            (_, None) if css.trim_ascii().is_empty() => "it is empty".into(),
            (_, None) => "it ends too soon".into(),
            (kind, Some(token)) => {
                format!("unexpected `{}`{}", printable(token), advice(&kind, before, rest))
            }
        };
        Self::new(css, offset, cause)
    }
}

/// An error for the first pseudo-class that browsers know and we do not. It is sought before parsing,
/// because inside `:is()` an unknown one is no error, and would silently match nothing.
pub(super) fn unsupported(css: &str) -> Option<SelectorError> {
    tokens(css).find_map(|TokenStart { offset, .. }| {
        let mut parser = cssparser::Parser::new(css[offset..].strip_prefix(':')?);
        let Ok(Token::Ident(name)) = parser.next_including_whitespace() else { return None };
        let names = ["valid", "invalid", "in-range", "out-of-range"];
        let name = names.into_iter().find(|it| it.eq_ignore_ascii_case(name))?;
        let cause = format!("`:{name}` is not supported, since forms are not validated");
        Some(SelectorError::new(css, offset, cause))
    })
}

/// Whether a valid selector starts with these tokens. Brackets close by themselves at the end.
fn could_go_on(start: &str) -> bool {
    let endings = ["", "root", "before", "1", " a", "|a"];
    endings.iter().any(|ending| Grammar::Public.parse(&format!("{start}{ending}")).is_ok())
}

fn unknown(name: &str) -> String {
    let kind = if name.starts_with("::") { "pseudo-element" } else { "pseudo-class" };
    let advice = match name {
        "::text" | "::attr()" => "; select the element, then read its text or attribute",
        ":contains()" | ":-soup-contains()" | ":lexbor-contains()" | ":has-text()" => {
            "; CSS cannot test text, so filter the matches by their text"
        }
        ":first" | ":last" | ":eq()" => "; pick from the matches, or use `:nth-child()`",
        _ => "",
    };
    format!("unknown {kind} `{}`{advice}", printable(name))
}

fn advice(kind: &ParseErrorKind<Fault>, before: &str, rest: &str) -> &'static str {
    let starts_list = before.trim_ascii().is_empty();
    let starts_number = |rest: &str| rest.starts_with(|it: char| it.is_ascii_digit());
    if starts_list && rest.starts_with(['>', '+', '~']) {
        "; put `:scope` before it"
    } else if starts_list && (rest.starts_with('/') || rest.starts_with("./")) {
        "; this takes CSS, not XPath"
    } else if rest.strip_prefix(['#', '.']).is_some_and(starts_number) {
        "; for a name that starts with a digit, write `[id=\"1a\"]` or `[class~=\"1a\"]`"
    } else if matches!(kind, ParseErrorKind::Custom(Fault::Syntax(Syntax::BadValueInAttr)))
        || before.rsplit(']').next().is_some_and(|open| open.contains('='))
    {
        "; an attribute's value needs quotes unless it is one word"
    } else {
        ""
    }
}

/// Puts a space for each control character, so that a terminal obeys none and the columns stay.
fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// Where a token starts, and the brackets that are open after it.
pub(super) struct TokenStart {
    pub offset: usize,
    pub depth: usize,
}

/// Every token, with those in brackets, which one `cssparser::Parser` would skip or recurse into.
pub(super) fn tokens(css: &str) -> impl Iterator<Item = TokenStart> {
    let (mut next, mut closers) = (0, Vec::new());
    std::iter::from_fn(move || {
        let (offset, mut parser) = (next, cssparser::Parser::new(&css[next..]));
        match parser.next_including_whitespace_and_comments().ok()? {
            Token::Function(_) | Token::ParenthesisBlock => closers.push(Token::CloseParenthesis),
            Token::SquareBracketBlock => closers.push(Token::CloseSquareBracket),
            Token::CurlyBracketBlock => closers.push(Token::CloseCurlyBracket),
            token => _ = closers.pop_if(|closer| closer == token),
        }
        next += parser.position().byte_index();
        Some(TokenStart { offset, depth: closers.len() })
    })
}

/// The cause, then the selector around the fault, then a line that points at it.
impl fmt::Display for SelectorError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const CONTEXT: usize = 60;
        let before = self.css[..self.offset].chars().count();
        let skipped = before.saturating_sub(CONTEXT);
        let shown: String = self.css.chars().take(before + CONTEXT).skip(skipped).collect();
        writeln!(f, "invalid selector at column {}: {}", before + 1, self.cause)?;
        write!(f, "    {}\n    {:indent$}^", printable(&shown), "", indent = before - skipped)
    }
}

impl std::error::Error for SelectorError {}
