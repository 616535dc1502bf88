//! A stretch of finished output: the unit of work that threads hand back.

use std::io::Read;

use super::WORK_SIZE;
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

#[derive(Default)]
pub(super) struct Batch {
    pub(super) bytes: Vec<u8>,
    pub(super) problems: Vec<Problem>,
    pub(super) counts: Counts,
}

impl Batch {
    pub(super) fn add(&mut self, item: Item<'_>, source: &str, task: &Task) {
        let (record, problem) = item.resolve(source, &task.options, &mut self.counts);
        if let Some(record) = record {
            task.format.write(&record, &mut self.bytes);
        }
        self.problems.extend(problem);
    }

    /// Roughly how much memory it takes, in bytes.
    pub(super) fn size(&self) -> usize {
        self.bytes.len() + self.problems.len() * 256
    }

    pub(super) fn is_full(&self) -> bool {
        self.size() > MAX_OUTPUT
    }

    /// All that `reader` holds. `None` if that is too much, or if `accept` turns an item down.
    pub(super) fn of_all(
        reader: &mut Reader<impl Read>,
        task: &Task,
        accept: impl Fn(&Item<'_>) -> bool,
    ) -> Option<Self> {
        let (mut batch, source) = (Self::default(), reader.source.clone());
        while let Some(item) = reader.next(&task.options) {
            if batch.is_full() || !accept(&item) {
                return None;
            }
            batch.add(item, &source, task);
        }
        Some(batch)
    }
}
