//! Tag and attribute names as html5ever's atoms.

use std::borrow::Cow;
use std::collections::HashSet;

use html5ever::{LocalName, local_name};

use crate::Error;

/// Names of up to this many bytes are held in the atom itself.
const INLINE_LEN: usize = 7;
/// Longer ones go in a global table of fixed size, where time grows with the square of their number.
const MAX_LONG_NAMES: usize = 50_000;

pub(super) struct Names<'a> {
    /// Making an atom takes a hash, and for a long name a lock.
    recent: Vec<(&'a str, LocalName)>,
    long: HashSet<LocalName>,
}

impl<'a> Names<'a> {
    pub(super) fn new(document_len: usize) -> Self {
        let slots = (document_len / 16).clamp(1, 512).next_power_of_two();
        Self { recent: vec![("", local_name!("")); slots], long: HashSet::new() }
    }

    #[inline(always)]
    #[expect(clippy::ptr_arg, reason = "only a borrowed name can be kept")]
    pub(super) fn atom(&mut self, name: &Cow<'a, str>) -> Result<LocalName, Error> {
        let Cow::Borrowed(name) = *name else { return self.make(name) };
        let byte = |at: usize| usize::from(name.as_bytes().get(at).copied().unwrap_or(0));
        let hash = byte(0) * 73 + byte(name.len() / 2) * 29 + byte(name.len().wrapping_sub(1)) * 11;
        let slot = (hash + name.len()) & (self.recent.len() - 1);
        if self.recent[slot].0 != name {
            self.recent[slot] = (name, self.make(name)?);
        }
        Ok(self.recent[slot].1.clone())
    }

    fn make(&mut self, name: &str) -> Result<LocalName, Error> {
        let atom = LocalName::from(name);
        if name.len() > INLINE_LEN
            && self.long.insert(atom.clone())
            && self.long.len() > MAX_LONG_NAMES
        {
            return Err(Error::TooManyNames { limit: MAX_LONG_NAMES });
        }
        Ok(atom)
    }
}
