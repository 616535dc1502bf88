//! The items of one input, be it an archive or a single page.

use std::borrow::Cow;
use std::io::Read;

use crate::body::Codings;
use crate::budget::Lease;
use crate::capture::{Capture, Item, Known, Origin};
use crate::heads::Dialect;
use crate::input::{self, Bundle, Content, Hint, Stop, Stream};
use crate::label::{Expect, Label, Name};
use crate::media_type::{XHTML, is_html};
use crate::warc::{self, Framer, Purpose, Served};
use crate::{Options, Page, Problem, ProblemKind, Skip, mhtml};

enum State {
    Archive(Purpose),
    Page,
    Mhtml,
    Bundle(Bundle),
    /// The one item that is left, if any.
    Last(Option<Box<Item<'static>>>),
}

pub(crate) struct Reader<R: Read> {
    framer: Framer<R>,
    state: State,
    pub(crate) label: Label,
}

impl<R: Read> Reader<R> {
    /// If `lease` cannot cover what is decompressed, the input counts as unreadable.
    pub(crate) fn open(input: R, mut label: Label, options: &Options, lease: Lease) -> Self {
        let labelled = options.content_type.as_deref().is_some_and(is_html)
            || label.response.as_ref().is_some_and(Served::says_html);
        let hint = match label.expect == Expect::Archive || label.name.is_archive() {
            true => Hint::Archive,
            false if label.name.is_page() || labelled => Hint::Page,
            false => Hint::None,
        };
        let (stream, mut content) = input::open(input, hint, label.meter.clone(), lease);
        if hint == Hint::Page && label.response.as_ref().is_some_and(Served::is_coded) {
            content = Content::Html;
        } else if matches!(content, Content::Utf16 | Content::Binary) {
            let (content_type, encoding) = (options.content_type.as_deref(), options.encoding);
            content = Page { content_type, encoding, ..Page::default() }.judge(stream.data());
        }
        label.has_offsets &= stream.packed_position().is_none();
        let dialect = match content {
            Content::Archive(dialect) => dialect,
            _ => Dialect::Warc,
        };
        let state = classify(&stream, content, &label, labelled);
        Self { framer: Framer::new(stream, dialect, options.max_page_size), state, label }
    }

    /// Reads some members from the middle of an archive.
    pub(crate) fn piece(stream: Stream<R>, label: Label, options: &Options) -> Self {
        let framer = Framer::new(stream, Dialect::Warc, options.max_page_size);
        Self { framer, state: State::Archive(Purpose::Crawl), label }
    }

    pub(crate) fn bundle(&self) -> Option<Bundle> {
        if let State::Bundle(bundle) = self.state { Some(bundle) } else { None }
    }

    pub(crate) fn into_stream(self) -> Stream<R> {
        self.framer.stream
    }

    pub(crate) fn stream(&self) -> &Stream<R> {
        &self.framer.stream
    }

    /// Whether fewer than `size` bytes of the input are left.
    pub(crate) fn ends_within(&mut self, size: usize) -> bool {
        self.framer.stream.ends_within(size)
    }

    pub(crate) fn is_archive(&self) -> bool {
        matches!(self.state, State::Archive(_))
    }

    pub(crate) fn bytes_read(&self) -> u64 {
        let stream = self.stream();
        // A page is used where it lies, and never consumed.
        let held = if stream.container().is_none() { stream.data().len() as u64 } else { 0 };
        stream.packed_position().unwrap_or(stream.input_offset() + held)
    }

    /// The stream, if it is an archive's and stands between two records.
    pub(crate) fn between_records(&mut self) -> Option<&mut Stream<R>> {
        let between = matches!(self.state, State::Archive(Purpose::Crawl)) && self.framer.release();
        between.then_some(&mut self.framer.stream)
    }

    pub(crate) fn next(&mut self, options: &Options) -> Option<Item<'_>> {
        match &mut self.state {
            State::Last(item) => item.take().map(|item| *item),
            State::Page | State::Mhtml => Some(self.page(options)),
            State::Bundle(_) => {
                self.state = State::Last(None);
                let message = "this is a tar or zip file, or is compressed twice; \
                               give its path to read it, and not an open file";
                Some(problem(ProblemKind::Refused, &self.label, message))
            }
            State::Archive(purpose) => {
                // Named so, it need not be read to its end.
                let is_settled = self.label.name == Name::Derived && purpose.objection().is_some();
                let frame = if is_settled { None } else { self.framer.next() };
                Some(match frame {
                    Some(Ok(mut frame)) => {
                        let mut data = self.framer.data();
                        purpose.note(&data[..frame.block.start]);
                        // The line that starts an ARC record is no list of fields.
                        if Dialect::of(data) != Some(Dialect::Warc) {
                            data = &data[frame.block.start..];
                            frame.block = 0..frame.block.len();
                        }
                        frame.place.take_if(|_| !self.label.has_offsets);
                        warc::select(frame, data, &self.label.source, options)
                    }
                    Some(Err(damage)) => Item::Problem(damage.in_source(&self.label.source)),
                    None => {
                        let message = purpose.objection()?;
                        *purpose = Purpose::Unknown;
                        if is_settled {
                            self.state = State::Last(None);
                        }
                        match self.label.expect {
                            Expect::Anything => Item::Skipped(Skip::Derived),
                            _ => problem(ProblemKind::Refused, &self.label, &message),
                        }
                    }
                })
            }
        }
    }

    fn page(&mut self, options: &Options) -> Item<'_> {
        let is_mhtml = matches!(self.state, State::Mhtml);
        self.state = State::Last(None);
        let (stream, label) = (&mut self.framer.stream, &self.label);
        let oversize = stream.need(options.max_page_size.saturating_add(1));
        let truncated = !oversize && !matches!(stream.stop(), Some(Stop::End));
        let body = if truncated {
            let spoilt = matches!(stream.stop(), Some(Stop::Failed(fault)) if fault.spoils);
            let body = stream.data().to_vec();
            let sound = !spoilt && !stream.is_corrupt_before(body.len()) && !body.is_empty();
            let problem = Item::Problem(stream.resume().in_source(&label.source));
            if !sound {
                return problem;
            }
            self.state = State::Last(Some(problem.into()));
            Cow::Owned(body)
        } else {
            Cow::Borrowed(stream.data())
        };
        let mut origin = Origin { url: label.url.clone(), truncated, ..Origin::default() };
        let (body, oversize, content_type) = match &label.response {
            _ if is_mhtml => match mhtml::page(&body) {
                Ok(Some(page)) => {
                    (origin.url, origin.truncated) = (page.url.or(origin.url), !page.is_whole);
                    if !page.is_whole && !truncated && !oversize {
                        let cut = problem(ProblemKind::Damaged, label, "the page is cut short");
                        self.state = State::Last(Some(cut.into()));
                    }
                    (page.html.into(), oversize && !page.is_whole, page.content_type)
                }
                Ok(None) if label.expect == Expect::Anything => {
                    return Item::Skipped(Skip::NotHtml);
                }
                Ok(None) => return problem(ProblemKind::Refused, label, "it holds no HTML part"),
                Err(error) => {
                    let message = format!("the MHTML file is damaged ({error})");
                    return problem(ProblemKind::Damaged, label, &message);
                }
            },
            Some(served) if !oversize => {
                return served.page(&body, truncated, origin.url, &label.source, options);
            }
            // A browser, too, reads a file as XHTML by its name.
            _ => (body, oversize, (label.name == Name::Xhtml).then(|| XHTML.into())),
        };
        Item::Page(Capture {
            body: if oversize { Cow::default() } else { body },
            oversize,
            codings: Codings::default(),
            content_type: options.content_type.clone().or(content_type),
            known: Known::Page,
            origin,
        })
    }
}

fn problem(kind: ProblemKind, label: &Label, message: &str) -> Item<'static> {
    Item::Problem(Problem::new(kind, &label.source, None, message))
}

/// Content decides. A name, or being `labelled` as HTML, only speaks for text that could be anything.
fn classify(stream: &Stream<impl Read>, content: Content, label: &Label, labelled: bool) -> State {
    let Label { name, expect, .. } = *label;
    let (named_page, named_archive) = (name.is_page(), name.is_archive());
    let problem = |kind, message: &str| State::Last(Some(problem(kind, label, message).into()));
    let refuse = |message: &str| problem(ProblemKind::Refused, message);
    let refuse_as = |what: &str| refuse(&format!("this is neither HTML nor WARC: it is {what}"));
    let skip = |reason| State::Last(Some(Item::Skipped(reason).into()));
    let sound = matches!(stream.stop(), None | Some(Stop::End));
    // A file in a folder need not be meant for us, unless it is named as an archive.
    let chanced_on = expect == Expect::Anything && !named_archive;
    let may_be_fragment = expect == Expect::Piped || (labelled && !chanced_on);
    let is_html = content == Content::Html || (content == Content::Likely && name == Name::Open);
    match content {
        Content::Archive(_) => State::Archive(Purpose::Unknown),
        Content::Bundle(bundle) => State::Bundle(bundle),
        Content::Mhtml => State::Mhtml,
        // Too little may have come out to tell. Either way the damage is reported.
        _ if !sound && !named_page && !is_html => State::Archive(Purpose::Crawl),
        _ if !sound && expect != Expect::Archive => State::Page,
        // It may be a page of an error or a login, so a rerun must try again.
        _ if named_archive && label.response.is_some() && (is_html || labelled) => {
            problem(ProblemKind::Unreadable, "the server sent a page in place of the archive")
        }
        Content::Empty
            if stream.input_offset() == 0
                && !stream.is_compressed()
                && (named_archive || expect == Expect::Archive) =>
        {
            problem(ProblemKind::Damaged, "the archive has no bytes, as after a failed download")
        }
        Content::Empty if !named_page || expect == Expect::Archive => skip(Skip::Empty),
        Content::Data(_) if may_be_fragment && label.response.is_none() => State::Page,
        _ if chanced_on && !named_page && !is_html => skip(Skip::NotHtml),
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
