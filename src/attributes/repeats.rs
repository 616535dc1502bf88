//! The rule that of two attributes with one name, [the first wins](https://html.spec.whatwg.org/multipage/parsing.html#attribute-name-state).
//!
//! [`NameSet`] is the rule. Nearly no tag repeats a name, so the lanes and readers first ask a
//! [`NameFilter`], which costs far less and can prove most names new.

use std::borrow::Cow;
use std::collections::HashSet;

use crate::static_strings::own_name;

/// The names of a tag so far, in lower case.
#[derive(Clone, Default)]
pub(crate) struct NameSet(HashSet<Cow<'static, str>>);

impl NameSet {
    /// Adds `name`, and says whether its attribute counts.
    pub(crate) fn is_first(&mut self, name: Cow<str>) -> bool {
        self.0.insert(own_name(name))
    }
}

/// Whether `name` holds NUL or more than ASCII. NUL is read as U+FFFD, so two such names can be
/// equal though their lengths differ.
#[inline]
pub(super) fn may_hold_replacement(name: &[u8]) -> bool {
    name.iter().any(|&byte| byte as i8 <= 0)
}

/// One of 64 bits for each name so far, the same for names that are equal once decoded.
#[derive(Clone, Copy, Default)]
pub(super) struct NameFilter(u64);

impl NameFilter {
    /// Adds `name` as written. Returns `true` if it is sure to be new.
    #[inline(always)]
    pub(super) fn add(&mut self, name: &[u8], dirty: bool) -> bool {
        // The cases of a letter are 32 apart, and twice that is 64, so both get the same index.
        let letter = |byte: Option<&u8>| usize::from(byte.copied().unwrap_or(0)) * 2;
        let mut index = (letter(name.first()) * 3 + letter(name.last()) * 2 + name.len()) % 64;
        if dirty && may_hold_replacement(name) {
            index = 0;
        }
        let is_new = self.0 >> index & 1 == 0;
        self.0 |= 1 << index;
        is_new
    }
}
