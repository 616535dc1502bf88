//! An output folder: one file an input, and what a rerun may skip.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use super::batch::Task;
use super::driver::Sink;
use super::inputs::{Input, is_stdin};
use super::journal::{Entry, Journal};
use super::output_file::OutputFile;
use super::pool::Pool;
use super::{Compression, RunError};
use crate::Counts;

const TEMPORARY: &str = ".tagsift-partial";
/// About how many bytes of an input's name are kept. File systems allow 255.
const NAME_LENGTH: usize = 150;

pub(super) struct Directory<'a> {
    folder: &'a Path,
    extension: String,
    compression: Compression,
    pool: &'a Pool,
    /// The output file's name, and the stamp, of the input that is being written.
    current: (String, String),
    // Declared before the journal, so that it is removed while the folder is still locked.
    file: Option<OutputFile<'a>>,
    journal: Journal,
}

impl<'a> Directory<'a> {
    pub(super) fn open(
        folder: &'a Path,
        inputs: &[PathBuf],
        task: &Task,
        compression: Compression,
        pool: &'a Pool,
    ) -> Result<Self, RunError> {
        let is_pipe = |path: &&PathBuf| {
            is_stdin(path) || path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir())
        };
        if let Some(pipe) = inputs.iter().find(is_pipe) {
            return Err(RunError::Conflict(format!(
                "an output folder needs files as input, and {} is a pipe; redirect the output instead",
                if is_stdin(pipe) { Path::new("standard input") } else { pipe }.display()
            )));
        }
        fs::create_dir_all(folder).map_err(RunError::file(folder))?;
        let extension = format!("{}{}", task.format.extension(), compression.extension());
        let journal = Journal::open(folder, &describe(task, &extension))?;
        // What a killed run left; usually there is nothing.
        let _ = fs::remove_file(folder.join(TEMPORARY));
        let current = Default::default();
        Ok(Self { folder, extension, compression, pool, current, file: None, journal })
    }

    /// The input's own name, and a hash of its whole path to tell it from others of that name.
    fn name(&self, input: &Input) -> String {
        let path = input.path.canonicalize().unwrap_or_else(|_| input.path.clone());
        let hash = xxhash_rust::xxh3::xxh3_64(path.as_os_str().as_encoded_bytes());
        let own = path.file_name().unwrap_or_default().to_string_lossy();
        // Table readers pass over names that start with these, and take `*`, `?` and `[` for patterns.
        let own = own.trim_start_matches(['.', '_']);
        let kept = own.char_indices().take_while(|(at, _)| *at < NAME_LENGTH);
        let plain =
            |(_, c): (usize, char)| if c.is_alphanumeric() || "._".contains(c) { c } else { '-' };
        format!("{}-{hash:016x}{}", kept.map(plain).collect::<String>(), self.extension)
    }

    fn file(&mut self) -> std::io::Result<OutputFile<'a>> {
        match self.file.take() {
            Some(file) => Ok(file),
            None => OutputFile::create(self.folder.join(TEMPORARY), self.compression, self.pool),
        }
    }
}

impl Sink for Directory<'_> {
    fn finished(&mut self, input: &Input) -> Option<u64> {
        let name = self.name(input);
        let entry = self.journal.get(&name).filter(|entry| entry.stamp == stamp(input))?;
        (self.folder.join(&name).metadata().ok()?.len() == entry.size).then_some(entry.problems)
    }

    fn begin(&mut self, input: &Input) {
        self.current = (self.name(input), stamp(input));
    }

    fn write(&mut self, bytes: &[u8]) -> Result<(), RunError> {
        if bytes.is_empty() {
            return Ok(());
        }
        let written = self.file().and_then(|file| self.file.insert(file).write(bytes));
        written.map_err(|error| RunError::File(self.folder.join(&self.current.0), error))
    }

    fn end(&mut self, counts: &Counts, is_archive: bool) -> Result<(), RunError> {
        // A failed read may succeed next time.
        if counts.unreadable > 0 {
            self.file = None;
            return Ok(());
        }
        let (name, stamp) = std::mem::take(&mut self.current);
        let path = self.folder.join(&name);
        // A file that is no page has no output, not even from when it was one.
        if counts.pages == 0 && !is_archive {
            let stale = self.journal.get(&name).is_some() && path.exists();
            return if stale {
                fs::remove_file(&path).map_err(RunError::file(&path))
            } else {
                Ok(())
            };
        }
        let size =
            self.file().and_then(|file| file.finish(&path)).map_err(RunError::file(&path))?;
        self.journal.add(&name, &Entry { stamp, size, problems: counts.problems() })
    }
}

fn stamp(input: &Input) -> String {
    let changed = input.file.as_ref().and_then(|file| file.modified().ok());
    let changed = changed.and_then(|time| time.duration_since(UNIX_EPOCH).ok()).unwrap_or_default();
    format!("{}@{}", input.size().unwrap_or(0), changed.as_nanos())
}

/// Everything that decides what an input's output file holds, on one line.
fn describe(task: &Task, extension: &str) -> String {
    let crate::Options { fields, statuses, max_page_size, encoding, url, content_type } =
        &task.options;
    let mut line = format!(
        "output {extension}; fields {fields}; status {statuses}; max page size {max_page_size}"
    );
    let encoding = encoding.map(|encoding| encoding.name());
    for (name, value) in
        [("encoding", encoding), ("url", url.as_deref()), ("content type", content_type.as_deref())]
    {
        line.extend(value.map(|value| format!("; {name} {value:?}")));
    }
    line
}
