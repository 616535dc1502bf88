//! The commands `select`, `markdown` and `text`, and the options of `extract` that they share.

use std::io::Write;

const CRAWL: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/crawl.warc.gz");
const PAGE: &str = "<nav><a href=/>Home</a> <a href=/shop>Shop</a></nav><article><h1>Green <i>tea</i></h1>\
                    <p>Green tea turns bitter in boiling water, so let the kettle cool for a while.\
                    <p><a href=cup title='\x1b[2J'>Cup</a><img src=c.png alt=Cup><b hidden>Oops</b></article>";

/// The exit status, and standard output or, after a failure, standard error.
fn run(arguments: &[&str]) -> (i32, String) {
    let mut command = tagsift_testkit::command(env!("CARGO_BIN_EXE_tagsift"));
    let mut child = command.args(arguments).spawn().unwrap();
    // A wrong call ends before it reads.
    let _ = child.stdin.take().unwrap().write_all(PAGE.as_bytes());
    let output = child.wait_with_output().unwrap();
    let shown = if output.status.success() { output.stdout } else { output.stderr };
    (output.status.code().unwrap(), String::from_utf8(shown).unwrap())
}

#[test]
fn each_call_prints_its_part_of_the_page() {
    for (arguments, expected) in [
        (&["select", "h1"][..], "<h1>Green <i>tea</i></h1>\n"),
        (&["select", "h1", "--drop", "i"], "<h1>Green </h1>\n"),
        (&["select", "--text", "h1, nav"], "Home Shop\nGreen tea\n"),
        (&["select", "--attribute", "href", "a, h1"], "/\n/shop\ncup\n"),
        (&["select", "--attribute", "title", "a"], "\u{fffd}[2J\n"),
        (&["select", "table"], ""),
        (&["select", "-t", "head > title", CRAWL], "The Tea Shed\nBrewing green tea\nGrüner Tee\n"),
        (
            &["text", "--drop", "h1 + p", "--drop", "nav", "--keep-hidden"],
            "Green tea\nCup Oops\n\n",
        ),
        (
            &["markdown", "--drop", "nav, h1 + p", "--no-links", "--no-images"],
            "# Green *tea*\n\nCup\n\n",
        ),
        (
            &["markdown", "--drop", "article, a + a", "--url", "http://a.example"],
            "[Home](http://a.example/)\n\n",
        ),
        (
            &["extract", "-f", "url", "--select", "name=h1", "--select", "image=img@src"],
            "{\"url\":null,\"selected\":{\"name\":[\"Green tea\"],\"image\":[\"c.png\"]}}\n",
        ),
    ] {
        assert_eq!(run(arguments), (0, expected.into()), "{arguments:?}");
    }
}

#[test]
fn main_content_has_no_menu() {
    for command in ["text", "markdown"] {
        let (whole, main) = (run(&[command]).1, run(&[command, "--main"]).1);
        assert!(
            whole.contains("Shop") && main.contains("kettle") && !main.contains("Shop"),
            "{main}"
        );
    }
}

#[test]
fn a_wrong_call_names_its_fault() {
    for (arguments, fault) in [
        (&["select", "li:frist-child"][..], "column 3"),
        (&["select", "a\x1b["], "invalid selector"),
        (&["text", "--drop", "a >"], "ends too soon"),
        (&["extract", "--select", "h1"], "NAME=CSS"),
        (&["extract", "--select", "a=h1", "--select", "a=h2"], "twice"),
        (&["extract", "--fields", "selected"], "needs --select"),
    ] {
        let (status, message) = run(arguments);
        assert!(status == 2 && message.contains(fault) && !message.contains('\x1b'), "{message}");
    }
}

#[test]
fn an_output_folder_remembers_what_was_selected_and_dropped() {
    let folder = tempfile::tempdir().unwrap();
    let call = |more: &[&str]| {
        run(&[&["extract", CRAWL, "-o", folder.path().to_str().unwrap()], more].concat()).0
    };
    assert_eq!([call(&["-s", "a=h1"]), call(&["-s", "a=h1"])], [0, 0]);
    assert_eq!(
        [call(&["-s", "a=h1@id"]), call(&["-s", "a=h1", "--drop", "p"]), call(&[])],
        [2, 2, 2]
    );
}
