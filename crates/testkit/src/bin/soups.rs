//! Prints the soups as lines of JSON, each with its tokens and its tree, for testing any parser.
//! A soup is printed only if tagsift and html5ever agree on both. `TAGSIFT_SOUP` sets how many are tried.

use std::io::{self, BufWriter, Write};

use serde_json::json;
use tagsift::Namespace;
use tagsift_testkit::{oracle, plain, soup, trees};

fn main() -> io::Result<()> {
    let mut output = BufWriter::new(io::stdout().lock());
    for (html, setup) in soup::for_a_test() {
        // html5ever has no processing instructions, so it could not vouch for them.
        let html = html.replace("<?", "<!");
        if !trees::matches_html5ever(&html, setup).is_empty() {
            continue;
        }
        let context = setup.context.map(|(namespace, name)| match namespace {
            Namespace::Html => name.to_owned(),
            Namespace::Svg => format!("svg {name}"),
            Namespace::MathMl => format!("math {name}"),
        });
        let case = json!({
            "html": html,
            "scripting": setup.scripting,
            "context": context,
            "tokens": plain::to_json(&oracle::html5ever_parser(&html, setup)),
            "tree": trees::dump(&html, setup),
        });
        writeln!(output, "{case}")?;
    }
    output.flush()
}
