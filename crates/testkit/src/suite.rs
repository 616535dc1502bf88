//! Reads the `.dat` files of the html5lib tests.

use std::path::Path;

use tagsift::Namespace;

use crate::data;
use crate::oracle::Setup;

/// One case: its sections, each under its `#name`.
pub struct Case(Vec<(String, Vec<u8>)>);

/// Every case in `folder`.
pub fn cases(folder: &Path) -> Vec<Case> {
    let names = [
        "data",
        "errors",
        "new-errors",
        "document",
        "document-fragment",
        "script-on",
        "script-off",
        "encoding",
    ];
    let mut cases: Vec<Case> = Vec::new();
    for path in data::files(folder, &["dat"]) {
        for line in std::fs::read(path).unwrap().split_inclusive(|&byte| byte == b'\n') {
            let heading = names.iter().find(|name| line == format!("#{name}\n").as_bytes());
            if heading == Some(&"data") {
                cases.push(Case(Vec::new()));
            }
            let Some(Case(sections)) = cases.last_mut() else { continue };
            match heading {
                Some(name) => sections.push((name.to_string(), Vec::new())),
                None => sections.last_mut().unwrap().1.extend(line),
            }
        }
    }
    cases
}

impl Case {
    /// A section without its last newline.
    pub fn bytes(&self, section: &str) -> Option<&[u8]> {
        let (_, bytes) = self.0.iter().find(|(name, _)| name == section)?;
        Some(bytes.strip_suffix(b"\n").unwrap_or(bytes))
    }

    /// A section as text.
    pub fn text(&self, section: &str) -> Option<&str> {
        self.bytes(section).map(|bytes| str::from_utf8(bytes).unwrap())
    }

    /// The tree of a tree-construction case, with a newline after each line.
    pub fn tree(&self) -> String {
        let tree = self.text("document").unwrap().trim_end_matches('\n');
        if tree.is_empty() { String::new() } else { format!("{tree}\n") }
    }

    /// The setups that a tree-construction case is meant for.
    pub fn setups(&self) -> impl Iterator<Item = Setup<'_>> {
        let context = self.text("document-fragment").map(|context| match context.split_once(' ') {
            Some(("svg", name)) => (Namespace::Svg, name),
            Some((_, name)) => (Namespace::MathMl, name),
            None => (Namespace::Html, context),
        });
        let flags = [(false, "script-on"), (true, "script-off")];
        let allowed = flags.into_iter().filter(|(_, other)| self.bytes(other).is_none());
        allowed.map(move |(scripting, _)| Setup { scripting, context })
    }
}
