//! The `tagsift` command: arguments and output. It is a library so that the Python package can
//! install the same command.

mod bulk;
mod check;
mod completions;
mod document;
mod extract;
mod failure;
mod markdown;
mod omissions;
mod progress;
mod select;
mod token_lines;
mod tokens;
mod trace;
mod tree;

use std::ffi::OsString;

use clap::{CommandFactory, Parser, Subcommand};

use failure::Failure;
use tagsift_extract::internal::{printable, without_credentials};

/// A browser's view of HTML, at gigabytes a second.
#[derive(Parser)]
#[command(name = "tagsift", bin_name = "tagsift", version, after_help = AFTER_HELP)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

const AFTER_HELP: &str = "\
Data goes to standard output, all else to standard error.
Exit status: 0 all was read; 1 some input was unreadable, damaged or refused; 2 a wrong call.";

#[derive(Subcommand)]
enum Command {
    Extract(extract::Extract),
    Links(extract::Links),
    Text(extract::Text),
    Markdown(markdown::Markdown),
    Select(select::Select),
    Tokens(tokens::Tokens),
    Check(check::Check),
    Trace(trace::Trace),
    Tree(tree::Tree),
    Completions(completions::Completions),
}

/// Runs the command with `arguments`, the first of which is its name. Returns the exit status.
pub fn run(arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> u8 {
    let arguments: Vec<OsString> = arguments.into_iter().map(Into::into).collect();
    let command = match Arguments::try_parse_from(&arguments) {
        Ok(arguments) => arguments.command,
        Err(error) => {
            let error = harmless(error, &arguments);
            // Help and version come this way too, and a closed pipe is no reason to fail them.
            let _ = error.print();
            return if error.use_stderr() { 2 } else { 0 };
        }
    };
    let outcome = match command {
        Command::Extract(extract) => extract.run(),
        Command::Links(links) => links.run(),
        Command::Text(text) => text.run(),
        Command::Markdown(markdown) => markdown.run(),
        Command::Select(select) => select.run(),
        Command::Tokens(tokens) => tokens.run(),
        Command::Check(check) => check.run(),
        Command::Trace(trace) => trace.run(),
        Command::Tree(tree) => tree.run(),
        Command::Completions(completions) => completions.run(Arguments::command()),
    };
    outcome.map_or_else(Failure::report, |()| 0)
}

/// clap's messages quote the arguments as they are. To get one that is safe to print, the arguments
/// are parsed again with their control characters escaped and their credentials removed.
fn harmless(error: clap::Error, arguments: &[OsString]) -> clap::Error {
    let shown = arguments.iter().map(|argument| {
        printable(&without_credentials(&argument.to_string_lossy()), &[]).into_owned()
    });
    Arguments::try_parse_from(shown).err().unwrap_or_else(|| {
        let message = printable(&error.to_string(), &['\n']).replacen("error: ", "", 1);
        clap::Error::raw(error.kind(), message)
    })
}
