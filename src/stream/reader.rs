//! A stream that feeds itself from an [`io::Read`].

use std::io::{self, Read};

use super::{Spanned, Stream};
use crate::Token;
use crate::lexeme::Kind;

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
    /// What reading gives, or [`InvalidData`](io::ErrorKind::InvalidData) around an [`Error`](crate::Error).
    #[inline]
    pub fn next_token(&mut self) -> io::Result<Option<Token<'_>>> {
        Ok(self.advance()?.map(|kind| self.stream.text.found().token(kind)))
    }

    /// As [`next_token`](Self::next_token), with the token's place.
    #[inline]
    pub fn next_spanned(&mut self) -> io::Result<Option<Spanned<'_>>> {
        Ok(self.advance()?.map(|kind| self.stream.spanned(kind)))
    }

    /// The stream, for what it knows of the document.
    pub fn stream(&self) -> &Stream {
        &self.stream
    }

    #[inline(always)]
    fn advance(&mut self) -> io::Result<Option<Kind>> {
        loop {
            match self.stream.text.advance() {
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
