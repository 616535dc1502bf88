//! xz, bzip2 and LZ4. Archives come in these only as a whole, so they are undone below the
//! [`Stream`](super::Stream), which never sees their members.

use std::io::{self, Read};

#[cfg(feature = "codecs")]
use super::{Fault, Window};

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
