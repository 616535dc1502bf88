//! HTML pages and WARC archives to text, links and metadata, as a browser's tree has them.
//!
//! | To read | Use |
//! |---|---|
//! | one page, as a `&str`, as bytes or as a node of a DOM | [`Page`] |
//! | one archive, record by record | [`Records`] |
//! | files, folders, bundles and URLs on all cores, into a writer, a folder or an iterator | [`Run`] |
//!
//! `Records` and `Run` need the default feature `archive`. The feature `codecs` adds xz, bzip2 and
//! LZ4, and `network` adds URLs.
//!
//! ```
//! use tagsift_extract::Page;
//!
//! let page = Page { url: Some("https://example.com/shop/"), ..Page::default() };
//! let record = page.extract("<title>Tea</title><p>Green<p>See <a href=../about>more</a>")?;
//! assert_eq!(record.title.as_deref(), Some("Tea"));
//! assert_eq!(record.text.as_deref(), Some("Green\nSee more"));
//! assert!(record.links.keys().eq(["https://example.com/about"]));
//! # Ok::<(), tagsift_extract::PageError>(())
//! ```

// The budget and the formats have parts that only runs use.
#![cfg_attr(not(feature = "archive"), allow(dead_code))]

mod budget;
mod escape;
mod fields;
mod format;
mod json;
mod media_type;
mod page;
mod record;
mod selection;
mod table;

#[cfg(feature = "archive")]
mod body;
#[cfg(feature = "archive")]
mod bundle;
#[cfg(feature = "archive")]
mod capture;
#[cfg(feature = "archive")]
mod counts;
#[cfg(feature = "archive")]
mod heads;
#[cfg(feature = "archive")]
mod input;
#[cfg(feature = "archive")]
mod label;
#[cfg(feature = "archive")]
mod mhtml;
#[cfg(feature = "archive")]
mod options;
#[cfg(feature = "archive")]
mod problem;
#[cfg(feature = "archive")]
mod reader;
#[cfg(feature = "archive")]
mod records;
#[cfg(feature = "archive")]
mod run;
#[cfg(feature = "archive")]
mod warc;

pub use budget::OverBudget;
pub use encoding_rs::Encoding;
pub use fields::{Field, Fields, InvalidValue};
pub use format::Format;
pub use page::{Page, PageError, TooManyUrls};
pub use record::Record;
pub use selection::{Part, Selected, Selection};
pub use table::{Header, Headers, Link, Links, Meta, Metas, Resource, Resources};
pub use tagsift::Selector;

#[cfg(feature = "archive")]
pub use self::{
    counts::{Counts, Skip},
    options::{Options, Statuses},
    problem::{Problem, ProblemKind},
    records::Records,
    run::{Compression, Event, Run, RunError, RunRecords},
};

/// What the command and the Python module share with this crate. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::escape::printable;
    pub use crate::json::Json;
    pub use crate::page::check_address;
    pub use crate::record::Value;
    #[cfg(feature = "archive")]
    pub use crate::run::{Pending, Pool, is_url, total_size, without_credentials};
    pub use crate::table::Cells;
}
