//! From the bytes of a file or pipe to decompressed bytes, and what they turn out to be.

mod buffer;
mod codec;
mod fault;
mod meter;
mod recovery;
mod sniff;
mod stream;
mod window;

pub(crate) use codec::{Codec, Container, State, Step, inflate};
pub(crate) use fault::Fault;
pub(crate) use meter::{Meter, Metered};
pub(crate) use sniff::{
    Bundle, Content, Hint, SAMPLE, holds_document, judge, looks_like_html, looks_like_text, open,
};
pub(crate) use stream::{Stop, Stream};
pub(crate) use window::Window;
