//! A stretch of finished output: the unit of work that threads hand back.

use std::io::Read;

use super::WORK_SIZE;
use crate::budget::Lease;
use crate::capture::Item;
use crate::reader::Reader;
use crate::{Counts, Format, Options, Problem};

/// A worker gives up a job whose output passes this, so that memory stays bounded.
pub(super) const MAX_OUTPUT: usize = 32 * WORK_SIZE;

/// What every thread of a run needs to know.
pub(super) struct Task {
    pub(super) options: Options,
    pub(super) format: Format,
}

/// The default is for the thread that writes, and takes any page.
#[derive(Default)]
pub(super) struct Batch {
    pub(super) bytes: Vec<u8>,
    pub(super) problems: Vec<Problem>,
    pub(super) counts: Counts,
    /// Covers the output for as long as it waits to be written.
    lease: Lease,
}

impl Batch {
    /// A batch for a worker.
    pub(super) fn leased(lease: Lease) -> Self {
        Self { lease, ..Self::default() }
    }

    /// Adds the outcome of `item`, or gives it back if the shared memory has no room for it.
    pub(super) fn add<'a>(
        &mut self,
        item: Item<'a>,
        source: &str,
        task: &Task,
    ) -> Option<Item<'a>> {
        let mut lease = self.lease.another();
        let (record, problem) =
            match item.resolve(source, &task.options, &mut self.counts, &mut lease) {
                Ok(outcome) => outcome,
                Err(item) => return Some(item),
            };
        if let Some(record) = record {
            task.format.write(&record, &mut self.bytes);
        }
        self.problems.extend(problem);
        drop(lease);
        self.lease.cover(self.size());
        None
    }

    /// Roughly how much memory it takes, in bytes.
    pub(super) fn size(&self) -> usize {
        self.bytes.len() + self.problems.len() * 256
    }

    pub(super) fn is_full(&self) -> bool {
        self.size() > MAX_OUTPUT || self.lease.is_short()
    }

    /// All that `reader` holds. `None` if that is too much, or if `accept` turns an item down.
    pub(super) fn of_all(
        reader: &mut Reader<impl Read>,
        task: &Task,
        lease: Lease,
        accept: impl Fn(&Item<'_>) -> bool,
    ) -> Option<Self> {
        let (mut batch, source) = (Self::leased(lease), reader.source.clone());
        while let Some(item) = reader.next(&task.options) {
            if batch.is_full() || !accept(&item) || batch.add(item, &source, task).is_some() {
                return None;
            }
        }
        Some(batch)
    }
}
