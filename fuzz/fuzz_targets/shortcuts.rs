//! Every SIMD level and every shortcut against the plain state machine, and tokens written back.

#![no_main]

use libfuzzer_sys::fuzz_target;
use tagsift::Options;
use tagsift_testkit::properties::{STARTS, shortcuts_change_nothing, written_tokens_read_back};

fuzz_target!(|bytes: &[u8]| {
    let html = String::from_utf8_lossy(bytes);
    let options = Options::new().scripting(bytes.len() % 2 == 1);
    shortcuts_change_nothing(&html, options, STARTS.get(bytes.len() % 16).copied().flatten());
    // The plain lane takes only tokens that have a window of input after them.
    shortcuts_change_nothing(&format!("{html}{:70}", ""), options, None);
    written_tokens_read_back(&html, options);
});
