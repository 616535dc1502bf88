//! The files of an output folder that hold the records of many single pages.
//!
//! A part is noted in the journal first and gets its name second. So after a stop at any point, a
//! file either is as the journal says, or is known to be void. No record is ever there twice.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs::{self, File};
use std::io::{self, Read};
use std::mem;
use std::path::Path;

use xxhash_rust::xxh3::xxh3_64;

use super::journal::{Journal, PageEntry, Part, Place};
use super::output_file::OutputFile;
use super::pool::Pool;
use super::{Compression, RunError};

/// For the open part, and for one that is being copied.
pub(super) const TEMPORARIES: [&str; 2] = [".tagsift-pages", ".tagsift-copy"];
/// A part is closed at this many bytes of records, or at this much weight.
const MAX_SIZE: u64 = 256 << 20;
const MAX_WEIGHT: usize = 50_000;
/// A file weighs one. A stop costs the part that is open, and downloads are slow to repeat.
const URL_WEIGHT: usize = 250;

/// The number of a part, and the index of a page in it.
pub(super) type Slot = (u32, usize);

pub(super) struct Parts<'a> {
    folder: &'a Path,
    extension: String,
    compression: Compression,
    pool: &'a Pool,
    /// Those of earlier runs whose files are there, and the numbers of the void ones among them.
    earlier: BTreeMap<u32, Part>,
    void: BTreeSet<u32>,
    paths: HashMap<String, Slot>,
    routes: HashMap<u64, Slot>,
    /// Pages that have been read anew, and whose old records are yet to be taken out.
    outdated: BTreeMap<u32, BTreeSet<usize>>,
    /// Pages that have been taken out of their files.
    removed: BTreeSet<Slot>,
    last_number: u32,
    open: Option<OutputFile<'a>>,
    pages: Vec<PageEntry>,
    size: u64,
    weight: usize,
}

impl<'a> Parts<'a> {
    pub(super) fn new(
        folder: &'a Path,
        extension: &str,
        compression: Compression,
        pool: &'a Pool,
        mut earlier: BTreeMap<u32, Part>,
    ) -> Self {
        let size = |part: &Part| folder.join(&part.name).metadata().ok().map(|file| file.len());
        earlier.retain(|_, part| size(part).is_some());
        let void = earlier.iter().filter(|(_, part)| size(part) != Some(part.size));
        let void = void.map(|(number, _)| *number).collect();
        let (mut paths, mut routes) = (HashMap::new(), HashMap::new());
        for (&number, part) in &earlier {
            for (index, PageEntry { place, .. }) in part.pages.iter().enumerate() {
                paths.insert(place.path.clone(), (number, index));
                routes.insert(place.route, (number, index));
            }
        }
        Self {
            folder,
            extension: extension.into(),
            compression,
            pool,
            last_number: earlier.keys().next_back().copied().unwrap_or(0),
            earlier,
            void,
            paths,
            routes,
            outdated: BTreeMap::new(),
            removed: BTreeSet::new(),
            open: None,
            pages: Vec::new(),
            size: 0,
            weight: 0,
        }
    }

    /// Where an earlier run put the page at `place`. One that lay at the same route is the same page
    /// if it `has_moved`.
    pub(super) fn find(
        &self,
        place: &Place,
        has_moved: impl Fn(&PageEntry) -> bool,
    ) -> Option<Slot> {
        let moved = || self.routes.get(&place.route).filter(|slot| has_moved(self.page(**slot)));
        self.paths.get(&place.path).or_else(moved).copied()
    }

    fn page(&self, (number, index): Slot) -> &PageEntry {
        &self.earlier[&number].pages[index]
    }

    /// The number of problems of the page in `slot`, if its records are there and still right.
    pub(super) fn finished(
        &mut self,
        slot @ (number, index): Slot,
        stamp: &str,
        place: Place,
        journal: &mut Journal,
    ) -> Result<Option<u64>, RunError> {
        let is_void = self.void.contains(&number) || self.removed.contains(&slot);
        let Some(page) = self.earlier.get_mut(&number).map(|part| &mut part.pages[index]) else {
            return Ok(None);
        };
        if is_void || page.stamp != stamp {
            return Ok(None);
        }
        if page.place != place {
            page.place = place;
            let gone = self.removed.range((number, 0)..slot).count();
            journal.change_page(number, index - gone, page)?;
        }
        Ok(Some(page.problems))
    }

    /// Notes that the records in `slot` must go before any new file appears.
    pub(super) fn outdate(&mut self, (number, index): Slot) {
        self.outdated.entry(number).or_default().insert(index);
    }

    pub(super) fn add(
        &mut self,
        page: PageEntry,
        records: &[u8],
        is_download: bool,
        journal: &mut Journal,
    ) -> Result<(), RunError> {
        let path = self.folder.join(TEMPORARIES[0]);
        let file = match &mut self.open {
            Some(file) => file,
            None => {
                let file = OutputFile::create(path.clone(), self.compression, self.pool);
                self.open.insert(file.map_err(RunError::file(&path))?)
            }
        };
        file.write(records).map_err(RunError::file(&path))?;
        self.size += page.length;
        self.weight += if is_download { URL_WEIGHT } else { 1 };
        self.pages.push(page);
        let is_full = self.size >= MAX_SIZE || self.weight >= MAX_WEIGHT;
        if is_full { self.close(journal) } else { Ok(()) }
    }

    /// Puts the open part in place, if there is one.
    pub(super) fn close(&mut self, journal: &mut Journal) -> Result<(), RunError> {
        self.purge(journal)?;
        let (Some(file), pages) = (self.open.take(), mem::take(&mut self.pages)) else {
            return Ok(());
        };
        (self.size, self.weight, self.last_number) = (0, 0, self.last_number + 1);
        // The hash lets the folders of several runs be merged.
        let hash = xxh3_64(pages[0].place.path.as_bytes());
        let name = format!("pages.{:05}-{hash:016x}{}", self.last_number, self.extension);
        self.place(file, self.last_number, name, pages, journal)
    }

    fn place(
        &self,
        mut file: OutputFile<'_>,
        number: u32,
        name: String,
        pages: Vec<PageEntry>,
        journal: &mut Journal,
    ) -> Result<(), RunError> {
        let path = self.folder.join(&name);
        let size = file.finish().map_err(RunError::file(&path))?;
        journal.add_part(number, &Part { name, size, pages })?;
        file.rename(&path).map_err(RunError::file(&path))
    }

    /// Writes the parts that hold outdated records again, without those.
    pub(super) fn purge(&mut self, journal: &mut Journal) -> Result<(), RunError> {
        for (number, indexes) in mem::take(&mut self.outdated) {
            let part = &self.earlier[&number];
            let path = self.folder.join(&part.name);
            let is_there = |index: &usize| !self.removed.contains(&(number, *index));
            let there: Vec<_> = (0..part.pages.len()).filter(is_there).collect();
            let kept = there.iter().filter(|index| !indexes.contains(index));
            let kept: Vec<_> = kept.map(|&index| part.pages[index].clone()).collect();
            if kept.is_empty() || self.void.contains(&number) {
                if path.exists() {
                    fs::remove_file(&path).map_err(RunError::file(&path))?;
                }
                self.void.insert(number);
                continue;
            }
            let runs = there.iter().map(|i| (part.pages[*i].length, !indexes.contains(i)));
            let file = self.copy(&path, runs).map_err(RunError::file(&path))?;
            self.place(file, number, part.name.clone(), kept, journal)?;
            self.removed.extend(indexes.into_iter().map(|index| (number, index)));
        }
        Ok(())
    }

    /// A copy of the file at `path` that has, of each run of bytes, those that are to be kept.
    fn copy(
        &self,
        path: &Path,
        runs: impl Iterator<Item = (u64, bool)>,
    ) -> io::Result<OutputFile<'a>> {
        let mut old = self.compression.reader(File::open(path)?)?;
        let temporary = self.folder.join(TEMPORARIES[1]);
        let mut new = OutputFile::create(temporary, self.compression, self.pool)?;
        let mut records = Vec::new();
        for (length, is_kept) in runs {
            records.clear();
            if old.by_ref().take(length).read_to_end(&mut records)? as u64 != length {
                return Err(io::ErrorKind::UnexpectedEof.into());
            }
            if is_kept {
                new.write(&records)?;
            }
        }
        Ok(new)
    }
}
