//! The work that benchmarks time, for tagsift and for html5ever, which is the yardstick.
//!
//! - **tokens**: every token, tag name, attribute name, decoded value and text is read.
//! - **links**: the decoded `href` of every `a`.
//! - **dom**: a tree is built, every node is visited to count the `a` elements, and it is dropped.
//! - **scrape**: a tree is built, and the text of each match of [`SCRAPED`] is read.

use std::cell::Cell;
use std::hint::black_box;

use html5ever::tokenizer::states::RawKind;
use html5ever::tokenizer::{self as h5, BufferQueue, TagKind, TokenSink, TokenSinkResult};
use html5ever::{TokenizerResult, local_name};
use tagsift::dom::{Document, Selector};
use tagsift::{EncodingHints, Options, Stream, Tag, Token, Tokenizer};

/// What a contender found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// Start tags, or links.
    pub items: usize,
    /// The length of every string read.
    pub bytes: usize,
}

impl Tally {
    /// Reads a string, so that no compiler can leave it unmade.
    #[inline(always)]
    pub fn read(&mut self, text: impl AsRef<[u8]>) {
        self.bytes += text.as_ref().len();
        black_box(text.as_ref().as_ptr());
    }

    /// Reads a string and counts it.
    #[inline(always)]
    pub fn item(&mut self, text: impl AsRef<[u8]>) {
        self.items += 1;
        self.read(text);
    }

    #[inline(always)]
    fn start_tag(&mut self, tag: &Tag) {
        self.item(&*tag.name);
        for attribute in &tag.attributes {
            self.read(&*attribute.name);
            self.read(&*attribute.value);
        }
    }

    /// The body of an ordinary loop over tokens.
    #[inline(always)]
    fn token(&mut self, token: &Token) {
        match token {
            Token::StartTag(tag) => self.start_tag(tag),
            Token::EndTag(tag) => self.read(&*tag.name),
            Token::Character(text) | Token::Cdata(text) | Token::Comment(text) => {
                self.read(&**text)
            }
            Token::Doctype(doctype) => self.read(&*doctype.name),
            _ => {}
        }
    }
}

/// The tokens workload: a `match` by reference, with a `_` arm.
#[inline(never)]
pub fn tokens(tokenizer: Tokenizer) -> Tally {
    let mut tally = Tally::default();
    for token in tokenizer {
        tally.token(&token);
    }
    tally
}

/// The tokens workload, with each token moved into a function that is not inlined.
#[inline(never)]
pub fn tokens_to_a_function(tokenizer: Tokenizer) -> Tally {
    #[inline(never)]
    fn read(tally: &mut Tally, token: Token) {
        tally.token(&token);
    }
    let mut tally = Tally::default();
    for token in tokenizer {
        read(&mut tally, token);
    }
    tally
}

/// The tokens workload, on tokens that have been collected.
#[inline(never)]
pub fn collected_tokens(tokens: Vec<Token>) -> Tally {
    let mut tally = Tally::default();
    tokens.iter().for_each(|token| tally.token(token));
    tally
}

/// The tokens workload on bytes in chunks of `size`.
#[inline(never)]
pub fn streamed_tokens(
    bytes: &[u8],
    size: usize,
    hints: EncodingHints,
) -> Result<Tally, tagsift::Error> {
    let (mut stream, mut tally) = (Stream::with_options(Options::new(), hints), Tally::default());
    for chunk in bytes.chunks(size).map(Some).chain([None]) {
        match chunk {
            Some(chunk) => stream.feed(chunk),
            None => stream.finish(),
        }
        while let Some(token) = stream.next_token()? {
            tally.token(&token);
        }
    }
    Ok(tally)
}

/// The links workload.
#[inline(never)]
pub fn links(mut tokenizer: Tokenizer) -> Tally {
    let mut tally = Tally::default();
    while let Some(tag) = tokenizer.next_start_tag() {
        if tag.name == "a"
            && let Some(href) = tag.attributes.get("href")
        {
            tally.item(&*href);
        }
    }
    tally
}

/// The dom workload, on a document that has just been parsed.
#[inline(never)]
pub fn dom(document: Document) -> Tally {
    let items = document.root().descendants().filter(|node| node.name() == Some("a")).count();
    Tally { items, bytes: 0 }
}

/// The selectors of the scrape workload.
pub const SCRAPED: [&str; 8] = [
    "title",
    "h1",
    "a[href]",
    "div > p",
    r#"meta[property="og:title"]"#,
    "article img[src]",
    "ul li:nth-child(2) a",
    ".content p, #main p",
];

/// The scrape workload, on a document that has just been parsed.
#[inline(never)]
pub fn scrape(document: Document, selectors: &[Selector]) -> Tally {
    let mut tally = Tally::default();
    for selector in selectors {
        for element in document.select(selector) {
            tally.item(&*element.text());
        }
    }
    tally
}

/// html5ever's tokenizer with no tree builder: the tag name alone switches the mode.
struct Sink<const LINKS: bool>(Cell<Tally>);

impl<const LINKS: bool> TokenSink for Sink<LINKS> {
    type Handle = ();

    fn process_token(&self, token: h5::Token, _: u64) -> TokenSinkResult<()> {
        let mut tally = self.0.get();
        let mut result = TokenSinkResult::Continue;
        match token {
            h5::TagToken(tag) if tag.kind == TagKind::StartTag => {
                if !LINKS {
                    tally.item(&*tag.name);
                    for attribute in &tag.attrs {
                        tally.read(&*attribute.name.local);
                        tally.read(&*attribute.value);
                    }
                } else if tag.name == local_name!("a")
                    && let Some(href) =
                        tag.attrs.iter().find(|it| it.name.local == local_name!("href"))
                {
                    tally.item(&*href.value);
                }
                result = match tag.name {
                    // A self-closed one is nearly always SVG's.
                    _ if tag.self_closing => result,
                    local_name!("script") => TokenSinkResult::RawData(RawKind::ScriptData),
                    local_name!("title") | local_name!("textarea") => {
                        TokenSinkResult::RawData(RawKind::Rcdata)
                    }
                    local_name!("style")
                    | local_name!("xmp")
                    | local_name!("iframe")
                    | local_name!("noembed")
                    | local_name!("noframes") => TokenSinkResult::RawData(RawKind::Rawtext),
                    _ => result,
                };
            }
            _ if LINKS => {}
            h5::TagToken(tag) => tally.read(&*tag.name),
            h5::DoctypeToken(doctype) => tally.read(doctype.name.as_deref().unwrap_or_default()),
            h5::CharacterTokens(text) | h5::CommentToken(text) => tally.read(&*text),
            _ => {}
        }
        self.0.set(tally);
        result
    }
}

/// html5ever on the links workload if `LINKS`, and else on the tokens workload.
pub fn html5ever<const LINKS: bool>(html: &str) -> Tally {
    let tokenizer =
        h5::Tokenizer::new(Sink::<LINKS>(Cell::default()), h5::TokenizerOpts::default());
    let queue = BufferQueue::default();
    queue.push_back(html.into());
    while !matches!(tokenizer.feed(&queue), TokenizerResult::Done) {}
    tokenizer.end();
    tokenizer.sink.0.get()
}
