//! Tree construction, with a sink and without, against html5ever, on tag soup made from the input.

#![no_main]

use libfuzzer_sys::fuzz_target;
use tagsift_testkit::properties::shortcuts_change_nothing;
use tagsift_testkit::{soup, trees};

fuzz_target!(|choices: &[u8]| {
    let (html, setup) = soup::from_choices(choices);
    trees::matches_html5ever(&html, setup);
    trees::sink_and_shortcuts_change_nothing(&html, setup.options());
    if choices.len() < 64 {
        shortcuts_change_nothing(&html, setup.options(), None);
    }
});
