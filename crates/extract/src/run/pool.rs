//! Worker threads whose results are collected in the order of the caller's choosing.

use std::num::NonZeroUsize;
use std::sync::mpsc;
use std::{io, thread};

use crate::budget::{Lease, SharedMemory};

/// The workers share this many bytes, and this many more for each of them.
const SHARED_MEMORY: usize = 256 << 20;
const MEMORY_A_THREAD: usize = 16 << 20;

type Job = Box<dyn FnOnce() + Send>;

pub(super) struct Pool {
    /// `None` if all work is done on the caller's thread.
    jobs: Option<crossbeam_channel::Sender<Job>>,
    threads: usize,
    memory: SharedMemory,
}

/// The result of a job that may still be running.
pub(super) struct Pending<T>(mpsc::Receiver<T>);

impl Pool {
    /// The threads end when the pool is dropped.
    pub(super) fn new(threads: NonZeroUsize) -> io::Result<Self> {
        let threads = threads.get();
        let memory = SharedMemory::new(
            threads.saturating_mul(MEMORY_A_THREAD).saturating_add(SHARED_MEMORY),
        );
        if threads == 1 {
            return Ok(Self { jobs: None, threads, memory });
        }
        let (sender, receiver) = crossbeam_channel::unbounded::<Job>();
        for _ in 0..threads {
            let receiver = receiver.clone();
            thread::Builder::new().spawn(move || receiver.iter().for_each(|job| job()))?;
        }
        Ok(Self { jobs: Some(sender), threads, memory })
    }

    pub(super) fn is_parallel(&self) -> bool {
        self.jobs.is_some()
    }

    /// How many jobs a caller should keep pending: enough that no thread waits behind a slow one.
    pub(super) fn depth(&self) -> usize {
        3 * self.threads
    }

    /// An empty part of the memory that all jobs share.
    pub(super) fn lease(&self) -> Lease {
        self.memory.lease()
    }

    pub(super) fn submit<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Pending<T> {
        let (sender, receiver) = mpsc::sync_channel(1);
        // A result that nobody waits for any more is dropped.
        let job = move || drop(sender.send(work()));
        match &self.jobs {
            Some(jobs) => drop(jobs.send(Box::new(job))),
            None => job(),
        }
        Pending(receiver)
    }
}

impl<T> Pending<T> {
    pub(super) fn wait(self) -> T {
        self.0.recv().expect("a worker thread panicked")
    }
}
