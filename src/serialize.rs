//! Markup as the standard [serialises](https://html.spec.whatwg.org/multipage/parsing.html#serialising-html-fragments) it.

use crate::{Attribute, Doctype};

/// How much of a token its markup keeps.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    /// As in `outerHTML`, where a CR reads back as a newline and a DOCTYPE is only its name.
    Standard,
    /// All of it, so that the markup reads back as the same token.
    Lossless,
}

/// Appends `text` with `&`, `<`, `>` and the no-break space escaped, and in a value `"` too.
fn escape<const IN_VALUE: bool>(out: &mut String, text: &str, form: Form) {
    let (bytes, mut done) = (text.as_bytes(), 0);
    for (at, &byte) in bytes.iter().enumerate() {
        let (from, reference) = match byte {
            b'&' => (at, "&amp;"),
            b'<' => (at, "&lt;"),
            b'>' => (at, "&gt;"),
            b'"' if IN_VALUE => (at, "&quot;"),
            b'\r' if form == Form::Lossless => (at, "&#13;"),
            0xA0 if bytes[at - 1] == 0xC2 => (at - 1, "&nbsp;"),
            _ => continue,
        };
        out.extend([&text[done..from], reference]);
        done = at + 1;
    }
    out.push_str(&text[done..]);
}

pub(crate) fn text(out: &mut String, text: &str, form: Form) {
    escape::<false>(out, text, form);
}

/// A tag that starts with `open` and ends with `close`.
pub(crate) fn tag<'a>(
    out: &mut String,
    [open, close]: [&str; 2],
    name: &str,
    attributes: impl IntoIterator<Item = Attribute<'a>>,
    form: Form,
) {
    out.extend([open, name]);
    for Attribute { name, value } in attributes {
        out.extend([" ", &name, "=\""]);
        escape::<true>(out, &value, form);
        out.push('"');
    }
    out.push_str(close);
}

pub(crate) fn comment(out: &mut String, data: &str) {
    out.extend(["<!--", data, "-->"]);
}

pub(crate) fn processing_instruction(out: &mut String, target: &str, data: &str) {
    out.extend(["<?", target, " ", data, "?>"]);
}

pub(crate) fn doctype(out: &mut String, doctype: &Doctype, form: Form) {
    out.extend(["<!DOCTYPE ", &doctype.name]);
    if form == Form::Lossless && !doctype.name.is_empty() {
        identifiers(out, doctype);
    }
    out.push('>');
}

/// Writes the public and system identifiers. Only a malformed DOCTYPE forces quirks, so one that has
/// that flag is written with a keyword but no identifier, or without its last quote.
fn identifiers(out: &mut String, Doctype { public_id, system_id, force_quirks, .. }: &Doctype) {
    if public_id.is_some() {
        out.push_str(" PUBLIC");
    } else if system_id.is_some() || *force_quirks {
        out.push_str(" SYSTEM");
    }
    let mut ids = public_id.iter().chain(system_id).peekable();
    while let Some(id) = ids.next() {
        let quote = if id.contains('"') { "'" } else { "\"" };
        let is_closed = !force_quirks || ids.peek().is_some();
        out.extend([" ", quote, id, if is_closed { quote } else { "" }]);
    }
}
