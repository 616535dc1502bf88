//! A file that is compressed on all threads, and gets its name only when it is complete.

use std::collections::VecDeque;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use super::pool::{Pending, Pool};

/// Output is compressed in blocks of this size, each a gzip member or zstd frame of its own. The
/// size is fixed so that the file does not depend on the number of threads.
const BLOCK: usize = 2 << 20;
/// Syncing takes milliseconds, so a smaller file is not synced. If a power cut empties it, a rerun
/// sees that its size is not the journal's.
const SYNCED_SIZE: u64 = 1 << 20;

/// How the files in an output folder are compressed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Compression {
    /// Not at all.
    #[default]
    None,
    /// With gzip, at level 6.
    Gzip,
    /// With zstd, at level 3.
    Zstd,
}

impl Compression {
    pub(super) fn extension(self) -> &'static str {
        match self {
            Self::None => "",
            Self::Gzip => ".gz",
            Self::Zstd => ".zst",
        }
    }

    /// Reads back a file that was written so.
    pub(super) fn reader(self, file: File) -> io::Result<Box<dyn Read>> {
        Ok(match self {
            Self::None => Box::new(file),
            Self::Gzip => Box::new(flate2::read::MultiGzDecoder::new(file)),
            Self::Zstd => Box::new(zstd::Decoder::new(file)?),
        })
    }

    fn compress(self, block: Vec<u8>) -> io::Result<Vec<u8>> {
        match self {
            Self::None => Ok(block),
            Self::Gzip => {
                let mut compressor = libdeflater::Compressor::default();
                let mut member = vec![0; compressor.gzip_compress_bound(block.len())];
                let size =
                    compressor.gzip_compress(&block, &mut member).map_err(io::Error::other)?;
                member.truncate(size);
                Ok(member)
            }
            Self::Zstd => {
                let mut compressor = zstd::bulk::Compressor::new(3)?;
                compressor.include_checksum(true)?;
                compressor.compress(&block)
            }
        }
    }
}

pub(super) struct OutputFile<'a> {
    file: File,
    /// Where it is written. The name is fixed, so a rerun finds what a killed run left.
    temporary: PathBuf,
    compression: Compression,
    pool: &'a Pool,
    block: Vec<u8>,
    pending: VecDeque<Pending<io::Result<Vec<u8>>>>,
}

impl<'a> OutputFile<'a> {
    pub(super) fn create(
        temporary: PathBuf,
        compression: Compression,
        pool: &'a Pool,
    ) -> io::Result<Self> {
        let file = File::create(&temporary)?;
        Ok(Self { file, temporary, compression, pool, block: Vec::new(), pending: VecDeque::new() })
    }

    pub(super) fn write(&mut self, mut bytes: &[u8]) -> io::Result<()> {
        if self.compression == Compression::None {
            return self.file.write_all(bytes);
        }
        while self.block.len() + bytes.len() > BLOCK {
            let (fitting, rest) = bytes.split_at(BLOCK - self.block.len());
            self.block.extend_from_slice(fitting);
            self.close_block(self.pool.depth())?;
            bytes = rest;
        }
        self.block.extend_from_slice(bytes);
        Ok(())
    }

    /// Hands out the block, then writes until at most `depth` are pending.
    fn close_block(&mut self, depth: usize) -> io::Result<()> {
        let (compression, block) = (self.compression, std::mem::take(&mut self.block));
        self.pending.push_back(self.pool.submit(move || compression.compress(block)));
        let ready = self.pending.len().saturating_sub(depth);
        self.pending.drain(..ready).try_for_each(|block| self.file.write_all(&block.wait()?))
    }

    /// Writes what is pending, and gives the file's size.
    pub(super) fn finish(&mut self) -> io::Result<u64> {
        if self.compression != Compression::None {
            self.close_block(0)?;
        }
        let size = self.file.metadata()?.len();
        if size >= SYNCED_SIZE {
            self.file.sync_data()?;
        }
        Ok(size)
    }

    pub(super) fn rename(self, path: &Path) -> io::Result<()> {
        fs::rename(&self.temporary, path)
    }
}

impl Drop for OutputFile<'_> {
    fn drop(&mut self) {
        // After `rename` there is nothing to remove.
        let _ = fs::remove_file(&self.temporary);
    }
}
