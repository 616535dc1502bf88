//! A [WHATWG HTML tokenizer](https://html.spec.whatwg.org/multipage/parsing.html#tokenization): a
//! browser's tokens at gigabytes a second, borrowed from the input, in safe Rust. It also builds a
//! browser's tree, as a [`dom::Document`], and searches it with CSS selectors.
//!
//! ```
//! use tagsift::{Token, Tokenizer};
//!
//! let html = r#"<script>"<a href=no>"</script><A HREF="/?q=1&amp;p=2">yes</a>"#;
//! let links: Vec<_> = Tokenizer::new(html)
//!     .filter_map(|token| match token {
//!         Token::StartTag(tag) if tag.name == "a" => tag.attributes.get("href"),
//!         _ => None,
//!     })
//!     .collect();
//! assert_eq!(links, ["/?q=1&p=2"]);
//! ```
//!
//! | You have | Use | Feature |
//! |---|---|---|
//! | a `&str` | [`Tokenizer`], [`tokenize`] | |
//! | bytes in any encoding | `decode`, then a [`Tokenizer`] | `encoding` (default) |
//! | bytes in chunks, or an `io::Read` | `Stream`, `Reader` | `encoding` (default) |
//! | tokens to write back as HTML | `TokenWriter` | `encoding` (default) |
//! | a need for a tree | [`dom::Document`] | |
//! | a CSS selector | `Selector`, with a [`dom::Document`] | `select` |
//! | a program on scraper or dom_query | `dom::parse_document` | `html5ever` |
//! | a tree builder of your own | [`Tokenizer::manual`] | |
//! | a linter | [`parse_errors`], [`Locator`], [`Observer`] | |
//!
//! # Exact modes
//!
//! Whether `<style>` starts raw text, and whether `<![CDATA[` starts a section, is decided by tree
//! construction. [`Tokenizer::new`] and streams follow it, without building a tree, and so give
//! exactly the tokens of a full parser.
//!
//! To keep time and memory linear, that has two bounds: 100,000 open or formatting elements, and
//! for searching and rebuilding them, a million steps plus 128 for each tag. Past either, the
//! tokenizer forgets what is open, but for the innermost 16 SVG or MathML elements, and goes on as
//! in a fresh `body`. [`Tokenizer::is_exact`] then says `false`.

mod attributes;
pub mod dom;
mod element;
#[cfg(feature = "encoding")]
mod encoding;
mod error;
mod lexeme;
mod lexer;
mod location;
mod machine;
mod options;
mod parse_error;
mod reference;
mod serialize;
mod simd;
mod static_strings;
#[cfg(feature = "encoding")]
mod stream;
#[cfg(feature = "encoding")]
mod text_stream;
mod token;
#[cfg(feature = "encoding")]
mod token_writer;
mod tokenizer;
mod tree_construction;
mod unescape;
mod word;

pub use attributes::{
    Attribute, AttributeSpan, Attributes, IntoIter as AttributesIntoIter, Iter as AttributesIter,
};
#[cfg(feature = "select")]
pub use dom::{Selector, SelectorError};
pub use element::{Namespace, RawTextMode};
#[cfg(feature = "encoding")]
pub use encoding::{ContentType, Decoded, EncodingHints, EncodingSource, decode, decode_stored};
#[cfg(feature = "encoding")]
pub use encoding_rs::Encoding;
pub use error::Error;
pub use location::{Location, Locator};
pub use machine::{Observer, State, Step};
pub use options::Options;
pub use parse_error::{ErrorCode, ParseError};
pub use simd::SimdLevel;
#[doc(hidden)]
pub use simd::json::copy_plain_json;
#[doc(hidden)]
pub use simd::white_space::collapsed_len;
#[cfg(feature = "encoding")]
pub use stream::{Reader, Spanned, Stream};
pub use token::{Doctype, ProcessingInstruction, Tag, Token};
#[cfg(feature = "encoding")]
pub use token_writer::TokenWriter;
pub use tokenizer::{Tokenizer, parse_errors, tokenize};
pub use unescape::decode_character_references;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/migrating.md")]
#[cfg_attr(feature = "select", doc = include_str!("../docs/dom.md"))]
struct RustInTheDocs;
