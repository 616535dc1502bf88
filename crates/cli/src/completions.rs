//! `tagsift completions`: a script that teaches a shell the commands and their options.

use std::io::{self, Write};

use clap::{Args, Command};
use clap_complete::Shell;

use crate::Failure;

/// Print a completion script for a shell
#[derive(Args)]
#[command(after_help = "\
Examples:
  source <(tagsift completions bash)
  tagsift completions fish > ~/.config/fish/completions/tagsift.fish")]
pub(crate) struct Completions {
    shell: Shell,
}

impl Completions {
    pub(crate) fn run(self, mut command: Command) -> Result<(), Failure> {
        // The generator panics if its writer fails, as a closed pipe does.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command, "tagsift", &mut script);
        Ok(io::stdout().write_all(&script)?)
    }
}
