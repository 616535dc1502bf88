//! gzip and zstd behind one interface. A *member* is a gzip member or a zstd frame.

use std::sync::Arc;

use flate2::{Decompress, FlushDecompress, Status};
use memchr::memmem;
use zstd::zstd_safe::zstd_sys::ZSTD_ErrorCode;
use zstd::zstd_safe::{self, DCtx, DParameter, InBuffer, OutBuffer, ResetDirective};

use crate::heads::Dialect;

/// The largest zstd window, as a power of two: 256 MiB, that of `zstd --long=28`.
const MAX_WINDOW_LOG: u32 = 28;

#[derive(Clone, Eq, PartialEq)]
pub(crate) enum Container {
    Gzip,
    Zstd(Option<Arc<[u8]>>),
}

impl Container {
    /// The container that `bytes` start with.
    pub(crate) fn of(bytes: &[u8]) -> Option<Self> {
        [Self::Gzip, Self::Zstd(None)]
            .into_iter()
            .find(|container| bytes.starts_with(container.magic()))
            .or_else(|| skippable_frame(bytes).map(|_| Self::Zstd(None)))
    }

    fn magic(&self) -> &'static [u8] {
        match self {
            Self::Gzip => b"\x1f\x8b\x08",
            Self::Zstd(_) => b"\x28\xb5\x2f\xfd",
        }
    }

    /// How many bytes of a member are enough to get its first byte out: a gzip header and its
    /// Huffman codes, or a whole zstd block.
    pub(crate) fn probe_size(&self) -> usize {
        match self {
            Self::Gzip => 1 << 10,
            Self::Zstd(_) => 129 << 10,
        }
    }

    /// Whether the member that `bytes` start with ends in a checksum.
    pub(crate) fn has_checksum(&self, bytes: &[u8]) -> bool {
        const CONTENT_CHECKSUM_FLAG: u8 = 1 << 2;
        *self == Self::Gzip || bytes.get(4).is_some_and(|flags| flags & CONTENT_CHECKSUM_FLAG != 0)
    }

    /// Whether `bytes` hold what looks like the header of a stored block that follows another.
    pub(crate) fn holds_stored_block(&self, bytes: &[u8]) -> bool {
        bytes.windows(5).any(|header| match (self, header) {
            // Its length, and the complement of that.
            (Self::Gzip, &[0 | 1, low, high, a, b]) => [a, b] == [!low, !high],
            // The type "raw", and the full size of 128 KiB.
            (Self::Zstd(_), [0, 0, 0x10, ..]) => true,
            _ => false,
        })
    }

    pub(crate) fn member_name(&self) -> &'static str {
        match self {
            Self::Gzip => "gzip member",
            Self::Zstd(_) => "zstd frame",
        }
    }
}

/// The variant (0 to 15) and content size of the skippable zstd frame that `bytes` start with.
pub(crate) fn skippable_frame(bytes: &[u8]) -> Option<(u8, usize)> {
    match *bytes {
        [first @ 0x50..=0x5f, 0x2a, 0x4d, 0x18, a, b, c, d, ..] => {
            Some((first & 0xf, u32::from_le_bytes([a, b, c, d]) as usize))
        }
        _ => None,
    }
}

/// What one call to a decompressor did.
pub(crate) struct Step {
    pub(crate) read: usize,
    pub(crate) written: usize,
    pub(crate) state: State,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum State {
    Open,
    /// The member is complete, and its checksum is right.
    Ended,
    Corrupt,
}

enum Engine {
    Gzip { whole: libdeflater::Decompressor, stream: Option<Decompress> },
    Zstd(DCtx<'static>),
}

pub(crate) struct Codec {
    container: Container,
    engine: Engine,
    /// Why the current member cannot be read, if that need not be damage.
    obstacle: Option<&'static str>,
}

impl Codec {
    pub(crate) fn new(container: Container) -> Self {
        let engine = match &container {
            Container::Gzip => {
                Engine::Gzip { whole: libdeflater::Decompressor::new(), stream: None }
            }
            Container::Zstd(dictionary) => {
                let mut context = DCtx::create();
                // The value is within the bounds of every platform.
                let _ = context.set_parameter(DParameter::WindowLogMax(MAX_WINDOW_LOG));
                if let Some(dictionary) = dictionary {
                    // A bad dictionary shows as damage in each frame that needs it.
                    let _ = context.load_dictionary(dictionary);
                }
                Engine::Zstd(context)
            }
        };
        Self { container, engine, obstacle: None }
    }

    pub(crate) fn container(&self) -> &Container {
        &self.container
    }

    /// Decompresses the member that `input` starts with in one call, which is the fast way, and
    /// gives the bytes read and written. `None` if it is damaged or does not fit either slice.
    pub(crate) fn whole(&mut self, input: &[u8], output: &mut [u8]) -> Option<(usize, usize)> {
        match &mut self.engine {
            Engine::Gzip { whole, .. } => {
                let written = whole.gzip_decompress(input, output).ok()?;
                // libdeflater does not say where it stopped, but the member's last eight bytes are
                // known by now: the checksum and the size of what came out.
                let checksum = libdeflater::crc32(&output[..written]);
                let trailer = (u64::from(checksum) | (written as u64) << 32).to_le_bytes();
                // An empty member ends in zeros, which its header and its last block also hold.
                let at = memmem::find(input, &trailer).filter(|_| written > 0)?;
                Some((at + trailer.len(), written))
            }
            Engine::Zstd(context) => {
                let read = zstd_safe::find_frame_compressed_size(input).ok()?;
                Some((read, context.decompress(output, &input[..read]).ok()?))
            }
        }
    }

    /// Makes the next [`step`](Self::step) the first of a member.
    pub(crate) fn restart(&mut self) {
        self.obstacle = None;
        match &mut self.engine {
            Engine::Gzip { stream, .. } => *stream = None,
            Engine::Zstd(context) => {
                // Resetting only the session cannot fail.
                let _ = context.reset(ResetDirective::SessionOnly);
            }
        }
    }

    /// Decompresses as much of the current member as the slices allow.
    pub(crate) fn step(&mut self, input: &[u8], output: &mut [u8]) -> Step {
        match &mut self.engine {
            Engine::Gzip { stream, .. } => {
                inflate(stream.get_or_insert_with(|| Decompress::new_gzip(15)), input, output)
            }
            Engine::Zstd(context) => {
                let (mut input, mut output) = (InBuffer::around(input), OutBuffer::around(output));
                let state = match context.decompress_stream(&mut output, &mut input) {
                    Ok(0) => State::Ended,
                    Ok(_) => State::Open,
                    Err(code) => {
                        self.obstacle = obstacle(code);
                        State::Corrupt
                    }
                };
                Step { read: input.pos(), written: output.pos(), state }
            }
        }
    }

    pub(crate) fn obstacle(&self) -> Option<&'static str> {
        self.obstacle
    }

    /// Where the member that has just failed, after `taken` of `bytes`, ends. `None` unless its
    /// frame is intact and another member, or nothing, follows.
    pub(crate) fn claimed_end(&self, bytes: &[u8], taken: usize) -> Option<usize> {
        let end = match &self.engine {
            // The last four bytes of a gzip member are the size of its content.
            Engine::Gzip { stream, .. } => {
                let size = (stream.as_ref()?.total_out() as u32).to_le_bytes();
                let ends_here = |&end: &usize| bytes.get(..end).is_some_and(|b| b.ends_with(&size));
                (taken..=taken + 8).find(ends_here).filter(|_| size != [0; 4])?
            }
            Engine::Zstd(_) => zstd_safe::find_frame_compressed_size(bytes).ok()?,
        };
        (end == bytes.len() || Container::of(&bytes[end..]).is_some()).then_some(end)
    }

    /// The first member that begins before `limit` in `bytes` and starts a record.
    ///
    /// Each candidate is tried on a bounded number of bytes, so false headers cost linear time.
    pub(crate) fn find_record(&mut self, bytes: &[u8], limit: usize) -> Option<usize> {
        let probe_size = self.container.probe_size();
        memmem::find_iter(bytes, self.container.magic()).take_while(|&at| at < limit).find(|&at| {
            let mut start = [0; 256];
            self.restart();
            let step = self.step(&bytes[at..bytes.len().min(at + probe_size)], &mut start);
            let start = &start[..step.written];
            // The line that starts an ARC record may be longer than what has come out.
            Dialect::of(start).is_some_and(|dialect| {
                dialect == Dialect::Warc || !start.contains(&b'\n') || dialect.starts_record(start)
            })
        })
    }
}

/// What a zstd error says of a frame that may well be sound.
fn obstacle(code: usize) -> Option<&'static str> {
    // The library returns its error codes negated.
    let is = |error: ZSTD_ErrorCode| code.wrapping_neg() == error as usize;
    if is(ZSTD_ErrorCode::ZSTD_error_frameParameter_windowTooLarge) {
        Some("needs a window of more than 256 MiB (pipe it in through `zstd -dc --long=31`)")
    } else if is(ZSTD_ErrorCode::ZSTD_error_dictionary_wrong) {
        Some(
            "needs a dictionary that does not come before it (pipe it in through `zstd -dc -D FILE`)",
        )
    } else if is(ZSTD_ErrorCode::ZSTD_error_memory_allocation) {
        Some("needs more memory than there is")
    } else {
        None
    }
}

/// One step of a gzip, zlib or raw deflate stream.
pub(crate) fn inflate(stream: &mut Decompress, input: &[u8], output: &mut [u8]) -> Step {
    let (read, written) = (stream.total_in(), stream.total_out());
    let state = match stream.decompress(input, output, FlushDecompress::None) {
        Ok(Status::StreamEnd) => State::Ended,
        Ok(_) => State::Open,
        Err(_) => State::Corrupt,
    };
    let (read, written) = (stream.total_in() - read, stream.total_out() - written);
    Step { read: read as usize, written: written as usize, state }
}
