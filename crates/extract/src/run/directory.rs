//! An output folder: a file for each archive, a few for all pages, and what a rerun may skip.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use memchr::memmem;
use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, percent_encode};
use xxhash_rust::xxh3::xxh3_64;

use super::address;
use super::batch::Task;
use super::driver::{Kind, Sink, Standing};
use super::inputs::{Input, is_stdin};
use super::journal::{Entry, Journal, PageEntry, Place};
use super::output_file::OutputFile;
use super::parts::{Parts, Slot, TEMPORARIES};
use super::pool::Pool;
use super::{Compression, RunError};
use crate::{Counts, Format};

const TEMPORARY: &str = ".tagsift-partial";
/// About how many bytes of an input's name are kept. File systems allow 255.
const NAME_LENGTH: usize = 150;

pub(super) struct Directory<'a> {
    folder: &'a Path,
    canonical: PathBuf,
    extension: String,
    compression: Compression,
    pool: &'a Pool,
    current: Option<Current>,
    /// The records of the page that is being written.
    page: Vec<u8>,
    /// By their input's stamp, the output files for which the journal has no place.
    unplaced: HashMap<String, Vec<String>>,
    // Declared before the journal, so that they are removed while the folder is still locked.
    file: Option<OutputFile<'a>>,
    parts: Parts<'a>,
    journal: Journal,
}

/// The input that is being written.
struct Current {
    kind: Kind,
    /// The name of its own output file, should it have one.
    name: String,
    stamp: String,
    place: Place,
    /// Where an earlier run put it as a page.
    slot: Option<Slot>,
    is_download: bool,
}

impl<'a> Directory<'a> {
    pub(super) fn open(
        folder: &'a Path,
        inputs: &[PathBuf],
        task: &Task,
        format: Format,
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
        let extension = format!("{}{}", format.extension(), compression.extension());
        let (journal, parts) = Journal::open(folder, &describe(task, &extension))?;
        // What a killed run left; usually there is nothing.
        for name in TEMPORARIES.into_iter().chain([TEMPORARY]) {
            let _ = fs::remove_file(folder.join(name));
        }
        let canonical = folder.canonicalize().map_err(RunError::file(folder))?;
        let mut unplaced = HashMap::<_, Vec<_>>::new();
        for (name, entry) in journal.unplaced() {
            unplaced.entry(entry.stamp.clone()).or_default().push(name.clone());
        }
        Ok(Self {
            folder,
            canonical,
            parts: Parts::new(folder, &extension, compression, pool, parts),
            extension,
            compression,
            pool,
            current: None,
            page: Vec::new(),
            unplaced,
            file: None,
            journal,
        })
    }

    /// The name of the output file for `input`, should it have its own, and its place.
    fn locate(&self, input: &Input) -> (String, Place) {
        let path = input.canonical();
        if input.is_url() {
            let route = xxh3_64(input.label.source.as_bytes());
            let stem = stem(address::file_name(&input.label.source).as_ref());
            let name = format!("{stem}-{route:016x}{}", self.extension);
            return (name, Place { route, path: escaped(path) });
        }
        let place = Place { route: route(&self.canonical, path), path: escaped(path) };
        let name = self.name(path);
        if self.journal.get(&name).is_some() {
            return (name, place);
        }
        let moved = self.journal.at_route(place.route).filter(|(_, entry)| {
            entry.place.as_ref().is_some_and(|place| has_moved(input, &entry.stamp, place))
        });
        let moved = self
            .journal
            .at_path(&place.path)
            .or(moved.map(|(name, _)| name))
            .or_else(|| self.unplaced_output(input, path));
        (moved.map_or(name, String::from), place)
    }

    fn slot(&self, input: &Input, place: &Place) -> Option<Slot> {
        self.parts.find(place, |page| has_moved(input, &page.stamp, &page.place))
    }

    /// The output file that holds the records of `input`, among those whose place is not known.
    /// Files often share a name, a size and a time, so the records' own `source` must agree.
    fn unplaced_output(&self, input: &Input, path: &Path) -> Option<&str> {
        const MAX_TRIED: usize = 64;
        let stem = stem(path) + "-";
        let names = self.unplaced.get(&stamp(input))?.iter().filter(|name| name.starts_with(&stem));
        let mut names = names.take(MAX_TRIED).map(String::as_str);
        names.find(|name| {
            self.first_source(name).is_some_and(|source| {
                let old = Path::new(&source);
                // A whole path changes with the folder that holds both input and output.
                let shared = path.iter().zip(&self.canonical).take_while(|(a, b)| a == b).count();
                let below: PathBuf = path.iter().skip(shared).collect();
                *source == *input.label.source
                    || (old.is_absolute() && old.ends_with(below) && !old.exists())
            })
        })
    }

    /// The `source` of the first record in an output file, if it needed no escapes.
    fn first_source(&self, name: &str) -> Option<String> {
        const KEY: &[u8] = br#""source":""#;
        let mut start = Vec::new();
        let file = self.compression.reader(File::open(self.folder.join(name)).ok()?).ok()?;
        file.take(16 << 10).read_to_end(&mut start).ok()?;
        let value = &start[memmem::find(&start, KEY)? + KEY.len()..];
        String::from_utf8(value[..memchr::memchr(b'"', value)?].to_vec()).ok()
    }

    /// Whether the file at the canonical `path` is one that runs write.
    fn is_own(&self, path: &Path) -> bool {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let hash = name.strip_suffix(&self.extension).and_then(|rest| rest.rsplit_once('-'));
        let is_output =
            hash.is_some_and(|(_, hash)| hash.len() == 16 && u64::from_str_radix(hash, 16).is_ok());
        path.parent() == Some(&self.canonical) && (is_output || name.starts_with(".tagsift-"))
    }

    /// The input's own name, and a hash of its whole path to tell it from others of that name.
    fn name(&self, path: &Path) -> String {
        let hash = xxh3_64(path.as_os_str().as_encoded_bytes());
        format!("{}-{hash:016x}{}", stem(path), self.extension)
    }

    fn file(&mut self) -> std::io::Result<OutputFile<'a>> {
        match self.file.take() {
            Some(file) => Ok(file),
            None => OutputFile::create(self.folder.join(TEMPORARY), self.compression, self.pool),
        }
    }
}

impl Sink for Directory<'_> {
    fn standing(&mut self, input: &Input) -> Result<Standing, RunError> {
        if self.is_own(input.canonical()) {
            return Ok(Standing::Output);
        }
        let (name, place) = self.locate(input);
        let is_whole = |entry: &&Entry| {
            let output = self.folder.join(&name).metadata();
            entry.stamp == stamp(input) && output.is_ok_and(|file| file.len() == entry.size)
        };
        let Some(entry) = self.journal.get(&name).filter(is_whole) else {
            let Some(slot) = self.slot(input, &place) else { return Ok(Standing::Unread) };
            let problems = self.parts.finished(slot, &stamp(input), place, &mut self.journal)?;
            return Ok(problems.map_or(Standing::Unread, Standing::Finished));
        };
        let problems = entry.problems;
        if entry.place.as_ref() != Some(&place) {
            self.journal.add(&name, &Entry { place: Some(place), ..entry.clone() })?;
        }
        Ok(Standing::Finished(problems))
    }

    fn begin(&mut self, input: &Input, kind: Kind) {
        let (name, place) = self.locate(input);
        let (slot, is_download) = (self.slot(input, &place), input.is_url());
        self.current = Some(Current { kind, name, stamp: stamp(input), place, slot, is_download });
        self.page.clear();
    }

    fn write(&mut self, bytes: &[u8]) -> Result<(), RunError> {
        if self.current.as_ref().is_none_or(|current| current.kind == Kind::Page) {
            self.page.extend_from_slice(bytes);
            return Ok(());
        }
        let written = self.file().and_then(|file| self.file.insert(file).write(bytes));
        written.map_err(|error| RunError::File(self.folder.join(TEMPORARY), error))
    }

    fn end(&mut self, counts: &Counts) -> Result<(), RunError> {
        // A failed read may succeed next time.
        let Some(Current { kind, name, stamp, place, slot, is_download }) =
            self.current.take().filter(|_| counts.unreadable == 0)
        else {
            self.file = None;
            return Ok(());
        };
        if let Some(slot) = slot {
            self.parts.outdate(slot);
        }
        let (path, problems) = (self.folder.join(&name), counts.problems());
        if kind == Kind::Archive || (kind == Kind::Bundle && counts.pages > 0) {
            if slot.is_some() {
                self.parts.purge(&mut self.journal)?;
            }
            let finish = |mut file: OutputFile<'_>| {
                let size = file.finish()?;
                file.rename(&path).map(|()| size)
            };
            let size = self.file().and_then(finish).map_err(RunError::file(&path))?;
            return self.journal.add(&name, &Entry { stamp, size, problems, place: Some(place) });
        }
        self.file = None;
        // It has been an archive, or version 0.1.0 gave it a file of its own.
        if self.journal.get(&name).is_some() && path.exists() {
            fs::remove_file(&path).map_err(RunError::file(&path))?;
        }
        if counts.pages == 0 {
            return Ok(());
        }
        let page = PageEntry { length: self.page.len() as u64, stamp, problems, place };
        self.parts.add(page, &self.page, is_download, &mut self.journal)
    }

    fn finish(&mut self) -> Result<(), RunError> {
        self.parts.close(&mut self.journal)
    }
}

/// Whether `input` is the file that had the stamp `earlier` at `place`, by the same route. If only
/// the output folder has moved, the route leads to some other file.
fn has_moved(input: &Input, earlier: &str, place: &Place) -> bool {
    earlier == stamp(input) || unescaped(&place.path).is_none_or(|path| !path.exists())
}

/// `path` on one line of ASCII. No two paths give the same.
fn escaped(path: &Path) -> String {
    const ESCAPED: &AsciiSet = &CONTROLS.add(b'%');
    percent_encode(path.as_os_str().as_encoded_bytes(), ESCAPED).to_string()
}

fn unescaped(path: &str) -> Option<PathBuf> {
    Some(percent_decode_str(path).decode_utf8().ok()?.into_owned().into())
}

/// A hash of the relative path from `folder` to `path`.
fn route(folder: &Path, path: &Path) -> u64 {
    let shared = folder.iter().zip(path).take_while(|(a, b)| a == b).count();
    let up = folder.iter().skip(shared).map(|_| "..".as_ref());
    let route: PathBuf = up.chain(path.iter().skip(shared)).collect();
    xxh3_64(route.as_os_str().as_encoded_bytes())
}

/// What is kept of an input's name in that of its output.
fn stem(path: &Path) -> String {
    let own = path.file_name().unwrap_or_default().to_string_lossy();
    // Table readers pass over names that start with these, and take `*`, `?` and `[` for patterns.
    let own = own.trim_start_matches(['.', '_']);
    let kept = own.char_indices().take_while(|(at, _)| *at < NAME_LENGTH);
    let plain =
        |(_, c): (usize, char)| if c.is_alphanumeric() || "._".contains(c) { c } else { '-' };
    kept.map(plain).collect()
}

fn stamp(input: &Input) -> String {
    let changed = input.file.as_ref().and_then(|file| file.modified().ok());
    let changed = changed.and_then(|time| time.duration_since(UNIX_EPOCH).ok()).unwrap_or_default();
    format!("{}@{}", input.size().unwrap_or(0), changed.as_nanos())
}

/// Everything that decides what an input's output file holds, on one line.
fn describe(task: &Task, extension: &str) -> String {
    format!("output {extension}; {}", task.options.describe())
}
