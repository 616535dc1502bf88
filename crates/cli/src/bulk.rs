//! The arguments and the run that all commands for many pages share.

use std::io;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use bytesize::ByteSize;
use clap::{Args, ValueEnum};
use tagsift_extract::{Compression, Event, Format, InvalidValue, Options, Run, RunError, Statuses};

use crate::Failure;
use crate::document::Decoding;
use crate::progress::Progress;

#[derive(Args)]
pub(crate) struct Bulk {
    /// Pages, WARC and ARC archives, folders, tar, zip and WACZ files, URLs, or - for standard input [default: -]
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,

    /// Read more inputs from this file or URL, one a line; it may be compressed
    #[arg(long, value_name = "FILE")]
    list: Vec<PathBuf>,

    /// Put this before each line of the list
    #[arg(long, value_name = "TEXT", requires = "list")]
    prefix: Option<String>,

    /// Try a download again if it gives nothing for this long
    #[arg(long, value_name = "SECONDS", default_value_t = 30, value_parser = clap::value_parser!(u16).range(1..))]
    timeout: u16,

    /// The address of a single document or folder, against which links are resolved
    #[arg(long, value_parser = address)]
    url: Option<String>,

    #[command(flatten)]
    decoding: Decoding,

    /// The HTTP statuses of the archived pages to read, such as 2xx,404 or 200-399 or all
    #[arg(long, value_name = "LIST", default_value = "2xx")]
    status: Statuses,

    /// Refuse a page that decompresses to more than this
    #[arg(long, value_name = "SIZE", default_value_t = ByteSize(Options::default().max_page_size as u64))]
    max_page_size: ByteSize,

    /// Write into this folder; a rerun skips the inputs that are finished
    #[arg(short, long, value_name = "FOLDER")]
    output_dir: Option<PathBuf>,

    /// Compress the files in the output folder
    #[arg(long, value_name = "FORMAT", requires = "output_dir")]
    compress: Option<Compress>,

    /// The number of threads [default: one a core]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=4096))]
    jobs: Option<u16>,

    /// Report only problems: no progress bar and no summary
    #[arg(short, long)]
    quiet: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Compress {
    None,
    Gzip,
    Zstd,
}

fn address(text: &str) -> Result<String, InvalidValue> {
    tagsift_extract::internal::check_address(text).map(|()| text.into())
}

impl Bulk {
    /// `options` say what to take from a page. The rest of them are set here.
    pub(crate) fn run(mut self, format: Format, mut options: Options) -> Result<(), Failure> {
        if self.url.is_some() && (self.inputs.len() > 1 || !self.list.is_empty()) {
            return Err(Failure::Call(
                "--url is the address of a single document or folder; give one".into(),
            ));
        }
        options.statuses = self.status;
        options.max_page_size = self.max_page_size.0.try_into().unwrap_or(usize::MAX);
        options.encoding = self.decoding.encoding;
        options.content_type = self.decoding.content_type;
        options.url = self.url;
        let mut run = Run::new(options, format).timeout(Duration::from_secs(self.timeout.into()));
        if let Some(jobs) = self.jobs.and_then(|jobs| NonZeroUsize::new(jobs.into())) {
            run = run.jobs(jobs);
        }

        if self.inputs.is_empty() && self.list.is_empty() {
            self.inputs.push("-".into());
        }
        for list in &self.list {
            let listed = run.read_list(list, self.prefix.as_deref().unwrap_or_default());
            self.inputs.extend(listed.map_err(|problem| Failure::Input(problem.to_string()))?);
        }

        let progress = Progress::start(&self.inputs, self.quiet, self.output_dir.is_none());
        let run = run.on_retry(progress.notices());
        let mut met_problems = false;
        let watch = |event: Event<'_>| {
            met_problems |= matches!(event, Event::Problem(_));
            progress.show(event);
        };
        let outcome = match &self.output_dir {
            None => run.to_writer(&self.inputs, io::stdout().lock(), watch),
            Some(folder) => {
                let compression = match self.compress {
                    None | Some(Compress::None) => Compression::None,
                    Some(Compress::Gzip) => Compression::Gzip,
                    Some(Compress::Zstd) => Compression::Zstd,
                };
                run.to_directory(&self.inputs, folder, compression, watch)
            }
        };
        let counts = outcome.map_err(|error| match error {
            RunError::Write(error) if met_problems => Failure::Output(error).after_problems(),
            RunError::Write(error) => Failure::Output(error),
            RunError::Conflict(message) => Failure::Call(message),
            error => Failure::Input(error.to_string()),
        })?;
        progress.finish(&counts);
        if counts.problems() > 0 { Err(Failure::Reported) } else { Ok(()) }
    }
}
