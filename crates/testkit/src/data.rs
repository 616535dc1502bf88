//! Other people's suites, pages and archives, found through `TAGSIFT_DATA`.

use std::io::Write;
use std::path::{Path, PathBuf};

/// The file or folder `part` of the data. If it is missing, says that the test did not run.
///
/// # Panics
///
/// If it is missing and `CI` is set.
pub fn find(part: &str) -> Option<PathBuf> {
    let path = std::env::var_os("TAGSIFT_DATA").map(|root| Path::new(&root).join(part));
    let path = path.filter(|path| path.exists());
    if path.is_none() {
        did_not_run(&format!("$TAGSIFT_DATA/{part}"));
    }
    path
}

/// Says that this test lacks what it `needs`, or fails it if `CI` is set.
pub(crate) fn did_not_run(needs: &str) {
    let thread = std::thread::current();
    let message = format!("{}: needs {needs}", thread.name().unwrap_or("test"));
    assert!(std::env::var_os("CI").is_none(), "{message}");
    // The test harness captures `eprintln!`, but not a direct write.
    std::io::stderr().write_all(format!("DID NOT RUN {message}\n").as_bytes()).unwrap();
}

/// The files in and below `folder` whose extension is one of `extensions`, sorted. Never empty.
pub fn files(folder: &Path, extensions: &[&str]) -> Vec<PathBuf> {
    let (mut found, mut folders) = (Vec::new(), vec![folder.to_owned()]);
    while let Some(folder) = folders.pop() {
        for entry in folder.read_dir().unwrap_or_else(|error| panic!("{folder:?}: {error}")) {
            let path = entry.unwrap().path();
            let extension = path.extension().unwrap_or_default();
            if path.is_dir() {
                folders.push(path);
            } else if extensions.iter().any(|wanted| extension.eq_ignore_ascii_case(wanted)) {
                found.push(path);
            }
        }
    }
    assert!(!found.is_empty(), "no {extensions:?} files in {folder:?}");
    found.sort();
    found
}

/// The path and bytes of each page in `folder`.
pub fn pages(folder: &Path) -> impl Iterator<Item = (PathBuf, Vec<u8>)> + use<> {
    files(folder, &["html", "htm"]).into_iter().map(|path| {
        let bytes = std::fs::read(&path).unwrap();
        (path, bytes)
    })
}
