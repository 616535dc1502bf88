//! `Tokenizer::new` against a full parser, on tag soup made from the input.

#![no_main]

use libfuzzer_sys::fuzz_target;
use tagsift_testkit::properties::{modes_match_a_parser, shortcuts_change_nothing};
use tagsift_testkit::soup;

fuzz_target!(|choices: &[u8]| {
    let (html, setup) = soup::from_choices(choices);
    modes_match_a_parser(&html, setup);
    if choices.len() < 64 {
        shortcuts_change_nothing(&html, setup.options(), None);
    }
});
