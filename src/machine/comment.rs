//! What follows [`<!`](https://html.spec.whatwg.org/multipage/parsing.html#markup-declaration-open-state),
//! and comments in every form.
//!
//! A comment's text is always one slice of the source: all of it but the dashes that end it.

use super::State::*;
use super::{Go, Run};
use crate::ErrorCode::{self, *};
use crate::lexeme::Kind;

impl<const OBSERVED: bool> Run<'_, '_, OBSERVED> {
    pub(super) fn comment(&mut self, byte: Option<u8>) -> Go {
        match (self.m.state, byte) {
            (MarkupDeclarationOpen, _) => self.markup_declaration().unwrap_or(Go::Wait),

            (BogusComment, Some(b'>') | None) => self.emit_data(Kind::Comment, ""),
            (BogusComment, Some(byte)) => self.consume(byte, BogusComment),

            (CommentStart, Some(b'-')) => Go::To(CommentStartDash),
            (CommentStartDash | CommentEndDash, Some(b'-')) => Go::To(CommentEnd),
            (CommentStart, Some(b'>')) => self.cut_comment(AbruptClosingOfEmptyComment, ""),
            (CommentStartDash, Some(b'>')) => self.cut_comment(AbruptClosingOfEmptyComment, "-"),

            (Comment, Some(b'<')) => Go::To(CommentLessThanSign),
            (Comment, Some(b'-')) => Go::To(CommentEndDash),
            (Comment, Some(byte)) => self.consume(byte, Comment),

            (CommentLessThanSign, Some(b'!')) => Go::To(CommentLessThanSignBang),
            (CommentLessThanSign, Some(b'<')) => Go::Stay,
            (CommentLessThanSignBang, Some(b'-')) => Go::To(CommentLessThanSignBangDash),
            (CommentLessThanSignBangDash, Some(b'-')) => Go::To(CommentLessThanSignBangDashDash),
            (CommentLessThanSignBangDash, _) => Go::Reconsume(CommentEndDash),
            (CommentLessThanSignBangDashDash, Some(b'>') | None) => Go::Reconsume(CommentEnd),
            (CommentLessThanSignBangDashDash, _) => {
                self.fail(NestedComment, Go::Reconsume(CommentEnd))
            }

            (CommentEnd, Some(b'>')) => self.emit_data(Kind::Comment, "--"),
            (CommentEnd, Some(b'!')) => Go::To(CommentEndBang),
            (CommentEnd, Some(b'-')) => Go::Stay,
            (CommentEndBang, Some(b'-')) => Go::To(CommentEndDash),
            (CommentEndBang, Some(b'>')) => self.cut_comment(IncorrectlyClosedComment, "--!"),

            (Comment, None) => self.cut_comment(EofInComment, ""),
            (CommentStartDash | CommentEndDash, None) => self.cut_comment(EofInComment, "-"),
            (CommentEnd, None) => self.cut_comment(EofInComment, "--"),
            (CommentEndBang, None) => self.cut_comment(EofInComment, "--!"),

            (_, _) => Go::Reconsume(Comment),
        }
    }

    fn markup_declaration(&mut self) -> Option<Go> {
        const CDATA: &str = "[CDATA[";
        Some(if self.sees("--", <[u8]>::eq)? {
            self.m.lexeme.data.start = "<!--".len();
            Go::Skip("--".len(), CommentStart)
        } else if self.sees("doctype", <[u8]>::eq_ignore_ascii_case)? {
            self.begin_doctype();
            Go::Skip("doctype".len(), Doctype)
        } else if !self.sees(CDATA, <[u8]>::eq)? {
            self.bogus_comment("<!".len(), IncorrectlyOpenedComment)
        } else if self.m.cdata_allowed {
            self.m.lexeme.data.start = self.here() + CDATA.len();
            Go::Skip(CDATA.len(), CdataSection)
        } else {
            self.m.lexeme.data.start = self.here();
            self.error_at(CdataInHtmlContent, self.m.pos + CDATA.len() - 1);
            Go::Skip(CDATA.len(), BogusComment)
        })
    }

    /// Reads the token as a comment whose text starts `data_start` bytes into it.
    pub(super) fn bogus_comment(&mut self, data_start: usize, why: ErrorCode) -> Go {
        self.m.lexeme.data.start = data_start;
        self.fail(why, Go::Reconsume(BogusComment))
    }

    fn cut_comment(&mut self, why: ErrorCode, closer: &str) -> Go {
        self.error(why);
        self.emit_data(Kind::Comment, closer)
    }

    /// Emits a token whose data ends before the `closer` just consumed.
    pub(super) fn emit_data(&mut self, kind: Kind, closer: &str) -> Go {
        self.m.lexeme.data.end = self.here() - closer.len();
        Go::Emit(kind)
    }
}
