//! Damage is reported, costs only the records that it touches, and is never passed off as whole.

use crate::write::*;

#[test]
fn zeroed_bytes_cost_only_the_members_touched() {
    for (name, pack) in &PACKS[1..] {
        let members = each(&pages(5, 600), *pack);
        let (bounds, sound) = (bounds(&members), members.concat());
        for start in (0..sound.len() - 64).step_by(5) {
            let mut archive = sound.clone();
            archive[start..start + 64].fill(0);
            let outcome = read(&archive);
            let changed = |&n: &usize| archive[bounds[n]..bounds[n + 1]] != members[n];
            let (lost, kept): (Vec<usize>, Vec<usize>) = (0..5).partition(changed);
            assert_eq!(outcome.whole(), kept, "{name} at {start}");
            // Damage to the last member can look like a cut.
            if !lost.contains(&4) {
                let found = (outcome.records.len(), outcome.problems.len());
                assert_eq!(found, (kept.len(), 1), "{name} at {start}");
            }
            assert_eq!(outcome.problems[0].offset(), Some(bounds[lost[0]] as u64));
        }
    }
}

#[test]
fn a_cut_anywhere_is_reported_and_marked() {
    for (name, pack) in PACKS {
        let members = each(&pages(3, 200), pack);
        let (bounds, archive) = (bounds(&members), members.concat());
        for end in 5..archive.len() {
            let outcome = read(&archive[..end]);
            let complete = bounds.iter().rposition(|&bound| bound <= end).unwrap();
            assert!(outcome.whole().starts_with(&Vec::from_iter(0..complete)), "{name} at {end}");
            // A plain record that lacks only its closing line ends is all there.
            let slack = if name == "plain" { 4 } else { 0 };
            let harmless = end == bounds[complete] || end + slack >= bounds[complete + 1];
            assert_eq!(outcome.problems.len(), usize::from(!harmless), "{name} at {end}");
        }
    }
}

#[test]
fn a_cut_page_keeps_its_start() {
    for (name, pack) in &PACKS[..2] {
        let members = each(&pages(2, 2000), *pack);
        let archive = members.concat();
        let outcome = read(&archive[..archive.len() - 300]);
        let cut = &outcome.records[1];
        assert_eq!((cut.truncated, cut.title.as_deref()), (Some(true), Some("1")), "{name}");
        let offset = members[0].len() as u64;
        assert_eq!((cut.offset, cut.length), (Some(offset), Some(members[1].len() as u64 - 300)));
        assert!(
            outcome.problems[0].to_string().starts_with(&format!("test.warc: offset {offset}: "))
        );
    }
}

#[test]
fn reading_resumes_where_a_writer_started_again() {
    for (name, pack) in PACKS {
        let members = each(&pages(4, 200), pack);
        for kept in 1..members[1].len() - 4 {
            let archive = [&members[0], &members[1][..kept], &members[2], &members[3]].concat();
            let outcome = read(&archive);
            assert_eq!(outcome.whole(), [0, 2, 3], "{name} after {kept}");
            assert_eq!(outcome.problems.len(), 1, "{name} after {kept}");
        }
    }
}

#[test]
fn junk_before_between_and_after_records_costs_none() {
    for (name, pack) in PACKS {
        for junk in [vec![0; 700], b"\x1f\x8b\x08\0\x28\xb5\x2f\xfdWARC/1.0\r\n".repeat(50)] {
            for place in 1..=3 {
                let mut members = each(&pages(3, 200), pack);
                members.insert(place, junk.clone());
                let outcome = read(&members.concat());
                assert_eq!(
                    (outcome.whole(), outcome.problems.len()),
                    (vec![0, 1, 2], 1),
                    "{name} {place}"
                );
            }
        }
        let outcome = read(&[vec![0; 700], each(&pages(3, 200), pack).concat()].concat());
        assert_eq!((outcome.whole(), outcome.problems.len()), (vec![0, 1, 2], 1), "{name}");
    }
}

#[test]
fn an_archive_is_recognised_without_its_first_bytes() {
    let stored: Pack = |record| gzip_at(0, record);
    for pack in [gzip, zstd, stored] {
        for fill in [0, b'x', 0xff] {
            let mut archive = each(&pages(3, 200), pack).concat();
            archive[..44].fill(fill);
            let outcome = read(&archive);
            assert_eq!((outcome.whole(), outcome.problems.len()), (vec![1, 2], 1), "{fill}");
            assert_eq!(outcome.records[0].offset, Some(pack(&pages(1, 200)[0]).len() as u64));
        }
    }
}

#[test]
fn a_length_that_is_far_off_costs_only_its_record() {
    for (name, pack) in PACKS {
        for error in [-150, 150, 1500, 1 << 30, isize::MAX] {
            let mut records = pages(5, 200);
            records[1] =
                record_with("response", &fields(1), &http("", html(1, 200).as_bytes()), error);
            let outcome = read(&each(&records, pack).concat());
            assert_eq!(
                (outcome.whole(), outcome.problems.len()),
                (vec![0, 2, 3, 4], 1),
                "{name} {error}"
            );
            assert_eq!(outcome.records[1].truncated, Some(true));
        }
    }
}

#[test]
fn a_wrong_checksum_on_a_shared_member_casts_doubt_on_its_pages() {
    let mut archive = gzip(&pages(3, 200).concat());
    let checksum = archive.len() - 8;
    archive[checksum] ^= 1;
    let outcome = read(&archive);
    assert!(outcome.problems[0].to_string().contains("may be wrong"), "{:?}", outcome.problems);
}

#[test]
fn a_record_type_that_is_misspelt_is_damage_if_it_may_hide_a_page() {
    let block = http("", html(0, 0).as_bytes());
    assert_eq!(read(&record_with("resqonse", &fields(0), &block, 0)).counts.damaged, 1);
    read(&record_with("screenshot", "Content-Type: image/png\r\n", b"", 0)).assert_sound(0, "");
}

#[test]
fn an_archive_whose_lengths_are_all_wrong_still_gives_its_pages() {
    for error in [-60, 60] {
        let record =
            |n| record_with("response", &fields(n), &http("", html(n, 300).as_bytes()), error);
        let outcome = read(&(0..5).flat_map(record).collect::<Vec<_>>());
        assert_eq!((outcome.counts.truncated, outcome.counts.damaged), (5, 5), "{error}");
    }
}
