//! Attributes that have no source: collected ones and owned ones.
//!
//! Nearly every tag has none of these, so their drop is one call. That keeps the drop of a tag
//! small enough to be inlined.

use std::mem::ManuallyDrop;

use super::Attribute;

type List = Box<Vec<Attribute<'static>>>;

#[derive(Clone)]
pub(super) struct Listed(ManuallyDrop<Option<List>>);

impl Listed {
    pub(super) fn new(list: Vec<Attribute<'static>>) -> Self {
        Self(ManuallyDrop::new(Some(Box::new(list))))
    }

    #[inline(always)]
    pub(super) fn get(&self) -> &[Attribute<'static>] {
        self.0.as_deref().map_or(&[], Vec::as_slice)
    }
}

impl Drop for Listed {
    #[inline(always)]
    fn drop(&mut self) {
        #[cold]
        #[inline(never)]
        fn free(_: Option<List>) {}

        free(self.0.take());
    }
}
