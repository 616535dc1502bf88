//! From the paths that a user names to the files under them.

use std::fs::{File, Metadata};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::WalkDir;

use crate::reader::{Expect, Reader};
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

    pub(super) fn open(&self, options: &Options) -> Result<Reader<Box<dyn Read>>, Problem> {
        let bytes: Box<dyn Read> = match is_stdin(&self.path) {
            true => Box::new(io::stdin().lock()),
            false => {
                Box::new(File::open(&self.path).map_err(|e| Problem::unreadable(&self.source, e))?)
            }
        };
        Ok(Reader::open(bytes, self.source.clone(), self.expect, options))
    }
}

pub(super) fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// The inputs in `paths`, with each folder's files in the order of their names. The folder
/// `except`, given as a canonical path, is left out.
pub(super) fn walk<'a>(
    paths: &'a [PathBuf],
    except: Option<&'a Path>,
) -> impl Iterator<Item = Result<Input, Problem>> + 'a {
    paths.iter().flat_map(move |root| {
        let (single, folder) = match root.metadata() {
            _ if is_stdin(root) => (Some(Ok(None)), None),
            Ok(found) if found.is_dir() => (None, Some(walk_folder(root, except))),
            found => (Some(found.map(|found| found.is_file().then_some(found))), None),
        };
        let single = single.map(|file| match file {
            Ok(file) => Ok(Input::new(root.clone(), file, Expect::Either)),
            Err(error) => Err(Problem::unreadable(&root.to_string_lossy(), error)),
        });
        single.into_iter().chain(folder.into_iter().flatten())
    })
}

fn walk_folder<'a>(
    root: &'a Path,
    except: Option<&'a Path>,
) -> impl Iterator<Item = Result<Input, Problem>> + 'a {
    // Paths in one folder differ only in their names, and comparing them whole is much faster.
    let entries = WalkDir::new(root)
        .follow_links(true)
        .sort_by(|a, b| a.path().as_os_str().cmp(b.path().as_os_str()))
        .into_iter()
        .filter_entry(move |entry| {
            let is_excepted = |except| entry.path().canonicalize().is_ok_and(|path| path == except);
            !(entry.depth() > 0 && entry.file_type().is_dir() && except.is_some_and(is_excepted))
        });
    entries.filter_map(move |entry| match entry {
        Ok(entry) if entry.file_type().is_file() => Some(match entry.path().metadata() {
            Ok(file) => Ok(Input::new(entry.into_path(), Some(file), Expect::Anything)),
            Err(error) => Err(Problem::unreadable(&entry.path().to_string_lossy(), error)),
        }),
        Ok(_) => None,
        // What a link back to a parent folder leads to is read anyway.
        Err(error) if error.loop_ancestor().is_some() => None,
        Err(error) => {
            let source = error.path().unwrap_or(root).to_string_lossy().into_owned();
            Some(Err(Problem::unreadable(&source, error.into_io_error()?)))
        }
    })
}

/// The size in bytes of the files in `paths` and its folders. `None` if one is a pipe.
pub fn total_size(paths: &[PathBuf]) -> Option<u64> {
    walk(paths, None).flatten().map(|input| input.size()).sum()
}
