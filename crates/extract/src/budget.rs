//! What a page may cost, and the memory that threads share.
//!
//! Whatever builds a record charges the page's [`Budget`], if it can before it allocates, and gives
//! up with [`OverBudget`]. That refusal depends on the page alone. On a worker thread the bytes also
//! come out of a [`Lease`]. If that falls short, the outcome is void, and the page is left to the
//! thread that writes. So nobody waits for memory, and the output does not depend on the threads.

use std::error::Error;
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

/// A page may cost this many times its size, and this many bytes besides.
const FACTOR: usize = 32;
const ALLOWANCE: usize = 4 << 20;
/// But a large one only this many times its size, or this many bytes if that is more.
const LARGE_FACTOR: usize = 8;
const CEILING: usize = 512 << 20;
/// A page and the copies that are charged only once they are made, decoded and as text, as a
/// multiple of its size. Each copy may be three times as long.
const COPIES: usize = 7;

/// The bytes that one page's record may take, while it is built and written.
pub(crate) struct Budget<'a> {
    limit: usize,
    used: usize,
    /// What the lease covers besides.
    copies: usize,
    lease: &'a mut Lease,
}

impl<'a> Budget<'a> {
    /// For a page of `size` bytes.
    pub(crate) fn new(size: usize, lease: &'a mut Lease) -> Self {
        let limit = size.saturating_mul(FACTOR).saturating_add(ALLOWANCE);
        let limit = limit.min(size.saturating_mul(LARGE_FACTOR).max(CEILING));
        Self { limit, used: 0, copies: size.saturating_mul(COPIES), lease }
    }

    /// Once a charge has failed, all later ones do, so a step may leave the refusal to the next.
    #[inline]
    pub(crate) fn charge(&mut self, bytes: usize) -> Result<(), OverBudget> {
        self.used = self.used.saturating_add(bytes);
        let fits =
            self.used <= self.limit && self.lease.cover(self.used.saturating_add(self.copies));
        if fits { Ok(()) } else { Err(self.refusal()) }
    }

    pub(crate) fn refusal(&self) -> OverBudget {
        OverBudget { limit: self.limit }
    }

    /// Allows the page as much as a large one, however small it is.
    pub(crate) fn widest(self) -> Self {
        Self { limit: self.limit.max(CEILING), ..self }
    }

    /// Takes back a charge for bytes that have been freed.
    pub(crate) fn refund(&mut self, bytes: usize) {
        self.used -= bytes;
    }

    /// Charges for bytes that are freed before the next charge.
    pub(crate) fn borrow(&mut self, bytes: usize) -> Result<(), OverBudget> {
        self.charge(bytes)?;
        self.refund(bytes);
        Ok(())
    }

    /// Has the lease cover `bytes` of working memory that has a limit of its own. They never get the
    /// page refused, but may leave it to the thread that writes.
    pub(crate) fn set_aside(&mut self, bytes: usize) -> Result<(), OverBudget> {
        let total = self.used.saturating_add(self.copies).saturating_add(bytes);
        if self.lease.cover(total) { Ok(()) } else { Err(self.refusal()) }
    }

    pub(crate) fn used(&self) -> usize {
        self.used
    }

    pub(crate) fn left(&self) -> usize {
        self.limit.saturating_sub(self.used)
    }
}

/// The refusal of a page whose record would take too much memory.
///
/// The limit is 32 times the page's size and 4 MiB besides, but no more than 512 MiB or 8 times its
/// size, whichever is more. With selections it is at least 512 MiB.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OverBudget {
    limit: usize,
}

impl fmt::Display for OverBudget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "the page's tree, URLs and text would take more than {} bytes, the limit for its size; \
             fewer fields may fit",
            self.limit
        )
    }
}

impl Error for OverBudget {}

/// The bytes that the workers of a run have left between them.
#[derive(Clone)]
pub(crate) struct SharedMemory(Arc<AtomicUsize>);

impl SharedMemory {
    pub(crate) fn new(bytes: usize) -> Self {
        Self(Arc::new(bytes.into()))
    }

    pub(crate) fn lease(&self) -> Lease {
        Lease { from: Some(self.clone()), held: 0, short: false }
    }
}

/// A part of the [`SharedMemory`], which goes back when it is dropped. The default has no bound.
#[derive(Default)]
pub(crate) struct Lease {
    from: Option<SharedMemory>,
    held: usize,
    short: bool,
}

impl Lease {
    /// Grows to `total` bytes, if that many are left.
    #[inline]
    pub(crate) fn cover(&mut self, total: usize) -> bool {
        if total > self.held {
            self.grow(total);
        }
        !self.short
    }

    fn grow(&mut self, total: usize) {
        let Some(SharedMemory(left)) = &self.from else { return self.held = usize::MAX };
        // It grows by a share of what it holds, so that threads seldom meet here.
        let more = (total - self.held).max(self.held / 8);
        let take = |left: usize| left.checked_sub(more);
        match left.fetch_update(Ordering::Relaxed, Ordering::Relaxed, take) {
            Ok(_) => self.held += more,
            Err(_) => self.short = true,
        }
    }

    /// Whether it has ever failed to grow.
    pub(crate) fn is_short(&self) -> bool {
        self.short
    }

    /// A new, empty lease on the same memory.
    pub(crate) fn another(&self) -> Self {
        Self { from: self.from.clone(), held: 0, short: false }
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        if let Some(SharedMemory(left)) = &self.from {
            left.fetch_add(self.held, Ordering::Relaxed);
        }
    }
}
