//! Output folders and reruns.

use std::collections::BTreeMap;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};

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
    assert_eq!(first.len(), 1);

    let again = write(&inputs, &folder, Compression::None, 2);
    assert_eq!((again.pages, finished(&again)), (0, 4));

    let part = folder.join(first.keys().next().unwrap());
    fs::remove_file(&part).unwrap();
    assert_eq!(write(&inputs, &folder, Compression::None, 1).pages, 4);
    assert_eq!(outputs(&folder), first);
    fs::write(&part, &fs::read(&part).unwrap()[..500]).unwrap();
    assert_eq!(write(&inputs, &folder, Compression::None, 1).pages, 4);
    assert!(outputs(&folder).values().eq(first.values()));
}

#[test]
fn a_page_that_changes_leaves_the_file_that_it_shared() {
    let root = tempfile::tempdir().unwrap();
    let (inputs, folder) = ([root.path().join("in")], root.path().join("out"));
    for name in ["a", "b", "c", "d"] {
        put(&inputs[0], &format!("{name}.html"), name);
    }
    for (name, content, pages, expected) in [
        ("e.html", b"e".to_vec(), 5, "a b c d e"),
        ("b.html", b"bb".to_vec(), 1, "a bb c d e"),
        ("d.html", b"%PDF-".to_vec(), 0, "a bb c e"),
        ("a.html", pages(1, 0).concat(), 1, "bb c e end"),
        ("a.html", b"aaa".to_vec(), 1, "aaa bb c e"),
        ("b.html", b"bbb".to_vec(), 1, "aaa bbb c e"),
    ] {
        put(&inputs[0], name, content);
        let run = Run::new(Options::default(), Format::Text);
        for pages in [pages, 0] {
            let counts = run.to_directory(&inputs, &folder, Compression::Zstd, |_| {}).unwrap();
            let all =
                outputs(&folder).into_values().flat_map(|it| zstd::decode_all(&it[..]).unwrap());
            let all = String::from_utf8(all.collect()).unwrap();
            let mut words = Vec::from_iter(all.split_whitespace());
            words.sort_unstable();
            assert_eq!((counts.pages, &*words.join(" ")), (pages, expected));
        }
    }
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

/// Pages that differ in nothing but their folder and their content.
fn twins(folder: &Path, names: &[&str]) {
    for name in names {
        let file =
            fs::File::options().write(true).open(put(folder, &format!("{name}/a.html"), name));
        file.unwrap().set_modified(UNIX_EPOCH + Duration::from_secs(1)).unwrap();
    }
}

#[test]
fn a_rerun_knows_its_inputs_after_a_move() {
    let root = tempfile::tempdir().unwrap();
    let [old, new, apart] = ["old", "new", "apart"].map(|name| root.path().join(name));
    let rerun = |top: &Path, out: &Path| {
        let counts = write(&[top.join("in")], out, Compression::None, 1);
        let rows = outputs(out).into_values().flatten().filter(|&byte| byte == b'\n').count();
        (counts.pages, finished(&counts), rows)
    };
    twins(&old.join("in"), &["a", "b"]);
    assert_eq!(rerun(&old, &old.join("out")), (2, 0, 2));
    fs::rename(&old, &new).unwrap();
    put(&new, "in/b/a.html", "changed");
    twins(&new.join("in"), &["c"]);
    assert_eq!(rerun(&new, &new.join("out")), (2, 1, 3));
    fs::rename(new.join("out"), &apart).unwrap();
    assert_eq!(rerun(&new, &apart), (0, 3, 3));
}

#[test]
fn a_folder_that_version_0_1_0_began_resumes_even_after_a_move() {
    for last_name in ["old", "new"] {
        let root = tempfile::tempdir().unwrap();
        let [old, new] =
            ["old", last_name].map(|name| root.path().canonicalize().unwrap().join(name));
        twins(&old.join("in"), &["a", "b"]);
        let source = old.join("in").join("b").join("a.html").display().to_string();
        let name = format!("a.html-{:016x}.jsonl", xxhash_rust::xxh3::xxh3_64(source.as_bytes()));
        let row = format!("{{\"source\":\"{source}\"}}\n");
        let journal = format!(
            "output .jsonl; fields id,url,date,status,truncated,source,offset,length,encoding,title,\
             lang,canonical,meta,json_ld,text,links,resources; status 200-299; max page size 67108864\n\
             {name}\t1@1000000000\t{}\t0\n",
            row.len()
        );
        put(&old.join("out"), &name, &row);
        put(&old.join("out"), ".tagsift-journal", journal);
        fs::rename(&old, &new).unwrap();
        for expected in [(1, 1), (0, 2)] {
            let counts = write(&[new.join("in")], &new.join("out"), Compression::None, 1);
            assert_eq!((counts.pages, finished(&counts)), expected, "{last_name}");
        }
        let files = outputs(&new.join("out"));
        assert!(files.len() == 2 && files[&name] == row.as_bytes());
        assert!(files.values().any(|rows| String::from_utf8_lossy(rows).contains(r#""text":"a""#)));
        put(&new, "in/b/a.html", "changed");
        assert_eq!(write(&[new.join("in")], &new.join("out"), Compression::None, 1).pages, 1);
        assert!(!outputs(&new.join("out")).contains_key(&name));
    }
}

#[test]
fn a_run_never_reads_its_own_output() {
    let root = tempfile::tempdir().unwrap();
    put(root.path(), "a.html", "&lt;p>text that looks like a page");
    let run = Run::new(Options::default(), Format::Text);
    for pages in [1, 0] {
        let mut inputs = vec![root.path().to_owned()];
        inputs.extend(outputs(root.path()).keys().map(|name| root.path().join(name)));
        let counts = run.to_directory(&inputs, root.path(), Compression::None, |_| {}).unwrap();
        assert_eq!((counts.pages, counts.problems(), outputs(root.path()).len()), (pages, 0, 2));
    }
}
