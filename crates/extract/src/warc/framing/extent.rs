//! Where a record's block ends.
//!
//! Its `Content-Length` is believed if a boundary follows and its digest does not object. Failing
//! that, the evidence is, from the strongest down: the digest, a boundary very near, and the end of
//! the record's own member.

use std::io::Read;

use super::end::{Claim, End};
use super::{Framer, SLACK};
use crate::heads::digest::Digest;
use crate::heads::head::Head;
use crate::input::Stop;
use crate::warc::http::Response;

/// How far past its declared end a block's true end is looked for, at least.
const MIN_REACH: usize = 4 << 20;

impl<R: Read> Framer<R> {
    /// The end of the block that starts at `body`, and says that it ends at `declared`.
    pub(super) fn find_end(&mut self, head: &Head, body: usize, declared: usize) -> End {
        self.fill_member(declared);
        let early = self.stream.member_end().filter(|end| (body..declared).contains(end));
        if let Some(next) = early.filter(|&next| self.record_starts_at(next)) {
            return self.end_with_member(head, body, declared, next);
        }
        let complete = self.stream.need(declared);
        if complete && declared > self.max_held {
            return self
                .end_by_digest(head.digest.as_ref(), body, declared)
                .unwrap_or(End::Oversize);
        }
        let clean = complete.then(|| self.clean_end(declared)).flatten();
        if self.stream.starts_damaged_member() {
            return End::InDamagedMember;
        }
        if let Some(next) = clean
            && !self.digest_objects(head, body, declared)
            && (self.stream.is_seam(next)
                || self.data()[declared..].starts_with(self.dialect.terminator())
                || self.find_record(body..declared).is_none())
        {
            return End::Whole { end: declared, next };
        }
        self.doubtful_end(head, body, declared, clean)
    }

    /// The end of a block whose declared length is not borne out. Each kind of evidence is tried in
    /// turn. `clean` is where a record follows the declared end, if one does.
    fn doubtful_end(
        &mut self,
        head: &Head,
        body: usize,
        declared: usize,
        clean: Option<usize>,
    ) -> End {
        let own_member = self.own_member();
        if self.stream.is_corrupt_before(1) {
            return End::InDamagedMember;
        }
        let complete = self.data().len() >= declared;
        self.searched += self.data().len().min(declared) as u64;
        // Only the first start of a record counts: a block that holds one must end exactly.
        let first = self.find_record(body..declared + SLACK + self.dialect.terminator().len() + 1);

        // The length is wrong by a few bytes.
        if let Some(next) = first.or_else(|| self.end_of_data(complete))
            && let Some(end) = self.end_near(body, declared, next)
            && !self.digest_objects(head, body, end)
        {
            return End::Whole { end, next };
        }
        // The record is compressed by itself, so it ends where its member does.
        if let Some(next) = own_member.filter(|&next| next >= body) {
            return self.end_with_member(head, body, declared, next);
        }
        // The length is far out, and the digest shows the right one.
        if let Some(end) = self.end_by_digest(head.digest.as_ref(), body, declared) {
            return end;
        }
        let inner = first.filter(|&first| first < declared);
        self.unproven_end(head, body, declared, complete, inner, clean)
    }

    /// The end of `data`, if that may be the end of a record: either the block is `complete` or a
    /// member ends there, and nothing before it is corrupt.
    fn end_of_data(&self, complete: bool) -> Option<usize> {
        let end = self.data().len();
        let may_end = complete || self.stream.is_seam(end);
        (may_end && !self.stream.is_corrupt_before(end)).then_some(end)
    }

    /// The end of a block for which no evidence is left. It ends at `inner`, where a record starts
    /// inside it, or else where it was declared to or the data runs out. It is `complete` if all of
    /// its declared bytes are there.
    fn unproven_end(
        &mut self,
        head: &Head,
        body: usize,
        declared: usize,
        complete: bool,
        inner: Option<usize>,
        clean: Option<usize>,
    ) -> End {
        let end = inner.unwrap_or(self.data().len().min(declared));
        if self.stream.is_corrupt_before(end) {
            return End::InDamagedMember;
        }
        // The digest fits no length, and no checksum vouches for the bytes.
        let changed = complete && head.digest.is_some() && !self.stream.is_checked(declared);
        // The record is closed as it should be, so the damage lies after it.
        if complete
            && !changed
            && inner.is_none()
            && let Some(next) = self.closing_at(declared)
        {
            return End::Whole { end, next };
        }
        // The record is damaged. The search for the next one weighs what it claims.
        let position = self.stream.position();
        let claim = match clean {
            Some(next) if changed => Claim::Confirmed(position + next as u64),
            _ if self.stream.starts_cut_member() => Claim::ToTheEnd,
            _ if complete => Claim::Refuted(position + declared as u64),
            _ if self.may_be_too_long(head, body, inner) => Claim::PastTheEnd,
            _ => Claim::ToTheEnd,
        };
        if changed {
            return End::Changed { next: end, claim: Some(claim) };
        }
        let takes_the_rest = matches!(claim, Claim::ToTheEnd) && inner.is_none();
        let next = if takes_the_rest { self.data().len() } else { end };
        End::Cut { end, next, claim: Some(claim) }
    }

    /// Whether a record that reaches past the end of the file may have a wrong length, and end
    /// before the record at `inner`. Otherwise the file was cut.
    fn may_be_too_long(&self, head: &Head, body: usize, inner: Option<usize>) -> bool {
        let Some(block) = inner
            .and_then(|inner| self.data()[body..inner].strip_suffix(self.dialect.terminator()))
        else {
            return false;
        };
        let corroborated = Response::parse(&self.data()[body..]).is_some_and(|response| {
            let length = response.codings.length.map(|n| n.saturating_add(response.size as u64));
            // A stored archive starts right after the HTTP header.
            response.size > block.len() || length == Some(head.length)
        });
        head.digest.is_none() && !corroborated && matches!(self.stream.stop(), Some(Stop::End))
    }

    fn digest_objects(&self, head: &Head, body: usize, end: usize) -> bool {
        !self.stream.is_checked(end)
            && head.digest.as_ref().is_some_and(|digest| !digest.matches(&self.data()[body..end]))
    }

    /// Where the block has its digest: at `declared`, or before a record or the end of the file.
    pub(super) fn end_by_digest(
        &mut self,
        digest: Option<&Digest>,
        body: usize,
        declared: usize,
    ) -> Option<End> {
        let digest = digest.filter(|_| self.may_search())?;
        let reach = declared.saturating_mul(16).max(MIN_REACH).min(self.max_held);
        let (mut starts, mut from) = (Vec::new(), body);
        while let Some(start) = self.find_record(from..reach) {
            starts.push(start);
            from = start + 1;
        }
        let data = self.data();
        starts.extend((data.len() < reach).then_some(data.len()));
        let closed =
            |&start: &usize| Some(data[body..start].strip_suffix(self.dialect.terminator())?.len());
        let mut lengths: Vec<usize> = starts.iter().filter_map(closed).collect();
        lengths.extend((declared <= data.len().min(reach)).then_some(declared - body));
        lengths.sort_unstable();
        let length = digest.matching_length(&data[body..], &lengths);
        self.searched += data.len().min(reach) as u64;
        let end = body + length?;
        Some(End::Whole { end, next: self.clean_end(end).unwrap_or(end) })
    }

    /// The end of the block before `next`, if that is about where it was declared.
    fn end_near(&self, body: usize, declared: usize, next: usize) -> Option<usize> {
        let block = &self.data()[body..next];
        // A member's end shows that nothing is missing, so there any closing will do.
        let closed = block
            .strip_suffix(self.dialect.terminator())
            .or(self.stream.is_seam(next).then_some(block));
        Some(body + closed?.len()).filter(|end| end.abs_diff(declared) <= SLACK)
    }

    /// The end of a block whose member ends at `next`, whatever it declared.
    fn end_with_member(&self, head: &Head, body: usize, declared: usize, next: usize) -> End {
        let near = self.end_near(body, declared, next);
        let end = near.unwrap_or(next.min(declared));
        match near {
            _ if self.digest_objects(head, body, end) => End::Changed { next, claim: None },
            Some(end) => End::Whole { end, next },
            None => End::Cut { end, next, claim: None },
        }
    }

    /// Where the member that `data` starts with ends, if records have members here. Otherwise the
    /// archive is plain, or was compressed as a whole.
    pub(super) fn own_member(&mut self) -> Option<usize> {
        if !self.stream.is_seam(0) {
            return None;
        }
        self.fill_member(self.max_held);
        let end = self.stream.member_end()?;
        (self.stream.position() > 0 && !self.stream.need(end + 1)
            || self.stream.is_corrupt_before(end + 1)
            || self.record_starts_at(end))
        .then_some(end)
    }

    /// Reads until the member that `data` starts in ends, or `data` has `size` bytes.
    fn fill_member(&mut self, size: usize) {
        while self.data().len() < size && self.stream.member_end().is_none() && self.stream.fill() {
        }
    }
}
