//! Decompressing one archive on many threads.
//!
//! The input ahead of the reader is cut wherever a member seems to start a record, and workers
//! read each piece as an archive of its own. That is a guess: a `.warc.gz` stored inside a record
//! looks the same. So a piece counts only if the reader stands exactly at its start, between two
//! records, and the worker met no damage, which shows that it also ends between two records. All
//! else is left to the reader, and the output never depends on the number of threads.

use std::collections::VecDeque;
use std::io::Read;
use std::ops::Range;
use std::sync::Arc;

use super::batch::{Batch, Task, WORK_SIZE};
use super::pool::{Pending, Pool};
use crate::capture::Item;
use crate::input::{Codec, Stream, Window};
use crate::reader::Reader;

/// How far the end of a piece is looked for.
const MAX_PIECE: usize = 16 * WORK_SIZE;

/// The output of a sound piece, and its decompressed size.
type Outcome = Option<(Batch, u64)>;

#[derive(Default)]
pub(super) struct Pieces {
    /// Each with its offsets in the input.
    pending: VecDeque<(Range<u64>, Pending<Outcome>)>,
    /// No cut is tried again before the reader gets here.
    blocked_until: u64,
    codec: Option<Codec>,
}

impl Pieces {
    /// The output of the piece that `reader` stands before, if there is one. It then stands after it.
    pub(super) fn take(
        &mut self,
        reader: &mut Reader<impl Read>,
        pool: &Pool,
        task: &Arc<Task>,
    ) -> Option<Batch> {
        let label = reader.label.clone();
        let stream = reader.between_records()?;
        let container = stream.container()?.clone();
        let input = stream.idle_input()?;
        let here = input.buffer.position();
        while self.pending.front().is_some_and(|(piece, _)| piece.start < here) {
            self.pending.pop_front();
        }

        // Where archives were joined, a new dictionary voids what was begun with the old one.
        if self.codec.take_if(|codec| *codec.container() != container).is_some() {
            self.pending.clear();
        }
        let codec = self.codec.get_or_insert_with(|| Codec::new(container.clone()));
        let mut ahead = self.pending.back().map_or(0, |(piece, _)| (piece.end - here) as usize);
        while here >= self.blocked_until && ahead < (pool.depth() * WORK_SIZE).max(MAX_PIECE / 4) {
            let start = here + ahead as u64;
            let Some(size) = piece_size(input, ahead, codec) else {
                self.blocked_until = start + MAX_PIECE as u64 / 2;
                break;
            };
            let bytes = input.peek(ahead + size)[ahead..].to_vec();
            let (container, label, task) = (container.clone(), label.clone(), task.clone());
            let lease = pool.lease();
            let work = move || {
                let input = Window::holding(bytes, start);
                let stream = Stream::new(input, Some(container.clone()), lease.another());
                let mut reader = Reader::piece(stream, label, &task.options);
                let sound = |item: &Item<'_>| !matches!(item, Item::Problem(_));
                let batch = Batch::of_all(&mut reader, &task, lease, sound)?;
                let stream = reader.stream();
                (stream.container() == Some(&container)).then(|| (batch, stream.position()))
            };
            self.pending.push_back((start..start + size as u64, pool.submit(work)));
            ahead += size;
        }

        self.pending.front().filter(|(piece, _)| piece.start == here)?;
        let (piece, outcome) = self.pending.pop_front()?;
        let Some((batch, decompressed)) = outcome.wait() else {
            if self.pending.is_empty() {
                self.blocked_until = self.blocked_until.max(piece.end);
            }
            return None;
        };
        stream.skip_members((piece.end - here) as usize, decompressed);
        Some(batch)
    }
}

/// The size of the piece that starts `ahead` bytes into `input`.
fn piece_size(input: &mut Window<impl Read>, ahead: usize, codec: &mut Codec) -> Option<usize> {
    let step = WORK_SIZE / 4;
    for from in (WORK_SIZE..MAX_PIECE).step_by(step) {
        let bytes = &input.peek(ahead + from + step + codec.container().probe_size())[ahead..];
        if bytes.len() <= from {
            return Some(bytes.len()).filter(|&size| size > 0);
        }
        if let Some(at) = codec.find_record(&bytes[from..], step) {
            return Some(from + at);
        }
    }
    None
}
