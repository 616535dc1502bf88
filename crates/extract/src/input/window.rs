//! A reader with look-ahead, over bytes that are plain or packed with xz, bzip2 or LZ4.
//!
//! Archives come in these only as a whole, so they are undone below the
//! [`Stream`](super::Stream), which never sees their members.

use std::io::{self, BufRead, Read};

use super::Fault;
use super::buffer::{Buffer, READ_SIZE};

/// The most memory for xz, in KiB. `xz -9` needs 65 MiB.
#[cfg(feature = "codecs")]
const MAX_XZ_MEMORY: u32 = 260 << 10;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Packing {
    Xz,
    Bzip2,
    Lz4,
}

/// Where a window's bytes come from.
pub(super) enum Feed<R: Read> {
    Raw(R),
    #[cfg(feature = "codecs")]
    Xz(Box<lzma_rust2::XzReader<Window<R>>>),
    #[cfg(feature = "codecs")]
    Bzip2(Box<bzip2::bufread::MultiBzDecoder<Window<R>>>),
    #[cfg(feature = "codecs")]
    Lz4(Box<lz4_flex::frame::FrameDecoder<Window<R>>>),
}

impl<R: Read> Feed<R> {
    #[cfg(feature = "codecs")]
    pub(super) fn unpacking(packing: Packing, input: Window<R>) -> Self {
        match packing {
            Packing::Xz => {
                Self::Xz(lzma_rust2::XzReader::new_mem_limit(input, true, MAX_XZ_MEMORY).into())
            }
            Packing::Bzip2 => Self::Bzip2(bzip2::bufread::MultiBzDecoder::new(input).into()),
            Packing::Lz4 => Self::Lz4(lz4_flex::frame::FrameDecoder::new(input).into()),
        }
    }

    /// How many packed bytes have been used, if the input is packed.
    pub(super) fn packed_position(&self) -> Option<u64> {
        match self {
            Self::Raw(_) => None,
            #[cfg(feature = "codecs")]
            Self::Xz(reader) => Some(reader.inner().buffer.position()),
            #[cfg(feature = "codecs")]
            Self::Bzip2(reader) => Some(reader.get_ref().buffer.position()),
            #[cfg(feature = "codecs")]
            Self::Lz4(reader) => Some(reader.get_ref().buffer.position()),
        }
    }
}

impl<R: Read> Read for Feed<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        #[cfg(feature = "codecs")]
        let within = |what| move |error| Fault::within(what, error).into();
        match self {
            Self::Raw(reader) => reader.read(buffer),
            #[cfg(feature = "codecs")]
            Self::Xz(reader) => reader.read(buffer).map_err(within("xz data")),
            #[cfg(feature = "codecs")]
            Self::Bzip2(reader) => reader.read(buffer).map_err(within("bzip2 data")),
            #[cfg(feature = "codecs")]
            Self::Lz4(reader) => loop {
                // The decoder gives no bytes at the end of each frame.
                match reader.read(buffer) {
                    Ok(0) if !reader.get_mut().peek(1).is_empty() => {}
                    outcome => break outcome.map_err(within("LZ4 data")),
                }
            },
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
