//! How much of an input has been read, and how much has been unpacked from it.

use std::io::{self, Read, Seek, SeekFrom};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::Fault;
use crate::ProblemKind;

/// A bundle's members may unpack to this many times its size, and this many bytes besides. One
/// layer of deflate gains 1,032 times at most.
const FACTOR: u64 = 2000;
const ALLOWANCE: u64 = 256 << 20;

#[derive(Clone)]
pub(crate) struct Meter(Arc<Totals>);

struct Totals {
    read: AtomicU64,
    unpacked: AtomicU64,
    /// The members of a zip file may overlap, and bytes that are read again earn nothing.
    size: u64,
}

impl Meter {
    pub(crate) fn new(size: Option<u64>) -> Self {
        let size = size.unwrap_or(u64::MAX);
        Self(Arc::new(Totals { read: 0.into(), unpacked: 0.into(), size }))
    }

    pub(crate) fn read(&self) -> u64 {
        self.0.read.load(Ordering::Relaxed).min(self.0.size)
    }

    /// Counts unpacked `bytes`. Once it has failed, it fails until more has been read.
    pub(crate) fn charge(&self, bytes: u64) -> Result<(), Fault> {
        let unpacked = self.0.unpacked.fetch_add(bytes, Ordering::Relaxed) + bytes;
        if unpacked <= self.read().saturating_mul(FACTOR).saturating_add(ALLOWANCE) {
            return Ok(());
        }
        let message = format!(
            "the input unpacks to more than {FACTOR} times its size; unpack it yourself to read it"
        );
        Err(Fault::new(ProblemKind::Refused, message))
    }
}

/// An input that counts what is read of it.
pub(crate) struct Metered<R>(pub(crate) R, pub(crate) Meter);

impl<R: Read> Read for Metered<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Self(input, Meter(totals)) = self;
        let count = input.read(buffer)?;
        totals.read.fetch_add(count as u64, Ordering::Relaxed);
        Ok(count)
    }
}

impl<R: Seek> Seek for Metered<R> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.0.seek(to)
    }
}
