//! A stretch of finished output: the unit of work that threads hand back.

use std::io::Read;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use crate::budget::Lease;
use crate::capture::Item;
use crate::reader::Reader;
use crate::record::Value;
use crate::{Counts, Format, Options, Problem, Record};

/// About how many bytes of input make one job. Tiny for fuzzers, whose inputs are.
#[allow(unexpected_cfgs, reason = "cargo-fuzz sets it")]
pub(super) const WORK_SIZE: usize = if cfg!(fuzzing) { 256 } else { 512 << 10 };

/// A worker gives up a job whose output passes this, so that memory stays bounded.
pub(super) const MAX_OUTPUT: usize = 32 * WORK_SIZE;

pub(super) type Outcome = Result<Record, Problem>;
pub(super) type Notify = Arc<dyn Fn(&str) + Send + Sync>;

/// What every thread of a run needs to know.
#[cfg_attr(not(feature = "network"), expect(dead_code, reason = "some is for downloads"))]
pub(super) struct Task {
    pub(super) options: Options,
    /// `None` if records are handed on as they are.
    pub(super) format: Option<Format>,
    pub(super) timeout: Duration,
    pub(super) notify: Notify,
    /// Set once nobody wants the rest.
    pub(super) stopped: Arc<AtomicBool>,
    #[cfg(feature = "network")]
    pub(super) client: std::sync::OnceLock<super::client::Client>,
}

/// The default is for the thread that writes, and takes any page.
#[derive(Default)]
pub(super) struct Batch {
    pub(super) bytes: Vec<u8>,
    pub(super) problems: Vec<Problem>,
    /// In place of those two, for a task with no format. They take about `outcome_size` bytes.
    pub(super) outcomes: Vec<Outcome>,
    pub(super) outcome_size: usize,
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
        if let Some(format) = task.format {
            if let Some(record) = record {
                format.write(&record, &mut self.bytes);
            }
            self.problems.extend(problem);
        } else {
            self.outcome_size += record.as_ref().map_or(0, held_size) + size_of::<Outcome>();
            self.outcomes.extend(record.map(Ok).into_iter().chain(problem.map(Err)));
        }
        drop(lease);
        self.lease.cover(self.size());
        None
    }

    /// Roughly how much memory it takes, in bytes.
    pub(super) fn size(&self) -> usize {
        self.bytes.len() + self.problems.len() * 256 + self.outcome_size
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
        let (mut batch, source) = (Self::leased(lease), reader.label.source.clone());
        while let Some(item) = reader.next(&task.options) {
            if batch.is_full() || !accept(&item) || batch.add(item, &source, task).is_some() {
                return None;
            }
        }
        Some(batch)
    }
}

/// Roughly how much memory `record` takes.
fn held_size(record: &Record) -> usize {
    let cell = |text: Option<&str>| size_of::<String>() + text.map_or(0, str::len);
    let size = |field| match record.get(field) {
        Value::Text(text) => cell(text),
        Value::List(list) => list.iter().map(|text| cell(Some(text))).sum(),
        Value::Rows(_, cells) => cells.map(cell).sum(),
        Value::Lists(lists) => {
            lists.iter().flat_map(|(_, items)| items).map(|text| cell(Some(text))).sum()
        }
        Value::Bool(_) | Value::Number(_) => 0,
    };
    record.fields.iter().map(size).sum()
}
