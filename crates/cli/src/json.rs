//! JSON, written by appending.

#[derive(Default)]
pub(crate) struct Json(pub Vec<u8>);

impl Json {
    #[inline(always)]
    pub(crate) fn raw(&mut self, text: &str) {
        self.0.extend_from_slice(text.as_bytes());
    }

    #[inline(always)]
    pub(crate) fn number(&mut self, number: u64) {
        self.raw(itoa::Buffer::new().format(number));
    }

    /// The inside of a string.
    #[inline(always)]
    pub(crate) fn escaped(&mut self, text: &str) {
        tagsift_extract::internal::escape_json(&mut self.0, text);
    }
}
