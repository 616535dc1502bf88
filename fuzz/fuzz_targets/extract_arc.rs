//! ARC: any bytes after a file's first record, and then the same as the pages of a sound archive.

#![no_main]

use libfuzzer_sys::fuzz_target;
use tagsift_extract::{Options, Records};

const FIRST: &[u8] = b"filedesc://a.arc 0.0.0.0 20050102030405 text/plain 8\n1 0 Test\n";

fuzz_target!(|input: &[u8]| {
    let archive = [FIRST, input].concat();
    let mut end = 0;
    for record in Records::new(&archive[..], "", options()).flatten() {
        let Some((offset, length)) = record.offset.zip(record.length) else { continue };
        assert!(offset >= end && offset + length <= archive.len() as u64, "records overlap");
        end = offset + length;
    }

    let (mut archive, mut urls) = (FIRST.to_vec(), Vec::new());
    for (number, body) in input.split(|&byte| byte == 0xff).enumerate() {
        let block = [b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n<html>", body].concat();
        let url = format!("http://a.example/{number}");
        let line = format!("{url} 0.0.0.0 20050102030405 text/html {}\n", block.len());
        archive.extend([line.as_bytes(), &block, b"\n"].concat());
        urls.push(Some(url));
    }
    // With zeros, the start of the archive or of a page may look like a tar file.
    if !input.contains(&0) {
        let found = Records::new(&archive[..], "", options()).map(|record| record.unwrap().url);
        assert_eq!(Vec::from_iter(found), urls);
    }
});

fn options() -> Options {
    let mut options = Options::default();
    options.fields = tagsift_extract::Field::Url.into();
    options
}
