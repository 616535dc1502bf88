//! From the paths and URLs that a user names to the files under them, each once.

use std::collections::{HashMap, HashSet};
use std::fs::{File, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use std::slice;
use std::sync::OnceLock;

use walkdir::WalkDir;
use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

use super::address::{self, without_credentials};
use super::batch::Task;
use super::opened::Opened;
use crate::budget::Lease;
use crate::bundle::Bytes;
use crate::input::{self, Content, Hint, Meter, Metered};
use crate::label::{Expect, Label, Name, url_below};
use crate::{Options, Problem};

pub(super) struct Input {
    path: PathBuf,
    pub(super) label: Label,
    /// `None` for a URL, and for what can be read only once, such as a pipe.
    pub(super) file: Option<Metadata>,
    /// The file, if it was handed over open.
    handle: Option<File>,
    canonical: OnceLock<PathBuf>,
}

impl Input {
    pub(super) fn new(path: PathBuf, file: Option<Metadata>, expect: Expect) -> Self {
        let label = match address::as_url(&path).filter(|_| file.is_none()) {
            Some(url) => Label {
                name: Name::of(
                    Some(address::file_name(url))
                        .filter(|_| address::has_path(url))
                        .unwrap_or_default(),
                ),
                ..Label::new(without_credentials(url).into(), expect)
            },
            None => Label::new(path.to_string_lossy().into(), expect),
        };
        Self { path, label, file, handle: None, canonical: OnceLock::new() }
    }

    pub(super) fn of_archive(file: File, source: &str) -> Self {
        let (metadata, label) = (file.metadata().ok(), Label::new(source.into(), Expect::Archive));
        Self {
            path: PathBuf::new(),
            label,
            file: metadata,
            handle: Some(file),
            canonical: OnceLock::new(),
        }
    }

    pub(super) fn size(&self) -> Option<u64> {
        self.file.as_ref().map(Metadata::len)
    }

    pub(super) fn is_url(&self) -> bool {
        self.file.is_none() && is_url(&self.path)
    }

    /// Its whole path without links, or its URL without credentials.
    pub(super) fn canonical(&self) -> &Path {
        self.canonical.get_or_init(|| match self.is_url() {
            true => PathBuf::from(&*self.label.source),
            false => self.path.canonicalize().unwrap_or_else(|_| self.path.clone()),
        })
    }

    pub(super) fn open<'a>(&'a self, task: &'a Task) -> Result<Opened<'a>, Problem> {
        let (label, meter) = (self.label.clone(), Meter::new(self.size()));
        let bytes = if let Some(mut file) = self.handle.as_ref() {
            // A worker may have begun it, and left it.
            io::Seek::rewind(&mut file).map_err(|e| Problem::unreadable(&label.source, e))?;
            Bytes::Seekable(Box::new(Metered(file, meter.clone())))
        } else if self.is_url() {
            let url = self.path.to_string_lossy();
            return download(&url, label, task).map_err(|e| e.in_source(&self.label.source));
        } else if is_stdin(&self.path) {
            Bytes::Once(Box::new(Metered(io::stdin().lock(), meter.clone())))
        } else {
            let file = File::open(&self.path).map_err(|e| Problem::unreadable(&label.source, e))?;
            let file = Box::new(Metered(file, meter.clone()));
            if self.file.is_some() { Bytes::Seekable(file) } else { Bytes::Once(file) }
        };
        Ok(Opened { bytes, label, meter })
    }

    /// Whether its content shows that it is to be read, whatever it is called.
    fn speaks_for_itself(&self) -> bool {
        use Content::{Archive, Bundle, Html, Mhtml};
        let content = |file| input::open(file, Hint::None, None, Lease::default()).1;
        File::open(&self.path)
            .is_ok_and(|file| matches!(content(file), Html | Mhtml | Archive(_) | Bundle(_)))
    }
}

#[cfg(feature = "network")]
use super::fetch::open as download;

#[cfg(not(feature = "network"))]
fn download<'a>(_: &str, _: Label, _: &'a Task) -> Result<Opened<'a>, input::Fault> {
    Err(input::Fault::new(crate::ProblemKind::Refused, "URLs need the feature `network`"))
}

/// Whether an input is taken for a URL.
pub fn is_url(path: &Path) -> bool {
    address::as_url(path).is_some() && !path.exists()
}

pub(super) fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

#[expect(clippy::large_enum_variant, reason = "nearly all are inputs")]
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
    /// The address of what is named.
    url: Option<&'a str>,
    /// The hashes of the URLs that have been found.
    urls: HashSet<u128>,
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
    pub(super) fn new(paths: &'a [PathBuf], output: Option<PathBuf>, options: &'a Options) -> Self {
        let (urls, folders, files) = Default::default();
        let url = options.url.as_deref();
        Self { paths: paths.iter(), folder: None, output, url, urls, folders, files }
    }

    fn named(&mut self, path: &'a Path) -> Option<Found> {
        let mut found = match path.metadata() {
            _ if is_stdin(path) => Found::Input(Input::new(path.into(), None, Expect::Piped)),
            Err(_) if is_url(path) => {
                let input = Input::new(path.into(), None, Expect::Either);
                let is_new = self.urls.insert(xxh3_128(input.label.source.as_bytes()));
                if is_new || self.output.is_none() { Found::Input(input) } else { Found::Duplicate }
            }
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
        };
        if let Found::Input(input) = &mut found {
            input.label.url = self.url.map(String::from);
        }
        Some(found)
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
                let url = self.url.map(|folder| {
                    let below = entry.path().strip_prefix(root).unwrap_or(entry.path());
                    url_below(folder, below.iter().map(|part| part.as_encoded_bytes()))
                });
                let mut found = match entry.path().metadata() {
                    Ok(file) => self.file(entry.into_path(), file, Expect::Anything),
                    Err(error) => unreadable(entry.path(), error),
                };
                if let Found::Input(input) = &mut found {
                    input.label.url = url;
                }
                return Some(found);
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
        let named = (expect == Expect::Either).then(|| xxh3_64(input.label.source.as_bytes()));
        let now = Sighting { named, vouched_for: named.is_some() || input.label.name.is_page() };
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

/// The size in bytes of the files in `paths` and its folders. `None` if one is a pipe or a URL.
pub fn total_size(paths: &[PathBuf]) -> Option<u64> {
    let size = |found| if let Found::Input(input) = found { input.size() } else { Some(0) };
    Walk::new(paths, None, &Options::default()).map(size).sum()
}
