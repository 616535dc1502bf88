//! Every SIMD level and every shortcut against the plain state machine.

#![no_main]

use libfuzzer_sys::fuzz_target;
use tagsift::Options;
use tagsift_testkit::properties::{STARTS, shortcuts_change_nothing};

fuzz_target!(|bytes: &[u8]| {
    let html = String::from_utf8_lossy(bytes);
    let options = Options::new().scripting(bytes.len() % 2 == 1);
    shortcuts_change_nothing(&html, options, STARTS.get(bytes.len() % 16).copied().flatten());
    // The plain lane takes only tokens that have a window of input after them.
    shortcuts_change_nothing(&format!("{html}{:70}", ""), options, None);
});
