//! Where records begin and end. Every byte of the input ends up in a record or in a [`Damage`].
//!
//! A page may quote records, and a record may store a whole archive, so what looks like the start
//! of a record proves nothing. This module reads sound records. [`extent`] weighs a length against
//! the other evidence, and [`recovery`] finds the way back after damage.

mod end;
mod extent;
mod recovery;

use std::io::Read;
use std::ops::Range;

use self::end::{Claim, End};
use crate::heads::head::{self, Head};
use crate::heads::{Dialect, arc, headers};
use crate::input::{Stop, Stream};
use crate::problem::Damage;

/// By how many bytes a length may be wrong without counting as damage.
const SLACK: usize = 32;
/// A record up to this size is held whole, so that a wrong length can be undone.
const MIN_HELD: usize = 64 << 20;

/// A record, as found in the archive.
pub(crate) struct Frame {
    pub(crate) head: Head,
    /// The place of its block in [`Framer::data`].
    pub(crate) block: Range<usize>,
    pub(crate) fit: Fit,
    /// Its offset and length in the input, unless it shares a member with another record.
    pub(crate) place: Option<(u64, u64)>,
    /// The offset to name in messages.
    pub(crate) offset: u64,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Fit {
    Whole,
    /// The block lacks its end. A [`Damage`] follows.
    Cut,
    /// The block is only the start of one that is too large to hold.
    Oversize,
}

pub(crate) struct Framer<R: Read> {
    pub(crate) stream: Stream<R>,
    /// It may change where a member starts, as archives can be joined.
    dialect: Dialect,
    max_held: usize,
    /// The size of the last frame, which stays in the stream until the next is asked for.
    lent: u64,
    /// What is wrong with the last frame, and its claim if the next record is yet to be found.
    fault: Option<(Damage, Option<Claim>)>,
    /// Whether a record of this member, or of this plain archive, had a digest.
    has_digests: bool,
    /// Bytes looked at ahead of the reader because of damage.
    searched: u64,
}

impl<R: Read> Framer<R> {
    pub(crate) fn new(stream: Stream<R>, dialect: Dialect, max_page_size: usize) -> Self {
        let max_held = max_page_size.max(MIN_HELD).saturating_add(2 * headers::MAX_SIZE);
        let max_held = max_held.min(usize::MAX / 4);
        Self { stream, dialect, max_held, lent: 0, fault: None, has_digests: false, searched: 0 }
    }

    pub(crate) fn data(&self) -> &[u8] {
        self.stream.data()
    }

    /// Drops the last frame. True if there is nothing more to say about it.
    pub(crate) fn release(&mut self) -> bool {
        let offset = self.stream.member_offset();
        while self.lent > 0 && self.stream.need(1) {
            let count = self.lent.min(self.data().len() as u64);
            self.stream.consume(count as usize);
            self.lent -= count;
        }
        if std::mem::take(&mut self.lent) > 0 {
            let short = || Damage::new(offset, "the file ends inside this record");
            self.fault = Some((self.stop_damage().unwrap_or_else(short), None));
        }
        self.fault.is_none()
    }

    pub(crate) fn next(&mut self) -> Option<Result<Frame, Damage>> {
        self.release();
        if let Some(fault) = self.take_fault() {
            return Some(Err(fault));
        }
        let mut start = None;
        loop {
            if !self.stream.need(1) {
                return self.stop_damage().map(Err);
            }
            start = self.stream.offset_of(0).or(start);
            match self.data().iter().take_while(|byte| is_line_end(byte)).count() {
                0 => break,
                count => self.stream.consume(count),
            }
        }
        self.dialect = self.dialect_at(0);
        match self.read_head(0) {
            Ok((head, size)) => self.read_block(head, size, start).map(Ok).or_else(|| {
                self.release();
                self.take_fault().map(Err)
            }),
            Err(size) => Some(Err(self.skip_junk(size))),
        }
    }

    fn take_fault(&mut self) -> Option<Damage> {
        Some(match self.fault.take()? {
            (damage, Some(claim)) => self.recover(damage, claim),
            (damage, None) => damage,
        })
    }

    /// The header at `data[at]` and where it ends, or else up to where no header can start.
    fn read_head(&mut self, at: usize) -> Result<(Head, usize), usize> {
        if self.dialect == Dialect::Arc {
            // Reading no further than the line keeps the stream within the record's member.
            while headers::line_length(&self.data()[at..]).is_none()
                && self.data().len() < at + arc::MAX_LINE
                && self.stream.fill()
            {}
            return arc::head(&self.data()[at..])
                .map(|(head, size)| (head, at + size))
                .ok_or(at + 1);
        }
        self.stream.need(at + b"WARC/0.17 \r\n".len());
        let first = at + head::version_line(&self.data()[at..]).ok_or(at + 1)?;
        let (mut line, mut searched) = (first, first);
        while searched < at + headers::MAX_SIZE {
            let data = self.data();
            let data = &data[..data.len().min(at + headers::MAX_SIZE)];
            match headers::line_length(&data[searched..]) {
                Some(length) if headers::is_blank(&data[line..searched + length]) => {
                    return match head::interruption(&data[at..line]) {
                        Some(start) => Err(at + start),
                        None => {
                            Ok((Head::parse(&data[first..line]).ok_or(line)?, searched + length))
                        }
                    };
                }
                Some(length) => (line, searched) = (searched + length, searched + length),
                None => {
                    searched = data.len();
                    if !self.stream.need(searched + 1) {
                        break;
                    }
                }
            }
        }
        Err(line)
    }

    /// The record whose block starts at `body`. `None`, with a fault, if it is lost.
    fn read_block(&mut self, head: Head, body: usize, start: Option<u64>) -> Option<Frame> {
        self.has_digests = head.digest.is_some() || (self.has_digests && !self.stream.is_seam(0));
        let (length, offset) = (head.length, self.stream.member_offset());
        let size = length.saturating_add(body as u64);
        let declared = size.min(self.max_held as u64 + 1) as usize;
        let wrong_length =
            |held: usize| format!("the record says it has {length} bytes, not {held}");
        let (end, next, fit, fault) = match self.find_end(&head, body, declared) {
            End::Whole { end, next } if self.is_garbled(&head, end) => {
                return self.lose("the record's header is damaged", next, Some(Claim::Unknown));
            }
            End::Whole { end, next } => {
                let far_off = end.abs_diff(declared) > SLACK;
                (end, next, Fit::Whole, far_off.then(|| (wrong_length(end - body), None)))
            }
            End::Oversize => (declared, declared, Fit::Oversize, None),
            End::Cut { end, next, claim } if self.data().len() < declared && claim.is_some() => {
                let held = self.data().len() - body;
                let message =
                    format!("the record is cut short: {held} of {length} bytes are there");
                (end, next, Fit::Cut, Some((message, claim)))
            }
            End::Cut { end, next, claim } => {
                let message =
                    format!("the record says it has {length} bytes, but does not end there");
                (end, next, Fit::Cut, Some((message, claim)))
            }
            End::Changed { next, claim } => {
                return self.lose("the record does not match its WARC-Block-Digest", next, claim);
            }
            End::InDamagedMember => {
                self.fault = Some((self.stream.resume(), None));
                return None;
            }
        };
        self.lent = if fit == Fit::Oversize { size } else { next as u64 };
        self.fault = fault.map(|(message, claim)| (self.damage(message), claim));
        let at_stop = fit == Fit::Cut && next == self.data().len() && self.stream.stop().is_some();
        let after = self.stream.offset_of(next).or(at_stop.then(|| self.stream.input_offset()));
        let place = start.zip(after).map(|(start, after)| (start, after - start));
        Some(Frame { head, block: body..end, fit, place, offset })
    }

    /// Whether the header of the record that ends at `end` cannot be trusted.
    fn is_garbled(&self, head: &Head, end: usize) -> bool {
        let lost_its_digest = self.has_digests && head.digest.is_none();
        (head.garbled && !self.stream.is_checked(end))
            || (lost_its_digest && self.stream.is_corrupt_before(end))
    }

    fn lose(&mut self, message: &str, next: usize, claim: Option<Claim>) -> Option<Frame> {
        (self.lent, self.fault) = (next as u64, Some((self.damage(message.into()), claim)));
        None
    }

    /// Where reading goes on, if only line ends lie between `end` and a record, a seam or the end.
    fn clean_end(&mut self, end: usize) -> Option<usize> {
        let mut next = end;
        while next - end <= SLACK {
            match self.data().get(next).copied() {
                _ if self.stream.is_seam(next) => return Some(next),
                Some(byte) if is_line_end(&byte) => next += 1,
                Some(_) => return self.record_starts_at(next).then_some(next),
                None if self.stream.fill() => {}
                None => return (!self.stream.is_corrupt_before(next)).then_some(next),
            }
        }
        None
    }

    /// The end of the closing at `end`, if there is one.
    fn closing_at(&self, end: usize) -> Option<usize> {
        let rest = self.data()[end..].strip_prefix(self.dialect.terminator())?;
        // A line feed alone shows nothing, so the remains of a record must follow ARC's.
        let is_closed = self.dialect == Dialect::Warc || arc::starts_with_remains(rest);
        is_closed.then(|| self.data().len() - rest.len())
    }

    fn record_starts_at(&mut self, index: usize) -> bool {
        self.stream.need(index + self.dialect.start_size());
        self.dialect_at(index).starts_record(&self.data()[index..])
    }

    fn dialect_at(&self, index: usize) -> Dialect {
        let other = Dialect::of(&self.data()[index..]).filter(|&other| other != self.dialect);
        other
            .filter(|other| {
                self.stream.is_seam(index) && other.starts_record(&self.data()[index..])
            })
            .unwrap_or(self.dialect)
    }

    /// The first record that starts within `range` of `data`.
    fn find_record(&mut self, range: Range<usize>) -> Option<usize> {
        let mut from = range.start;
        while from < range.end && self.stream.need(from + 1) {
            let until = range.end.min(self.data().len());
            self.stream.need(until + self.dialect.start_size());
            let found = self.dialect.find_record(self.data(), from, until);
            if found.is_some() {
                return found;
            }
            from = until;
        }
        None
    }

    /// Whether evidence may still be looked for ahead. The bytes searched stay below a multiple of
    /// the input, so that an archive of nothing but damage takes linear time.
    fn may_search(&self) -> bool {
        self.searched < 8 * self.stream.position() + MIN_HELD as u64
    }

    /// Damage at the start of `data`.
    fn damage(&self, mut message: String) -> Damage {
        if self.stream.offset_of(0).is_none() {
            message += &format!(" (at byte {} once decompressed)", self.stream.position());
        }
        Damage::new(self.stream.member_offset(), message)
    }

    /// Gets past the stream's stop, and describes it unless it is the proper end.
    fn stop_damage(&mut self) -> Option<Damage> {
        let ended = matches!(self.stream.stop(), Some(Stop::End));
        Some(self.stream.resume()).filter(|_| !ended)
    }
}

fn is_line_end(byte: &u8) -> bool {
    matches!(byte, b'\r' | b'\n')
}
