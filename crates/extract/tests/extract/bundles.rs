//! tar, zip and WACZ files.

use std::io::Write;

use tagsift_extract::{Counts, Format};
use zip::CompressionMethod::{Deflated, Stored};
use zip::write::SimpleFileOptions;

use crate::run::put;
use crate::write::*;

type Members<'a> = &'a [(&'a str, Vec<u8>)];

pub(crate) fn tar(members: Members<'_>) -> Vec<u8> {
    let mut builder = tar::Builder::new(Vec::new());
    for (name, bytes) in members {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        builder.append_data(&mut header, name, &bytes[..]).unwrap();
    }
    builder.into_inner().unwrap()
}

/// As a program that cannot seek writes it: a member's size follows its bytes.
fn zip(members: Members<'_>) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new_stream(Vec::new());
    for (name, bytes) in members {
        let method = if name.ends_with(".warc") { Deflated } else { Stored };
        writer.start_file(*name, SimpleFileOptions::default().compression_method(method)).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

/// The `source` below the bundle and the title of each page, the messages and the counts.
fn read_bundle(bytes: &[u8]) -> (Vec<String>, Vec<String>, Counts) {
    let folder = tempfile::tempdir().unwrap();
    let inputs = [put(folder.path(), "bundle", bytes)];
    let (json, messages, counts) = run(&inputs, Format::Json, 1);
    assert!((json.clone(), messages.clone(), counts.clone()) == run(&inputs, Format::Json, 3));
    let page = |line| {
        let record: serde_json::Value = serde_json::from_str(line).unwrap();
        let source = record["source"].as_str().unwrap().strip_prefix(inputs[0].to_str().unwrap());
        format!("{} {}", source.unwrap(), record["title"].as_str().unwrap_or_default())
    };
    (json.lines().map(page).collect(), messages, counts)
}

fn members() -> Vec<(&'static str, Vec<u8>)> {
    vec![
        ("WARC/a.warc.gz", each(&pages(2, 3000), gzip).concat()),
        ("logo.png", b"\x89PNG\r\n".to_vec()),
        ("b.warc", pages(1, 3000).concat()),
        ("site/c.html", html(7, 3000).into()),
    ]
}

const PAGES: [&str; 4] = ["/WARC/a.warc.gz 0", "/WARC/a.warc.gz 1", "/b.warc 0", "/site/c.html 7"];

#[test]
fn a_bundle_holds_archives_and_pages_as_a_folder_does() {
    let (tar, zip) = (tar(&members()), zip(&members()));
    for bundle in [gzip(&tar), zstd(&tar), gzip(&gzip(&tar)), gzip(&zip), tar, zip] {
        let (pages, messages, counts) = read_bundle(&bundle);
        assert_eq!((pages, messages), (PAGES.map(String::from).into(), vec![]));
        assert_eq!(counts.skipped().map(|(_, count)| count).sum::<u64>(), 1);
    }
}

#[test]
fn the_oldest_form_of_tar_is_read() {
    let (mut builder, mut header) = (tar::Builder::new(Vec::new()), tar::Header::new_old());
    header.set_size(8);
    builder.append_data(&mut header, "a.html", &b"<title>a"[..]).unwrap();
    assert_eq!(read_bundle(&builder.into_inner().unwrap()).0, ["/a.html a"]);
}

#[test]
fn large_and_small_members_stay_in_order() {
    let large = each(&pages(30, 90_000), gzip).concat();
    let page = ("p.html", html(99, 0).into_bytes());
    let (pages, messages, _) = read_bundle(&tar(&[page.clone(), ("a.warc.gz", large), page]));
    let inner = (0..30).map(|number| format!("/a.warc.gz {number}"));
    assert_eq!(pages[1..31], Vec::from_iter(inner));
    assert!(pages.len() == 32 && messages.is_empty());
}

#[test]
fn bundles_nest_up_to_a_limit() {
    let mut bundle = html(0, 0).into_bytes();
    for (depth, name) in ["p.html", "a.tar", "b.wacz", "c", "d.zip"].into_iter().enumerate() {
        bundle = [tar, zip, zip, zip, tar][depth](&[(name, bundle)]);
        let (pages, messages, counts) = read_bundle(&bundle);
        assert_eq!(
            (pages.len(), counts.refused),
            if depth < 4 { (1, 0) } else { (0, 1) },
            "{messages:?}"
        );
    }
}

#[test]
fn a_cut_anywhere_is_damage_and_invents_nothing() {
    let tar = tar(&members());
    let last_end = tar.len() - 1024;
    let (zip, packed) = (zip(&members()), gzip(&tar));
    for (bundle, end) in [(&tar, last_end + 1), (&zip, zip.len()), (&packed, packed.len())] {
        for cut in (512..end).step_by(512) {
            let (pages, messages, counts) = read_bundle(&bundle[..cut]);
            assert!(
                counts.damaged > 0 && counts.damaged == counts.problems(),
                "{cut}: {messages:?}"
            );
            let is_known = |page: &String| PAGES.iter().any(|known| known.starts_with(page));
            assert!(pages.iter().all(is_known), "{cut}: {pages:?}");
        }
    }
}

#[test]
fn a_member_that_fails_its_checksum_is_lost_alone() {
    let mut bundle = zip(&[("a.html", html(1, 0).into()), ("b.html", html(2, 0).into())]);
    let at = bundle.windows(3).position(|bytes| bytes == b"end").unwrap();
    bundle[at] = b'E';
    let (pages, messages, _) = read_bundle(&bundle);
    assert_eq!(pages, ["/b.html 2"]);
    assert!(messages.len() == 1 && messages[0].contains("a.html"), "{messages:?}");
}

#[test]
fn a_bundle_that_unpacks_to_too_much_is_refused() {
    let mut header = tar::Header::new_gnu();
    header.set_path("zeros").unwrap();
    header.set_size(1 << 40);
    header.set_cksum();
    let bomb = [zstd(header.as_bytes()), zstd(&vec![0; 4 << 20]).repeat(200)].concat();
    let folder = tempfile::tempdir().unwrap();
    let (_, messages, counts) = run(&[put(folder.path(), "a.tar.zst", bomb)], Format::Json, 1);
    assert!(counts.refused == 1 && messages[0].contains("2000 times"), "{messages:?}");
}
