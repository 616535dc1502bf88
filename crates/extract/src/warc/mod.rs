//! From the decompressed bytes of a WARC or ARC archive to the pages in it.

mod arc;
mod body;
mod derived;
mod dialect;
mod digest;
mod direct;
mod framing;
mod head;
mod headers;
mod http;
mod select;

pub(crate) use body::{Codings, Flaw};
pub(crate) use derived::Purpose;
pub(crate) use dialect::Dialect;
pub(crate) use direct::Served;
pub(crate) use framing::Framer;
pub(crate) use select::select;
