//! Archives that real crawlers wrote. `tests/against_warcio.py` compares them with another reader.

use std::fs;

use tagsift_extract::Record;
use tagsift_testkit::data;

use crate::write::read;

#[test]
fn offset_and_length_lead_back_to_each_record() {
    let Some(folder) = data::find("archives") else { return };
    let mut checked = 0;
    for path in data::files(&folder, &["warc", "gz", "zst", "open", "bad"]) {
        let archive = fs::read(&path).unwrap();
        let dictionary = match archive[..] {
            [0x5d, 0x2a, 0x4d, 0x18, a, b, c, d, ..] => {
                8 + u32::from_le_bytes([a, b, c, d]) as usize
            }
            _ => 0,
        };
        for mut record in read(&archive).records {
            let Some((offset, length)) = record.offset.zip(record.length) else { continue };
            let alone =
                [&archive[..dictionary], &archive[offset as usize..][..length as usize]].concat();
            record.offset = Some(dictionary as u64);
            assert!(read(&alone).records == [record], "{path:?} at {offset}");
            checked += 1;
        }
    }
    assert!(checked > 100, "{checked}");
}

#[test]
fn zeroed_bytes_cost_only_the_records_touched() {
    let Some(path) = data::find("archives/aut-example.warc.gz") else { return };
    let archive = fs::read(path).unwrap();
    let sound = read(&archive).records;
    for start in (1..40).map(|step| step * archive.len() / 40) {
        let mut damaged = archive.clone();
        damaged[start..start + 64].fill(0);
        let untouched = |record: &&Record| {
            let (offset, length) =
                (record.offset.unwrap() as usize, record.length.unwrap() as usize);
            offset + length <= start || start + 64 <= offset
        };
        let outcome = read(&damaged);
        assert!(outcome.records.iter().eq(sound.iter().filter(untouched)), "at {start}");
        assert_eq!(outcome.problems.len(), 1, "at {start}");
    }
}
