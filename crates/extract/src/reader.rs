//! The items of one input, be it an archive or a single page.

use std::borrow::Cow;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use crate::budget::Lease;
use crate::capture::{Capture, Item, Known, Origin};
use crate::input::{self, Content, Stop, Stream};
use crate::page::{XHTML, is_html};
use crate::problem::Damage;
use crate::warc::{self, Codings, Framer};
use crate::{Options, Page, Problem, ProblemKind, Skip};

/// What the caller takes an input for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Expect {
    Archive,
    /// An archive or a page: it was asked for by name.
    Either,
    /// An archive, a page or a bare fragment: it came through a pipe.
    Piped,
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
    /// If `lease` cannot cover what is decompressed, the input counts as unreadable.
    pub(crate) fn open(
        input: R,
        source: Arc<str>,
        expect: Expect,
        options: &Options,
        lease: Lease,
    ) -> Self {
        let labelled = options.content_type.as_deref().is_some_and(is_html);
        let is_page = expect != Expect::Archive
            && (is_named_page(&source) || labelled && !is_named_archive(&source));
        let (stream, mut content) = input::open(input, is_page, lease);
        if content.objection().is_some() {
            let (content_type, encoding) = (options.content_type.as_deref(), options.encoding);
            content = Page { content_type, encoding, ..Page::default() }.judge(stream.data());
        }
        let state = classify(&stream, content, &source, expect, labelled);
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
                Ok(frame) => warc::select(frame, self.framer.data(), &self.source, options),
            }),
        }
    }

    fn page(&mut self, options: &Options) -> Item<'_> {
        self.state = State::Last(None);
        let stream = &mut self.framer.stream;
        let oversize = stream.need(options.max_page_size.saturating_add(1));
        let truncated = !oversize && !matches!(stream.stop(), Some(Stop::End));
        let body = if truncated {
            let sound = !stream.is_corrupt_before(stream.data().len()) && !stream.data().is_empty();
            let body = stream.data().to_vec();
            let problem = Item::Problem(Damage::in_source(stream.resume(), &self.source));
            if !sound {
                return problem;
            }
            self.state = State::Last(Some(problem.into()));
            Cow::Owned(body)
        } else {
            Cow::Borrowed(if oversize { &[][..] } else { stream.data() })
        };
        Item::Page(Capture {
            body,
            oversize,
            codings: Codings::default(),
            // A browser, too, reads a file as XHTML by its name.
            content_type: (options.content_type.clone())
                .or_else(|| is_named(&self.source, &["xhtml", "xht"]).then(|| XHTML.into())),
            known: Known::Page,
            origin: Origin { url: options.url.clone(), truncated, ..Origin::default() },
        })
    }
}

/// Content decides. A name, or being `labelled` as HTML, only speaks for text that could be anything.
fn classify(
    stream: &Stream<impl Read>,
    content: Content,
    source: &str,
    expect: Expect,
    labelled: bool,
) -> State {
    let (named_page, named_archive) = (is_named_page(source), is_named_archive(source));
    let problem = |kind, message: &str| {
        State::Last(Some(Item::Problem(Problem::new(kind, source, None, message)).into()))
    };
    let refuse = |message: &str| problem(ProblemKind::Refused, message);
    let refuse_as = |what: &str| refuse(&format!("this is neither HTML nor WARC: it is {what}"));
    let skip = |reason| State::Last(Some(Item::Skipped(reason).into()));
    let sound = matches!(stream.stop(), None | Some(Stop::End));
    // A file in a folder need not be meant for us, unless it is named as an archive.
    let chanced_on = expect == Expect::Anything && !named_archive;
    let may_be_fragment = expect == Expect::Piped || (labelled && !chanced_on);
    match content {
        Content::Warc => State::Archive,
        Content::Arc => refuse(
            "this is an ARC archive, the format before WARC; convert it with \
             `warcio recompress IN.arc.gz OUT.warc.gz`",
        ),
        // Too little may have come out to tell. Either way the damage is reported.
        _ if !sound && !named_page && content != Content::Html => State::Archive,
        _ if !sound && expect != Expect::Archive => State::Page,
        Content::Empty
            if stream.input_offset() == 0 && (named_archive || expect == Expect::Archive) =>
        {
            problem(ProblemKind::Damaged, "the archive has no bytes, as after a failed download")
        }
        Content::Empty if !named_page || expect == Expect::Archive => skip(Skip::Empty),
        Content::Data(_) if may_be_fragment => State::Page,
        _ if chanced_on && !named_page && content != Content::Html => skip(Skip::NotHtml),
        // Pages may be lost in it.
        Content::Packed(what) => refuse_as(what),
        _ => match content.objection() {
            Some((reason, _)) if chanced_on => skip(reason),
            Some((_, what)) => refuse_as(what),
            None if expect == Expect::Archive => refuse("this is not a WARC archive"),
            None if content == Content::Text && !named_page && !may_be_fragment => refuse_as(
                "text with no markup; give the content type text/html to read it as a page",
            ),
            None if named_archive && content != Content::Html => {
                refuse("this is not a WARC archive")
            }
            None => State::Page,
        },
    }
}

pub(crate) fn is_named_page(source: &str) -> bool {
    is_named(source, &["html", "htm", "xhtml", "xht", "shtml"])
}

fn is_named_archive(source: &str) -> bool {
    is_named(source, &["warc", "wacz"])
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
