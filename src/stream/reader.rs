//! A stream that feeds itself from an [`io::Read`].

use std::fmt;
use std::io::{self, Read};

use super::{Spanned, Stream};
use crate::lexeme::Kind;
use crate::text_stream::TextStream;
use crate::{Error, Observer, Token};

const CHUNK: usize = 64 << 10;

/// Tokens from a file, a pipe or a socket. It buffers by itself.
///
/// ```
/// let mut reader = tagsift::Reader::new(&b"<p>one<p>two"[..]);
/// let mut count = 0;
/// while let Some(token) = reader.next_token()? {
///     count += 1;
/// }
/// assert_eq!(count, 4);
/// # Ok::<(), std::io::Error>(())
/// ```
pub struct Reader<R> {
    source: R,
    stream: Stream,
    chunk: Box<[u8]>,
}

impl<R: Read> Reader<R> {
    /// Reads `source` with the default settings.
    pub fn new(source: R) -> Self {
        Self::with_stream(source, Stream::new())
    }

    /// Reads `source` into `stream`, which has the settings.
    pub fn with_stream(source: R, stream: Stream) -> Self {
        Self { source, stream, chunk: vec![0; CHUNK].into() }
    }

    /// The next token, or `None` at the end.
    ///
    /// # Errors
    ///
    /// What reading gives, or [`InvalidData`](io::ErrorKind::InvalidData) around an [`Error`].
    #[inline]
    pub fn next_token(&mut self) -> io::Result<Option<Token<'_>>> {
        Ok(self.advance(TextStream::advance)?.map(|kind| self.stream.text.view().token(kind)))
    }

    /// As [`next_token`](Self::next_token), with the token's place.
    #[inline]
    pub fn next_spanned(&mut self) -> io::Result<Option<Spanned<'_>>> {
        Ok(self.advance(TextStream::advance)?.map(|kind| self.stream.spanned(kind)))
    }

    /// As [`next_token`](Self::next_token), telling `observer` of parse errors as
    /// [`Stream::next_token_observed`] does.
    pub fn next_token_observed(
        &mut self,
        observer: &mut dyn Observer,
    ) -> io::Result<Option<Token<'_>>> {
        let kind = self.advance(|text| text.advance_observed(observer))?;
        Ok(kind.map(|kind| self.stream.text.view().token(kind)))
    }

    /// The stream, for what it knows of the document.
    pub fn stream(&self) -> &Stream {
        &self.stream
    }

    /// The stream, to switch its mode with [`Stream::set_raw_text_mode`] and the like.
    pub fn stream_mut(&mut self) -> &mut Stream {
        &mut self.stream
    }

    /// The source. What was read from it past the last token is lost.
    pub fn into_inner(self) -> R {
        self.source
    }

    /// Reads until `find` has a token.
    #[inline(always)]
    fn advance(
        &mut self,
        mut find: impl FnMut(&mut TextStream) -> Result<Kind, Error>,
    ) -> io::Result<Option<Kind>> {
        loop {
            match find(&mut self.stream.text) {
                Ok(Kind::Pending) => self.fill()?,
                Ok(Kind::Eof) => return Ok(None),
                Ok(kind) => return Ok(Some(kind)),
                Err(error) => return Err(io::Error::new(io::ErrorKind::InvalidData, error)),
            }
        }
    }

    fn fill(&mut self) -> io::Result<()> {
        match self.source.read(&mut self.chunk) {
            Ok(0) => self.stream.finish(),
            Ok(len) => self.stream.feed(&self.chunk[..len]),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
        Ok(())
    }
}

impl<R> fmt::Debug for Reader<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader").field("stream", &self.stream).finish_non_exhaustive()
    }
}
