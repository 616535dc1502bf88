//! A long run: many inputs, all cores, output in input order.

mod batch;
mod directory;
mod driver;
mod inputs;
mod journal;
mod output_file;
mod pieces;
mod pool;

use std::error::Error;
use std::io::{self, BufWriter, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, thread};

use batch::Task;
use directory::Directory;
use driver::{Driver, Sink};
use inputs::Walk;
pub use inputs::total_size;
pub use output_file::Compression;
use pool::Pool;

use crate::{Counts, Format, Options, Problem};

/// About how many bytes of input make one job. Tiny for fuzzers, whose inputs are.
#[allow(unexpected_cfgs, reason = "cargo-fuzz sets it")]
const WORK_SIZE: usize = if cfg!(fuzzing) { 256 } else { 512 << 10 };

/// Extracts from HTML files, WARC archives and folders of them. The path `-` is standard input.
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
    task: Arc<Task>,
    jobs: NonZeroUsize,
}

/// What a [`Run`] tells its caller on the way.
#[derive(Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// Something was lost.
    Problem(&'a Problem),
    /// The counts so far.
    Progress(&'a Counts),
}

/// Why a [`Run`] could not go on. Trouble with an input is never that: it is a [`Problem`].
#[derive(Debug)]
#[non_exhaustive]
pub enum RunError {
    /// The writer failed.
    Write(io::Error),
    /// A file or folder of the output could not be written.
    File(PathBuf, io::Error),
    /// The system would not start the threads.
    Threads(io::Error),
    /// The output folder cannot be used in the way that was asked for.
    Conflict(String),
}

impl Run {
    /// A run on all cores.
    pub fn new(options: Options, format: Format) -> Self {
        let options = Options { fields: format.fields(options.fields), ..options };
        let jobs = thread::available_parallelism().unwrap_or(NonZeroUsize::MIN);
        Self { task: Arc::new(Task { options, format }), jobs }
    }

    /// Uses this many threads. With one, all work is done on the calling thread.
    #[must_use]
    pub fn jobs(self, jobs: NonZeroUsize) -> Self {
        Self { jobs, ..self }
    }

    /// Writes all output to `writer`, which needs no buffering.
    pub fn to_writer(
        &self,
        inputs: &[PathBuf],
        writer: impl Write,
        mut watch: impl FnMut(Event<'_>),
    ) -> Result<Counts, RunError> {
        let pool = Pool::new(self.jobs).map_err(RunError::Threads)?;
        let mut writer = BufWriter::with_capacity(64 << 10, writer);
        let counts = self.driver(&pool, &mut writer, &mut watch).run(Walk::new(inputs, None))?;
        writer.flush().map_err(RunError::Write)?;
        Ok(counts)
    }

    /// Writes one file an input into `folder`, each appearing only when complete. Inputs that an
    /// earlier run with the same options finished are skipped.
    pub fn to_directory(
        &self,
        inputs: &[PathBuf],
        folder: &Path,
        compression: Compression,
        mut watch: impl FnMut(Event<'_>),
    ) -> Result<Counts, RunError> {
        let pool = Pool::new(self.jobs).map_err(RunError::Threads)?;
        let mut directory = Directory::open(folder, inputs, &self.task, compression, &pool)?;
        let except = folder.canonicalize().ok();
        self.driver(&pool, &mut directory, &mut watch).run(Walk::new(inputs, except))
    }

    fn driver<'a>(
        &self,
        pool: &'a Pool,
        sink: &'a mut dyn Sink,
        watch: &'a mut dyn FnMut(Event<'_>),
    ) -> Driver<'a> {
        let (total, current) = Default::default();
        Driver { task: self.task.clone(), pool, sink, watch, total, current }
    }
}

impl<W: Write> Sink for BufWriter<W> {
    fn write(&mut self, bytes: &[u8]) -> Result<(), RunError> {
        self.write_all(bytes).map_err(RunError::Write)
    }
}

impl RunError {
    fn file(path: &Path) -> impl Fn(io::Error) -> Self {
        move |error| Self::File(path.into(), error)
    }
}

impl fmt::Display for RunError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let message = match self {
            Self::Write(error) => format!("cannot write the output: {error}"),
            Self::File(path, error) => format!("cannot write {}: {error}", path.display()),
            Self::Threads(error) => format!("cannot start so many threads: {error}"),
            Self::Conflict(message) => message.clone(),
        };
        f.write_str(&crate::escape::printable(&message, &[]))
    }
}

impl Error for RunError {}
