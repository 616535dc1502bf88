//! Bundles: tar, zip and WACZ files, which hold archives and pages as a folder does.
//!
//! Members are read in the order in which they are stored, straight from the input.

use std::cell::Cell;
use std::io::{self, BufReader, Cursor, Read, Seek};

use zip::read::{ZipFile, read_zipfile_from_stream};
use zip::result::ZipError;
use zip::{CompressionMethod, ZipArchive};

use crate::budget::Lease;
use crate::capture::Item;
use crate::input::{Bundle, Fault, Meter, Stream};
use crate::label::Label;
use crate::reader::Reader;
use crate::{Options, ProblemKind, Skip};

/// How many bundles may lie inside one another.
const MAX_DEPTH: usize = 4;
/// Zip files that cannot be searched for their directory are held in memory, up to this together.
const MAX_HELD: u64 = 256 << 20;
/// The most bytes between two members of a tar file. The library holds long names in memory.
const MAX_TAR_HEADERS: u64 = 16 << 20;
const TAR_BLOCK: u64 = 512;

pub(crate) trait Seekable: Read + Seek {}

impl<T: Read + Seek> Seekable for T {}

pub(crate) enum Bytes<'a> {
    Once(Box<dyn Read + 'a>),
    Seekable(Box<dyn Seekable + 'a>),
}

impl Bytes<'_> {
    pub(crate) fn reader(&mut self) -> &mut dyn Read {
        match self {
            Self::Once(bytes) => bytes,
            Self::Seekable(bytes) => bytes,
        }
    }
}

/// Takes what an input holds. Its error ends the reading.
pub(crate) trait Visitor {
    type Error;

    /// Announces a bundle. Its members follow.
    fn bundle(&mut self);

    fn reader(&mut self, reader: &mut Reader<&mut dyn Read>) -> Result<(), Self::Error>;

    fn item(&mut self, item: Item<'_>) -> Result<(), Self::Error>;
}

/// Shows `visitor` the archive or page in `bytes`, or all that the bundle in them holds.
pub(crate) fn visit<V: Visitor>(
    bytes: Bytes<'_>,
    label: &Label,
    meter: &Meter,
    options: &Options,
    visitor: &mut V,
) -> Result<(), V::Error> {
    Unpacker { visitor, options, meter, depth: 0, room: MAX_HELD }.input(bytes, label)
}

struct Unpacker<'a, V> {
    visitor: &'a mut V,
    options: &'a Options,
    meter: &'a Meter,
    depth: usize,
    /// What is left of [`MAX_HELD`].
    room: u64,
}

/// Why the rest of a bundle is not read.
enum Halt<E> {
    Fault(Fault),
    Visitor(E),
}

impl<E> From<Fault> for Halt<E> {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

type Outcome<V> = Result<(), Halt<<V as Visitor>::Error>>;

impl<V: Visitor> Unpacker<'_, V> {
    fn input(&mut self, mut bytes: Bytes<'_>, label: &Label) -> Result<(), V::Error> {
        let can_seek = matches!(bytes, Bytes::Seekable(_));
        let mut reader =
            Reader::open(bytes.reader(), label.clone(), self.options, Lease::default());
        let Some(bundle) = reader.bundle() else { return self.visitor.reader(&mut reader) };
        let mut stream = reader.into_stream();
        self.visitor.bundle();
        self.depth += 1;
        let outcome = match bundle {
            _ if self.depth > MAX_DEPTH => {
                let message = format!("this lies within {MAX_DEPTH} others; unpack the outer ones");
                Err(Fault::new(ProblemKind::Refused, message).into())
            }
            Bundle::Tar => self.tar(&mut stream, label),
            Bundle::Zip if can_seek && !stream.is_compressed() => {
                drop(stream);
                match bytes {
                    Bytes::Seekable(file) => self.zip(BufReader::new(file), label),
                    Bytes::Once(_) => Ok(()),
                }
            }
            Bundle::Zip => self.zip_from_stream(&mut stream, label),
            Bundle::Layer => {
                let meter = Some(self.meter.clone());
                let label = Label { meter, has_offsets: false, ..label.clone() };
                self.input(Bytes::Once(Box::new(&mut stream)), &label).map_err(Halt::Visitor)
            }
        };
        self.depth -= 1;
        match outcome {
            Ok(()) => Ok(()),
            Err(Halt::Fault(fault)) => self.report(fault, label),
            Err(Halt::Visitor(error)) => Err(error),
        }
    }

    fn report(&mut self, fault: Fault, label: &Label) -> Result<(), V::Error> {
        self.visitor.item(Item::Problem(fault.in_source(&label.source)))
    }

    fn member(&mut self, bytes: Bytes<'_>, label: &Label) -> Outcome<V> {
        self.input(bytes, label).map_err(Halt::Visitor)
    }

    fn tar(&mut self, stream: &mut Stream<&mut dyn Read>, label: &Label) -> Outcome<V> {
        const WHAT: &str = "tar file";
        let fault = |error| Fault::within(WHAT, error);
        let ration = Cell::new(MAX_TAR_HEADERS);
        let mut archive = tar::Archive::new(Rationed(stream, &ration));
        // Reading on to the very end finds joined files, and lets a checksum there be seen.
        archive.set_ignore_zeros(true);
        for entry in archive.entries().map_err(fault)? {
            let entry = entry.map_err(fault)?;
            ration.set(u64::MAX);
            self.meter.charge(TAR_BLOCK)?;
            let (kind, label) =
                (entry.header().entry_type(), label.member(&entry.path_bytes(), self.meter));
            let mut member = Member { left: entry.size(), bytes: entry, what: WHAT, failed: false };
            if kind.is_file() || kind.is_contiguous() || kind.is_gnu_sparse() {
                self.member(Bytes::Once(Box::new(&mut member)), &label)?;
            } else if kind.is_hard_link() {
                self.visitor.item(Item::Skipped(Skip::Duplicate)).map_err(Halt::Visitor)?;
            }
            if member.failed {
                let message = "the members after the last one that was read are lost";
                return Err(Fault::new(ProblemKind::Damaged, message).into());
            }
            while member.left > 0 {
                let passed = io::copy(&mut (&mut member).take(1 << 20), &mut io::sink());
                self.meter.charge(passed.map_err(fault)?)?;
            }
            ration.set(MAX_TAR_HEADERS);
        }
        // Blocks of zeros follow the last member.
        if MAX_TAR_HEADERS - ration.get() < TAR_BLOCK {
            return Err(Fault::cut(WHAT).into());
        }
        Ok(())
    }

    fn zip(&mut self, mut file: impl Seekable, label: &Label) -> Outcome<V> {
        let mut archive = match ZipArchive::new(&mut file).map_err(zip_fault) {
            Ok(archive) => archive,
            Err(fault) if fault.kind != ProblemKind::Damaged => return Err(fault.into()),
            // The directory is at the end, so a cut takes it. Members have headers of their own.
            Err(fault) => {
                file.rewind().map_err(Fault::of)?;
                return match self.zip_by_headers(&mut file, label) {
                    Err(Halt::Visitor(error)) => Err(Halt::Visitor(error)),
                    _ => Err(fault.into()),
                };
            }
        };
        for index in 0..archive.len() {
            self.meter.charge(0)?;
            let entry = archive.by_index_data(index).map_err(zip_fault)?;
            if !entry.is_file() {
                continue;
            }
            let name =
                entry.name().map_or_else(|_| entry.name_raw().into(), |n| n.as_bytes().to_vec());
            let label = label.member(&name, self.meter);
            // A WACZ file may store others, whose directories are then found in place.
            let is_stored = entry.compression() == CompressionMethod::Stored && !entry.encrypted();
            let name = name.to_ascii_lowercase();
            let opened = match is_stored && (name.ends_with(b".wacz") || name.ends_with(b".zip")) {
                true => archive.by_index_seek(index).map(|file| Bytes::Seekable(Box::new(file))),
                false => archive.by_index(index).map(zip_member),
            };
            match opened.map_err(zip_fault) {
                Ok(bytes) => self.member(bytes, &label)?,
                Err(fault) if fault.kind == ProblemKind::Unreadable => return Err(fault.into()),
                Err(fault) => self.report(fault, &label).map_err(Halt::Visitor)?,
            }
        }
        Ok(())
    }

    fn zip_from_stream(&mut self, stream: &mut Stream<&mut dyn Read>, label: &Label) -> Outcome<V> {
        let mut held = Vec::new();
        let read = stream.by_ref().take(self.room).read_to_end(&mut held);
        let (size, room) = (held.len() as u64, self.room);
        self.room -= size;
        let outcome = match size < room {
            true => self.zip(Cursor::new(held), label),
            false => self.zip_by_headers(&mut Cursor::new(held).chain(stream), label),
        };
        self.room = room;
        match read {
            Err(error) if !matches!(outcome, Err(Halt::Visitor(_))) => Err(Fault::of(error).into()),
            _ => outcome,
        }
    }

    fn zip_by_headers(&mut self, mut bytes: &mut dyn Read, label: &Label) -> Outcome<V> {
        let fault = |error| match zip_fault(error) {
            fault if fault.kind != ProblemKind::Refused => fault,
            fault => Fault::new(fault.kind, format!("{fault}; give it as a file of its own")),
        };
        while let Some(file) = read_zipfile_from_stream(&mut bytes).map_err(fault)? {
            self.meter.charge(0)?;
            if file.is_file() {
                let label = label.member(file.name_raw(), self.meter);
                self.member(zip_member(file), &label)?;
            }
        }
        Ok(())
    }
}

fn zip_member<'a>(file: ZipFile<'a, impl Read>) -> Bytes<'a> {
    Bytes::Once(Box::new(Member { left: file.size(), bytes: file, what: "member", failed: false }))
}

fn zip_fault(error: ZipError) -> Fault {
    match error {
        ZipError::Io(error) => Fault::within("zip file", error),
        ZipError::InvalidArchive(cause) => {
            Fault::new(ProblemKind::Damaged, format!("the zip file is cut or damaged ({cause})"))
        }
        error => Fault::new(ProblemKind::Refused, error.to_string()),
    }
}

/// The bytes of a member, which must be as many as its header says.
struct Member<R> {
    bytes: R,
    left: u64,
    what: &'static str,
    failed: bool,
}

impl<R: Read> Read for Member<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let fault = match self.bytes.read(buffer) {
            Ok(0) if self.left > 0 && !buffer.is_empty() => Fault::cut(self.what),
            Ok(count) => {
                self.left = self.left.saturating_sub(count as u64);
                return Ok(count);
            }
            Err(error) => Fault::within(self.what, error),
        };
        self.failed = true;
        Err(fault.into())
    }
}

/// A reader that fails once it has given as many bytes as the cell allows.
struct Rationed<'a, R>(R, &'a Cell<u64>);

impl<R: Read> Read for Rationed<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Self(bytes, ration) = self;
        let count = bytes.read(buffer)?;
        let overlong = || Fault::new(ProblemKind::Damaged, "16 MiB of the tar file hold no member");
        ration.set(ration.get().checked_sub(count as u64).ok_or_else(overlong)?);
        Ok(count)
    }
}
