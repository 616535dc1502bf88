//! `parse`: a document's tree, and CSS selectors on it.

mod describe;
mod node;
mod parser;

pub(crate) use node::{Document, Node};
pub(crate) use parser::parse;
