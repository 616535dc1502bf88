//! Any chunking of any bytes against the whole. The last four bytes choose the chunks.

#![no_main]

use libfuzzer_sys::fuzz_target;
use tagsift::{EncodingHints, Options};
use tagsift_testkit::properties::chunks_change_nothing;

const HEADERS: [&str; 8] = [
    "",
    "",
    "",
    "",
    "charset=utf-8",
    "charset=shift_jis",
    "charset=utf-16",
    "application/xhtml+xml",
];

fuzz_target!(|input: &[u8]| {
    let Some((bytes, &[setup, cut, first, second])) = input.split_last_chunk() else { return };
    let hints = EncodingHints::new().content_type(HEADERS[usize::from(setup % 8)]);
    // Padding takes what follows it to the prescan's end, or to where text comes in pieces.
    let padding = [0, 0, 1000, 4080][usize::from(setup / 8 % 4)];
    let (before, after) = bytes.split_at(usize::from(cut).min(bytes.len()));
    let bytes = [before, &vec![b'x'; padding], after].concat();
    let mut sizes = [first, second].map(usize::from).repeat(100);
    sizes[0] += padding;
    chunks_change_nothing(&bytes, &sizes, Options::new().fast_lanes(setup < 224), hints);
});
