//! The `tagsift` command.

fn main() -> std::process::ExitCode {
    tagsift_cli::run(std::env::args_os()).into()
}
