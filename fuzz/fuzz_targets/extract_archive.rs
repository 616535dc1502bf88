//! Damaged archives: the input as it is, as WARC records in each container, and as the HTTP
//! responses of a sound archive that is then damaged.

#![no_main]

use std::fs;
use std::io::Write;

use libfuzzer_sys::fuzz_target;
use tagsift_extract::{Event, Format, Options, Record, Records, Run};

const SEPARATOR: u8 = 0xff;

fuzz_target!(|input: &[u8]| {
    let Some((&[mode, high, low, length, fill], rest)) = input.split_first_chunk() else { return };
    let parts = rest.split(|&byte| byte == SEPARATOR).take(16);
    let pack = |part: &[u8]| pack(mode >> 2, part);
    let damage = |mut archive: Vec<u8>| {
        let start = usize::from(u16::from_be_bytes([high, low])) % (archive.len() + 1);
        archive.iter_mut().skip(start).take(length.into()).for_each(|byte| *byte = fill);
        archive
    };
    match mode % 4 {
        0 => threads_change_nothing(rest),
        1 => threads_change_nothing(&damage(parts.flat_map(pack).collect())),
        _ => {
            let members: Vec<_> =
                parts.enumerate().map(|(number, part)| pack(&record(number, part))).collect();
            let (sound, damaged) = (members.concat(), damage(members.concat()));
            threads_change_nothing(&damaged);
            // After damage, a record that may be inside another is passed over.
            if !matches!(mode >> 2 & 3, 0) && !rest.windows(5).any(|bytes| bytes == b"WARC/") {
                only_what_is_touched_is_lost(&sound, &damaged);
            }
        }
    }
});

fn pack(kind: u8, bytes: &[u8]) -> Vec<u8> {
    match kind % 4 {
        0 => bytes.to_vec(),
        1 => {
            let mut encoder = zstd::Encoder::new(Vec::new(), 1).unwrap();
            encoder.include_checksum(true).unwrap();
            encoder.set_pledged_src_size(Some(bytes.len() as u64)).unwrap();
            encoder.write_all(bytes).unwrap();
            encoder.finish().unwrap()
        }
        kind => {
            let level = flate2::Compression::new(u32::from(kind) - 2);
            let mut encoder = flate2::write::GzEncoder::new(Vec::new(), level);
            encoder.write_all(bytes).unwrap();
            encoder.finish().unwrap()
        }
    }
}

fn record(number: usize, rest_of_response: &[u8]) -> Vec<u8> {
    let status = "HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n";
    let length = status.len() + rest_of_response.len();
    let head = format!(
        "WARC/1.1\r\nWARC-Type: response\r\nWARC-Record-ID: {number}\r\nContent-Length: {length}\r\n\r\n"
    );
    [head.as_bytes(), status.as_bytes(), rest_of_response, b"\r\n\r\n"].concat()
}

fn options() -> Options {
    let mut options = Options::default();
    options.max_page_size = 1 << 16;
    options
}

fn only_what_is_touched_is_lost(sound: &[u8], damaged: &[u8]) {
    let mut reader = Records::new(damaged, "", options());
    let (mut found, mut passed_over) = (Vec::<Record>::new(), false);
    for outcome in &mut reader {
        match outcome {
            Ok(record) => found.push(record),
            // An archive that has lost its start may look like a tar file.
            Err(problem) if problem.to_string().contains("tar or zip file") => {
                passed_over |= !damaged.starts_with(&sound[..4]);
            }
            Err(problem) => passed_over |= problem.to_string().contains("passed over"),
        }
    }
    for record in Records::new(sound, "", options()).flatten() {
        let (offset, length) = (record.offset.unwrap() as usize, record.length.unwrap() as usize);
        let place = offset..offset + length;
        if sound[place.clone()] == damaged[place] {
            assert!(found.contains(&record) || passed_over, "an untouched record is lost");
        } else {
            assert!(found.contains(&record) || reader.counts().problems() > 0, "a loss is silent");
        }
    }
}

/// Under `cfg(fuzzing)`, a few hundred bytes are enough to be shared out.
fn threads_change_nothing(archive: &[u8]) {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, archive).unwrap();
    let [alone, shared] = [1, 2].map(|jobs| {
        let (mut output, mut messages) = (Vec::new(), Vec::new());
        let run = Run::new(options(), Format::Json).jobs(jobs.try_into().unwrap());
        let counts = run.to_writer(&[file.path().into()], &mut output, |event| {
            if let Event::Problem(problem) = event {
                messages.push(problem.to_string());
            }
        });
        (String::from_utf8(output).unwrap(), messages, counts.unwrap())
    });
    assert_eq!(alone, shared);
}
