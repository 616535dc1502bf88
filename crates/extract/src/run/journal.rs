//! The file in an output folder that remembers the options and the finished inputs.
//!
//! Its first line is the options. Each later line is `name stamp size problems route path`, with
//! tabs between; version 0.1.0 wrote only the first four. Of two lines for a name, the later counts.
//!
//! A part, which holds many pages, is a line `=number name size` and then a line
//! `+number index length stamp problems route path` for each page. A `=` line starts its part anew.
//!
//! It is locked for as long as a run uses the folder.

use std::collections::{BTreeMap, HashMap};
use std::fs::{File, TryLockError};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use super::RunError;

/// Tools that read a folder as one table pass over names that start with a dot.
const NAME: &str = ".tagsift-journal";

/// What is remembered of a finished input.
#[derive(Clone)]
pub(super) struct Entry {
    /// The input's size and time of change.
    pub(super) stamp: String,
    /// The size of its output file.
    pub(super) size: u64,
    pub(super) problems: u64,
    pub(super) place: Option<Place>,
}

/// Where an input was.
#[derive(Clone, PartialEq)]
pub(super) struct Place {
    /// The hash of the way from the output folder to it, which stays if both are moved together.
    pub(super) route: u64,
    /// Its whole path, percent-encoded.
    pub(super) path: String,
}

/// A file with the records of many pages.
pub(super) struct Part {
    pub(super) name: String,
    pub(super) size: u64,
    pub(super) pages: Vec<PageEntry>,
}

#[derive(Clone)]
pub(super) struct PageEntry {
    /// The size of its records, before compression.
    pub(super) length: u64,
    pub(super) stamp: String,
    pub(super) problems: u64,
    pub(super) place: Place,
}

pub(super) struct Journal {
    path: PathBuf,
    file: File,
    earlier: HashMap<String, Entry>,
    /// The name of the output file for each route, and for each path.
    routes: HashMap<u64, String>,
    paths: HashMap<String, String>,
}

impl Journal {
    /// Gives the parts of earlier runs apart, by their numbers.
    pub(super) fn open(
        folder: &Path,
        options: &str,
    ) -> Result<(Self, BTreeMap<u32, Part>), RunError> {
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
        let (mut earlier, mut routes, mut paths) = (HashMap::new(), HashMap::new(), HashMap::new());
        let mut parts = BTreeMap::new();
        for (name, entry) in
            lines.filter(|line| !read_part_line(line, &mut parts)).filter_map(parse_line)
        {
            if let Some(Place { route, path }) = entry.place.clone() {
                routes.insert(route, name.clone());
                paths.insert(path, name.clone());
            }
            earlier.insert(name, entry);
        }
        drop(failed);
        Ok((Self { path, file, earlier, routes, paths }, parts))
    }

    /// What earlier runs noted about the output file `name`.
    pub(super) fn get(&self, name: &str) -> Option<&Entry> {
        self.earlier.get(name)
    }

    /// The output file of the input that earlier runs last found at `route`.
    pub(super) fn at_route(&self, route: u64) -> Option<(&str, &Entry)> {
        let (name, entry) = self.earlier.get_key_value(self.routes.get(&route)?)?;
        (entry.place.as_ref()?.route == route).then_some((name, entry))
    }

    /// The output file of the input that earlier runs last found at `path`.
    pub(super) fn at_path(&self, path: &str) -> Option<&str> {
        let (name, entry) = self.earlier.get_key_value(self.paths.get(path)?)?;
        (entry.place.as_ref()?.path == path).then_some(name)
    }

    /// The output files whose inputs have no known place.
    pub(super) fn unplaced(&self) -> impl Iterator<Item = (&String, &Entry)> {
        self.earlier.iter().filter(|(_, entry)| entry.place.is_none())
    }

    pub(super) fn add(&mut self, name: &str, entry: &Entry) -> Result<(), RunError> {
        let Entry { stamp, size, problems, place } = entry;
        let place = place.as_ref().map(|Place { route, path }| format!("\t{route:016x}\t{path}"));
        let line = format!("{name}\t{stamp}\t{size}\t{problems}{}\n", place.unwrap_or_default());
        self.append(&line)
    }

    /// It is on the disk when this returns, so that no power cut leaves the part's file unknown.
    pub(super) fn add_part(&mut self, number: u32, part: &Part) -> Result<(), RunError> {
        let mut lines = format!("={number}\t{}\t{}\n", part.name, part.size);
        lines.extend(part.pages.iter().enumerate().map(|(at, page)| page_line(number, at, page)));
        self.append(&lines)?;
        self.file.sync_data().map_err(RunError::file(&self.path))
    }

    pub(super) fn change_page(
        &mut self,
        number: u32,
        index: usize,
        page: &PageEntry,
    ) -> Result<(), RunError> {
        self.append(&page_line(number, index, page))
    }

    fn append(&mut self, lines: &str) -> Result<(), RunError> {
        self.file.write_all(lines.as_bytes()).map_err(RunError::file(&self.path))
    }
}

fn page_line(number: u32, index: usize, page: &PageEntry) -> String {
    let PageEntry { length, stamp, problems, place: Place { route, path } } = page;
    format!("+{number}\t{index}\t{length}\t{stamp}\t{problems}\t{route:016x}\t{path}\n")
}

/// Adds `line` to `parts`. False if it is of another kind.
fn read_part_line(line: &str, parts: &mut BTreeMap<u32, Part>) -> bool {
    let Some(rest) = line.strip_prefix(['=', '+']) else { return false };
    let mut read = || {
        match rest.split('\t').collect::<Vec<_>>()[..] {
            [number, name, size] if name.starts_with("pages.") && !name.contains(['/', '\\']) => {
                let part = Part { name: name.into(), size: size.parse().ok()?, pages: Vec::new() };
                parts.insert(number.parse().ok()?, part);
            }
            [number, index, length, stamp, problems, route, path] => {
                let place =
                    Place { route: u64::from_str_radix(route, 16).ok()?, path: path.into() };
                let (length, problems) = (length.parse().ok()?, problems.parse().ok()?);
                let page = PageEntry { length, stamp: stamp.into(), problems, place };
                let pages = &mut parts.get_mut(&number.parse().ok()?)?.pages;
                match pages.get_mut(index.parse::<usize>().ok()?) {
                    Some(earlier) => *earlier = page,
                    None => pages.push(page),
                }
            }
            _ => {}
        }
        Some(())
    };
    read();
    true
}

fn parse_line(line: &str) -> Option<(String, Entry)> {
    let mut parts = line.split('\t');
    let (name, stamp) = (parts.next()?.into(), parts.next()?.into());
    let (size, problems) = (parts.next()?.parse().ok()?, parts.next()?.parse().ok()?);
    let route = parts.next().and_then(|route| u64::from_str_radix(route, 16).ok());
    let place = route.zip(parts.next()).map(|(route, path)| Place { route, path: path.into() });
    Some((name, Entry { stamp, size, problems, place }))
}
