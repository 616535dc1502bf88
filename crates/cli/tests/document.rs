//! The commands that read one document: `tokens`, `check`, `trace` and `tree`.

use std::io::{Read, Write};
use std::path::Path;
use std::process::Stdio;

use tagsift_testkit::{command, data, suite};

/// The exit status, standard output and standard error.
fn run(arguments: &[&str], input: impl AsRef<[u8]>) -> (i32, String, String) {
    let mut child = command(env!("CARGO_BIN_EXE_tagsift")).args(arguments).spawn().unwrap();
    let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref());
    let output = std::thread::scope(|scope| {
        // A refusal may close the pipe early.
        scope.spawn(move || input.chunks(1000).try_for_each(|chunk| stdin.write_all(chunk)));
        child.wait_with_output().unwrap()
    });
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

#[test]
fn tokens_are_json_lines() {
    let html =
        r#"<!DOCTYPE html><a href="/x" b>"hi"</a><!--c--><?php echo 1 ?><svg/><svg><![CDATA[d]]>"#;
    let expected = r#"{"type":"doctype","name":"html","public_id":null,"system_id":null,"force_quirks":false,"span":[0,15]}
{"type":"start_tag","name":"a","attributes":{"href":"/x","b":""},"self_closing":false,"span":[15,30]}
{"type":"character","data":"\"hi\"","span":[30,34]}
{"type":"end_tag","name":"a","span":[34,38]}
{"type":"comment","data":"c","span":[38,46]}
{"type":"processing_instruction","target":"php","data":"echo 1 ","span":[46,61]}
{"type":"start_tag","name":"svg","attributes":{},"self_closing":true,"span":[61,67]}
{"type":"start_tag","name":"svg","attributes":{},"self_closing":false,"span":[67,72]}
{"type":"cdata","data":"d","span":[72,85]}
"#;
    assert_eq!(run(&["tokens"], html), (0, expected.into(), String::new()));
}

#[test]
fn any_text_of_any_length_is_one_valid_line() {
    let characters: String = ('\0'..'\u{100}').filter(|it| !"<&\r".contains(*it)).collect();
    let mut texts: Vec<String> = (0..70).map(|len| "x".repeat(len) + "\"").collect();
    texts.extend(characters.chars().map(|it| format!("ab{it}")));
    texts.push(characters.repeat(1000));
    let (_, output, _) = run(&["tokens", "--encoding", "utf-8"], texts.join("<br>"));
    let lines = output
        .lines()
        .step_by(2)
        .map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
    assert!(lines.map(|line| line["data"].as_str().unwrap().to_owned()).eq(texts));
}

#[test]
fn no_command_prints_a_control_character() {
    let html =
        "<meta charset=utf-8><a\x1b \x07='\u{9b}&#13;'>\x1b[2J\x7f<!--\x08--><!DOCTYPE \x1b>";
    for arguments in [
        &["tokens"][..],
        &["check"],
        &["check", "--json"],
        &["trace"],
        &["tree"],
        &["tokens", "\x1b[2J"],
    ] {
        let (_, output, errors) = run(arguments, html);
        let printed = output + &errors;
        assert!(
            !printed.is_empty() && !printed.contains(|it: char| it.is_control() && it != '\n'),
            "{printed:?}"
        );
    }
}

#[test]
fn every_command_decodes_its_input() {
    for command in ["tokens", "trace", "tree"] {
        for (arguments, input) in [
            (&[command][..], &b"<meta charset=koi8-r>\xC4"[..]),
            (&[command, "--content-type", "text/html; charset=koi8-r"], b"<meta charset=gbk>\xC4"),
            (&[command, "--encoding", "koi8-r", "--content-type", "charset=gbk"], b"\xC4"),
            (&[command, "-"], b"\xFF\xFE\x34\x04"),
        ] {
            assert!(run(arguments, input).1.contains('д'), "{arguments:?}");
        }
    }
}

#[test]
fn a_missing_file_is_named_and_a_wrong_call_exits_with_2() {
    for command in ["tokens", "check", "trace", "tree"] {
        let (status, output, errors) = run(&[command, "no-such.html"], "");
        assert!(
            status == 1 && output.is_empty() && errors.starts_with("tagsift: no-such.html: "),
            "{errors}"
        );
        assert_eq!(run(&[command, "--encoding", "no-such"], "").0, 2);
    }
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "<br a a>".repeat(100_000)).unwrap();
    for name in ["tokens", "check", "trace", "tree"] {
        let mut child = command(env!("CARGO_BIN_EXE_tagsift"))
            .arg(name)
            .arg(file.path())
            .stdin(Stdio::null())
            .spawn()
            .unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
        let output = child.wait_with_output().unwrap();
        let status = i32::from(name == "check");
        assert_eq!((output.status.code(), &*output.stderr), (Some(status), &b""[..]), "{name}");
    }
}

#[test]
fn a_limit_is_refused_by_name() {
    let (status, output, errors) =
        run(&["tokens", "--max-token-len", "10"], "a<!-- a long comment -->");
    assert_eq!((status, output.lines().count()), (1, 1));
    assert_eq!(
        errors,
        "tagsift: <stdin>: the token at byte 1 is longer than the limit of 10 bytes; see --max-token-len\n"
    );
    let (status, _, errors) = run(&["tree", "--max-depth", "2"], "<div><div><div>");
    assert!(
        status == 1 && errors.contains("at byte 10") && errors.contains("--max-depth"),
        "{errors}"
    );
}

#[test]
fn check_prints_each_error_with_its_place() {
    assert_eq!(run(&["check"], "<p>fine"), (0, String::new(), String::new()));
    let html = "<p>\r\n <a b b>&amp";
    let plain = "<stdin>:2:8: duplicate-attribute\n<stdin>:2:13: missing-semicolon-after-character-reference\n";
    assert_eq!(run(&["check"], html), (1, plain.into(), String::new()));
    let (status, output, errors) = run(&["check", "--json", "no-such.html", "-"], html);
    let first =
        r#"{"file":"<stdin>","line":2,"column":8,"offset":12,"code":"duplicate-attribute"}"#;
    assert!(
        status == 1 && output.starts_with(first) && errors.contains("no-such.html"),
        "{output}"
    );
}

#[test]
fn the_walk_through_in_the_docs_is_what_trace_prints() {
    let page = include_str!("../../../docs/state-machine.md").replace("\r\n", "\n");
    let html = page.split_once("printf '").unwrap().1.split_once("' | tagsift trace").unwrap().0;
    let shown: String =
        page.split("```text\n").skip(1).map(|block| block.split_once("```").unwrap().0).collect();
    assert_eq!(run(&["trace"], html).1, shown);
}

#[test]
fn tree_prints_the_dom() {
    let expected = "| <html>\n|   <head>\n|   <body>\n|     \"a\"\n|     <table>\n|       <template>\n\
                    |         content\n|           <svg svg>\n|             viewBox=\"0\"\n";
    assert_eq!(run(&["tree"], "<table>a<template><svg viewbox=0>").1, expected);
    assert_eq!(run(&["tree", "--fragment", "TR"], "<td><?a b>").1, "| <td>\n|   <?a b?>\n");
    assert_eq!(run(&["tree", "--fragment", "svg path"], "<a>").1, "| <svg a>\n");
    assert_eq!(run(&["tree", "--fragment", "xml a"], "").0, 2);
}

#[test]
fn tree_prints_the_trees_of_the_suite() {
    let Some(folder) = data::find("html5lib-tests/tree-construction") else { return };
    for case in suite::cases(&folder).iter().step_by(3) {
        let (html, expected) = (case.text("data").unwrap(), case.tree());
        // The command escapes control characters, and the suite predates processing instructions.
        let has_controls = expected.contains(|it: char| it.is_control() && !"\n\t".contains(it));
        if !has_controls && !html.contains("<?") {
            let mut arguments = vec!["tree", "--encoding", "utf-8"];
            arguments.extend(case.setups().next().unwrap().scripting.then_some("--scripting"));
            arguments
                .extend(case.text("document-fragment").iter().flat_map(|it| ["--fragment", it]));
            assert_eq!(run(&arguments, html).1, expected, "{html:?}");
        }
    }
}

#[test]
fn a_legacy_page_gives_the_same_from_a_file_and_a_pipe() {
    let Some(folder) = data::find("pages/legacy") else { return };
    for (path, bytes) in data::pages(&folder) {
        let from_file = run(&["tokens", Path::to_str(&path).unwrap()], "");
        assert!(from_file.0 == 0 && from_file == run(&["tokens"], bytes), "{path:?}");
    }
}
