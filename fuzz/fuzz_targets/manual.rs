//! A manual tokenizer, in every mode, against html5ever and html5gum.

#![no_main]

use libfuzzer_sys::fuzz_target;
use tagsift_testkit::properties::{STARTS, manual_matches_peers};

fuzz_target!(|bytes: &[u8]| {
    let html = String::from_utf8_lossy(bytes);
    STARTS.into_iter().for_each(|start| manual_matches_peers(&html, start));
});
