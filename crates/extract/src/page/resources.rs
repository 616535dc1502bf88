//! The attributes that hold URLs, but for those of links.

use tagsift::Namespace;

/// How an attribute's value holds its URLs.
#[derive(Clone, Copy)]
pub(super) enum Syntax {
    Url,
    Srcset,
}

/// The attributes of the element `name` that hold URLs.
pub(super) fn attributes(name: &str, namespace: Namespace) -> &'static [(&'static str, Syntax)] {
    use Syntax::{Srcset, Url};
    match (namespace, name) {
        (Namespace::Html, "img" | "image" | "source") => &[("src", Url), ("srcset", Srcset)],
        (Namespace::Html, "script" | "iframe" | "frame" | "embed" | "audio" | "track") => {
            &[("src", Url)]
        }
        (Namespace::Html, "link") => &[("href", Url), ("imagesrcset", Srcset)],
        (Namespace::Html, "video") => &[("src", Url), ("poster", Url)],
        (Namespace::Html, "object") => &[("data", Url)],
        (Namespace::Html, "form") => &[("action", Url)],
        (Namespace::Html, "input") => &[("src", Url), ("formaction", Url)],
        (Namespace::Html, "button") => &[("formaction", Url)],
        (Namespace::Html, "blockquote" | "q" | "ins" | "del") => &[("cite", Url)],
        (Namespace::Html, "body" | "table" | "tr" | "td" | "th") => &[("background", Url)],
        (Namespace::Svg, "image" | "use" | "script") => &[("href", Url), ("xlink:href", Url)],
        _ => &[],
    }
}

fn is_space(c: char) -> bool {
    c.is_ascii_whitespace()
}

/// The URLs of a `srcset`, which may hold commas themselves:
/// <https://html.spec.whatwg.org/multipage/images.html#parse-a-srcset-attribute>.
pub(super) fn srcset(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|c| c == ',' || is_space(c));
        let end = rest.bytes().position(|byte| byte.is_ascii_whitespace()).unwrap_or(rest.len());
        let url;
        (url, rest) = rest.split_at(end);
        if !url.ends_with(',') {
            let mut in_parentheses = false;
            let end = rest.bytes().position(|byte| {
                in_parentheses = byte == b'(' || (in_parentheses && byte != b')');
                byte == b',' && !in_parentheses
            });
            rest = &rest[end.unwrap_or(rest.len())..];
        }
        (!url.is_empty()).then(|| url.trim_end_matches(','))
    })
}

/// The URL in the `content` of `<meta http-equiv=refresh>`:
/// <https://html.spec.whatwg.org/multipage/semantics.html#shared-declarative-refresh-steps>.
pub(super) fn refresh(content: &str) -> Option<&str> {
    let content = content.trim_ascii_start();
    let rest = content.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
    if rest.len() == content.len() || !rest.starts_with(|c| c == ';' || c == ',' || is_space(c)) {
        return None;
    }
    let rest = rest.trim_ascii_start();
    let rest = rest.strip_prefix([';', ',']).unwrap_or(rest).trim_ascii_start();
    let named = rest.get(..3).filter(|name| name.eq_ignore_ascii_case("url"));
    let value = named.and_then(|_| rest[3..].trim_ascii_start().strip_prefix('='));
    let url = value.map_or(rest, str::trim_ascii_start);
    match url.chars().next()? {
        quote @ ('"' | '\'') => url[1..].split(quote).next(),
        _ => Some(url),
    }
}
