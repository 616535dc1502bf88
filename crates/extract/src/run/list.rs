//! A file that lists inputs, one a line.

use std::io::Read;
use std::path::PathBuf;

use encoding_rs::{Encoding, UTF_8};

use crate::ProblemKind;
use crate::budget::Lease;
use crate::input::{self, Content, Fault, Hint};

const MAX_SIZE: u64 = 1 << 30;

/// The lines of `list` that are not blank, each after `prefix`.
pub(super) fn parse(list: &mut dyn Read, prefix: &str) -> Result<Vec<PathBuf>, Fault> {
    let refuse = |message: &str| Err(Fault::new(ProblemKind::Refused, message));
    let not_a_list = "this is not a list of paths or URLs, one a line";
    let (stream, content) = input::open(list, Hint::Page, None, Lease::default());
    // A name may look like anything else.
    if matches!(content, Content::Html | Content::Archive(_) | Content::Bundle(_)) {
        return refuse(not_a_list);
    }
    let mut bytes = Vec::new();
    if stream.take(MAX_SIZE).read_to_end(&mut bytes).map_err(Fault::of)? as u64 == MAX_SIZE {
        return refuse("the list is 1 GiB or longer; split it");
    }
    if Encoding::for_bom(&bytes).is_some() {
        bytes = UTF_8.decode(&bytes).0.into_owned().into_bytes();
    }
    if bytes.contains(&0) {
        return refuse(&format!("{not_a_list}: it holds zero bytes, as UTF-16 and binary data do"));
    }
    let lines = bytes.split(|byte| matches!(byte, b'\r' | b'\n')).map(<[u8]>::trim_ascii);
    let lines = lines.filter(|line| !line.is_empty());
    let paths = Vec::from_iter(lines.map(|line| path([prefix.as_bytes(), line].concat())));
    if paths.is_empty() {
        refuse("the list is empty, as after a failed download")
    } else {
        Ok(paths)
    }
}

#[cfg(unix)]
fn path(bytes: Vec<u8>) -> PathBuf {
    <std::ffi::OsString as std::os::unix::ffi::OsStringExt>::from_vec(bytes).into()
}

#[cfg(not(unix))]
fn path(bytes: Vec<u8>) -> PathBuf {
    String::from_utf8_lossy(&bytes).into_owned().into()
}
