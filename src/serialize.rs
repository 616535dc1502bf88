//! Markup as the standard [serialises](https://html.spec.whatwg.org/multipage/parsing.html#serialising-html-fragments) it.

use crate::Attribute;

/// Appends `text` with `&`, `<`, `>` and the no-break space escaped, and in a value `"` too.
fn escape<const IN_VALUE: bool>(out: &mut String, text: &str) {
    let (bytes, mut done) = (text.as_bytes(), 0);
    for (at, &byte) in bytes.iter().enumerate() {
        let (from, reference) = match byte {
            b'&' => (at, "&amp;"),
            b'<' => (at, "&lt;"),
            b'>' => (at, "&gt;"),
            b'"' if IN_VALUE => (at, "&quot;"),
            0xA0 if bytes[at - 1] == 0xC2 => (at - 1, "&nbsp;"),
            _ => continue,
        };
        out.extend([&text[done..from], reference]);
        done = at + 1;
    }
    out.push_str(&text[done..]);
}

pub(crate) fn text(out: &mut String, text: &str) {
    escape::<false>(out, text);
}

pub(crate) fn start_tag<'a>(
    out: &mut String,
    name: &str,
    attributes: impl IntoIterator<Item = Attribute<'a>>,
) {
    out.extend(["<", name]);
    for Attribute { name, value } in attributes {
        out.extend([" ", &name, "=\""]);
        escape::<true>(out, &value);
        out.push('"');
    }
    out.push('>');
}

pub(crate) fn end_tag(out: &mut String, name: &str) {
    out.extend(["</", name, ">"]);
}

pub(crate) fn comment(out: &mut String, data: &str) {
    out.extend(["<!--", data, "-->"]);
}

pub(crate) fn processing_instruction(out: &mut String, target: &str, data: &str) {
    out.extend(["<?", target, " ", data, "?>"]);
}

pub(crate) fn doctype(out: &mut String, name: &str) {
    out.extend(["<!DOCTYPE ", name, ">"]);
}
