//! A long run: many inputs, all cores, output in input order.

mod address;
mod batch;
#[cfg(feature = "network")]
mod client;
mod directory;
mod driver;
mod error;
#[cfg(feature = "network")]
mod fetch;
mod inputs;
mod iterator;
mod journal;
mod list;
mod opened;
mod output_file;
mod parts;
mod pieces;
mod pool;

use std::fs::File;
use std::io::{BufWriter, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

pub use address::without_credentials;
use batch::{Notify, Task};
use directory::Directory;
pub use driver::Event;
use driver::{Driver, Sink};
pub use error::RunError;
use inputs::{Input, Walk};
pub use inputs::{is_url, total_size};
use iterator::Inputs;
pub use iterator::RunRecords;
pub use output_file::Compression;
pub use pool::{Pending, Pool};

use crate::label::Expect;
use crate::{Counts, Format, Options, Problem};

/// Extracts from pages and archives, and from folders and tar, zip and WACZ files of them. The path
/// `-` is standard input. With the feature `network`, a path may be an `http` or `https` URL.
///
/// The output is the same for any number of threads, and memory does not grow with the size of
/// an input. A file is read once, however many links lead to it.
///
/// ```no_run
/// use tagsift_extract::{Event, Format, Options, Run};
///
/// let run = Run::new(Options::default(), Format::Json);
/// let counts = run.to_writer(&["crawl".into()], std::io::stdout(), |event| {
///     if let Event::Problem(problem) = event {
///         eprintln!("{problem}");
///     }
/// })?;
/// eprintln!("{counts}");
/// # Ok::<(), tagsift_extract::RunError>(())
/// ```
pub struct Run {
    options: Options,
    format: Format,
    jobs: NonZeroUsize,
    timeout: Duration,
    notify: Notify,
}

impl Run {
    /// A run on all cores.
    pub fn new(options: Options, format: Format) -> Self {
        let options = Options {
            fields: format.fields(options.fields),
            url: options.url.as_deref().map(without_credentials),
            ..options
        };
        let jobs = thread::available_parallelism().unwrap_or(NonZeroUsize::MIN);
        Self { options, format, jobs, timeout: Duration::from_secs(30), notify: Arc::new(|_| {}) }
    }

    /// Uses this many threads. With one, all work is done on the calling thread.
    #[must_use]
    pub fn jobs(self, jobs: NonZeroUsize) -> Self {
        Self { jobs, ..self }
    }

    /// Drops a connection that gives nothing for this long, and tries again. 30 seconds by default.
    #[must_use]
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// Calls `notify` with a message each time that a download is to be tried again.
    #[must_use]
    pub fn on_retry(self, notify: impl Fn(&str) + Send + Sync + 'static) -> Self {
        let notify = move |message: &str| notify(&crate::escape::printable(message, &[]));
        Self { notify: Arc::new(notify), ..self }
    }

    /// The inputs in a list, one a line, each after `prefix`. The list may be compressed, and is
    /// named as an input is.
    pub fn read_list(&self, list: &Path, prefix: &str) -> Result<Vec<PathBuf>, Problem> {
        let (input, task) = (Input::new(list.into(), None, Expect::Either), self.task(None));
        let paths = list::parse(input.open(&task)?.bytes.reader(), prefix);
        paths.map_err(|fault| fault.in_source(&input.label.source))
    }

    /// The records themselves. The format counts only for the fields that it needs.
    pub fn records(&self, inputs: Vec<PathBuf>) -> Result<RunRecords, RunError> {
        RunRecords::start(self.task(None), self.pool()?, Inputs::Named(inputs))
    }

    /// As [`records`](Self::records), for a regular file that is open already. A bare page is refused.
    #[doc(hidden)]
    pub fn archive_records(&self, file: File, source: &str) -> Result<RunRecords, RunError> {
        let input = Inputs::One(Input::of_archive(file, source).into());
        RunRecords::start(self.task(None), self.pool()?, input)
    }

    /// Writes all output to `writer`, which needs no buffering.
    pub fn to_writer(
        &self,
        inputs: &[PathBuf],
        writer: impl Write,
        mut watch: impl FnMut(Event<'_>),
    ) -> Result<Counts, RunError> {
        let pool = self.pool()?;
        let mut writer = BufWriter::with_capacity(64 << 10, writer);
        let counts =
            Driver::new(self.task(Some(self.format)).into(), &pool, &mut writer, &mut watch)
                .run(Walk::new(inputs, None, &self.options))?;
        writer.flush().map_err(RunError::Write)?;
        Ok(counts)
    }

    /// Writes into `folder` a file for each archive, and a few for all single pages. Each appears
    /// only when complete. Inputs that an earlier run with the same options finished are skipped.
    pub fn to_directory(
        &self,
        inputs: &[PathBuf],
        folder: &Path,
        compression: Compression,
        mut watch: impl FnMut(Event<'_>),
    ) -> Result<Counts, RunError> {
        let pool = self.pool()?;
        let task = Arc::new(self.task(Some(self.format)));
        let mut directory =
            Directory::open(folder, inputs, &task, self.format, compression, &pool)?;
        let inputs = Walk::new(inputs, folder.canonicalize().ok(), &self.options);
        Driver::new(task, &pool, &mut directory, &mut watch).run(inputs)
    }

    fn pool(&self) -> Result<Pool, RunError> {
        Pool::new(self.jobs).map_err(RunError::Threads)
    }

    fn task(&self, format: Option<Format>) -> Task {
        Task {
            options: self.options.clone(),
            format,
            timeout: self.timeout,
            notify: self.notify.clone(),
            stopped: Arc::default(),
            #[cfg(feature = "network")]
            client: Default::default(),
        }
    }
}

impl<W: Write> Sink for BufWriter<W> {
    fn write(&mut self, bytes: &[u8]) -> Result<(), RunError> {
        self.write_all(bytes).map_err(RunError::Write)
    }
}
