//! The next record of the archive after damage, where no member shows the way.
//!
//! A record that is found by searching may be part of the damaged one's content. The archive's own
//! records run on, each ending where the next starts, to the end of the file. Quoted ones run into
//! the rest of the page that quotes them. So reading resumes only at a chain that holds up.

use std::io::Read;

use memchr::memmem;

use super::Framer;
use super::end::{Claim, End};
use crate::heads::Dialect;
use crate::heads::head::Head;
use crate::problem::{Damage, passed_over};

const SEARCH_STEP: usize = 1 << 20;
/// A chain of this many bytes is not taken for a quotation, though it breaks off.
const LONG_CHAIN: usize = 1 << 20;
/// How much of some junk is searched for what is left of a header.
const REMAINS: usize = 8 << 10;

/// Records that follow one another from the start of `data`.
struct Chain {
    records: u64,
    /// Where the last sound one ends.
    size: usize,
    /// Where the last one says that it ends.
    reach: usize,
    /// Whether one of them starts at the place that was asked about.
    meets_mark: bool,
    /// The number and the size of those that end before that place.
    claimed: (u64, usize),
    ending: Ending,
}

#[derive(Clone, Copy, PartialEq)]
enum Ending {
    /// At the end of the file, or too far ahead to see.
    Sound,
    /// In a cut, in zeros or in a broken header: damage of its own.
    Damaged,
    WrongLength,
    /// In bytes that are no record.
    Junk,
    /// In a second closing, that of a record around it.
    Enclosed,
}

impl<R: Read> Framer<R> {
    /// Passes over at least `size` bytes that are no record, up to the next one.
    pub(super) fn skip_junk(&mut self, size: usize) -> Damage {
        let damage =
            self.damage(format!("the bytes here are not a whole {} record", self.dialect.name()));
        let own_member = self.own_member();
        let (skipped, claim) = match own_member.or_else(|| self.end_by_remains()) {
            _ if self.stream.starts_cut_member() => (size, Claim::ToTheEnd),
            Some(end) => (end, Claim::Unknown),
            None => (size, Claim::Unknown),
        };
        self.stream.consume(skipped);
        self.recover(damage, claim)
    }

    /// Where a record with a damaged header ends, if its digest or its length is left to tell.
    fn end_by_remains(&mut self) -> Option<usize> {
        if self.dialect == Dialect::Arc {
            return None;
        }
        let limit = self.find_record(1..REMAINS).unwrap_or(REMAINS).min(self.data().len());
        let body = memmem::find(&self.data()[..limit], self.dialect.terminator())?
            + self.dialect.terminator().len();
        let (head, length) = Head::remains(&self.data()[..body]);
        if let Some(End::Whole { next, .. }) = self.end_by_digest(head.digest.as_ref(), body, body)
        {
            return Some(next);
        }
        let end = body + length.filter(|&length| length < self.max_held as u64)? as usize;
        self.stream.need(end).then(|| self.clean_end(end))?
    }

    /// Moves to the next record that is the archive's own, and adds to `damage` what that cost.
    pub(super) fn recover(&mut self, mut damage: Damage, claim: Claim) -> Damage {
        let mut passed = 0;
        let certain = loop {
            let found = self.find_record(0..SEARCH_STEP);
            self.stream.consume(found.unwrap_or(self.data().len().min(SEARCH_STEP)));
            if self.stream.is_corrupt_before(1) || !self.stream.need(1) {
                let mut damage = self.stop_damage().unwrap_or(damage);
                damage.message += &passed_over(passed);
                return damage;
            }
            if found.is_none() {
                continue;
            }
            let position = self.stream.position();
            let mark = match claim {
                _ if self.stream.is_seam(0) => break true,
                Claim::Confirmed(end) if position >= end => break true,
                Claim::Confirmed(end) | Claim::Refuted(end) => {
                    end.saturating_sub(position) as usize
                }
                Claim::Unknown => 0,
                Claim::PastTheEnd | Claim::ToTheEnd => usize::MAX,
            };
            let chain = self.may_search().then(|| self.follow_chain(mark));
            if chain.as_ref().map_or(mark == 0, |chain| self.holds_up(chain, claim, mark)) {
                // A digest would have shown a wrong length. So bytes are missing, and what lies
                // wholly within the claim may be content that now ends where the record did.
                let Some(Chain { claimed: (records, size @ 1..), .. }) =
                    chain.filter(|_| self.has_digests)
                else {
                    break false;
                };
                passed += records;
                self.stream.consume(size);
                continue;
            }
            let (records, size) =
                chain.map_or((1, 1), |chain| (chain.records.max(1), chain.size.max(1)));
            passed += records;
            self.stream.consume(match claim {
                Claim::Confirmed(_) => size.min(mark),
                _ => size,
            });
        };
        damage.message += &match self.stream.offset_of(0) {
            Some(offset) => format!("; reading resumes at offset {offset}"),
            None => {
                format!("; reading resumes at byte {} once decompressed", self.stream.position())
            }
        };
        if !certain {
            damage.message += ", though it cannot be told for certain that the damaged record does not quote what follows";
        }
        damage.message += &passed_over(passed);
        damage
    }

    /// Whether `chain` is the archive's own. The damaged record claims the first `mark` bytes of it.
    fn holds_up(&self, chain: &Chain, claim: Claim, mark: usize) -> bool {
        // A writer that gets one length wrong may get them all wrong. But a lost header says nothing
        // of lengths, and a quotation seldom keeps its own.
        let is_in_doubt = matches!(claim, Claim::Unknown) && chain.records == 0;
        let same_fault = chain.ending == Ending::WrongLength && !self.has_digests && !is_in_doubt;
        let ends_well = match chain.ending {
            Ending::Sound | Ending::Damaged => true,
            Ending::WrongLength | Ending::Junk => same_fault || chain.size >= LONG_CHAIN,
            Ending::Enclosed => false,
        };
        match claim {
            Claim::Unknown => ends_well,
            Claim::Confirmed(_) => ends_well && chain.size > mark && !chain.meets_mark,
            Claim::Refuted(_) => ends_well && chain.reach >= mark,
            Claim::PastTheEnd => chain.ending == Ending::Sound || same_fault,
            Claim::ToTheEnd => false,
        }
    }

    fn follow_chain(&mut self, mark: usize) -> Chain {
        let mut chain = Chain {
            records: 0,
            size: 0,
            reach: 0,
            meets_mark: false,
            claimed: (0, 0),
            ending: Ending::Sound,
        };
        // The size of this writer's closing, which is not always the standard's.
        let mut closing = self.dialect.terminator().len();
        chain.ending = loop {
            let start = chain.size;
            chain.meets_mark |= start == mark;
            if !self.stream.need(start + 1) {
                break Ending::Sound;
            }
            let (body, end) = match self.claimed_block(start) {
                Ok(block) => block,
                Err(searched) => {
                    self.searched += (searched - start) as u64;
                    break if self.shows_damage(start) { Ending::Damaged } else { Ending::Junk };
                }
            };
            chain.reach = end;
            if !self.stream.need(end.min(self.max_held)) {
                let is_last = self.find_record(body..self.max_held).is_none();
                break if is_last { Ending::Damaged } else { Ending::WrongLength };
            }
            if end > self.max_held {
                break Ending::Sound;
            }
            let Some(next) = self.clean_end(end).or_else(|| self.closing_at(end)) else {
                let zeroed = self.data()[end..].starts_with(&[0; 4]);
                break if zeroed { Ending::Damaged } else { Ending::WrongLength };
            };
            (chain.records, chain.size, chain.reach) = (chain.records + 1, next, next);
            if end < mark {
                chain.claimed = (chain.records, next);
            }
            if next - end > closing {
                closing = next - end;
                if self.closing_size(next) != Some(closing) {
                    break Ending::Enclosed;
                }
            }
        };
        self.searched += chain.size as u64;
        chain
    }

    /// Where the block of the record at `start` begins, and where it says that it ends.
    fn claimed_block(&mut self, start: usize) -> Result<(usize, usize), usize> {
        let (head, body) = self.read_head(start)?;
        let end = body + head.length.min(self.max_held as u64 + 1) as usize;
        Ok((body, end))
    }

    /// How many line ends close the record at `start`.
    fn closing_size(&mut self, start: usize) -> Option<usize> {
        let (_, end) = self.claimed_block(start).ok()?;
        let next =
            (end <= self.max_held && self.stream.need(end)).then(|| self.clean_end(end))??;
        Some(next - end)
    }

    /// Whether the junk at `start` holds zeros or a part of a header, as the rest of a page does not.
    fn shows_damage(&mut self, start: usize) -> bool {
        let end = self.find_record(start + 1..start + REMAINS).unwrap_or(start + REMAINS);
        let junk = &self.data()[start..end.min(self.data().len())];
        [&[0; 16][..], self.dialect.trace()].iter().any(|sign| memmem::find(junk, sign).is_some())
    }
}
