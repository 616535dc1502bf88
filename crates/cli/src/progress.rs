//! What a long run says on standard error: its problems, a progress bar and a summary.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::thread;
use std::time::Instant;

use bytesize::ByteSize;
use indicatif::{ProgressBar, ProgressStyle};
use tagsift_extract::{Counts, Event};

const SIZE_UNKNOWN: &str = "{decimal_bytes} read, {decimal_bytes_per_sec}, {msg}";
const SIZE_KNOWN: &str =
    "{wide_bar} {percent}% of {decimal_total_bytes}, {decimal_bytes_per_sec}, {msg}, {eta} left";

pub(crate) struct Progress {
    bar: ProgressBar,
    quiet: bool,
    start: Instant,
}

impl Progress {
    pub(crate) fn start(inputs: &[PathBuf], quiet: bool, uses_stdout: bool) -> Self {
        // Records on the same terminal would tear the bar.
        let shown =
            !quiet && io::stderr().is_terminal() && !(uses_stdout && io::stdout().is_terminal());
        let mut bar = ProgressBar::hidden();
        if shown {
            bar = ProgressBar::no_length().with_style(style(SIZE_UNKNOWN));
            // Adding up a large folder takes a while, and the work need not wait for it.
            let (bar, inputs) = (bar.downgrade(), inputs.to_vec());
            thread::spawn(move || {
                if let Some((total, bar)) =
                    tagsift_extract::internal::total_size(&inputs).zip(bar.upgrade())
                {
                    bar.set_length(total);
                    bar.set_style(style(SIZE_KNOWN));
                }
            });
        }
        Self { bar, quiet, start: Instant::now() }
    }

    pub(crate) fn show(&self, event: Event<'_>) {
        match event {
            Event::Problem(problem) => self.bar.suspend(|| say(&problem.to_string())),
            Event::Progress(_) if self.bar.is_hidden() => {}
            Event::Progress(counts) => {
                self.bar.set_message(format!("{} pages", counts.pages));
                self.bar.set_position(counts.input_bytes);
            }
            _ => {}
        }
    }

    /// Shows messages that are no problems.
    pub(crate) fn notices(&self) -> impl Fn(&str) + Send + Sync + use<> {
        let (bar, quiet) = (self.bar.clone(), self.quiet);
        move |message| {
            if !quiet {
                bar.suspend(|| say(message));
            }
        }
    }

    pub(crate) fn finish(self, counts: &Counts) {
        self.bar.finish_and_clear();
        if !self.quiet {
            let seconds = self.start.elapsed().as_secs_f64();
            let size = ByteSize(counts.html_bytes).display().si();
            let rate = counts.html_bytes as f64 / 1e6 / seconds;
            say(&format!("{counts}; {size} of HTML in {seconds:.2} s, {rate:.0} MB/s"));
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).expect("the templates are valid")
}

fn say(message: &str) {
    // With standard error closed there is nobody left to tell.
    let _ = io::stderr().write_all(format!("tagsift: {message}\n").as_bytes());
}
