//! Attributes that have no source: collected ones and owned ones, decoded, in one string.
//!
//! Each name and each value follows its length. A length is written six bits to a byte, low bits
//! first, and 64 is added to each byte but the last. So all of it is valid UTF-8.

use std::borrow::Cow;

use super::Attribute;

#[derive(Clone)]
pub(super) struct Packed(String);

impl Packed {
    #[inline]
    pub(super) fn new<'a>(attributes: impl Iterator<Item = Attribute<'a>>, room: usize) -> Self {
        let mut packed = Self(String::with_capacity(room));
        for Attribute { name, value } in attributes {
            packed.push(&name);
            packed.push(&value);
        }
        packed
    }

    #[inline]
    fn push(&mut self, string: &str) {
        let mut len = string.len();
        while len >= 64 {
            self.0.push(char::from(64 + len as u8 % 64));
            len /= 64;
        }
        self.0.push(char::from(len as u8));
        self.0.push_str(string);
    }

    /// The value of the attribute `name`, given in any ASCII case.
    pub(super) fn get(&self, name: &str) -> Option<Cow<'_, str>> {
        self.unpack().find(|attribute| attribute.name.eq_ignore_ascii_case(name)).map(|it| it.value)
    }

    #[inline(always)]
    pub(super) fn unpack(&self) -> Unpack<'_> {
        Unpack(&self.0)
    }
}

/// The attributes that are still to be read.
pub(super) struct Unpack<'p>(pub &'p str);

impl<'p> Unpack<'p> {
    #[inline]
    fn string(&mut self) -> Option<Cow<'p, str>> {
        let digits = self.0.bytes().position(|byte| byte < 64)? + 1;
        let (len, rest) = self.0.split_at(digits);
        let len = len.bytes().rfold(0, |len, byte| len * 64 + usize::from(byte % 64));
        let string;
        (string, self.0) = rest.split_at(len);
        Some(Cow::Borrowed(string))
    }
}

impl<'p> Iterator for Unpack<'p> {
    type Item = Attribute<'p>;

    #[inline]
    fn next(&mut self) -> Option<Attribute<'p>> {
        Some(Attribute { name: self.string()?, value: self.string()? })
    }
}
