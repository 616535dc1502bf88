//! The items of one input, be it an archive or a single page.

use std::borrow::Cow;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use encoding_rs::{UTF_16BE, UTF_16LE};

use crate::capture::{Capture, Item, Origin};
use crate::input::{self, Content, Stop, Stream};
use crate::page::XHTML;
use crate::problem::Damage;
use crate::warc::{self, Codings, Framer};
use crate::{Options, Problem, ProblemKind, Skip};

/// What the caller takes an input for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Expect {
    Archive,
    /// An archive or a page: it was asked for by name.
    Either,
    /// Anything at all: it lay in a folder.
    Anything,
}

enum State {
    Archive,
    Page,
    /// The one item that is left, if any.
    Last(Option<Box<Item<'static>>>),
}

pub(crate) struct Reader<R> {
    framer: Framer<R>,
    state: State,
    pub(crate) source: Arc<str>,
}

impl<R: Read> Reader<R> {
    pub(crate) fn open(input: R, source: Arc<str>, expect: Expect, options: &Options) -> Self {
        let (stream, mut content) = input::open(input);
        // Without a byte order mark, UTF-16 does not look like text.
        if content == Content::OTHER && [Some(UTF_16LE), Some(UTF_16BE)].contains(&options.encoding)
        {
            content = Content::Text;
        }
        let state = classify(&stream, content, &source, expect);
        Self { state, ..Self::archive(stream, source, options) }
    }

    pub(crate) fn archive(stream: Stream<R>, source: Arc<str>, options: &Options) -> Self {
        Self { framer: Framer::new(stream, options.max_page_size), state: State::Archive, source }
    }

    pub(crate) fn stream(&self) -> &Stream<R> {
        &self.framer.stream
    }

    pub(crate) fn is_archive(&self) -> bool {
        matches!(self.state, State::Archive)
    }

    pub(crate) fn bytes_read(&self) -> u64 {
        let stream = self.stream();
        // A page is used where it lies, and never consumed.
        let held = if stream.container().is_none() { stream.data().len() as u64 } else { 0 };
        stream.input_offset() + held
    }

    /// The stream, if it is an archive's and stands between two records.
    pub(crate) fn between_records(&mut self) -> Option<&mut Stream<R>> {
        let between = self.is_archive() && self.framer.release();
        between.then_some(&mut self.framer.stream)
    }

    pub(crate) fn next(&mut self, options: &Options) -> Option<Item<'_>> {
        match &mut self.state {
            State::Last(item) => item.take().map(|item| *item),
            State::Page => Some(self.page(options)),
            State::Archive => Some(match self.framer.next()? {
                Err(damage) => Item::Problem(damage.in_source(&self.source)),
                Ok(frame) => warc::select(frame, self.framer.data(), options)
                    .map_or_else(Item::Skipped, Item::Page),
            }),
        }
    }

    fn page(&mut self, options: &Options) -> Item<'_> {
        self.state = State::Last(None);
        let stream = &mut self.framer.stream;
        let too_large = stream.need(options.max_page_size.saturating_add(1));
        let mut body = None;
        let truncated = !too_large && !matches!(stream.stop(), Some(Stop::End));
        if truncated {
            let sound = !stream.is_corrupt_before(stream.data().len()) && !stream.data().is_empty();
            body = Some(Cow::Owned(stream.data().to_vec()));
            let problem = Item::Problem(Damage::in_source(stream.resume(), &self.source));
            if !sound {
                return problem;
            }
            self.state = State::Last(Some(problem.into()));
        } else if !too_large {
            body = Some(Cow::Borrowed(stream.data()));
        }
        Item::Page(Capture {
            body,
            codings: Codings::default(),
            // A browser, too, reads a file as XHTML by its name.
            content_type: (options.content_type.clone())
                .or_else(|| is_named(&self.source, &["xhtml", "xht"]).then(|| XHTML.into())),
            typed: true,
            origin: Origin { url: options.url.clone(), truncated, ..Origin::default() },
        })
    }
}

/// Content decides. The name only says whether a file in a folder was meant to be read.
fn classify(stream: &Stream<impl Read>, content: Content, source: &str, expect: Expect) -> State {
    let named = |kinds: &[&str]| is_named(source, kinds);
    let named_page = named(&["html", "htm", "xhtml", "xht", "shtml"]);
    let named_archive = !named_page && named(&["warc", "wacz"]);
    let refuse = |message: &str| {
        State::Last(Some(
            Item::Problem(Problem::new(ProblemKind::Refused, source, None, message)).into(),
        ))
    };
    let skip = |reason| State::Last(Some(Item::Skipped(reason).into()));
    let sound = matches!(stream.stop(), None | Some(Stop::End));
    match content {
        Content::Warc => State::Archive,
        Content::Arc => refuse(
            "this is an ARC archive, the format before WARC; convert it with \
             `warcio recompress IN.arc.gz OUT.warc.gz`",
        ),
        // Too little came out to tell. Either way the damage is reported.
        Content::Empty | Content::Text | Content::Binary(_) if !sound && !named_page => {
            State::Archive
        }
        Content::Empty if !named_page || expect == Expect::Archive => skip(Skip::Empty),
        Content::Binary(_) if expect == Expect::Anything && !named_page && !named_archive => {
            skip(Skip::NotHtml)
        }
        Content::Binary(what) => refuse(&format!("this is neither HTML nor WARC: it is {what}")),
        _ if expect == Expect::Archive => refuse("this is not a WARC archive"),
        Content::Text if expect == Expect::Anything && !named_page => skip(Skip::NotHtml),
        Content::Empty | Content::Text | Content::Html => State::Page,
    }
}

/// Whether a file's extension is among `kinds`, as in `a.html`, `a.html.gz` or `a.html?page=2`.
fn is_named(source: &str, kinds: &[&str]) -> bool {
    const WRAPPERS: &[&str] = &["gz", "zst", "br", "xz", "bz2", "lz4", "zip", "open"];
    let among = |part: &str, list: &[&str]| list.iter().any(|one| part.eq_ignore_ascii_case(one));
    let name = Path::new(source).file_name().and_then(|name| name.to_str()).unwrap_or_default();
    let extensions =
        name.split('?').next().and_then(|name| name.split_once('.')).unwrap_or_default().1;
    let extension = extensions.rsplit('.').find(|part| !among(part, WRAPPERS));
    // macOS keeps a file's attributes in `._` + its name, on disks that cannot hold them.
    !name.starts_with("._") && extension.is_some_and(|extension| among(extension, kinds))
}
