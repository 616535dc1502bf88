//! An input that is ready to be read, whether it is a file or a download.

use crate::bundle::Bytes;
use crate::input::Meter;
use crate::label::Label;

/// The bytes of an input, and what is known of it once it is open.
pub(super) struct Opened<'a> {
    pub(super) bytes: Bytes<'a>,
    pub(super) label: Label,
    pub(super) meter: Meter,
}
