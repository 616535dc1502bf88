//! What tagsift's tests, fuzz targets and benchmarks share: outside data, other parsers as
//! oracles, and the properties that must hold for any input.

pub mod chromium;
pub mod data;
mod departure;
pub mod oracle;
pub mod plain;
pub mod properties;
pub mod soup;
pub mod suite;
pub mod trees;
pub mod workload;

use std::process::{Command, Stdio};

/// A command for a `program` that Cargo built, with all three streams piped. Under emulation,
/// `TAGSIFT_RUNNER` holds the emulator and its arguments.
pub fn command(program: &str) -> Command {
    let runner = std::env::var("TAGSIFT_RUNNER").unwrap_or_default();
    let mut words = runner.split_whitespace().chain([program]);
    let mut command = Command::new(words.next().unwrap_or(program));
    command.args(words).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}
