//! A page as it was stored, and its way to a [`Record`].
//!
//! Finding captures is sequential and cheap. Turning them into records is most of the work, and
//! can be done on any thread.

use std::borrow::Cow;

use crate::input::looks_like_html;
use crate::warc::{Codings, Flaw};
use crate::{Counts, Options, Page, Problem, ProblemKind, Record, Skip};

/// What an input holds, piece by piece.
pub(crate) enum Item<'a> {
    Page(Capture<'a>),
    Skipped(Skip),
    Problem(Problem),
}

pub(crate) struct Capture<'a> {
    /// `None` if it is too large to hold.
    pub(crate) body: Option<Cow<'a, [u8]>>,
    pub(crate) codings: Codings,
    pub(crate) content_type: Option<String>,
    /// Whether it is known to be HTML. If not, its first bytes decide.
    pub(crate) typed: bool,
    pub(crate) origin: Origin,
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
}

impl Item<'_> {
    pub(crate) fn into_owned(self) -> Item<'static> {
        match self {
            Self::Page(capture) => {
                let body = capture.body.map(|body| Cow::Owned(body.into_owned()));
                Item::Page(Capture { body, ..capture })
            }
            Self::Skipped(reason) => Item::Skipped(reason),
            Self::Problem(problem) => Item::Problem(problem),
        }
    }

    /// Roughly how much memory it takes, in bytes.
    pub(crate) fn size(&self) -> usize {
        let Self::Page(Capture { body, origin, .. }) = self else { return size_of::<Self>() };
        let url = origin.url.as_ref().map_or(0, String::len);
        size_of::<Self>() + url + body.as_ref().map_or(0, |body| body.len())
    }

    /// Gives a record, a problem, both or neither, and counts them.
    pub(crate) fn resolve(
        self,
        source: &str,
        options: &Options,
        counts: &mut Counts,
    ) -> (Option<Record>, Option<Problem>) {
        let (record, problem) = match self {
            Self::Page(capture) => capture.extract(source, options, counts),
            Self::Skipped(reason) => {
                counts.skip(reason);
                (None, None)
            }
            Self::Problem(problem) => (None, Some(problem)),
        };
        if let Some(problem) = &problem {
            counts.note(problem.kind());
        }
        (record, problem)
    }
}

impl Capture<'_> {
    fn extract(
        self,
        source: &str,
        options: &Options,
        counts: &mut Counts,
    ) -> (Option<Record>, Option<Problem>) {
        let Self { origin, .. } = &self;
        let problem =
            |kind, message: &str| Some(Problem::new(kind, source, origin.offset, message));
        let limit = options.max_page_size;
        let (html, flaw) = match &self.body {
            Some(body) => self.codings.decode(body, limit),
            None => (Cow::Borrowed(&[][..]), Some(Flaw::TooLarge)),
        };
        if !self.typed && !looks_like_html(if html.is_empty() { self.stored() } else { &html }) {
            counts.skip(Skip::NotHtml);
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
        if html.is_empty() && damage.is_some() {
            return (None, damage);
        }

        let page = Page {
            url: origin.url.as_deref(),
            content_type: self.content_type.as_deref(),
            encoding: options.encoding,
            fields: options.fields,
        };
        let mut record = match page.extract_bytes(&html) {
            Ok(record) => record,
            Err(refusal) => return (None, problem(ProblemKind::Refused, &refusal.to_string())),
        };
        let Origin { id, date, status, truncated, place, .. } = self.origin;
        (record.id, record.date, record.status) = (id, date, status);
        record.truncated = Some(truncated || flaw.is_some());
        record.source = Some(source.into());
        (record.offset, record.length) = place.unzip();
        counts.pages += 1;
        counts.truncated += u64::from(truncated || flaw.is_some());
        counts.html_bytes += html.len() as u64;
        (Some(record), damage)
    }

    fn stored(&self) -> &[u8] {
        self.body.as_deref().unwrap_or_default()
    }
}
