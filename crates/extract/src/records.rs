//! The records of an archive, one at a time, on the caller's thread.

use std::io::Read;

use crate::budget::Lease;
use crate::label::{Expect, Label};
use crate::reader::Reader;
use crate::{Counts, Options, Problem, Record};

/// An iterator over the pages of a WARC or ARC archive, plain or compressed. A [`Run`](crate::Run)
/// also reads tar, zip and WACZ files.
///
/// An `Err` does not end it. After damage it goes on at the next good record, and a page that was
/// cut comes as a record marked `truncated`, followed by its [`Problem`].
///
/// ```no_run
/// use tagsift_extract::{Options, Records};
///
/// let file = std::fs::File::open("crawl.warc.gz")?;
/// let mut records = Records::new(file, "crawl.warc.gz", Options::default());
/// for record in &mut records {
///     match record {
///         Ok(page) => println!("{:?}: {} links", page.url, page.links.len()),
///         Err(problem) => eprintln!("{problem}"),
///     }
/// }
/// println!("{}", records.counts());
/// # Ok::<(), std::io::Error>(())
/// ```
pub struct Records<R: Read> {
    reader: Reader<R>,
    options: Options,
    counts: Counts,
    /// The problem of the record that was given last.
    problem: Option<Problem>,
}

impl<R: Read> Records<R> {
    /// Reads the start of `input`, which needs no buffering. `source` is its name in records and
    /// problems.
    pub fn new(input: R, source: &str, options: Options) -> Self {
        let reader = Reader::open(
            input,
            Label::new(source.into(), Expect::Archive),
            &options,
            Lease::default(),
        );
        Self { reader, options, counts: Counts::default(), problem: None }
    }

    /// What has been read, skipped and lost so far.
    pub fn counts(&self) -> &Counts {
        &self.counts
    }
}

impl<R: Read> Iterator for Records<R> {
    type Item = Result<Record, Problem>;

    fn next(&mut self) -> Option<Self::Item> {
        let source = self.reader.label.source.clone();
        while self.problem.is_none() {
            let item = self.reader.next(&self.options);
            let outcome = item.and_then(|item| {
                // A lease with no bound is never short.
                item.resolve(&source, &self.options, &mut self.counts, &mut Lease::default()).ok()
            });
            self.counts.input_bytes = self.reader.bytes_read();
            let (record, problem) = outcome?;
            self.problem = problem;
            if let Some(record) = record {
                return Some(Ok(record));
            }
        }
        self.problem.take().map(Err)
    }
}
