//! From the paths that a user names to the files under them, each once.

use std::collections::{HashMap, HashSet};
use std::fs::{File, Metadata};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::slice;
use std::sync::Arc;

use walkdir::WalkDir;
use xxhash_rust::xxh3::xxh3_64;

use crate::budget::Lease;
use crate::input::{self, Content};
use crate::reader::{Expect, Reader, is_named_page};
use crate::{Options, Problem};

pub(super) struct Input {
    pub(super) path: PathBuf,
    pub(super) source: Arc<str>,
    /// `None` for what can be read only once, such as a pipe.
    pub(super) file: Option<Metadata>,
    expect: Expect,
}

impl Input {
    fn new(path: PathBuf, file: Option<Metadata>, expect: Expect) -> Self {
        Self { source: path.to_string_lossy().into(), path, file, expect }
    }

    pub(super) fn size(&self) -> Option<u64> {
        self.file.as_ref().map(Metadata::len)
    }

    pub(super) fn open(
        &self,
        options: &Options,
        lease: Lease,
    ) -> Result<Reader<Box<dyn Read>>, Problem> {
        let bytes: Box<dyn Read> = match is_stdin(&self.path) {
            true => Box::new(io::stdin().lock()),
            false => {
                Box::new(File::open(&self.path).map_err(|e| Problem::unreadable(&self.source, e))?)
            }
        };
        Ok(Reader::open(bytes, self.source.clone(), self.expect, options, lease))
    }

    /// Whether its content shows that it is to be read, whatever it is called.
    fn speaks_for_itself(&self) -> bool {
        let content = |file| input::open(file, false, Lease::default()).1;
        File::open(&self.path)
            .is_ok_and(|file| matches!(content(file), Content::Html | Content::Warc))
    }
}

pub(super) fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

pub(super) enum Found {
    Input(Input),
    /// A file that has been found before.
    Duplicate,
    Problem(Problem),
}

/// The inputs in some paths, with each folder's files in the order of their names.
pub(super) struct Walk<'a> {
    paths: slice::Iter<'a, PathBuf>,
    /// The folder that is being read.
    folder: Option<(&'a Path, walkdir::IntoIter)>,
    /// The canonical path of the output folder, which is entered only if it is named.
    output: Option<PathBuf>,
    folders: HashSet<PathBuf>,
    files: HashMap<Identity, Sighting>,
}

/// How a file was first found.
#[derive(Clone, Copy)]
struct Sighting {
    /// The hash of its path, if the user named it.
    named: Option<u64>,
    /// Whether it was taken for a page whatever its content.
    vouched_for: bool,
}

impl<'a> Walk<'a> {
    pub(super) fn new(paths: &'a [PathBuf], output: Option<PathBuf>) -> Self {
        let (folders, files) = Default::default();
        Self { paths: paths.iter(), folder: None, output, folders, files }
    }

    fn named(&mut self, path: &'a Path) -> Option<Found> {
        Some(match path.metadata() {
            _ if is_stdin(path) => Found::Input(Input::new(path.into(), None, Expect::Piped)),
            Ok(found) if found.is_dir() => {
                // Paths in one folder differ only in their names, and comparing them whole is much faster.
                let entries = WalkDir::new(path)
                    .follow_links(true)
                    .sort_by(|a, b| a.path().as_os_str().cmp(b.path().as_os_str()));
                self.folder = Some((path, entries.into_iter()));
                return None;
            }
            Ok(found) if found.is_file() => self.file(path.into(), found, Expect::Either),
            Ok(_) => Found::Input(Input::new(path.into(), None, Expect::Piped)),
            Err(error) => unreadable(path, error),
        })
    }

    /// Takes one step in the folder that is being read.
    fn in_folder(&mut self) -> Option<Found> {
        let (root, entries) = self.folder.as_mut()?;
        match entries.next() {
            None => self.folder = None,
            Some(Ok(entry)) if entry.file_type().is_dir() => {
                let path = entry.path().canonicalize().ok()?;
                let is_output = entry.depth() > 0 && self.output.as_ref() == Some(&path);
                if is_output || !self.folders.insert(path) {
                    entries.skip_current_dir();
                }
            }
            Some(Ok(entry)) if entry.file_type().is_file() => {
                return Some(match entry.path().metadata() {
                    Ok(file) => self.file(entry.into_path(), file, Expect::Anything),
                    Err(error) => unreadable(entry.path(), error),
                });
            }
            Some(Ok(_)) => {}
            // What a link back to a parent folder leads to is read anyway.
            Some(Err(error)) if error.loop_ancestor().is_some() => {}
            Some(Err(error)) => {
                let path = error.path().unwrap_or(root).to_owned();
                return Some(unreadable(&path, error.into_io_error()?));
            }
        }
        None
    }

    fn file(&mut self, path: PathBuf, file: Metadata, expect: Expect) -> Found {
        let identity = identity(&path, &file);
        let input = Input::new(path, Some(file), expect);
        let named = (expect == Expect::Either).then(|| xxh3_64(input.source.as_bytes()));
        let now = Sighting { named, vouched_for: named.is_some() || is_named_page(&input.source) };
        if let Some(first) = self.files.get(&identity) {
            // Whoever writes the same path twice wants it twice, but a folder has one file for it.
            let repeated = named.is_some() && first.named == named && self.output.is_none();
            let was_skipped = now.vouched_for && !first.vouched_for && !input.speaks_for_itself();
            if !repeated && !was_skipped {
                return Found::Duplicate;
            }
        }
        self.files.insert(identity, now);
        Found::Input(input)
    }
}

impl Iterator for Walk<'_> {
    type Item = Found;

    fn next(&mut self) -> Option<Found> {
        loop {
            let found = match self.folder {
                Some(_) => self.in_folder(),
                None => {
                    let path = self.paths.next()?;
                    self.named(path)
                }
            };
            if found.is_some() {
                return found;
            }
        }
    }
}

fn unreadable(path: &Path, error: io::Error) -> Found {
    Found::Problem(Problem::unreadable(&path.to_string_lossy(), error))
}

/// What all the names of a file have in common.
#[cfg(unix)]
type Identity = [u64; 3];
#[cfg(not(unix))]
type Identity = PathBuf;

#[cfg(unix)]
fn identity(_path: &Path, file: &Metadata) -> Identity {
    use std::os::unix::fs::MetadataExt;
    // Some network file systems make up their inode numbers, and repeat them.
    let stamp = [file.len(), file.mtime().cast_unsigned(), file.mtime_nsec().cast_unsigned()];
    [file.dev(), file.ino(), xxh3_64(stamp.map(u64::to_le_bytes).as_flattened())]
}

#[cfg(not(unix))]
fn identity(path: &Path, _file: &Metadata) -> Identity {
    path.canonicalize().unwrap_or_else(|_| path.into())
}

/// The size in bytes of the files in `paths` and its folders. `None` if one is a pipe.
pub fn total_size(paths: &[PathBuf]) -> Option<u64> {
    let size = |found| if let Found::Input(input) = found { input.size() } else { Some(0) };
    Walk::new(paths, None).map(size).sum()
}
