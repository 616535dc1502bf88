//! A buffer that slides over a long sequence of bytes.
//!
//! Bytes are moved to the front only when at least as many have been consumed, so sliding is linear.

use std::cell::RefCell;
use std::io::{self, Read};

/// How much one `read` asks for: small enough to be still in the cache when it is parsed.
pub(super) const READ_SIZE: usize = 256 << 10;
const SPARE_COUNT: usize = 4;
const SPARE_SIZE: usize = 16 << 20;

thread_local! {
    /// Storage of dropped buffers. Fresh memory costs a page fault every 4 KiB, which is more than
    /// a small file costs to parse.
    static SPARE: RefCell<Vec<Vec<u8>>> = const { RefCell::new(Vec::new()) };
}

#[derive(Default)]
pub(crate) struct Buffer {
    storage: Vec<u8>,
    start: usize,
    end: usize,
    position: u64,
    /// Whether `storage` was made by [`room`](Self::room), and is worth keeping as a spare.
    reusable: bool,
}

impl Buffer {
    /// A buffer that holds `bytes`, the first of which is at `position`.
    pub(crate) fn holding(bytes: Vec<u8>, position: u64) -> Self {
        Self { start: 0, end: bytes.len(), storage: bytes, position, reusable: false }
    }

    pub(crate) fn data(&self) -> &[u8] {
        &self.storage[self.start..self.end]
    }

    /// Where `data` starts in the whole sequence.
    pub(crate) fn position(&self) -> u64 {
        self.position
    }

    /// Where `data` ends in the whole sequence.
    pub(crate) fn end_position(&self) -> u64 {
        self.position + self.data().len() as u64
    }

    pub(crate) fn consume(&mut self, count: usize) {
        self.start += count;
        self.position += count as u64;
        if self.start == self.end {
            (self.start, self.end) = (0, 0);
        }
    }

    /// Counts `count` bytes as having passed through an empty buffer.
    pub(crate) fn jump(&mut self, count: u64) {
        self.position += count;
    }

    /// `size` bytes after `data`, to write into and then [`commit`](Self::commit).
    pub(crate) fn room(&mut self, size: usize) -> &mut [u8] {
        if self.storage.is_empty() {
            self.storage = SPARE.with_borrow_mut(Vec::pop).unwrap_or_default();
            self.reusable = true;
        }
        let held = self.end - self.start;
        if self.start > 0 && self.start >= held {
            self.storage.copy_within(self.start..self.end, 0);
            (self.start, self.end) = (0, held);
        }
        if self.storage.len() < self.end + size {
            let mut larger = vec![0; 2 * (held + size)];
            larger[..held].copy_from_slice(self.data());
            (self.storage, self.start, self.end) = (larger, 0, held);
        }
        &mut self.storage[self.end..self.end + size]
    }

    pub(crate) fn commit(&mut self, count: usize) {
        self.end += count;
    }

    /// Appends what one `read` gives. False at the end of the input.
    pub(crate) fn read_from(&mut self, reader: &mut impl Read) -> io::Result<bool> {
        loop {
            match reader.read(self.room(READ_SIZE)) {
                Ok(count) => {
                    self.commit(count.min(READ_SIZE));
                    return Ok(count > 0);
                }
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        if self.reusable && self.storage.len() <= SPARE_SIZE {
            // A buffer dropped while its thread ends has nobody to leave its storage to.
            let _ = SPARE.try_with(|spare| {
                let mut spare = spare.borrow_mut();
                if spare.len() < SPARE_COUNT {
                    spare.push(std::mem::take(&mut self.storage));
                }
            });
        }
    }
}
