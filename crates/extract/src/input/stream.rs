//! The decompressed bytes of an input, with the places where its members meet.
//!
//! The stream stops at damage. What came out before it can still be read, and
//! [`Stream::resume`] then goes on at the next member that starts a record.

use std::collections::VecDeque;
use std::io::{self, Read};
use std::mem;

use super::buffer::Buffer;
use super::codec::{Codec, Container, State, skippable_frame};
use super::recovery::{Failure, Recovery};
use super::window::Window;
use super::{Fault, Meter};
use crate::ProblemKind;
use crate::budget::Lease;
use crate::heads::Dialect;
use crate::problem::{Damage, passed_over};

/// A member within these two sizes is decompressed in one call.
const WHOLE_INPUT: usize = 1 << 20;
const WHOLE_OUTPUT: usize = 6 << 20;
const STEP: usize = 256 << 10;
/// A damaged member can run on into its neighbours, so this much of it is kept to search again.
const LOOK_BACK: usize = 1 << 20;
/// The skippable frame that holds the dictionary, and the size that a reader must accept
/// (<https://iipc.github.io/warc-specifications/specifications/warc-zstd/>), doubled.
const DICTIONARY_FRAME: u8 = 0xd;
const MAX_DICTIONARY: usize = 16 << 20;

/// Why no more bytes come.
pub(crate) enum Stop {
    End,
    /// The member at `offset` cannot be read to its end.
    Broken {
        offset: u64,
        cause: Cause,
        /// The offset of the next good member.
        next: Option<u64>,
        /// How many members before that were not trusted.
        passed: u64,
    },
    Failed(Fault),
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Cause {
    /// The input ends inside it. What came out of it is right.
    Cut,
    Corrupt,
    /// It needs something that is not there.
    Obstacle(&'static str),
}

/// A place where no member is open.
#[derive(Clone, Copy)]
struct Seam {
    position: u64,
    offset: u64,
}

pub(crate) struct Stream<R: Read> {
    input: Window<R>,
    /// `None` for an input that is not compressed, whose bytes stay in `input`.
    codec: Option<Codec>,
    output: Buffer,
    /// The last seam at or before the start of `data`, and all later ones.
    seams: VecDeque<Seam>,
    /// How many bytes of `input` the open member has taken.
    open: Option<usize>,
    /// Whether the open member ends in a checksum.
    has_checksum: bool,
    /// Where the last member that had none ends.
    unchecked_until: u64,
    recovery: Recovery,
    stop: Option<Stop>,
    /// Covers all that is decompressed. If it cannot, reading fails.
    lease: Lease,
    /// For a member of a bundle, with the position up to which it has been charged.
    meter: Option<(Meter, u64)>,
}

impl<R: Read> Stream<R> {
    pub(crate) fn new(input: Window<R>, container: Option<Container>, lease: Lease) -> Self {
        let first = Seam { position: 0, offset: input.buffer.position() };
        Self {
            input,
            codec: container.map(Codec::new),
            output: Buffer::default(),
            seams: VecDeque::from([first]),
            open: None,
            has_checksum: false,
            unchecked_until: 0,
            recovery: Recovery::default(),
            stop: None,
            lease,
            meter: None,
        }
    }

    pub(crate) fn metered(self, meter: Option<Meter>) -> Self {
        Self { meter: meter.map(|meter| (meter, 0)), ..self }
    }

    pub(crate) fn is_compressed(&self) -> bool {
        self.codec.is_some() || self.input.packed_position().is_some()
    }

    /// How far the file has been used, if offsets are not its own, as with xz.
    pub(crate) fn packed_position(&self) -> Option<u64> {
        self.input.packed_position()
    }

    /// Whether fewer than `size` bytes of the input are left.
    pub(crate) fn ends_within(&mut self, size: usize) -> bool {
        self.input.peek(size).len() < size
    }

    pub(crate) fn container(&self) -> Option<&Container> {
        self.codec.as_ref().map(Codec::container)
    }

    fn buffer(&self) -> &Buffer {
        if self.codec.is_some() { &self.output } else { &self.input.buffer }
    }

    pub(crate) fn data(&self) -> &[u8] {
        self.buffer().data()
    }

    /// How many decompressed bytes come before `data`.
    pub(crate) fn position(&self) -> u64 {
        self.buffer().position()
    }

    /// How far the input has been used.
    pub(crate) fn input_offset(&self) -> u64 {
        self.input.buffer.position() + self.open.unwrap_or(0) as u64
    }

    pub(crate) fn consume(&mut self, count: usize) {
        if self.codec.is_none() {
            return self.input.buffer.consume(count);
        }
        self.output.consume(count);
        while self.seams.get(1).is_some_and(|seam| seam.position <= self.output.position()) {
            self.seams.pop_front();
        }
    }

    /// The offset in the input from which `data[index..]` can be read again, if there is one.
    pub(crate) fn offset_of(&self, index: usize) -> Option<u64> {
        let position = self.position() + index as u64;
        if self.codec.is_none() {
            return Some(position);
        }
        let found = self.seams.binary_search_by_key(&position, |seam| seam.position);
        found.ok().map(|at| self.seams[at].offset)
    }

    /// The offset of the member that `data` starts in; without members, of `data` itself.
    pub(crate) fn member_offset(&self) -> u64 {
        self.offset_of(0).unwrap_or(self.seams[0].offset)
    }

    /// Where in `data` that member ends, once it has.
    pub(crate) fn member_end(&self) -> Option<usize> {
        self.seams.get(1).map(|seam| (seam.position - self.position()) as usize)
    }

    /// Whether a member ends at `data[index]`.
    pub(crate) fn is_seam(&self, index: usize) -> bool {
        self.codec.is_some() && self.offset_of(index).is_some()
    }

    /// Whether `data[..index]` reaches into a member that proved damaged.
    pub(crate) fn is_corrupt_before(&self, index: usize) -> bool {
        matches!(self.stop, Some(Stop::Broken { cause, .. }) if cause != Cause::Cut)
            && self.last_seam().position < self.position().saturating_add(index as u64)
    }

    /// Whether checksums have shown `data[..index]` to be right.
    pub(crate) fn is_checked(&self, index: usize) -> bool {
        self.codec.is_some()
            && self.unchecked_until <= self.position()
            && self.position() + index as u64 <= self.last_seam().position
    }

    /// Whether `data` starts with a damaged member that is one of several.
    pub(crate) fn starts_damaged_member(&self) -> bool {
        let is_followed = matches!(self.stop, Some(Stop::Broken { next: Some(_), .. }));
        self.is_corrupt_before(1) && self.is_seam(0) && (is_followed || self.position() > 0)
    }

    /// Whether `data` starts with a member that the input ends in.
    pub(crate) fn starts_cut_member(&self) -> bool {
        self.stop.is_some() && self.is_seam(0) && self.member_end().is_none()
    }

    fn last_seam(&self) -> Seam {
        self.seams[self.seams.len() - 1]
    }

    /// Whether it stopped because its lease fell short, which makes all that came of it void.
    pub(crate) fn ran_short(&self) -> bool {
        self.lease.is_short()
    }

    pub(crate) fn stop(&self) -> Option<&Stop> {
        self.stop.as_ref()
    }

    /// Drops what is left of `data`, gets past the stop and describes it.
    pub(crate) fn resume(&mut self) -> Damage {
        let member = self.container().map_or("", Container::member_name);
        let damage = match self.stop.replace(Stop::End) {
            Some(Stop::Broken { offset, cause, next, passed }) => {
                self.stop = None;
                // Records are handed on before the checksum at the end of their member is seen.
                let used = self.last_seam().position < self.position();
                let doubt = if used { ", and pages already read from it may be wrong" } else { "" };
                let then = match next {
                    Some(next) => format!("reading resumes at offset {next}"),
                    None => "no readable record follows".into(),
                };
                let (kind, message) = match cause {
                    Cause::Cut => {
                        (ProblemKind::Damaged, format!("the file ends inside a {member}"))
                    }
                    Cause::Corrupt => {
                        (ProblemKind::Damaged, format!("the {member} is damaged{doubt}; {then}"))
                    }
                    Cause::Obstacle(need) => {
                        (ProblemKind::Refused, format!("the {member} {need}; {then}"))
                    }
                };
                Damage { kind, ..Damage::new(offset, message + &passed_over(passed)) }
            }
            Some(Stop::Failed(Fault { kind, mut message, cause, spoils })) => {
                if spoils && self.position() > 0 {
                    message += ", and pages already read from it may be wrong";
                }
                Damage { kind, cause, ..Damage::new(self.input_offset(), message) }
            }
            Some(Stop::End) | None => Damage::new(self.input_offset(), "the file ends here"),
        };
        self.consume(self.data().len());
        self.open = None;
        self.mark_seam();
        self.consume(0);
        damage
    }

    /// Makes `data` at least `size` bytes long. False if the stream stops first.
    pub(crate) fn need(&mut self, size: usize) -> bool {
        while self.data().len() < size {
            if !self.fill() {
                return false;
            }
        }
        true
    }

    /// Takes one step, which may lengthen `data`, add a seam or stop. False if already stopped.
    pub(crate) fn fill(&mut self) -> bool {
        if self.stop.is_some() {
            return false;
        }
        if !self.is_affordable() {
            return true;
        }
        self.stop = match self.decompress() {
            Some(Stop::End | Stop::Broken { cause: Cause::Cut, .. })
                if self.input.error.is_some() =>
            {
                self.input.error.take().map(Stop::Failed)
            }
            stop => stop,
        };
        true
    }

    /// Charges for what has come out so far, and stops if that is too much.
    fn is_affordable(&mut self) -> bool {
        let end = self.buffer().end_position();
        // The buffer and a decoder's window may each come to hold all of it.
        if self.is_compressed() && !self.lease.cover((end as usize).saturating_mul(2)) {
            self.stop = Some(Stop::Failed(Fault::of(io::ErrorKind::OutOfMemory.into())));
        } else if let Some((meter, charged)) = &mut self.meter {
            self.stop = meter.charge(end - mem::replace(charged, end)).err().map(Stop::Failed);
        }
        self.stop.is_none()
    }

    fn decompress(&mut self) -> Option<Stop> {
        let Some(codec) = &mut self.codec else {
            return (!self.input.extend()).then_some(Stop::End);
        };
        let mut taken = match self.open {
            Some(taken) => taken,
            None => {
                if matches!(codec.container(), Container::Zstd(_))
                    && let Some(dictionary) = read_dictionary(&mut self.input)
                {
                    *codec = Codec::new(Container::Zstd(Some(dictionary.into())));
                }
                let input = self.input.peek(WHOLE_INPUT);
                if input.is_empty() {
                    return Some(Stop::End);
                }
                self.has_checksum = codec.container().has_checksum(input);
                if let Some((read, written)) = codec.whole(input, self.output.room(WHOLE_OUTPUT)) {
                    self.output.commit(written);
                    self.close_member(read);
                    return None;
                }
                codec.restart();
                0
            }
        };
        if taken > 2 * LOOK_BACK {
            self.input.buffer.consume(taken - LOOK_BACK);
            taken = LOOK_BACK;
        }
        let step = codec.step(&self.input.peek(taken + STEP)[taken..], self.output.room(STEP));
        self.output.commit(step.written);
        taken += step.read;
        self.open = Some(taken);
        match step.state {
            State::Ended => self.close_member(taken),
            State::Open if step.read + step.written > 0 => {}
            state => {
                return self.give_up_member(taken, state == State::Open);
            }
        }
        None
    }

    fn close_member(&mut self, size: usize) {
        self.input.buffer.consume(size);
        self.open = None;
        if !self.has_checksum && self.last_seam().position < self.output.end_position() {
            self.unchecked_until = self.output.end_position();
        }
        self.mark_seam();
    }

    fn mark_seam(&mut self) {
        let position = self.buffer().end_position();
        if self.last_seam().position == position {
            self.seams.pop_back();
        }
        self.seams.push_back(Seam { position, offset: self.input.buffer.position() });
    }

    /// Moves the input from a member that failed after `taken` bytes to the next one that starts a
    /// record, or to the end.
    fn give_up_member(&mut self, taken: usize, ran_out: bool) -> Option<Stop> {
        let Seam { position, offset } = self.last_seam();
        let codec = self.codec.as_mut()?;
        let obstacle = codec.obstacle();
        self.open = None;
        let output = match position.checked_sub(self.output.position()) {
            Some(start) => Some(&self.output.data()[start as usize..])
                .filter(|output| Dialect::of(output).is_some())
                .unwrap_or_default(),
            None => self.output.data(),
        };
        let failure = Failure { taken, ran_out, output };
        let (next, passed) = self.recovery.find_next(&mut self.input, codec, failure);
        let cause = match obstacle {
            Some(need) => Cause::Obstacle(need),
            None if ran_out && next.is_none() => Cause::Cut,
            None => Cause::Corrupt,
        };
        Some(Stop::Broken { offset, cause, next, passed })
    }

    /// The compressed input, if all that was read of it has been decompressed and consumed.
    /// Whole members may then be taken from it, with [`skip_members`](Self::skip_members).
    pub(crate) fn idle_input(&mut self) -> Option<&mut Window<R>> {
        let idle = self.open.is_none() && self.stop.is_none() && self.data().is_empty();
        (idle && self.codec.is_some() && self.is_affordable()).then_some(&mut self.input)
    }

    /// Passes over members that were read elsewhere, given their size before and after
    /// decompression.
    pub(crate) fn skip_members(&mut self, size: usize, decompressed: u64) {
        self.output.jump(decompressed);
        self.close_member(size);
        self.consume(0);
    }
}

/// For what has no records to resume at: any damage ends it.
impl<R: Read> Read for Stream<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.codec.is_none() && self.stop.is_none() && self.is_affordable() {
            return self.input.read(buffer);
        }
        if self.need(1) {
            let count = self.data().read(buffer)?;
            self.consume(count);
            return Ok(count);
        }
        let member = self.container().map_or("", Container::member_name);
        let fault = match self.stop.replace(Stop::End) {
            Some(Stop::Failed(fault)) => fault,
            Some(Stop::Broken { cause: Cause::Cut, .. }) => Fault::cut(member),
            Some(Stop::Broken { cause: Cause::Obstacle(need), .. }) => {
                Fault::new(ProblemKind::Refused, format!("the {member} {need}"))
            }
            Some(Stop::Broken { offset, .. }) => {
                let message = format!("the {member} at offset {offset} is damaged");
                Fault { spoils: true, ..Fault::new(ProblemKind::Damaged, message) }
            }
            Some(Stop::End) | None => return Ok(0),
        };
        Err(fault.into())
    }
}

/// The dictionary in the zstd frame that `input` starts with, which may itself be compressed.
fn read_dictionary(input: &mut Window<impl Read>) -> Option<Vec<u8>> {
    let (DICTIONARY_FRAME, size @ ..=MAX_DICTIONARY) = skippable_frame(input.peek(8))? else {
        return None;
    };
    let content = &input.peek(8 + size)[8..];
    match Container::of(content) {
        Some(_) => zstd::bulk::decompress(content, MAX_DICTIONARY).ok(),
        None => Some(content.to_vec()),
    }
}
