//! Declared strings as a record holds them, and which of them name no author.

use std::borrow::Cow;
use std::collections::HashSet;

use tagsift::decode_character_references;
use tagsift::dom::{Node, NodeKind};

use crate::Options;
use crate::text::{join_words, push_line};

/// A name or date of more bytes is something else, such as a biography.
const LONGEST: usize = 300;

/// How many times over a template may have escaped a value.
const MAX_ESCAPES: usize = 3;

/// `text` with its references decoded and its white space collapsed, unless nothing is left.
pub(super) fn line(text: &str) -> Option<String> {
    let mut text = Cow::Borrowed(text);
    for _ in 0..MAX_ESCAPES {
        if text.contains('&') {
            text = unescape(&text).into();
        }
    }
    Some(join_words(text.split_whitespace())).filter(|line| !line.is_empty())
}

/// Decodes only whole references, with their `;`, so that `?a=1&copy=2` stays.
fn unescape(text: &str) -> String {
    let mut unescaped = String::with_capacity(text.len());
    for piece in text.split_inclusive(';') {
        let (before, reference) = piece.split_at(piece.rfind('&').unwrap_or(piece.len()));
        let decoded = decode_character_references(reference);
        let is_whole = reference.ends_with(';') && (decoded == ";" || !decoded.ends_with(';'));
        unescaped.extend([before, if is_whole { &decoded } else { reference }]);
    }
    unescaped
}

/// The text of an element that is small enough to hold a name or a date. The limits keep the time
/// linear when such elements nest.
pub(super) fn short_text(element: Node<'_>) -> Option<String> {
    let mut bytes = 0;
    for (count, node) in element.descendants().enumerate() {
        if node.kind() == NodeKind::Text {
            bytes += node.text().len();
        }
        if count > 32 || bytes > 4 * LONGEST {
            return None;
        }
    }
    let mut text = String::new();
    push_line(element, Options::new().keep_hidden(true), &mut text);
    line(&text)
}

/// Names in the order of the page, each once.
#[derive(Default)]
pub(super) struct Authors {
    joined: String,
    seen: HashSet<String>,
}

impl Authors {
    /// Adds `declared`, unless it is an address, a number or a template's placeholder.
    pub(super) fn add(&mut self, declared: &str) {
        let Some(line) = Some(declared).filter(|name| name.len() <= LONGEST).and_then(line) else {
            return;
        };
        let name = ["By ", "by ", "BY ", "By: "].iter().find_map(|by| line.strip_prefix(by));
        let name = name.unwrap_or(&line).trim_matches([',', ';', '|', ' ']);
        let key = name.to_lowercase();
        let is_name = name.contains(char::is_alphabetic)
            && !name.starts_with(['/', '#', '@'])
            && !["://", "www.", "{{", "${", "<"].iter().any(|part| key.contains(part))
            && !["null", "none", "undefined", "unknown", "n/a", "author", "no author"]
                .contains(&&*key);
        if is_name && self.seen.insert(key) {
            self.joined.extend([if self.joined.is_empty() { "" } else { "; " }, name]);
        }
    }

    pub(super) fn finish(self) -> Option<String> {
        Some(self.joined).filter(|names| !names.is_empty())
    }
}

/// Whether a schema.org type, as a name or a URL, is what a page may be about but did not publish,
/// or is a reader's response to it.
pub(super) fn is_aside(kind: &str) -> bool {
    let name = kind.trim().rsplit(['/', ':']).next().unwrap_or_default();
    [
        "Answer",
        "Brand",
        "BreadcrumbList",
        "Comment",
        "Corporation",
        "ImageObject",
        "ItemList",
        "ListItem",
        "LocalBusiness",
        "NewsMediaOrganization",
        "Offer",
        "Organization",
        "Person",
        "SiteNavigationElement",
        "UserComments",
        "WebSite",
        "WPFooter",
        "WPHeader",
        "WPSideBar",
    ]
    .iter()
    .any(|aside| aside.eq_ignore_ascii_case(name))
}
