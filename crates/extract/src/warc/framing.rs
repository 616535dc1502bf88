//! Where WARC records begin and end, and where to go on after damage.
//!
//! A record's `Content-Length` is believed when the next record, or the end of a member, follows
//! it. Otherwise the next record's first line decides. Every byte of the input ends up in a
//! record or in a [`Damage`].

use std::io::Read;
use std::ops::Range;

use memchr::memmem;

use super::head::{self, Head, START_SIZE};
use super::headers;
use crate::input::{Stop, Stream};
use crate::problem::Damage;

/// By how many bytes a length may be wrong without counting as damage.
const SLACK: usize = 32;
/// A record up to this size is held whole, so that a wrong length can be undone.
const MIN_HELD: usize = 64 << 20;
const SEARCH_STEP: usize = 1 << 20;
const TERMINATOR: &[u8] = b"\r\n\r\n";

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

pub(crate) struct Framer<R> {
    pub(crate) stream: Stream<R>,
    max_held: usize,
    /// The size of the last frame, which stays in the stream until the next is asked for.
    lent: u64,
    /// What is wrong with the last frame.
    fault: Option<Damage>,
}

impl<R: Read> Framer<R> {
    pub(crate) fn new(stream: Stream<R>, max_page_size: usize) -> Self {
        let max_held = max_page_size.max(MIN_HELD).saturating_add(2 * headers::MAX_SIZE);
        Self { stream, max_held: max_held.min(usize::MAX / 4), lent: 0, fault: None }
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
            self.fault = Some(self.stop_damage().or(self.fault.take()).unwrap_or_else(short));
        }
        self.fault.is_none()
    }

    pub(crate) fn next(&mut self) -> Option<Result<Frame, Damage>> {
        self.release();
        if let Some(fault) = self.fault.take() {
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
        Some(match self.read_head() {
            Ok((head, size)) => self.read_block(head, size, start),
            Err(size) => Err(self.skip_junk(size)),
        })
    }

    /// The header that `data` starts with and its size, or else how many bytes cannot start one.
    fn read_head(&mut self) -> Result<(Head, usize), usize> {
        self.stream.need(b"WARC/0.17 \r\n".len());
        let first = head::version_line(self.data()).ok_or(1_usize)?;
        let (mut line, mut searched) = (first, first);
        while searched < headers::MAX_SIZE {
            let data = self.data();
            match headers::line_length(&data[searched..]) {
                Some(length) if headers::is_blank(&data[line..searched + length]) => {
                    return match head::interruption(&data[..line]) {
                        Some(start) => Err(start),
                        None => {
                            Ok((Head::parse(&data[first..line]).ok_or(line)?, searched + length))
                        }
                    };
                }
                Some(length) => (line, searched) = (searched + length, searched + length),
                None => {
                    searched = data.len();
                    if !self.stream.fill() {
                        break;
                    }
                }
            }
        }
        Err(line)
    }

    fn read_block(&mut self, head: Head, body: usize, start: Option<u64>) -> Result<Frame, Damage> {
        let size = head.length.saturating_add(body as u64);
        let declared = size.min(self.max_held as u64 + 1) as usize;
        let offset = self.stream.member_offset();
        let Some((end, next, fit)) = self.find_end(body, declared) else {
            return Err(self.stream.resume());
        };
        self.lent = next as u64;
        let mut after = self.stream.offset_of(next);
        let length = head.length;
        match fit {
            Fit::Whole => {}
            Fit::Oversize => self.lent = size,
            Fit::Cut if next == self.data().len() && self.stream.stop().is_some() => {
                let held = end - body;
                let message =
                    format!("the record is cut short: {held} of {length} bytes are there");
                self.fault = Some(self.damage(message));
                after = after.or(Some(self.stream.input_offset()));
                // Reaching past the end makes `release` report why the stream stopped.
                self.lent += 1;
            }
            Fit::Cut => {
                let held = next - body;
                let message = format!(
                    "the record says it has {length} bytes, but reading resumes after {held}"
                );
                self.fault = Some(self.damage(message));
            }
        }
        let place = start.zip(after).map(|(start, after)| (start, after - start));
        Ok(Frame { head, block: body..end, fit, place, offset })
    }

    /// Where the block that starts at `body` ends, and where reading goes on. `None` if it came
    /// out of a damaged member, so that none of it can be trusted.
    fn find_end(&mut self, body: usize, declared: usize) -> Option<(usize, usize, Fit)> {
        while self.data().len() < declared && self.stream.member_end().is_none() {
            if !self.stream.fill() {
                break;
            }
        }
        let early = self.stream.member_end().filter(|end| (body..declared).contains(end));
        if let Some(next) = early.filter(|&next| self.record_starts_at(next)) {
            return Some(self.end_before(next, body, declared));
        }
        let complete = self.stream.need(declared);
        if complete && declared > self.max_held {
            return Some((declared, declared, Fit::Oversize));
        }
        if complete && let Some(next) = self.clean_end(declared) {
            return Some((declared, next, Fit::Whole));
        }

        let near =
            declared.saturating_sub(SLACK).max(body)..declared + SLACK + TERMINATOR.len() + 1;
        let near = self.find_record(near.clone()).or_else(|| {
            let end = self.data().len();
            let proven = end >= declared || self.stream.is_seam(end);
            (proven && near.contains(&end) && !self.stream.is_corrupt_before(end)).then_some(end)
        });
        if let Some(found @ (_, _, Fit::Whole)) = near.map(|at| self.end_before(at, body, declared))
            && !self.stream.is_corrupt_before(1)
        {
            return Some(found);
        }

        let next = self.find_record(body..self.max_held);
        let reach = if next.is_some() { 1 } else { declared };
        if self.stream.is_corrupt_before(reach) {
            return None;
        }
        let holds_record = next.is_some_and(|next| next < declared);
        if complete && !holds_record && self.data()[declared..].starts_with(TERMINATOR) {
            return Some((declared, declared + TERMINATOR.len(), Fit::Whole));
        }
        let next = next.unwrap_or(self.data().len().min(declared));
        Some((next.min(declared), next, Fit::Cut))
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

    /// The end of a block that is followed by something else at `next`, whatever it declared.
    fn end_before(&self, next: usize, body: usize, declared: usize) -> (usize, usize, Fit) {
        let block = &self.data()[body..next];
        // A checksum shows that nothing is missing, so at a seam any closing will do.
        let closed = block.strip_suffix(TERMINATOR).or(self.stream.is_seam(next).then_some(block));
        match closed {
            Some(block) if (body + block.len()).abs_diff(declared) <= SLACK => {
                (body + block.len(), next, Fit::Whole)
            }
            _ => (next.min(declared), next, Fit::Cut),
        }
    }

    fn record_starts_at(&mut self, index: usize) -> bool {
        self.stream.need(index + START_SIZE);
        head::starts_record(&self.data()[index..])
    }

    /// The first record that starts within `range` of `data`.
    fn find_record(&mut self, range: Range<usize>) -> Option<usize> {
        let mut from = range.start;
        while from < range.end && self.stream.need(from + 1) {
            let until = range.end.min(self.data().len());
            self.stream.need(until + START_SIZE);
            let data = self.data();
            let found = memmem::find_iter(&data[from..data.len().min(until + 4)], b"WARC/")
                .map(|at| from + at)
                .find(|&at| head::starts_record(&data[at..]));
            if found.is_some() {
                return found;
            }
            from = until;
        }
        None
    }

    /// Passes over at least `size` bytes, up to the next record.
    fn skip_junk(&mut self, size: usize) -> Damage {
        let (mut damage, start) = (self.damage(String::new()), self.stream.position());
        self.stream.consume(size);
        let found = loop {
            let found = self.find_record(0..SEARCH_STEP);
            self.stream.consume(found.unwrap_or(self.data().len().min(SEARCH_STEP)));
            if found.is_some() || !self.stream.need(1) {
                break found.is_some();
            }
        };
        let skipped = self.stream.position() - start;
        let then = if found { "reading resumes after them" } else { "no record follows" };
        damage
            .message
            .insert_str(0, &format!("{skipped} bytes are not a whole WARC record; {then}"));
        if found { damage } else { self.stop_damage().unwrap_or(damage) }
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
