//! xz, bzip2 and LZ4.

use std::io::Write;

use crate::write::*;

fn bzip2(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn lz4(bytes: &[u8]) -> Vec<u8> {
    let frame = lz4_flex::frame::FrameInfo::new().content_checksum(true);
    let mut encoder = lz4_flex::frame::FrameEncoder::with_frame_info(frame, Vec::new());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn xz(bytes: &[u8]) -> Vec<u8> {
    let options = lzma_rust2::XzOptions::with_preset(0);
    let mut encoder = lzma_rust2::XzWriter::new(Vec::new(), options).unwrap();
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

const CODECS: [(&str, Pack); 3] = [("xz", xz), ("bzip2", bzip2), ("LZ4", lz4)];

#[test]
fn an_archive_is_read_whole_or_with_a_stream_a_record_and_has_no_offsets() {
    let records = pages(4, 2000);
    for (name, pack) in CODECS {
        for packed in [pack(&records.concat()), each(&records, pack).concat()] {
            let outcome = read(&packed);
            outcome.assert_sound(4, name);
            assert!(outcome.records.iter().all(|record| record.offset.is_none()), "{name}");
        }
    }
}

#[test]
fn a_cut_or_a_changed_byte_is_damage() {
    for (name, pack) in CODECS {
        let packed = pack(&pages(4, 2000).concat());
        let mut changed = packed.clone();
        changed[packed.len() / 2] ^= 1;
        for bytes in [&packed[..packed.len() / 2], &packed[..packed.len() - 2], &changed] {
            let outcome = read(bytes);
            assert!(outcome.counts.damaged > 0 && outcome.counts.unreadable == 0, "{name}");
            let says = |problem: &tagsift_extract::Problem| problem.to_string().contains(name);
            assert!(outcome.problems.iter().any(says), "{:?}", outcome.problems);
        }
    }
}
