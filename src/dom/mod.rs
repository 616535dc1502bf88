//! The tree that a browser builds, borrowed from the input.
//!
//! ```
//! use tagsift::dom::Document;
//!
//! let page = Document::parse("<p>See <a href='/a?b&amp;c'>this<p>and that")?;
//! let link = page.root().descendants().find(|node| node.name() == Some("a")).unwrap();
//! assert_eq!(link.attribute("href").as_deref(), Some("/a?b&c"));
//! assert_eq!(link.parent().unwrap().html(), r#"<p>See <a href="/a?b&amp;c">this</a></p>"#);
//! # Ok::<(), tagsift::Error>(())
//! ```
//!
//! A [`Document`] is one vector of nodes in document order, which point into the input. Attributes
//! and text are decoded each time that they are read. A step to a parent, first child or sibling
//! takes constant time, and [`Node::descendants`] reads the vector from one place to another.
//! Nothing recurses, so no depth can overflow the stack.
//!
//! With the feature `select`, a document and its nodes have `select`, which takes a CSS `Selector`.
//!
//! With the feature `html5ever`, `parse_document` and `parse_fragment` build the same tree in any
//! `TreeSink`, such as scraper's.

mod arena;
mod builder;
mod document;
mod dump;
mod foreign_names;
mod html;
mod navigation;
mod node;
#[cfg(feature = "select")]
mod page_state;
mod parser;
mod reorder;
#[cfg(feature = "select")]
mod select;
mod selected_content;
#[cfg(feature = "html5ever")]
mod tree_sink;

pub use document::{Document, Node, NodeId};
#[cfg(feature = "html5ever")]
pub use html5ever;
pub use navigation::{Edge, Traverse};
pub use node::NodeKind;
pub use parser::Parser;
#[cfg(feature = "select")]
pub use select::{Matcher, Selector, SelectorError};
#[cfg(feature = "html5ever")]
pub use tree_sink::{DomOptions, parse_document, parse_fragment};

pub use crate::element::Element;
pub use crate::tree_construction::QuirksMode;
