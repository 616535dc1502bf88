//! Chromium as an oracle. `TAGSIFT_CHROMIUM` names the program, in version 156 or later.

use std::process::{Command, Stdio};

use serde_json::Value;
use tagsift::Token;

use crate::data;

/// Nothing but the page's own script and styles may run or load.
const POLICY: &str = "default-src 'none'; script-src 'nonce-oracle'; style-src 'unsafe-inline'";

const FLAGS: [&str; 10] = [
    "--headless",
    // So that a crash of the page ends the program, which would otherwise wait for ever.
    "--single-process",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--dump-dom",
];

/// A browser that can be started.
pub struct Chromium(std::ffi::OsString);

impl Chromium {
    /// If there is none, says that the test did not run.
    ///
    /// # Panics
    ///
    /// If there is none and `CI` is set.
    pub fn find() -> Option<Self> {
        let program = std::env::var_os("TAGSIFT_CHROMIUM").map(Self);
        if program.is_none() {
            data::did_not_run("$TAGSIFT_CHROMIUM");
        }
        program
    }

    /// Calls `function`, which is a JavaScript expression, with each of `inputs` in one page, and
    /// gives what it returns. Starting the browser takes about a second.
    pub fn map(&self, function: &str, inputs: &[Value]) -> Vec<Value> {
        let folder = tempfile::tempdir().unwrap();
        let (path, inputs) = (folder.path().join("oracle.html"), serde_json::to_string(inputs));
        let page = format!(
            r#"<!DOCTYPE html><meta charset=utf-8><meta http-equiv=Content-Security-Policy content="{POLICY}">
            <body><script type=application/json>{}</script><script nonce=oracle>
            const inputs = JSON.parse(document.scripts[0].textContent);
            const output = document.createElement("xmp");
            try {{
                const results = JSON.stringify(inputs.map(input => ({function})(input)));
                output.textContent = results.replaceAll("<", "\\u003c");
            }} catch (error) {{
                output.textContent = error.stack;
            }}
            document.documentElement.replaceChildren(output);
            </script>"#,
            inputs.unwrap().replace('<', "\\u003c")
        );
        std::fs::write(&path, page).unwrap();
        let output = Command::new(&self.0)
            .args(FLAGS)
            // It does not start as root with its sandbox.
            .args(is_root(folder.path()).then_some("--no-sandbox"))
            .arg(format!("--user-data-dir={}", folder.path().join("profile").display()))
            .arg(&path)
            .stdin(Stdio::null())
            .output()
            .expect("$TAGSIFT_CHROMIUM starts");
        let dump = String::from_utf8(output.stdout).unwrap();
        let text = tagsift::Tokenizer::new(&dump).find_map(|token| match token {
            Token::Character(text) if !text.trim().is_empty() => Some(text),
            _ => None,
        });
        let text = text.unwrap_or_else(|| panic!("{}", String::from_utf8_lossy(&output.stderr)));
        serde_json::from_str(&text).unwrap_or_else(|_| panic!("the script failed: {text:.500}"))
    }
}

/// Whether `own`, which this process made, belongs to root.
#[cfg(unix)]
fn is_root(own: &std::path::Path) -> bool {
    std::os::unix::fs::MetadataExt::uid(&own.metadata().unwrap()) == 0
}

#[cfg(not(unix))]
fn is_root(_: &std::path::Path) -> bool {
    false
}
