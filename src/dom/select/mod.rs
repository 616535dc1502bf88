//! CSS selectors.
//!
//! Servo's crates parse a selector (`grammar`), and `compile` turns it into conditions on one
//! element (`condition`). A `Matcher` tests those and remembers what it learns of other nodes, so a
//! search tests each condition against each node a bounded number of times.

mod attribute;
mod compile;
mod condition;
mod error;
mod forms;
mod grammar;
mod language;
mod matcher;
mod memo;
mod pseudo_class;
mod search;
mod selector;

pub use error::SelectorError;
pub use matcher::Matcher;
pub use selector::Selector;
