//! Sites that were saved to a folder, and pages that were saved as MHTML.

use std::path::Path;

use tagsift_extract::{Format, Options, Record, Run};

use crate::bundles::tar;
use crate::run::put;

/// The records and the messages.
fn records(input: &Path, url: Option<&str>) -> (Vec<Record>, Vec<String>) {
    let mut options = Options::default();
    options.url = url.map(String::from);
    let (mut records, mut messages) = (Vec::new(), Vec::new());
    for outcome in Run::new(options, Format::Json).records(vec![input.into()]).unwrap() {
        match outcome {
            Ok(record) => records.push(record),
            Err(problem) => messages.push(problem.to_string()),
        }
    }
    (records, messages)
}

#[test]
#[cfg(unix)]
fn each_file_has_its_address_below_that_of_the_folder() {
    let root = tempfile::tempdir().unwrap();
    let files = ["a b/100%#.html", "docs/index.php?id=4&q=a%20b", "tea"];
    let files = files.map(|name| (name, b"<a href=next>".to_vec()));
    files.iter().for_each(|(name, page)| drop(put(&root.path().join("site"), name, page)));
    for input in [root.path().join("site"), put(root.path(), "site.tar", tar(&files))] {
        for url in ["https://a.example/x", "https://me:hush@a.example/x/"] {
            let (records, _) = records(&input, Some(url));
            let below = |url: &str| url.strip_prefix("https://a.example/x/").unwrap().to_owned();
            let urls = Vec::from_iter(records.iter().map(|it| below(it.url.as_ref().unwrap())));
            assert_eq!(urls, ["a%20b/100%25%23.html", "docs/index.php?id=4&q=a%20b", "tea"]);
            let links = Vec::from_iter(records.iter().flat_map(|it| it.links.keys()).map(below));
            assert_eq!(links, ["a%20b/next", "docs/next", "next"]);
        }
    }
}

#[test]
fn a_file_is_a_page_by_its_content_unless_its_name_speaks_against_it() {
    for (name, content, is_page) in [
        ("about", "<main>a", true),
        ("v1.2", "Debug: on\n<!doctype html>a", true),
        ("index.aspx@id=1", "<nav>a", true),
        ("john.doe", "Notice: x in a.php on line 3\n<html>a", true),
        ("book.xml", "<article>a", false),
        ("README.md", "Use\n<!doctype html>", false),
        ("feed", "<?xml version='1.0'?><rss><![CDATA[<html><p>", false),
        ("js", "write('<html><body>')", false),
        ("script", "#!/bin/sh\ncat <<E\n<html>", false),
        ("error_log", "PHP Warning: x in a.php on line 3\n", false),
    ] {
        let folder = tempfile::tempdir().unwrap();
        put(folder.path(), name, content);
        let (records, messages) = records(folder.path(), None);
        assert_eq!((records.len(), messages.len()), (is_page.into(), 0), "{name}");
    }
}

#[test]
fn mhtml_gives_its_root_part_under_its_own_url() {
    let file = "From: <Saved>\nContent-Type: multipart/related;\n boundary=b; start=\"<2>\"\n\n\
        --b\nContent-Type: text/html\nContent-Location: https://a.example/frame\n\n<p>frame\n\
        --b\nContent-Type: text/html; charset=koi8-r\nContent-ID: <2>\n\
        Content-Transfer-Encoding: quoted-printable\nContent-Location: https://a.example/x/\n\n\
        <a href=3Dy>=E4=\na</a> end\n--b--\n";
    let folder = tempfile::tempdir().unwrap();
    for content in [file.into(), file.replace('\n', "\r\n"), format!("\u{feff}{file}")] {
        put(folder.path(), "a.mht", content);
        let (records, messages) = records(folder.path(), None);
        assert_eq!((records.len(), messages.len()), (1, 0));
        assert_eq!(
            (records[0].text.as_deref(), records[0].truncated),
            (Some("Дa end"), Some(false))
        );
        assert!(records[0].links.keys().eq(["https://a.example/x/y"]));
    }
    put(folder.path(), "a.mht", &file[..file.len() - 10]);
    let (records, messages) = records(folder.path(), None);
    assert_eq!((records[0].truncated, messages.len()), (Some(true), 1));
}
