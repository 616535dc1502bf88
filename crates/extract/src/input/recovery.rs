//! The next member of the archive after a damaged one.
//!
//! Compression stores what it cannot shrink, so a compressed archive inside a record lies in the
//! outer member byte for byte. Its members run into a block header or the outer member's end within
//! [`STORED_BLOCK`] bytes, while the archive's own run on to the end of the file.

use std::io::Read;

use memchr::memmem;

use super::codec::{Codec, Container, State};
use super::window::Window;

/// The largest stored block of either format, and a little more.
const STORED_BLOCK: usize = 129 << 10;
const STEP: usize = 256 << 10;
/// A run is followed through this much input and output at most.
const MAX_RUN: (usize, usize) = (8 << 20, 64 << 20);
/// What may be read again at the start of an input. Four times the input's size is added to it.
const ALLOWANCE: u64 = 4 << 20;

/// A member that failed, and that the input still starts in.
pub(super) struct Failure<'a> {
    /// How many bytes of the input it took.
    pub(super) taken: usize,
    /// Whether it was still going when the input ended.
    pub(super) ran_out: bool,
    /// What it gave, if that is part of a record.
    pub(super) output: &'a [u8],
}

#[derive(Default)]
pub(super) struct Recovery {
    /// Bytes searched again after damage. Held below a multiple of the input, to stay linear.
    reread: u64,
}

/// How a run of sound members ends.
enum Ending {
    /// Too far on to be stored in one block.
    Far,
    EndOfFile,
    /// In a damaged member, or in zeros.
    Damaged,
    /// In what may be the end, or a block header, of a member around it.
    Junk,
}

impl Recovery {
    /// Moves `input` to the next member that starts a record of the archive, or to the end. Gives
    /// that member's offset, and how many were passed over on the way.
    pub(super) fn find_next(
        &mut self,
        input: &mut Window<impl Read>,
        codec: &mut Codec,
        Failure { taken, ran_out, output }: Failure<'_>,
    ) -> (Option<u64>, u64) {
        // Whether the damaged member is known to store bytes as they are.
        let mut stores = false;
        if self.may_reread(input) {
            let member = input.peek(taken + STEP);
            let end = codec.claimed_end(member, taken);
            self.reread += (taken + member.len() / 64) as u64;
            input.buffer.consume(end.unwrap_or(1));
        } else {
            input.buffer.consume(taken.max(1));
        }
        let mut passed = 0;
        loop {
            let bytes = input.peek(STEP + codec.container().probe_size());
            if bytes.is_empty() {
                return (None, passed);
            }
            let (found, searched) = (codec.find_record(bytes, STEP), bytes.len().min(STEP));
            let skipped = &bytes[..found.unwrap_or(searched)];
            stores = stores || holds_header(skipped);
            let skipped = skipped.len();
            input.buffer.consume(skipped);
            if found.is_none() {
                continue;
            }
            if !self.may_reread(input) {
                return (Some(input.buffer.position()), passed);
            }
            stores = stores || memmem::find(output, input.peek(32)).is_some();
            let (members, size, ending) = self.follow_run(input, codec);
            let holds_up = match ending {
                Ending::Far => true,
                Ending::EndOfFile => !(stores && ran_out),
                Ending::Damaged => !stores && !ran_out,
                Ending::Junk => false,
            };
            if holds_up {
                return (Some(input.buffer.position()), passed);
            }
            (stores, passed) = (true, passed + members.max(1));
            input.buffer.consume(size.max(1));
        }
    }

    fn may_reread(&self, input: &Window<impl Read>) -> bool {
        self.reread < ALLOWANCE + 4 * input.buffer.position()
    }

    /// The number and the size of the sound members that `input` starts with, and what follows.
    fn follow_run(
        &mut self,
        input: &mut Window<impl Read>,
        codec: &mut Codec,
    ) -> (u64, usize, Ending) {
        let (mut members, mut size, mut read, mut written) = (0, 0, 0, 0);
        let mut scratch = [0; 16 << 10];
        codec.restart();
        let ending = loop {
            if size > STORED_BLOCK || read > MAX_RUN.0 || written > MAX_RUN.1 {
                break Ending::Far;
            }
            let rest = &input.peek(read + STEP)[read..];
            if read == size && Container::of(rest).is_none() {
                // The end of a member takes at least three bytes.
                let stray = (1..3).any(|at| rest.get(at..).and_then(Container::of).is_some());
                break match rest {
                    [] => Ending::EndOfFile,
                    _ if stray || rest.starts_with(&[0; 16]) => Ending::Damaged,
                    _ => Ending::Junk,
                };
            }
            let step = codec.step(rest, &mut scratch);
            (read, written) = (read + step.read, written + step.written);
            match step.state {
                State::Ended => {
                    (members, size) = (members + 1, read);
                    codec.restart();
                }
                State::Open if step.read + step.written > 0 => {}
                _ if codec.container().holds_stored_block(&input.peek(read + 8)[size..]) => {
                    break Ending::Junk;
                }
                _ => break Ending::Damaged,
            }
        };
        self.reread += read as u64;
        (members, size, ending)
    }
}

/// Whether a part of a record's header can be read in the compressed `bytes`.
fn holds_header(bytes: &[u8]) -> bool {
    ["WARC/", "WARC-", "HTTP/1"].iter().any(|text| memmem::find(bytes, text.as_bytes()).is_some())
}
