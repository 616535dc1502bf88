//! What a reader gets from an HTML page, read from any node of a [`tagsift::dom::Document`].
//!
//! ```
//! use tagsift::dom::Document;
//! use tagsift_content::{Options, text};
//!
//! let page = Document::parse("<h1>Tea</h1><p hidden>Oops<p>Steep <b>two</b>\n  minutes.")?;
//! assert_eq!(text(page.root(), Options::new()), "Tea\nSteep two minutes.");
//! # Ok::<(), tagsift::Error>(())
//! ```
//!
//! One walk decides what is shown and where words and lines end, so every form of the content has
//! the same words. It takes linear time and does not recurse. Style sheets are not applied.

#[cfg(feature = "url")]
mod base;
mod element;
mod link;
mod main_content;
mod markdown;
mod metadata;
mod node_set;
mod options;
mod shadow;
mod simd;
mod style;
mod table;
mod text;
mod walk;
mod writer;

#[cfg(feature = "url")]
pub use base::{Base, NotAnAddress};
pub use link::LinkTexts;
#[cfg(feature = "training")]
#[doc(hidden)]
pub use main_content::training;
pub use main_content::{MainContent, main_markdown, main_text};
pub use markdown::{TooLong, markdown};
pub use metadata::{Metadata, metadata};
pub use node_set::NodeSet;
pub use options::{Options, Resolve};
pub use shadow::{shadow_root, shadow_roots};
pub use text::{collapse, line, text};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/content.md")]
struct RustInTheDocs;
