//! WET and WAT files: WARC archives of the text or the metadata that was taken from a crawl.

use crate::heads::headers;

/// What an archive is, going by its records so far.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    Unknown,
    Wet,
    Wat,
    Crawl,
}

impl Purpose {
    /// Takes the record with this `header` into account.
    pub(crate) fn note(&mut self, header: &[u8]) {
        if *self == Self::Crawl {
            return;
        }
        let (mut kind, mut content_type) = (Vec::new(), Vec::new());
        headers::for_each(header, |name, value| match name {
            b"warc-type" => kind = value.to_ascii_lowercase(),
            b"content-type" => content_type = value.to_ascii_lowercase(),
            _ => {}
        });
        *self = match &kind[..] {
            b"warcinfo" => *self,
            b"conversion" if content_type.starts_with(b"text/plain") => Self::Wet,
            b"metadata" if content_type.starts_with(b"application/json") => Self::Wat,
            _ => Self::Crawl,
        };
    }

    /// Why it has no pages, if it is derived.
    pub(crate) fn objection(self) -> Option<String> {
        let (name, content) = match self {
            Self::Wet => ("WET", "text"),
            Self::Wat => ("WAT", "metadata"),
            Self::Unknown | Self::Crawl => return None,
        };
        Some(format!(
            "this is a {name} file, which holds no HTML but only the {content} of pages; \
             read the WARC archive that it was made from"
        ))
    }
}
