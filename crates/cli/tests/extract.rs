//! The commands `extract`, `links`, `text` and `completions`, run as a user runs them.

use std::collections::BTreeMap;
use std::fs;
use std::io::{Read, Write};
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

const CRAWL: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/crawl.warc.gz");

fn tagsift(arguments: &[&str]) -> Command {
    let mut command = tagsift_testkit::command(env!("CARGO_BIN_EXE_tagsift"));
    command.args(arguments);
    command
}

/// The exit status, standard output and standard error.
fn run(arguments: &[&str], input: &[u8]) -> (i32, String, String) {
    let mut child = tagsift(arguments).spawn().unwrap();
    // A wrong call ends before it reads.
    let _ = child.stdin.take().unwrap().write_all(input);
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

fn records(lines: &str) -> Vec<Value> {
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn the_example_archive_gives_records_and_a_summary() {
    let (status, output, summary) = run(&["extract", "--fields", "title,url,status", CRAWL], b"");
    assert_eq!(status, 0);
    let expected = [
        json!({"url": "https://tea.example/", "status": 200, "title": "The Tea Shed"}),
        json!({"url": "https://tea.example/brewing/green.html", "status": 200, "title": "Brewing green tea"}),
        json!({"url": "https://tea.example/de/", "status": 200, "title": "Grüner Tee"}),
    ];
    assert_eq!(records(&output), expected);
    let counts =
        "3 pages; skipped 5 of other record types, 1 not HTML, 1 with other statuses; no damage";
    assert!(summary.contains(counts) && summary.ends_with("MB/s\n"), "{summary}");

    let missing = run(&["extract", "-q", "-f", "title", "--status", "404", CRAWL], b"");
    assert_eq!(missing, (0, "{\"title\":\"Not found\"}\n".into(), String::new()));
}

#[test]
fn an_archive_on_a_pipe_gives_what_the_file_gives() {
    let piped = run(&["links", "-q"], &fs::read(CRAWL).unwrap());
    assert_eq!(piped, run(&["links", "-q", CRAWL], b""));
    assert!(piped.1.ends_with("\nhttps://tea.example/suche?q=gr%FCn\n"));
}

#[test]
fn a_single_document_takes_its_address_type_and_encoding() {
    let utf16: Vec<u8> = "Привет".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(run(&["text", "--encoding", "utf-16le"], &utf16).1, "Привет\n\n");
    let page = b"<p>\xe4<a href=?\xe4>";
    let output = |arguments: &[&str]| run(arguments, page).1;
    assert_eq!(output(&["text", "--content-type", "text/html; charset=koi8-r"]), "Д\n\n");
    assert_eq!(output(&["links", "--encoding", "latin1"]), "?ä\n");
    assert_eq!(
        output(&["links", "--encoding", "latin1", "--url", "http://a.example"]),
        "http://a.example/?%E4\n"
    );
}

#[test]
fn damage_and_refusals_give_status_1() {
    let archive = fs::read(CRAWL).unwrap();
    let (status, output, messages) = run(&["extract", "-f", "truncated"], &archive[..2100]);
    assert_eq!((status, &*output), (1, "{\"truncated\":false}\n{\"truncated\":true}\n"));
    assert!(messages.starts_with("tagsift: -: offset 1446: "), "{messages}");

    let (status, output, messages) = run(&["text", "--max-page-size", "0.2kB", CRAWL], b"");
    assert_eq!((status, &*output), (1, "Nicht zu heiß aufgießen. Mehr darüber\n\n"));
    assert!(
        messages.contains("larger than 200 bytes") && messages.contains("2 refused"),
        "{messages}"
    );
}

#[test]
fn a_wrong_call_gives_status_2_and_its_cause() {
    for (arguments, cause) in [
        (&["extract", "--fields", "titel"][..], "the fields are id,url"),
        (&["extract", "--status", "ok"], "404, 3xx"),
        (&["extract", "--jobs", "0"], "--jobs"),
        (&["extract", "--compress", "gzip"], "--output-dir"),
        (&["extract", "--output-dir", "unused"], "standard input is a pipe"),
        (&["links", "--url", "example.com"], "whole address"),
        (&["links", "--url", "data://example.com/"], "whole address"),
        (&["links", "--url", "https://example.com", "a", "b"], "single document"),
    ] {
        let (status, output, message) = run(arguments, b"");
        assert_eq!((status, &*output), (2, ""), "{arguments:?}");
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let mut child = tagsift(&["extract"]).args([CRAWL; 500]).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn a_closed_pipe_does_not_hide_a_problem() {
    let mut child = tagsift(&["extract", "missing"]).args([CRAWL; 500]).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
    assert_eq!(child.wait_with_output().unwrap().status.code(), Some(1));
}

#[test]
fn bare_text_is_a_page_on_a_pipe_or_when_labelled() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("notes");
    fs::write(&file, "just words").unwrap();
    let file = file.to_str().unwrap();
    assert_eq!(run(&["text"], b"just words").1, "just words\n\n");
    assert_eq!(run(&["text", "--content-type", "text/html", file], b"").1, "just words\n\n");
    let (status, output, message) = run(&["text", file], b"");
    assert!(status == 1 && output.is_empty() && message.contains("no markup"), "{message}");
}

#[test]
fn messages_show_no_control_character_raw() {
    let hostile = "w\x1b]0;x\x07\u{202e}\u{9b}";
    for arguments in [
        &["tokens", "a.html", hostile][..],
        &[hostile],
        &["extract", &format!("--{hostile}")],
        &["extract", "--max-page-size", hostile],
        &["extract", "--url", hostile],
        &["extract", hostile],
        &["check", hostile],
    ] {
        let output = tagsift(arguments).env("CLICOLOR_FORCE", "1").output().unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(message.contains(r"w\u{1b}]0;x\u{7}\u{202e}\u{9b}"), "{message:?}");
        assert!(!message.contains(['\x07', '\u{202e}', '\u{9b}']), "{message:?}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_a_clear_error() {
    let full = fs::File::create("/dev/full").unwrap();
    let output = tagsift(&["extract", CRAWL]).stdout(full).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(
        String::from_utf8(output.stderr)
            .unwrap()
            .contains("cannot write the output: No space left")
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_name_need_not_be_utf_8() {
    use std::os::unix::ffi::OsStrExt;
    let folder = tempfile::tempdir().unwrap();
    for name in [b"caf\xe9\n.html", b"caf\xe8\n.html"] {
        fs::copy(CRAWL, folder.path().join(std::ffi::OsStr::from_bytes(name))).unwrap();
    }
    let out = folder.path().join("out");
    assert!(
        tagsift(&["extract", "-o"]).args([&out, folder.path()]).output().unwrap().status.success()
    );
    assert_eq!(files(&out).keys().filter(|name| name.starts_with("caf--.html-")).count(), 2);
}

fn files(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let entries = fs::read_dir(folder).unwrap().map(Result::unwrap);
    entries
        .map(|entry| (entry.file_name().into_string().unwrap(), fs::read(entry.path()).unwrap()))
        .collect()
}

#[test]
fn a_killed_run_started_again_gives_the_same_files() {
    let root = tempfile::tempdir().unwrap();
    let inputs = root.path().join("in");
    fs::create_dir(&inputs).unwrap();
    for number in 0..6 {
        fs::write(inputs.join(format!("{number}.warc.gz")), fs::read(CRAWL).unwrap().repeat(800))
            .unwrap();
    }
    let start = |out: &Path| {
        tagsift(&["extract", "--compress", "gzip", "-o"]).args([out, &inputs]).spawn().unwrap()
    };
    let (whole, resumed) = (root.path().join("whole"), root.path().join("resumed"));
    assert!(start(&whole).wait().unwrap().success());

    let mut child = start(&resumed);
    let entries = || fs::read_dir(&resumed).map_or(0, Iterator::count);
    while entries() < 4 && child.try_wait().unwrap().is_none() {
        std::thread::yield_now();
    }
    child.kill().unwrap();
    child.wait().unwrap();
    let expected = files(&whole);
    for (name, content) in files(&resumed).iter().filter(|(name, _)| !name.starts_with('.')) {
        assert!(expected[name] == *content, "{name} appeared before it was complete");
    }
    let summary = String::from_utf8(start(&resumed).wait_with_output().unwrap().stderr).unwrap();
    assert!(summary.contains("finished earlier"), "{summary}");
    assert!(files(&resumed) == expected);
}

#[test]
fn completions_know_the_options() {
    for shell in ["bash", "zsh", "fish"] {
        let (status, script, _) = run(&["completions", shell], b"");
        assert!(status == 0 && script.contains("output-dir"), "{shell}");
    }
}
