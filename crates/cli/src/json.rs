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
    pub(crate) fn escaped(&mut self, text: &str) {
        for character in text.chars() {
            match character {
                '"' => self.raw("\\\""),
                '\\' => self.raw("\\\\"),
                '\n' => self.raw("\\n"),
                '\t' => self.raw("\\t"),
                _ if character.is_control() => self.raw(&format!("\\u{:04x}", character as u32)),
                _ => self.raw(character.encode_utf8(&mut [0; 4])),
            }
        }
    }
}
