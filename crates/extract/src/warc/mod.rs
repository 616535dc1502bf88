//! From the decompressed bytes of a WARC archive to the pages in it.

mod body;
mod digest;
mod framing;
mod head;
mod headers;
mod http;
mod select;

pub(crate) use body::{Codings, Flaw};
pub(crate) use framing::Framer;
pub(crate) use head::starts_record;
pub(crate) use select::select;
