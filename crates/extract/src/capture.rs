//! A page as it was stored, and its way to a [`Record`].
//!
//! Finding captures is sequential and cheap. Turning them into records is most of the work, and
//! can be done on any thread.

use std::borrow::Cow;

use encoding_rs::{UTF_16BE, UTF_16LE};

use crate::body::{Codings, Flaw};
use crate::budget::Lease;
use crate::input::{self, Content, SAMPLE};
use crate::page::Delivery;
use crate::{Counts, Headers, Options, Page, Problem, ProblemKind, Record, Skip};

/// What an input holds, piece by piece.
pub(crate) enum Item<'a> {
    Page(Capture<'a>),
    Skipped(Skip),
    Problem(Problem),
}

pub(crate) struct Capture<'a> {
    pub(crate) body: Cow<'a, [u8]>,
    /// `body` is only the start of one that is too large to hold.
    pub(crate) oversize: bool,
    pub(crate) codings: Codings,
    pub(crate) content_type: Option<String>,
    pub(crate) known: Known,
    pub(crate) origin: Origin,
}

/// What speaks for a capture being HTML, besides its first bytes.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Known {
    Nothing,
    /// The server says so, and the crawler says otherwise.
    Disputed,
    /// A server or a crawler says so.
    Labelled,
    /// It is a file whose content has been judged already.
    Page,
}

/// What is known of a page from outside it.
#[derive(Default)]
pub(crate) struct Origin {
    pub(crate) id: Option<String>,
    pub(crate) url: Option<String>,
    pub(crate) date: Option<String>,
    pub(crate) status: Option<u16>,
    pub(crate) truncated: bool,
    pub(crate) place: Option<(u64, u64)>,
    /// The offset to name in messages.
    pub(crate) offset: Option<u64>,
    pub(crate) details: Box<Details>,
}

/// What is kept of the headers only if a field asks for it, or a page is unusual.
#[derive(Default)]
pub(crate) struct Details {
    pub(crate) delivery: Delivery,
    pub(crate) headers: Headers,
    pub(crate) warc_headers: Headers,
}

impl Item<'_> {
    pub(crate) fn into_owned(self) -> Item<'static> {
        match self {
            Self::Page(capture) => {
                let body = Cow::Owned(capture.body.into_owned());
                Item::Page(Capture { body, ..capture })
            }
            Self::Skipped(reason) => Item::Skipped(reason),
            Self::Problem(problem) => Item::Problem(problem),
        }
    }

    /// Roughly how much memory it takes, in bytes.
    pub(crate) fn size(&self) -> usize {
        let Self::Page(Capture { body, content_type, origin, .. }) = self else {
            return size_of::<Self>();
        };
        let Details { delivery, headers, warc_headers } = &*origin.details;
        let strings = [
            content_type,
            &origin.id,
            &origin.url,
            &origin.date,
            &delivery.location,
            &delivery.refresh,
        ];
        size_of::<Self>()
            + size_of::<Details>()
            + headers.0.size()
            + warc_headers.0.size()
            + body.len()
            + strings.into_iter().flatten().chain(&delivery.robots).map(String::len).sum::<usize>()
    }

    /// Gives a record, a problem, both or neither, and counts them. If `lease` falls short, it gives
    /// itself back and counts nothing.
    #[expect(clippy::result_large_err, reason = "a record is larger still")]
    pub(crate) fn resolve(
        self,
        source: &str,
        options: &Options,
        counts: &mut Counts,
        lease: &mut Lease,
    ) -> Result<(Option<Record>, Option<Problem>), Self> {
        let (record, problem) = match self {
            Self::Page(capture) => {
                let mut own = Counts::default();
                let outcome = capture.extract(source, options, &mut own, lease);
                if lease.is_short() {
                    return Err(Self::Page(capture));
                }
                *counts += &own;
                outcome
            }
            Self::Skipped(reason) => {
                counts.skip(reason);
                (None, None)
            }
            Self::Problem(problem) => (None, Some(problem)),
        };
        if let Some(problem) = &problem {
            counts.note(problem.kind());
        }
        Ok((record, problem))
    }
}

impl Capture<'_> {
    fn extract(
        &self,
        source: &str,
        options: &Options,
        counts: &mut Counts,
        lease: &mut Lease,
    ) -> (Option<Record>, Option<Problem>) {
        let Self { origin, .. } = self;
        let problem =
            |kind, message: &str| Some(Problem::new(kind, source, origin.offset, message));
        let limit = options.max_page_size;
        let (html, flaw) = self.codings.decode(&self.body, limit, lease);
        let flaw = if self.oversize { Some(Flaw::TooLarge) } else { flaw };
        let page = Page {
            url: origin.url.as_deref(),
            content_type: self.content_type.as_deref(),
            ..options.page()
        };
        let Details { delivery, headers, warc_headers } = &*origin.details;
        let (html, flaw, skip) = match self.reason_to_skip(&page, &html, flaw) {
            // A redirect is a record whatever its body is.
            Some(_) if delivery.location.is_some() => (Cow::Borrowed(&[][..]), None, None),
            skip => (html, flaw, skip),
        };
        if let Some(reason) = skip.filter(|_| flaw != Some(Flaw::Corrupt)) {
            counts.skip(reason);
            return (None, None);
        }
        let damage = match flaw {
            Some(Flaw::TooLarge) => {
                let message = format!(
                    "the page is larger than {limit} bytes; raise the maximum page size to read it"
                );
                return (None, problem(ProblemKind::Refused, &message));
            }
            Some(Flaw::Undecodable) => {
                let message = "the HTTP body is not text, nor in a content coding that is \
                               known (gzip, deflate, br, zstd)";
                return (None, problem(ProblemKind::Damaged, message));
            }
            Some(Flaw::Corrupt) => problem(ProblemKind::Damaged, "the HTTP body is damaged"),
            // A cut that the crawler declared is no damage, and a cut record is reported already.
            Some(Flaw::Cut) if !origin.truncated => {
                problem(ProblemKind::Damaged, "the HTTP body is cut short")
            }
            Some(Flaw::Cut | Flaw::Short) | None => None,
        };
        if (html.is_empty() || skip.is_some()) && damage.is_some() {
            return (None, damage);
        }

        let truncated = origin.truncated || flaw.is_some();
        let mut record = match page.extract_delivered(&html, delivery, truncated, lease) {
            Ok(record) => record,
            Err(refusal) => return (None, problem(ProblemKind::Refused, &refusal.to_string())),
        };
        let Origin { status, place, .. } = *origin;
        (record.id, record.date, record.status) = (origin.id.clone(), origin.date.clone(), status);
        record.truncated = Some(truncated);
        (record.headers, record.warc_headers) = (headers.clone(), warc_headers.clone());
        record.source = Some(source.into());
        (record.offset, record.length) = place.unzip();
        counts.pages += 1;
        counts.truncated += u64::from(truncated);
        counts.html_bytes += html.len() as u64;
        (Some(record), damage)
    }

    /// Why `html` is no page, if it is none. Where a flaw hides what it is, it may be one.
    fn reason_to_skip(&self, page: &Page<'_>, html: &[u8], flaw: Option<Flaw>) -> Option<Skip> {
        if self.known == Known::Page {
            return None;
        }
        let content = page.judge(html);
        let hidden = match flaw {
            None | Some(Flaw::Short) => false,
            Some(Flaw::Cut) => !self.origin.truncated,
            Some(Flaw::Corrupt | Flaw::Undecodable | Flaw::TooLarge) => true,
        };
        let evident = !hidden || matches!(content, Content::Media(_) | Content::Binary);
        match self.known {
            _ if !evident || content == Content::Html => None,
            Known::Disputed if input::holds_document(&html[..html.len().min(SAMPLE)]) => None,
            Known::Nothing | Known::Disputed => Some(Skip::NotHtml),
            _ => content.objection().map(|(reason, _)| reason),
        }
    }
}

impl Page<'_> {
    /// What `bytes` are, given what is known of their encoding.
    pub(crate) fn judge(&self, bytes: &[u8]) -> Content {
        let sample = &bytes[..bytes.len().min(SAMPLE)];
        let content = input::judge(sample);
        if !matches!(content, Content::Utf16 | Content::Binary) {
            return content;
        }
        let decoded = tagsift::decode(sample, self.hints());
        let is_utf16 = [UTF_16LE, UTF_16BE].contains(&decoded.encoding);
        if is_utf16 { input::judge(decoded.text.as_bytes()) } else { content }
    }
}
