//! The heads of WARC and ARC records and of HTTP messages, read from bytes that are at hand.

pub(crate) mod arc;
mod dialect;
pub(crate) mod digest;
pub(crate) mod head;
pub(crate) mod headers;

pub(crate) use dialect::Dialect;
