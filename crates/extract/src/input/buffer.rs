//! A sliding window over a long sequence of bytes.
//!
//! Bytes are moved to the front only when at least as many have been consumed, so sliding is linear.

use std::cell::RefCell;
use std::io::{self, BufRead, Read};

use super::Fault;
use super::feed::Feed;

/// How much one `read` asks for: small enough to be still in the cache when it is parsed.
const READ_SIZE: usize = 256 << 10;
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

/// A reader with as much look-ahead as is asked for.
///
/// A failed read ends the input and is kept in `error`, so that the bytes before it are still used.
pub(crate) struct Window<R: Read> {
    feed: Feed<R>,
    pub(crate) buffer: Buffer,
    ended: bool,
    pub(crate) error: Option<Fault>,
}

impl Window<io::Empty> {
    /// A window on bytes that were cut from a file at `offset`.
    pub(crate) fn holding(bytes: Vec<u8>, offset: u64) -> Self {
        Self {
            feed: Feed::Raw(io::empty()),
            buffer: Buffer::holding(bytes, offset),
            ended: true,
            error: None,
        }
    }
}

impl<R: Read> Window<R> {
    pub(crate) fn new(reader: R) -> Self {
        Self::on(Feed::Raw(reader))
    }

    pub(super) fn on(feed: Feed<R>) -> Self {
        Self { feed, buffer: Buffer::default(), ended: false, error: None }
    }

    /// How many packed bytes have been used, if these were unpacked from xz or its kin.
    pub(super) fn packed_position(&self) -> Option<u64> {
        self.feed.packed_position()
    }

    /// Reads more. False at the end of the input.
    pub(crate) fn extend(&mut self) -> bool {
        if !self.ended {
            let outcome = self.buffer.read_from(&mut self.feed);
            self.ended = !matches!(outcome, Ok(true));
            self.error = outcome.err().map(Fault::of);
        }
        !self.ended
    }

    /// The next `size` bytes, or fewer at the end of the input.
    pub(crate) fn peek(&mut self, size: usize) -> &[u8] {
        while self.buffer.data().len() < size && self.extend() {}
        let data = self.buffer.data();
        &data[..size.min(data.len())]
    }
}

impl<R: Read> BufRead for Window<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.peek(1).is_empty()
            && let Some(fault) = self.error.take()
        {
            return Err(fault.into());
        }
        Ok(self.buffer.data())
    }

    fn consume(&mut self, count: usize) {
        self.buffer.consume(count);
    }
}

impl<R: Read> Read for Window<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // What another window asks for need not pass through this one.
        if self.buffer.data().is_empty() && !self.ended && buffer.len() >= READ_SIZE / 4 {
            let count = self.feed.read(buffer).map_err(|error| match error.kind() {
                io::ErrorKind::Interrupted => error,
                _ => Fault::of(error).into(),
            })?;
            self.buffer.jump(count as u64);
            return Ok(count);
        }
        let count = self.fill_buf()?.read(buffer)?;
        self.buffer.consume(count);
        Ok(count)
    }
}
