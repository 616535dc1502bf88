//! `extract_many`: pages from columns to records, on all cores and in order.

use std::collections::VecDeque;
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::vec;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use tagsift_extract::internal::{Pending, Pool};
use tagsift_extract::{Counts, Options, Page, Record};

use super::rows::{Cell, Content, Row, Source};
use super::step::{Loss, Step};
use crate::gil::attached;

/// A job ends with the row that takes it to this many bytes of pages, or this many rows.
const JOB_SIZE: usize = 1 << 20;
const JOB_ROWS: usize = 1024;
/// Fewer jobs are pending if their pages would take more than this.
const MAX_PENDING: usize = 64 << 20;

/// The record of a page, or why it was refused. `None` if the page is null.
type Outcome = Option<Result<Record, String>>;

type Job = (Arc<Vec<Row>>, Pending<Vec<Outcome>>);

pub(super) struct Many {
    /// Fields drop in order, so the workers end before the pages are freed. Arrow's producers may
    /// take the GIL to free them.
    pool: Pool,
    pending: VecDeque<Job>,
    /// Empty once the rows have ended.
    sources: Vec<Source>,
    /// What ended them early. It is raised after the rows before it.
    failure: Option<PyErr>,
    options: Arc<Options>,
    ready: vec::IntoIter<Outcome>,
    /// The number of the next row.
    number: u64,
    /// A page has been reported as refused, and its row of nulls comes next.
    owes_null: bool,
    pub(super) counts: Counts,
}

impl Many {
    pub(super) fn new(
        sources: Vec<Source>,
        options: Options,
        jobs: NonZeroUsize,
    ) -> PyResult<Self> {
        Ok(Self {
            pool: Pool::new(jobs)?,
            pending: VecDeque::new(),
            sources,
            failure: None,
            options: options.into(),
            ready: Vec::new().into_iter(),
            number: 0,
            owes_null: false,
            counts: Counts::default(),
        })
    }

    /// Call it without the GIL.
    pub(super) fn next(&mut self) -> PyResult<Option<Step>> {
        if std::mem::take(&mut self.owes_null) {
            return Ok(Some(Step::Row(None)));
        }
        let outcome = loop {
            if let Some(outcome) = self.ready.next() {
                break outcome;
            }
            self.hand_out()?;
            let Some((rows, outcomes)) = self.pending.pop_front() else {
                return self.failure.take().map_or(Ok(None), Err);
            };
            self.ready = outcomes.wait().into_iter();
            self.counts.html_bytes += size(&rows) as u64;
            self.counts.input_bytes = self.counts.html_bytes;
        };
        self.number += 1;
        Ok(Some(match outcome.transpose() {
            Ok(record) => {
                self.counts.pages += u64::from(record.is_some());
                Step::Row(record)
            }
            Err(cause) => {
                (self.counts.refused, self.owes_null) = (self.counts.refused + 1, true);
                let (row, source) = (self.number - 1, "-".into());
                let message = format!("row {row}: {cause}");
                Step::Loss(Loss { message, kind: "refused", source, offset: Some(row) })
            }
        }))
    }

    fn hand_out(&mut self) -> PyResult<()> {
        let mut held: usize = self.pending.iter().map(|(rows, _)| size(rows)).sum();
        while !self.sources.is_empty()
            && self.pending.len() < self.pool.depth()
            && held < MAX_PENDING
        {
            let mut rows = Vec::new();
            attached(|py| {
                py.check_signals()?;
                if let Err(failure) = self.gather(py, &mut rows) {
                    (self.failure, self.sources) = (Some(failure), Vec::new());
                }
                Ok(())
            })?;
            held += size(&rows);
            let (rows, options) = (Arc::new(rows), self.options.clone());
            let theirs = rows.clone();
            let work = move || theirs.iter().map(|row| extract(row, &options)).collect();
            self.pending.push_back((rows, self.pool.submit(work)));
        }
        Ok(())
    }

    fn gather(&mut self, py: Python<'_>, rows: &mut Vec<Row>) -> PyResult<()> {
        let mut bytes = 0;
        while bytes < JOB_SIZE && rows.len() < JOB_ROWS {
            let (mut row, mut filled) = (Row::default(), 0);
            for source in &mut self.sources {
                filled += usize::from(source.fill(py, &mut row)?);
            }
            if filled == 0 {
                self.sources.clear();
                break;
            } else if filled < self.sources.len() {
                return Err(PyValueError::new_err("the columns differ in length"));
            }
            bytes += row[0].bytes().map_or(0, <[u8]>::len);
            rows.push(row);
        }
        Ok(())
    }
}

fn size(rows: &[Row]) -> usize {
    rows.iter().filter_map(|[html, ..]| html.bytes()).map(<[u8]>::len).sum()
}

fn extract([html, url, content_type]: &Row, options: &Options) -> Outcome {
    let limit = options.max_page_size;
    if html.bytes()?.len() > limit {
        return Some(Err(format!("the page is larger than {limit} bytes; raise max_page_size")));
    }
    let [url, content_type] =
        [url, content_type].map(|cell: &Cell| cell.bytes().map(String::from_utf8_lossy));
    let url = url.as_deref().filter(|url| !url.is_empty());
    let page = Page { url, content_type: content_type.as_deref(), ..options.page() };
    let record = match html.content()? {
        Content::Text(text) => page.extract(text),
        Content::Bytes(bytes) => page.extract_bytes(bytes),
    };
    Some(record.map_err(|error| error.to_string()))
}
