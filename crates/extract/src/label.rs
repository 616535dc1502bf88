//! What is known of an input before its bytes are read.

use std::path::Path;
use std::sync::Arc;

use percent_encoding::{AsciiSet, CONTROLS, percent_encode};

use crate::input::Meter;
use crate::warc::Served;

/// What the caller takes an input for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Expect {
    /// Anything but a bare page.
    Archive,
    /// An archive or a page: it was asked for by name.
    Either,
    /// An archive, a page or a bare fragment: it came through a pipe.
    Piped,
    /// Anything at all: it lay in a folder or a bundle.
    Anything,
}

/// What a file's name says of it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Name {
    Html,
    Xhtml,
    Warc,
    Arc,
    /// WET or WAT.
    Derived,
    /// It has no extension, or that of a program that makes pages.
    Open,
    Other,
}

#[derive(Clone)]
pub(crate) struct Label {
    pub(crate) source: Arc<str>,
    pub(crate) name: Name,
    pub(crate) expect: Expect,
    /// Its address, should it be a page.
    pub(crate) url: Option<String>,
    /// How a server sent it.
    pub(crate) response: Option<Served>,
    /// For what lies in a bundle, the meter of the input.
    pub(crate) meter: Option<Meter>,
    /// Whether offsets in its bytes are offsets in `source`.
    pub(crate) has_offsets: bool,
}

impl Label {
    pub(crate) fn new(source: Arc<str>, expect: Expect) -> Self {
        let name = Name::of(&source);
        Self { source, name, expect, url: None, response: None, meter: None, has_offsets: true }
    }

    /// The label of the member at `path` in this bundle.
    pub(crate) fn member(&self, path: &[u8], meter: &Meter) -> Self {
        let parts = path.split(|&byte| byte == b'/').filter(|part| !matches!(*part, b"" | b"."));
        let parts: Vec<_> = parts.collect();
        let source = format!("{}/{}", self.source, String::from_utf8_lossy(&parts.join(&b'/')));
        // Where a bundle was downloaded from says nothing of where its pages were.
        let url = self.url.as_deref().filter(|_| self.response.is_none());
        Self {
            url: url.map(|folder| url_below(folder, parts)),
            meter: Some(meter.clone()),
            ..Self::new(source.into(), Expect::Anything)
        }
    }
}

impl Name {
    /// By the extension, as in `a.html`, `a.html.gz` or `a.html?page=2`.
    pub(crate) fn of(path: &str) -> Self {
        const WRAPPERS: &[&str] = &["gz", "zst", "br", "xz", "bz2", "lz4", "zip", "open"];
        let name = Path::new(path).file_name().and_then(|name| name.to_str()).unwrap_or_default();
        // macOS keeps a file's attributes in `._` + its name, on disks that cannot hold them.
        if name.starts_with("._") {
            return Self::Other;
        }
        let name = name.split('?').next().unwrap_or_default().to_ascii_lowercase();
        let extensions = name.split_once('.').unwrap_or_default().1;
        let extension = extensions.rsplit('.').find(|part| !WRAPPERS.contains(part));
        // For Windows, wget writes `@` in place of `?`.
        match extension.and_then(|extension| extension.split('@').next()).unwrap_or_default() {
            "html" | "htm" | "shtml" => Self::Html,
            "xhtml" | "xht" => Self::Xhtml,
            "warc" | "wacz" => Self::Warc,
            "arc" => Self::Arc,
            "wet" | "wat" => Self::Derived,
            "php" | "asp" | "aspx" | "jsp" | "jsf" | "cfm" | "cgi" | "do" | "action" => Self::Open,
            // A number is a version, or wget's way to tell a file from another of its name.
            rest if rest.bytes().all(|byte| byte.is_ascii_digit()) => Self::Open,
            _ => Self::Other,
        }
    }

    pub(crate) fn is_page(self) -> bool {
        matches!(self, Self::Html | Self::Xhtml)
    }

    pub(crate) fn is_archive(self) -> bool {
        matches!(self, Self::Warc | Self::Arc | Self::Derived)
    }
}

/// The address of the file that `parts` lead to, in the folder whose address is `folder`.
/// As wget writes it, a `?` in the file's name starts the query.
pub(crate) fn url_below<'a>(folder: &str, parts: impl IntoIterator<Item = &'a [u8]>) -> String {
    const QUERY: &AsciiSet = &CONTROLS.add(b' ').add(b'"').add(b'#').add(b'<').add(b'>');
    const PATH: &AsciiSet = &QUERY.add(b'%').add(b'?').add(b'\\').add(b'`').add(b'{').add(b'}');
    let folder = folder.split(['?', '#']).next().unwrap_or_default();
    let mut url = String::from(folder.strip_suffix('/').unwrap_or(folder));
    let mut parts = parts.into_iter().peekable();
    while let Some(part) = parts.next() {
        let query = memchr::memchr(b'?', part).filter(|_| parts.peek().is_none());
        let (name, query) = part.split_at(query.unwrap_or(part.len()));
        url.push('/');
        url.extend(percent_encode(name, PATH).chain(percent_encode(query, QUERY)));
    }
    url
}
