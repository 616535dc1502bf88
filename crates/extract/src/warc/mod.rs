//! From the decompressed bytes of a WARC or ARC archive to the pages in it.

mod derived;
mod direct;
mod framing;
mod http;
mod select;

pub(crate) use derived::Purpose;
pub(crate) use direct::Served;
pub(crate) use framing::Framer;
pub(crate) use select::select;
