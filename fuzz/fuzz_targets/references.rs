//! Character references, in text and in attribute values, against html5ever.

#![no_main]

use libfuzzer_sys::fuzz_target;
use tagsift_testkit::properties::references_match_html5ever;

fuzz_target!(|bytes: &[u8]| references_match_html5ever(&String::from_utf8_lossy(bytes)));
