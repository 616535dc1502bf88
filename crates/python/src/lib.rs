//! `tagsift._tagsift`, the native part of the Python package. It converts, and knows no HTML or WARC.

mod archive;
mod arguments;
mod dom;
mod errors;
mod extraction;
mod gil;
mod page;
mod record;
mod selector;
mod settings;
mod tokens;
mod tree;

use pyo3::prelude::*;

#[pymodule]
mod _tagsift {
    use std::ffi::OsString;
    use std::io::{self, Write};

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::archive::Archive;
    #[pymodule_export]
    use crate::dom::{Document, Node, parse};
    #[pymodule_export]
    use crate::page::{extract, links, main_markdown, main_text, markdown, text};
    #[pymodule_export]
    use crate::tokens::{
        Cdata, Character, Comment, Doctype, EndTag, ProcessingInstruction, StartTag, Stream, Token,
        tokenize,
    };

    #[pymodule_export]
    #[expect(non_upper_case_globals, reason = "Python's name for it")]
    const __version__: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_init]
    fn init(module: &Bound<'_, PyModule>) -> PyResult<()> {
        let items_view = module.py().import("collections.abc")?.getattr("ItemsView")?;
        items_view.call_method1("register", (module.py().get_type::<crate::tokens::Items>(),))?;
        // This is what lets a mapping pattern in `match` take it.
        pyo3::types::PyMapping::register::<crate::tokens::Attributes>(module.py())
    }

    /// Runs the `tagsift` command and returns its exit status.
    #[pyfunction]
    fn run_command(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
        py.detach(|| {
            let status = tagsift_cli::run(arguments);
            // A Rust program does this as it exits, with the same indifference to a closed pipe.
            let _ = io::stdout().flush();
            status
        })
    }
}
