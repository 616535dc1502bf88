//! Records inside records never pass for the archive's own, and no loss is silent.

use std::ops::Range;

use tagsift_extract::Record;

use crate::write::*;

const CONTAINERS: [(&str, Pack); 6] = [
    ("plain", <[u8]>::to_vec),
    ("gzip", gzip),
    ("stored gzip", |record| gzip_at(0, record)),
    ("zstd", zstd),
    ("zstd without checksums", |record| zstd::bulk::compress(record, 1).unwrap()),
    ("compressed as a whole", <[u8]>::to_vec),
];

fn page(number: usize, size: usize) -> Vec<u8> {
    digested(number, &http("", html(number, size).as_bytes()))
}

/// Ten records. Some quote sound records with right digests, whose numbers start at 100, and two
/// store a whole archive.
fn records(random: &mut fastrand::Rng, pack: Pack) -> Vec<Vec<u8>> {
    let mut record = |number: usize| {
        let forged: Vec<_> = (100..101 + random.usize(..3)).map(|n| page(n, 200)).collect();
        let own = html(number, random.usize(..600)).into_bytes();
        let quoting = |open: &[u8], close: &[u8]| {
            digested(number, &http("", &[&own, open, &forged.concat(), close].concat()))
        };
        let storing = |archive: Vec<u8>| {
            let head = b"HTTP/1.1 200 OK\r\nContent-Type: application/warc\r\n\r\n";
            digested(number, &[&head[..], &archive].concat())
        };
        match number {
            1 | 9 => quoting(b"<!--", b"-->"),
            3 => quoting(b"<pre>\r\n\r\n", b"</pre>end"),
            5 => storing(forged.concat()),
            7 => storing(each(&forged, pack).concat()),
            _ => digested(number, &http("", &own)),
        }
    };
    (0..10).map(&mut record).collect()
}

/// Flips a bit, zeroes or deletes some bytes, or cuts the archive. Gives the bytes touched.
fn damage(archive: &mut Vec<u8>, random: &mut fastrand::Rng) -> (&'static str, Range<usize>) {
    let (start, size) = (random.usize(1..archive.len()), archive.len());
    // No deletion is long enough to take a whole header, which would leave no trace of its record.
    let range = start..size.min(start + random.usize(1..=64));
    match random.u8(..4) {
        0 => {
            archive[start] ^= 1 << random.u8(..8);
            ("flipped", start..start + 1)
        }
        1 => {
            archive[range.clone()].fill(0);
            ("zeroed", range)
        }
        2 => {
            archive.drain(range.clone());
            ("deleted", range)
        }
        _ => {
            archive.truncate(start);
            ("cut", start..size)
        }
    }
}

fn loses_a_digest(sound: &[u8], damaged: &[u8]) -> bool {
    let count = |archive| {
        let plain = zstd::decode_all(archive).ok()?;
        Some(memchr::memmem::find_iter(&plain, b"\nWARC-Block-Digest: sha1:").count())
    };
    count(damaged).is_some_and(|left| Some(left) < count(sound))
}

/// `SEEDS=1000 cargo test quoted` runs it for longer.
#[test]
fn damage_invents_no_page_and_loses_none_in_silence() {
    let seeds = std::env::var("SEEDS").map_or(6, |count| count.parse().unwrap());
    let mut faults = Vec::new();
    for (seed, (name, pack)) in (0..seeds).flat_map(|seed| CONTAINERS.map(|each| (seed, each))) {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut members = each(&records(&mut random, pack), pack);
        if name == "compressed as a whole" {
            members = vec![gzip(&members.concat())];
        }
        let (bounds, archive) = (bounds(&members), members.concat());
        let sound = read(&archive);
        assert!(sound.records.len() == 8 && sound.problems.is_empty(), "{:?}", sound.problems);
        for _ in 0..300 {
            let mut damaged = archive.clone();
            let (how, range) = damage(&mut damaged, &mut random);
            let outcome = read(&damaged);
            let mut fault =
                |what| faults.push(format!("{what}: seed {seed}, {name}, {how} {range:?}"));
            let content = |record: &Record| (record.title.clone(), record.text.clone());
            let is_forged = |record: &Record| {
                record.title.as_ref().is_some_and(|t| t.parse().is_ok_and(|n: u8| n >= 100))
            };
            if outcome.records.iter().any(is_forged) {
                fault("a quoted page");
            }
            let known = |record| sound.records.iter().any(|own| content(own) == content(record));
            // Within a frame, one fault can spoil both a page and the name of its digest's field.
            if name == "zstd without checksums" && loses_a_digest(&archive, &damaged) {
                continue;
            }
            // The one checksum of a whole archive comes after its pages.
            if name != "compressed as a whole"
                && !outcome.records.iter().all(|page| page.truncated == Some(true) || known(page))
            {
                fault("a changed page");
            }
            // A file that is cut between two records is a sound archive.
            let closes = |end: &usize| (end.saturating_sub(4)..=*end).contains(&range.start);
            let between = how == "cut" && bounds.iter().any(closes);
            // No digest covers a header, so only a checksum shows that an address is right.
            let same = match name {
                "plain" | "zstd without checksums" => {
                    outcome.records.iter().map(content).eq(sound.records.iter().map(content))
                }
                _ => outcome.records == sound.records,
            };
            if !same && !between && outcome.problems.is_empty() {
                fault("a silent loss");
            }
        }
    }
    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults.join("\n"));
}

#[test]
fn a_flipped_bit_in_a_plain_archive_costs_only_its_record() {
    let records = records(&mut fastrand::Rng::with_seed(1), gzip);
    let (bounds, archive) = (bounds(&records), records.concat());
    let titles = |archive: &[u8]| read(archive).records.into_iter().filter_map(|page| page.title);
    let sound: Vec<_> = titles(&archive).collect();
    for at in (bounds[2]..bounds[6]).step_by(3) {
        let mut damaged = archive.clone();
        damaged[at] ^= 1 << (at % 7);
        let touched = (bounds.iter().rposition(|&bound| bound <= at).unwrap()).to_string();
        let others = |title: &String| *title != touched;
        assert!(
            titles(&damaged).filter(others).eq(sound.clone().into_iter().filter(others)),
            "at {at}"
        );
    }
}

#[test]
fn sound_records_between_two_damaged_ones_are_kept() {
    for (name, pack) in PACKS {
        for at in [12, 60] {
            let mut members = each(&Vec::from_iter((0..7).map(|number| page(number, 300))), pack);
            for number in [1, 4] {
                members[number][at..at + 40].fill(0);
            }
            assert_eq!(read(&members.concat()).whole(), [0, 2, 3, 5, 6], "{name} at {at}");
        }
    }
}

#[test]
fn a_large_stored_archive_stays_content_when_its_member_is_damaged() {
    let stored: Pack = |record| gzip_at(0, record);
    for (outer, inner) in [(stored, gzip as Pack), (gzip, gzip), (zstd, zstd)] {
        let forged = each(&Vec::from_iter((100..160).map(|number| page(number, 16_000))), inner);
        let holder =
            record_with("resource", "Content-Type: application/warc\r\n", &forged.concat(), 0);
        let members = each(&[page(0, 100), holder, page(1, 100)], outer);
        let sound = members.concat();
        for at in (members[0].len() + 1..sound.len() - members[2].len() - 9).step_by(30_011) {
            let (mut zeroed, mut shortened) = (sound.clone(), sound.clone());
            zeroed[at..at + 9].fill(0);
            shortened.drain(at..at + 9);
            assert_eq!(read(&zeroed).whole(), [0, 1], "zeroed at {at}");
            assert!(read(&shortened).whole().iter().all(|&number| number < 2), "deleted at {at}");
            assert_eq!(read(&sound[..at]).whole(), [0], "cut at {at}");
        }
    }
}

#[test]
fn the_report_says_what_cannot_be_told() {
    let mut records = records(&mut fastrand::Rng::with_seed(1), gzip);
    records[1][..300].fill(0);
    let message = read(&records.concat()).problems[0].to_string();
    assert!(message.contains("cannot be told for certain"), "{message}");
    assert!(message.contains("record(s) were passed over"), "{message}");
}

#[test]
fn a_digest_finds_the_end_that_a_length_misses() {
    let mut records: Vec<_> = (0..4).map(|number| page(number, 200)).collect();
    let block = http("", html(1, 200).as_bytes());
    // The first swallows the next record exactly.
    for error in [records[2].len() as isize, -100, 1 << 40] {
        records[1] = record_with("response", &(fields(1) + &digest_field(&block)), &block, error);
        let outcome = read(&records.concat());
        assert_eq!((outcome.whole(), outcome.problems.len()), (vec![0, 1, 2, 3], 1), "{error}");
    }
}

#[test]
fn digests_are_read_in_each_algorithm_and_notation() {
    for digest in [
        "sha1:VGMT4NSHA2AWVOR6EVYXQUGCNSONBWE5",
        "SHA-1:a9993e364706816aba3e25717850c26c9cd0d89d",
        "sha1:qZk+NkcGgWq6PiVxeFDCbJzQ2J0=",
        "sha256:ungWv48Bz-pBQUDeXa4iI7ADYaOWF3qctBD_YfIAFa0=",
        "md5:900150983cd24fb0d6963f7d28e17f72",
    ] {
        let fields = format!("Content-Type: text/html\r\nWARC-Block-Digest: {digest}\r\n");
        let counts = |block: &[u8]| {
            let counts = read(&record_with("resource", &fields, block, 0)).counts;
            (counts.pages, counts.damaged)
        };
        assert_eq!((counts(b"abc"), counts(b"abd")), ((1, 0), (0, 1)), "{digest}");
    }
}

#[test]
fn a_quotation_whose_length_is_wrong_is_no_page_after_a_lost_header() {
    let quoted = record_with("response", &fields(9), &http("", html(9, 200).as_bytes()), -100);
    let mut records = pages(3, 200);
    records[1] = response(1, &http("", &[b"<pre>", &quoted[..], b"</pre>"].concat()));
    let header = records[1].windows(5).position(|bytes| bytes == b"<pre>").unwrap();
    records[1][..header].fill(b'x');
    let outcome = read(&records.concat());
    assert_eq!((outcome.whole(), outcome.records.len()), (vec![0, 2], 2));
}
