//! The records of a run as an iterator. A thread of its own drives the run, a little ahead.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender, TrySendError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};
use std::{io, mem, vec};

use super::batch::{Batch, Outcome, Task, WORK_SIZE};
use super::driver::{Driver, Event, Sink};
use super::error::RunError;
use super::inputs::{Found, Input, Walk};
use super::pool::Pool;
use crate::Counts;

/// How long dropping waits for the run to end. Only an input that has stalled takes so long.
const GRACE: Duration = Duration::from_secs(2);

/// Outcomes, and the counts after them.
type Parcel = (Vec<Outcome>, Counts);

/// The pages and problems of a [`Run`](super::Run), in input order. Dropping it stops the run.
pub struct RunRecords {
    parcels: Receiver<Parcel>,
    ready: vec::IntoIter<Outcome>,
    counts: Counts,
    stopped: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
}

pub(super) enum Inputs {
    Named(Vec<PathBuf>),
    One(Box<Input>),
}

impl RunRecords {
    pub(super) fn start(task: Task, pool: Pool, inputs: Inputs) -> Result<Self, RunError> {
        let (sender, parcels) = mpsc::sync_channel(2);
        let (stopped, task) = (task.stopped.clone(), Arc::new(task));
        let work = move || {
            let mut sink = Channel { sender, held: Vec::new(), size: 0 };
            let mut watch = |_: Event<'_>| {};
            let driver = Driver::new(task.clone(), &pool, &mut sink, &mut watch);
            let outcome = match inputs {
                Inputs::Named(paths) => driver.run(Walk::new(&paths, None, &task.options)),
                Inputs::One(input) => driver.run([Found::Input(*input)].into_iter()),
            };
            // The one error is that nobody listens any more.
            if let Ok(counts) = outcome {
                drop(sink.sender.send((sink.held, counts)));
            }
        };
        let thread = Some(thread::Builder::new().spawn(work).map_err(RunError::Threads)?);
        let (ready, counts) = Default::default();
        Ok(Self { parcels, ready, counts, stopped, thread })
    }

    /// What has been read, skipped and lost so far. It may be a little ahead of the iterator.
    pub fn counts(&self) -> &Counts {
        &self.counts
    }

    /// Waits for about `timeout` at most. True if `next` will then return at once.
    pub fn wait(&mut self, timeout: Duration) -> bool {
        let start = Instant::now();
        while self.ready.len() == 0 {
            match self.parcels.recv_timeout(timeout) {
                Ok((outcomes, counts)) => {
                    (self.ready, self.counts) = (outcomes.into_iter(), counts)
                }
                Err(RecvTimeoutError::Timeout) => return false,
                Err(RecvTimeoutError::Disconnected) => {
                    // A run that broke down must not pass for one that is complete.
                    if let Some(Err(panic)) = self.thread.take().map(JoinHandle::join) {
                        std::panic::resume_unwind(panic);
                    }
                    return true;
                }
            }
            if start.elapsed() > timeout {
                break;
            }
        }
        self.ready.len() > 0
    }
}

impl Iterator for RunRecords {
    type Item = Outcome;

    fn next(&mut self) -> Option<Outcome> {
        while !self.wait(Duration::from_secs(60)) {}
        self.ready.next()
    }
}

impl Drop for RunRecords {
    fn drop(&mut self) {
        self.stopped.store(true, Ordering::Relaxed);
        let end = Instant::now() + GRACE;
        let error = loop {
            let left = end.saturating_duration_since(Instant::now());
            if let Err(error) = self.parcels.recv_timeout(left) {
                break error;
            }
        };
        if error == RecvTimeoutError::Disconnected {
            drop(self.thread.take().map(JoinHandle::join));
        }
    }
}

/// Sends outcomes on. While the receiver is busy, small ones are gathered.
struct Channel {
    sender: SyncSender<Parcel>,
    held: Vec<Outcome>,
    size: usize,
}

impl Sink for Channel {
    fn write(&mut self, _bytes: &[u8]) -> Result<(), RunError> {
        Ok(())
    }

    fn hand_on(&mut self, batch: &mut Batch, total: &Counts) -> Result<(), RunError> {
        self.size += mem::take(&mut batch.outcome_size);
        self.held.append(&mut batch.outcomes);
        let parcel = (mem::take(&mut self.held), total.clone());
        let sent = match self.sender.try_send(parcel) {
            Err(TrySendError::Full((held, _))) if self.size < WORK_SIZE => {
                self.held = held;
                return Ok(());
            }
            Err(TrySendError::Full(parcel)) => self.sender.send(parcel).is_ok(),
            outcome => outcome.is_ok(),
        };
        self.size = 0;
        if sent { Ok(()) } else { Err(RunError::Write(io::ErrorKind::BrokenPipe.into())) }
    }
}
