//! What has been found out about the end of a record.

/// `end` is where the block ends in `data`, and `next` where reading goes on. With a `claim`, the
/// next record is to be searched for from there.
pub(super) enum End {
    Whole {
        end: usize,
        next: usize,
    },
    Cut {
        end: usize,
        next: usize,
        claim: Option<Claim>,
    },
    /// The block is not what its digest says.
    Changed {
        next: usize,
        claim: Option<Claim>,
    },
    Oversize,
    InDamagedMember,
}

/// What the damaged record says of its extent. The numbers are positions in the stream.
#[derive(Clone, Copy)]
pub(super) enum Claim {
    /// Its header is lost.
    Unknown,
    /// It ends here, and a record follows.
    Confirmed(u64),
    /// It should end here, but no record follows.
    Refuted(u64),
    /// It reaches past the end of the file, and its length is in doubt.
    PastTheEnd,
    /// It reaches past the end of the file, and nothing speaks against its length.
    ToTheEnd,
}
