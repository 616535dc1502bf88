//! `parse`: a document's tree, and CSS selectors on it.

mod document;
mod node;
pub(crate) mod selector;
mod tree;

pub(crate) use document::{Document, parse};
pub(crate) use node::Node;
