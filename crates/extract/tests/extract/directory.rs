//! Output folders and reruns.

use std::collections::BTreeMap;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use tagsift_extract::{Compression, Counts, Field, Format, Options, Run, RunError, Skip};

use crate::run::put;
use crate::write::*;

fn write(inputs: &[PathBuf], folder: &Path, compression: Compression, jobs: usize) -> Counts {
    let run = Run::new(Options::default(), Format::Json).jobs(jobs.try_into().unwrap());
    run.to_directory(inputs, folder, compression, |_| {}).unwrap()
}

fn outputs(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let files = fs::read_dir(folder).unwrap().map(Result::unwrap);
    let files =
        files.map(|file| (file.file_name().into_string().unwrap(), fs::read(file.path()).unwrap()));
    files.filter(|(name, _)| name != ".tagsift-journal").collect()
}

fn finished(counts: &Counts) -> u64 {
    counts.skipped().find(|(reason, _)| *reason == Skip::Finished).unwrap().1
}

#[test]
fn compressed_files_hold_the_same_records_on_any_number_of_threads() {
    let root = tempfile::tempdir().unwrap();
    let inputs = [put(root.path(), "a.warc", pages(3, 900_000).concat())];
    let expected = run(&inputs, Format::Json, 1).0.into_bytes();
    let kinds: [(_, _, Pack); 3] = [
        (Compression::None, ".jsonl", <[u8]>::to_vec),
        (Compression::Zstd, ".jsonl.zst", |bytes| zstd::decode_all(bytes).unwrap()),
        (Compression::Gzip, ".jsonl.gz", |bytes| {
            let mut plain = Vec::new();
            flate2::read::MultiGzDecoder::new(bytes).read_to_end(&mut plain).unwrap();
            plain
        }),
    ];
    for (compression, extension, decompress) in kinds {
        let [one, three] = [1, 3].map(|jobs| {
            let folder = root.path().join(format!("{jobs}{extension}"));
            write(&inputs, &folder, compression, jobs);
            outputs(&folder)
        });
        assert!(one == three && one.len() == 1);
        let (name, bytes) = one.first_key_value().unwrap();
        assert!(name.starts_with("a.warc-") && name.ends_with(extension), "{name}");
        assert!(decompress(bytes) == expected);
    }
}

#[test]
fn a_rerun_does_only_what_is_missing_or_changed() {
    let root = tempfile::tempdir().unwrap();
    for name in ["a/index.html", "b/index.html", "c/index.html", "d/index.html"] {
        put(root.path(), name, name);
    }
    put(root.path(), "style.css", "p {}");
    let (inputs, folder) = ([root.path().into()], root.path().join("out"));
    assert_eq!(write(&inputs, &folder, Compression::None, 2).pages, 4);
    let first = outputs(&folder);
    assert_eq!(first.len(), 4);

    let again = write(&inputs, &folder, Compression::None, 2);
    assert_eq!((again.pages, finished(&again)), (0, 4));

    let mut names = first.keys().map(|name| folder.join(name));
    fs::remove_file(names.next().unwrap()).unwrap();
    fs::write(names.next().unwrap(), "").unwrap();
    assert_eq!(write(&inputs, &folder, Compression::None, 1).pages, 2);
    assert_eq!(outputs(&folder), first);

    put(root.path(), "a/index.html", "now it is longer than before");
    assert_eq!(write(&inputs, &folder, Compression::None, 1).pages, 1);
    assert_eq!(outputs(&folder).len(), 4);

    put(root.path(), "a/index.html", "%PDF-");
    assert_eq!(write(&inputs, &folder, Compression::None, 1).refused, 1);
    assert_eq!(outputs(&folder).len(), 3);
}

#[test]
fn a_rerun_does_not_hide_damage() {
    let root = tempfile::tempdir().unwrap();
    let inputs = [put(root.path(), "cut.warc", &pages(2, 200).concat()[..900])];
    for pages in [2, 0] {
        let counts = write(&inputs, &root.path().join("out"), Compression::None, 1);
        assert_eq!((counts.pages, counts.damaged), (pages, 1));
    }
}

#[test]
fn other_options_pipes_and_a_second_writer_are_turned_away() {
    let root = tempfile::tempdir().unwrap();
    let (inputs, folder) = ([put(root.path(), "a.html", "a")], root.path().join("out"));
    let conflict = |options, inputs: &[PathBuf], compression| match Run::new(options, Format::Json)
        .to_directory(inputs, &folder, compression, |_| {})
    {
        Err(RunError::Conflict(message)) => message,
        other => panic!("{other:?}"),
    };
    let run = Run::new(Options::default(), Format::Json);
    let mut busy = String::new();
    let second = |_: tagsift_extract::Event<'_>| {
        busy = conflict(Options::default(), &inputs, Compression::None)
    };
    run.to_directory(&inputs, &folder, Compression::None, second).unwrap();
    assert!(busy.contains("another run"));

    let mut titles = Options::default();
    titles.fields = Field::Title.into();
    assert!(conflict(titles, &inputs, Compression::None).contains("other options"));
    assert!(conflict(Options::default(), &inputs, Compression::Gzip).contains("other options"));
    assert!(conflict(Options::default(), &["-".into()], Compression::None).contains("pipe"));
}
