//! Measures what a document would cost a real tree builder, before that one gets each token.

use super::tracker::Tracker;
use crate::lexer::Found;
use crate::{Error, Namespace, Options};

/// The bytes of copied formatting tags that a DOM may hold, and how many each byte of input adds.
const FREE_COPIES: u64 = 8 << 20;
const COPIES_PER_BYTE: u64 = 16;

pub(crate) struct Gauge {
    tracker: Box<Tracker>,
    max_depth: usize,
}

impl Gauge {
    pub(crate) fn new(options: &Options, max_depth: usize) -> Self {
        let mut tracker = Tracker::new(options);
        // The limits below bound the work instead.
        tracker.stack.credit = i64::MAX / 2;
        Self { tracker, max_depth: max_depth.min(super::tracker::MAX_DEPTH) }
    }

    #[inline]
    pub(crate) fn measure(&mut self, token: Found) -> Result<(), Error> {
        let tracker = &mut *self.tracker;
        tracker.follow(token, &mut Namespace::Html);
        let offset = token.lexeme.span.start as u64;
        // The root is on the stack, and does not count.
        let depth = (tracker.stack.len() - 1).max(tracker.formatting.len());
        if depth > self.max_depth || tracker.has_forgotten {
            return Err(Error::TooDeep { offset, limit: self.max_depth });
        }
        if tracker.copied > FREE_COPIES + COPIES_PER_BYTE * offset {
            return Err(Error::TooManyCopies { offset });
        }
        Ok(())
    }
}
