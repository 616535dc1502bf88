//! The file in an output folder that remembers the options and the finished inputs.
//!
//! Its first line is the options. Each later line is `name stamp size problems`, with tabs between.
//! It is locked for as long as a run uses the folder.

use std::collections::HashMap;
use std::fs::{File, TryLockError};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use super::RunError;

/// Tools that read a folder as one table pass over names that start with a dot.
const NAME: &str = ".tagsift-journal";

/// What is remembered of a finished input.
pub(super) struct Entry {
    /// The input's size and time of change.
    pub(super) stamp: String,
    /// The size of its output file.
    pub(super) size: u64,
    pub(super) problems: u64,
}

pub(super) struct Journal {
    path: PathBuf,
    file: File,
    earlier: HashMap<String, Entry>,
}

impl Journal {
    pub(super) fn open(folder: &Path, options: &str) -> Result<Self, RunError> {
        let path = folder.join(NAME);
        let failed = RunError::file(&path);
        let mut file =
            File::options().read(true).append(true).create(true).open(&path).map_err(&failed)?;
        // Some network file systems have no locks. A run there goes on without.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            let folder = folder.display();
            return Err(RunError::Conflict(format!(
                "another run is writing to {folder}; wait for it, or choose another folder"
            )));
        }
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).map_err(&failed)?;
        // A line without its end was being written when a run stopped.
        bytes.truncate(memchr::memrchr(b'\n', &bytes).map_or(0, |at| at + 1));
        file.set_len(bytes.len() as u64).map_err(&failed)?;

        let text = String::from_utf8_lossy(&bytes);
        let mut lines = text.lines();
        match lines.next() {
            None => file.write_all(format!("{options}\n").as_bytes()).map_err(&failed)?,
            Some(earlier) if earlier == options => {}
            Some(earlier) => {
                let folder = folder.display();
                return Err(RunError::Conflict(format!(
                    "{folder} holds the output of a run with other options ({earlier}); \
                     use those, or choose another folder"
                )));
            }
        }
        let earlier = lines.filter_map(parse_line).collect();
        drop(failed);
        Ok(Self { path, file, earlier })
    }

    /// What earlier runs noted about the output file `name`.
    pub(super) fn get(&self, name: &str) -> Option<&Entry> {
        self.earlier.get(name)
    }

    pub(super) fn add(&mut self, name: &str, entry: &Entry) -> Result<(), RunError> {
        let line = format!("{name}\t{}\t{}\t{}\n", entry.stamp, entry.size, entry.problems);
        self.file.write_all(line.as_bytes()).map_err(RunError::file(&self.path))
    }
}

fn parse_line(line: &str) -> Option<(String, Entry)> {
    let mut parts = line.split('\t');
    let (name, stamp) = (parts.next()?.into(), parts.next()?.into());
    Some((
        name,
        Entry { stamp, size: parts.next()?.parse().ok()?, problems: parts.next()?.parse().ok()? },
    ))
}
