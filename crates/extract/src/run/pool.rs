//! Worker threads whose results are collected in the order of the caller's choosing.

use std::num::NonZeroUsize;
use std::sync::mpsc;
use std::thread::JoinHandle;
use std::{io, thread};

use rayon_core::{ThreadPool, ThreadPoolBuilder};

use crate::budget::{Lease, SharedMemory};

/// The workers share this many bytes, and this many more for each of them.
const SHARED_MEMORY: usize = 256 << 20;
const MEMORY_A_THREAD: usize = 16 << 20;

/// Dropping it waits for its jobs, and joins its threads.
pub struct Pool {
    /// `None` if all work is done on the caller's thread.
    workers: Option<ThreadPool>,
    threads: Vec<JoinHandle<()>>,
    memory: SharedMemory,
}

/// The result of a job that may still be running.
pub struct Pending<T>(mpsc::Receiver<T>);

impl Pool {
    /// With one thread, jobs run as they are submitted.
    pub fn new(count: NonZeroUsize) -> io::Result<Self> {
        let count = count.get();
        let memory =
            SharedMemory::new(count.saturating_mul(MEMORY_A_THREAD).saturating_add(SHARED_MEMORY));
        let mut pool = Self { workers: None, threads: Vec::new(), memory };
        if count > 1 {
            let workers = ThreadPoolBuilder::new()
                .num_threads(count)
                // rayon would abort. A panic reaches whoever waits for the job.
                .panic_handler(drop)
                .spawn_handler(|worker| {
                    pool.threads.push(thread::Builder::new().spawn(|| worker.run())?);
                    Ok(())
                })
                .build();
            pool.workers = Some(workers.map_err(io::Error::other)?);
        }
        Ok(pool)
    }

    pub(super) fn is_parallel(&self) -> bool {
        self.workers.is_some()
    }

    /// How many jobs a caller should keep pending: enough that no thread waits behind a slow one.
    pub fn depth(&self) -> usize {
        3 * self.threads.len().max(1)
    }

    /// An empty part of the memory that all jobs share.
    pub(super) fn lease(&self) -> Lease {
        self.memory.lease()
    }

    /// Jobs begin in the order in which they are submitted.
    pub fn submit<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Pending<T> {
        let (sender, receiver) = mpsc::sync_channel(1);
        // A result that nobody waits for any more is dropped.
        let job = move || drop(sender.send(work()));
        match &self.workers {
            Some(workers) => workers.spawn_fifo(job),
            None => job(),
        }
        Pending(receiver)
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.workers = None;
        self.threads.drain(..).for_each(|thread| drop(thread.join()));
    }
}

impl<T> Pending<T> {
    /// Blocks until the job is done.
    pub fn wait(self) -> T {
        self.0.recv().expect("a worker thread panicked")
    }
}
