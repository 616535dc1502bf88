//! Tokens from bytes that arrive in chunks, in any encoding.

mod reader;

use std::fmt;
use std::ops::Range;

use encoding_rs::{Decoder, Encoding};
pub use reader::Reader;

use crate::encoding::{Choice, Sniffer, Verdict};
use crate::lexeme::Kind;
use crate::text_stream::{self, TextStream};
use crate::{
    EncodingHints, EncodingSource, Error, Location, Namespace, Observer, Options, RawTextMode,
    Token,
};

/// A tokenizer that is fed bytes. It does no I/O, so it fits blocking and async code alike.
///
/// It gives the tokens of [`decode`](crate::decode) and [`Tokenizer`](crate::Tokenizer) wherever
/// the chunks end, except that long text comes as several [`Token::Character`]s. To stop early,
/// say after the head, stop feeding it.
///
/// ```
/// use tagsift::{Stream, Token};
///
/// let mut stream = Stream::new();
/// let mut names = Vec::new();
/// for chunk in [Some(&b"<p>caf\xC3"[..]), Some(b"\xA9<b"), Some(b"r>"), None] {
///     match chunk {
///         Some(bytes) => stream.feed(bytes),
///         None => stream.finish(),
///     }
///     while let Some(token) = stream.next_token()? {
///         if let Token::StartTag(tag) = token {
///             names.push(tag.name.into_owned());
///         }
///     }
/// }
/// assert_eq!(names, ["p", "br"]);
/// # Ok::<(), tagsift::Error>(())
/// ```
pub struct Stream {
    text: TextStream,
    input: Input,
}

enum Input {
    /// The encoding has not been chosen yet, and the bytes in `held` cannot be decoded without it.
    Sniffing {
        sniffer: Sniffer,
        held: Vec<u8>,
    },
    Decoding {
        decoder: Decoder,
        source: EncodingSource,
    },
}

/// A token of a stream with what is known of its place.
///
/// Offsets count bytes of the document as UTF-8, after any byte order mark. For valid UTF-8
/// without one, those are the bytes that were fed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Spanned<'a> {
    /// The token.
    pub token: Token<'a>,
    /// Its offsets.
    pub span: Range<u64>,
    /// The token as it was written. `attributes.spans(0)` gives offsets into this.
    pub source: &'a str,
    /// Where it starts, if the stream [counts lines](Stream::count_lines).
    pub location: Option<Location>,
    /// See [`Tokenizer::namespace`](crate::Tokenizer::namespace).
    pub namespace: Namespace,
    /// See [`Tokenizer::raw_text_mode`](crate::Tokenizer::raw_text_mode).
    pub raw_text_mode: Option<RawTextMode>,
}

impl Stream {
    /// The default of [`max_token_len`](Self::max_token_len): 64 MiB.
    pub const DEFAULT_MAX_TOKEN_LEN: usize = text_stream::MAX_TOKEN_LEN;

    /// A stream for a document of which nothing is known.
    pub fn new() -> Self {
        Self::with_options(Options::new(), EncodingHints::new())
    }

    /// A stream with other settings, or with an HTTP header.
    pub fn with_options(options: Options, hints: EncodingHints) -> Self {
        let input = Input::Sniffing { sniffer: Sniffer::new(hints), held: Vec::new() };
        Self { text: TextStream::new(options), input }
    }

    /// Refuse a tag, comment or other token of more than `bytes`. Text has no limit.
    #[must_use]
    pub fn max_token_len(mut self, bytes: usize) -> Self {
        self.text.bounds.max_token_len = bytes;
        self
    }

    /// Fill in [`Spanned::location`]. Call this before feeding.
    #[must_use]
    pub fn count_lines(mut self) -> Self {
        self.text.count_lines();
        self
    }

    /// Adds the next chunk. Take its tokens before feeding more, or the buffer grows.
    /// Bytes fed after [`finish`](Self::finish) or after an error are ignored.
    pub fn feed(&mut self, bytes: &[u8]) {
        let (sniffer, held) = match &mut self.input {
            Input::Decoding { decoder, .. } => {
                return decode(decoder, bytes, false, &mut self.text);
            }
            Input::Sniffing { sniffer, held } => (sniffer, held),
        };
        let mut joined = std::mem::take(held);
        if !joined.is_empty() {
            joined.extend_from_slice(bytes);
        }
        let all = if joined.is_empty() { bytes } else { &joined };
        match sniffer.sniff(all) {
            Verdict::Chosen(choice) => self.begin_decoding(choice, all),
            Verdict::Open(0) if !joined.is_empty() => *held = joined,
            Verdict::Open(plain) => {
                self.text.push(simdutf8::basic::from_utf8(&all[..plain]).unwrap_or_default());
                *held = all[plain..].to_vec();
            }
        }
    }

    /// Says that the document has ended, which releases its last tokens.
    pub fn finish(&mut self) {
        if let Input::Sniffing { sniffer, held } = &mut self.input {
            let held = std::mem::take(held);
            let choice = sniffer.finish(&held);
            self.begin_decoding(choice, &held);
        }
        if let Input::Decoding { decoder, .. } = &mut self.input {
            decode(decoder, &[], true, &mut self.text);
        }
        self.text.finish();
    }

    fn begin_decoding(&mut self, choice: Choice, held: &[u8]) {
        let mut decoder = choice.encoding.new_decoder_without_bom_handling();
        decode(&mut decoder, &held[choice.bom_len..], false, &mut self.text);
        self.input = Input::Decoding { decoder, source: choice.source };
    }

    /// The next token. `None` asks for more bytes, or after [`finish`](Self::finish) means that
    /// all is done; there is no [`Token::Eof`].
    ///
    /// # Errors
    ///
    /// [`Error::TokenTooLong`], and the same from then on.
    #[inline(always)]
    pub fn next_token(&mut self) -> Result<Option<Token<'_>>, Error> {
        self.text.next_token()
    }

    /// As [`next_token`](Self::next_token), with the token's place.
    #[inline(always)]
    pub fn next_spanned(&mut self) -> Result<Option<Spanned<'_>>, Error> {
        Ok(match self.text.advance()? {
            Kind::Pending | Kind::Eof => None,
            kind => Some(self.spanned(kind)),
        })
    }

    /// As [`next_token`](Self::next_token), but by the slower state machine alone, which tells
    /// `observer` of parse errors as it meets them. It does not call [`Observer::step`].
    ///
    /// If every token is read this way, the errors are those of [`parse_errors`](crate::parse_errors)
    /// wherever the chunks end. The stream keeps none. Their offsets count as those of [`Spanned`]
    /// do, and stop at `usize::MAX`.
    ///
    /// ```
    /// let (mut stream, mut errors) = (tagsift::Stream::new(), Vec::new());
    /// for chunk in ["<p><a id=1 i", "d=2>"] {
    ///     stream.feed(chunk.as_bytes());
    ///     while stream.next_token_observed(&mut errors)?.is_some() {}
    /// }
    /// assert_eq!((errors[0].code.as_str(), errors[0].offset), ("duplicate-attribute", 13));
    /// # Ok::<(), tagsift::Error>(())
    /// ```
    pub fn next_token_observed(
        &mut self,
        observer: &mut dyn Observer,
    ) -> Result<Option<Token<'_>>, Error> {
        let kind = self.text.advance_observed(observer)?;
        Ok(self.text.view().token_or_end(kind))
    }

    #[inline(always)]
    fn spanned(&mut self, kind: Kind) -> Spanned<'_> {
        let location = self.text.locate(self.text.lexer.machine.lexeme.span.start);
        let (view, lexer) = (self.text.view(), &self.text.lexer);
        Spanned {
            token: view.token(kind),
            span: self.text.span(),
            source: view.source(),
            location,
            namespace: lexer.modes.namespace(),
            raw_text_mode: lexer.machine.last_raw_mode(),
        }
    }

    /// The encoding and why it was chosen; `None` until it has been chosen.
    pub fn encoding(&self) -> Option<(&'static Encoding, EncodingSource)> {
        match &self.input {
            Input::Sniffing { .. } => None,
            Input::Decoding { decoder, source } => Some((decoder.encoding(), *source)),
        }
    }

    /// See [`Tokenizer::is_exact`](crate::Tokenizer::is_exact).
    pub fn is_exact(&self) -> bool {
        self.text.lexer.modes.is_exact()
    }

    /// See [`Tokenizer::set_raw_text_mode`](crate::Tokenizer::set_raw_text_mode). Call it before
    /// asking for another token. With [`Options::manual`], nothing else switches modes.
    ///
    /// ```
    /// use tagsift::{EncodingHints, Options, RawTextMode, Stream, Token};
    ///
    /// let mut stream = Stream::with_options(Options::new().manual(true), EncodingHints::new());
    /// stream.feed(b"<code>a<b></code>");
    /// stream.next_token()?;
    /// stream.set_raw_text_mode(RawTextMode::Rawtext, "code");
    /// assert_eq!(stream.next_token()?, Some(Token::Character("a<b>".into())));
    /// # Ok::<(), tagsift::Error>(())
    /// ```
    pub fn set_raw_text_mode(&mut self, mode: RawTextMode, end_tag: &str) {
        self.text.set_text_mode(Some((mode, end_tag)));
    }

    /// See [`Tokenizer::set_data_mode`](crate::Tokenizer::set_data_mode). Call it before asking for
    /// another token.
    pub fn set_data_mode(&mut self) {
        self.text.set_text_mode(None);
    }

    /// See [`Tokenizer::set_cdata_allowed`](crate::Tokenizer::set_cdata_allowed).
    pub fn set_cdata_allowed(&mut self, allowed: bool) {
        self.text.set_cdata_allowed(allowed);
    }
}

fn decode(decoder: &mut Decoder, bytes: &[u8], last: bool, text: &mut TextStream) {
    text.append(|buffer| {
        // The decoder touches every page of the room that it is given. In a buffer that has grown
        // large, that would make small chunks take quadratic time.
        if (buffer.capacity() - buffer.len()) / 4 <= bytes.len().max(16 << 10) {
            return decode_into(buffer, decoder, bytes, last);
        }
        let mut piece = String::new();
        decode_into(&mut piece, decoder, bytes, last);
        buffer.push_str(&piece);
    });
}

fn decode_into(text: &mut String, decoder: &mut Decoder, mut bytes: &[u8], last: bool) {
    loop {
        // Most input does not grow in decoding. If it does, the loop reserves again.
        text.reserve(bytes.len() + 16);
        let (result, read, _) = decoder.decode_to_string(bytes, text, last);
        if result == encoding_rs::CoderResult::InputEmpty {
            break;
        }
        bytes = &bytes[read..];
    }
}

impl Default for Stream {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Stream {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Stream").field("encoding", &self.encoding()).finish_non_exhaustive()
    }
}
