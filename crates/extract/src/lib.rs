//! HTML pages and WARC archives to text, links and metadata, in one pass and with no DOM.
//!
//! | To read | Use |
//! |---|---|
//! | one page, as a `&str` or as bytes | [`Page`] |
//! | one archive, record by record | [`Records`] |
//! | files, folders and archives on all cores, into a writer or a folder | [`Run`] |
//!
//! ```
//! use tagsift_extract::Page;
//!
//! let page = Page { url: Some("https://example.com/shop/"), ..Page::default() };
//! let record = page.extract("<title>Tea</title><p>Green<p>See <a href=../about>more</a>")?;
//! assert_eq!(record.title.as_deref(), Some("Tea"));
//! assert_eq!(record.text.as_deref(), Some("Green\nSee more"));
//! assert!(record.links.keys().eq(["https://example.com/about"]));
//! # Ok::<(), tagsift_extract::OverBudget>(())
//! ```

mod budget;
mod capture;
mod counts;
mod escape;
mod fields;
mod format;
mod input;
mod options;
mod page;
mod problem;
mod reader;
mod record;
mod records;
mod run;
mod scan;
mod warc;

pub use budget::{OverBudget, TooManyUrls};
pub use counts::{Counts, Skip};
pub use encoding_rs::Encoding;
pub use escape::{escape_json, printable};
pub use fields::{Field, Fields, InvalidValue};
pub use format::Format;
pub use options::{Options, Statuses};
pub use page::{Page, check_address};
pub use problem::{Problem, ProblemKind};
pub use record::{Cells, Record, Table, Value};
pub use records::Records;
pub use run::{Compression, Event, Run, RunError, total_size};
