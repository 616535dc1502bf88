//! Any file, seeded with tar, zip, MHTML and xz. Libraries parse these, and we tell them apart and
//! nest them. A file on a disk is never unreadable, and threads change nothing.

#![no_main]

use libfuzzer_sys::fuzz_target;
use tagsift_extract::{Format, Options, Run};

fuzz_target!(|input: &[u8]| {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, input).unwrap();
    let [alone, shared] = [1, 2].map(|jobs| {
        let (mut options, mut output) = (Options::default(), Vec::new());
        options.max_page_size = 1 << 16;
        let run = Run::new(options, Format::Json).jobs(jobs.try_into().unwrap());
        let counts = run.to_writer(&[file.path().into()], &mut output, |_| {}).unwrap();
        (output, counts)
    });
    assert_eq!(alone.1.unreadable, 0);
    assert_eq!(alone, shared);
});
