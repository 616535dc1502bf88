//! The standard's state machine, one file for each of its parts.
//!
//! It builds no strings. It moves over the input and marks where a token's pieces lie, in a
//! [`Lexeme`], so it can stop at any byte and go on when more input comes. Everything before
//! `start` has been emitted, and everything before `pos` has been looked at.

mod cdata;
mod comment;
mod doctype;
mod instruction;
mod observer;
mod reference;
mod script;
mod state;
mod tag;
mod text;

use std::borrow::Cow;

use memchr::{memchr, memchr2};
pub use observer::{Observer, Step};
use state::Part;
pub use state::State;

use crate::attributes::repeats::NameSet;
use crate::lexeme::{Kind, Lexeme};
use crate::reference::{is_noncharacter, is_stray_control};
use crate::{ErrorCode, ParseError, RawTextMode, SimdLevel};

/// The standard's white space. CR is in it because newlines are normalised only in decoding.
macro_rules! space {
    () => {
        b'\t' | b'\n' | b'\x0C' | b'\r' | b' '
    };
}
use space;

#[derive(Clone)]
pub(crate) struct Machine {
    pub state: State,
    /// Where the unfinished token starts.
    pub start: usize,
    pub pos: usize,
    /// Whether the unfinished text may need decoding.
    pub dirty: bool,
    /// The token last emitted, or the parts found so far of the unfinished one.
    pub lexeme: Lexeme,
    /// The name of the end tag that leaves raw text.
    pub end_tag: Cow<'static, str>,
    pub cdata_allowed: bool,
    /// Whether the input ends where its bytes end.
    pub has_all_input: bool,
    /// Counted from `start`: the `<` that may end the text, or the attribute name or character
    /// reference being read.
    mark: usize,
    /// The state that follows a character reference.
    return_state: State,
    /// The attribute names that observed runs have seen in the unfinished tag.
    attribute_names: Option<Box<NameSet>>,
    /// Where the search for errors in the input stream has got to.
    checked: usize,
}

impl Machine {
    #[inline]
    pub(crate) fn new(has_all_input: bool, level: SimdLevel) -> Self {
        Self {
            state: State::Data,
            start: 0,
            pos: 0,
            dirty: false,
            lexeme: Lexeme::new(level),
            end_tag: Cow::Borrowed(""),
            cdata_allowed: false,
            has_all_input,
            mark: 0,
            return_state: State::Data,
            attribute_names: None,
            checked: 0,
        }
    }

    /// Whether it is in the data state, and has looked at nothing since the last token.
    #[inline]
    pub(crate) fn is_between_tokens(&self) -> bool {
        self.state == State::Data && self.start == self.pos
    }

    /// Goes on from the end of the last token in `state`.
    pub(crate) fn restart(&mut self, state: State) {
        (self.state, self.pos, self.dirty) = (state, self.start, false);
    }

    pub(crate) fn enter_raw_text(&mut self, mode: RawTextMode, end_tag: Cow<'static, str>) {
        (self.lexeme.raw_mode, self.end_tag) = (Some(mode), end_tag);
        self.restart(match mode {
            RawTextMode::Rcdata => State::Rcdata,
            RawTextMode::Rawtext => State::Rawtext,
            RawTextMode::ScriptData => State::ScriptData,
            RawTextMode::Plaintext => State::Plaintext,
        });
    }

    /// The mode that the last token was read in, if it is raw text.
    #[inline]
    pub(crate) fn last_raw_mode(&self) -> Option<RawTextMode> {
        self.lexeme.raw_mode.filter(|_| self.lexeme.kind == Kind::RawText)
    }

    /// Emits `start..end`.
    #[inline]
    pub(crate) fn emit(&mut self, kind: Kind, end: usize, dirty: bool) -> Kind {
        self.lexeme.kind = kind;
        self.lexeme.dirty = dirty;
        self.lexeme.span = self.start..end;
        self.start = end;
        kind
    }

    /// Emits `start..end`, which a lane has read, and goes on from there.
    #[inline]
    pub(crate) fn emit_and_pass(&mut self, kind: Kind, end: usize, dirty: bool) -> Kind {
        self.pos = end;
        self.emit(kind, end, dirty)
    }

    /// Runs to the next token or the end of the bytes. With `lanes`, returns `None` as soon as the
    /// lane for raw text can take over.
    pub(crate) fn run(&mut self, input: &str, lanes: bool) -> Option<Kind> {
        Run::<false>::new(self, input, None).run(lanes)
    }

    /// Runs to the next token or the end of the bytes, telling `observer`.
    pub(crate) fn run_observed(&mut self, input: &str, observer: &mut dyn Observer) -> Kind {
        let kind = Run::<true>::new(self, input, Some(observer)).run(false).unwrap_or(Kind::Eof);
        if kind == Kind::Pending {
            // Only a lane notes whether text is clean.
            self.dirty = true;
        }
        kind
    }
}

/// What a state does with the current character.
enum Go {
    /// Consume it and stay.
    Stay,
    /// Consume it and switch.
    To(State),
    /// Switch and look at it again.
    Reconsume(State),
    /// Consume this many bytes and switch.
    Skip(usize, State),
    /// Consume it, emit the token that it ends, and switch to the data state.
    Emit(Kind),
    /// The answer lies in bytes that have not come yet.
    Wait,
}

/// One call of the machine. Unless `OBSERVED`, errors and steps are compiled away.
struct Run<'r, 'o, const OBSERVED: bool> {
    m: &'r mut Machine,
    input: &'r str,
    observer: Option<&'r mut (dyn Observer + 'o)>,
    /// Text that a step has ended, to be returned after that step.
    ended_text: Option<Kind>,
}

impl<'r, 'o, const OBSERVED: bool> Run<'r, 'o, OBSERVED> {
    #[inline]
    fn new(
        m: &'r mut Machine,
        input: &'r str,
        observer: Option<&'r mut (dyn Observer + 'o)>,
    ) -> Self {
        Self { m, input, observer, ended_text: None }
    }

    fn run(&mut self, lanes: bool) -> Option<Kind> {
        let every_step = self.wants_steps();
        loop {
            if !OBSERVED {
                self.skip_ahead();
            } else if !every_step {
                self.skip_to_suspect();
            }
            let (from, offset) = (self.m.state, self.m.pos);
            let byte = self.rest().first().copied();
            if byte.is_none() && !self.m.has_all_input {
                return Some(Kind::Pending);
            }
            let (character, width) = match byte {
                Some(_) if OBSERVED => self.check_character(),
                _ => (None, usize::from(byte.is_some())),
            };
            let go = self.step(byte);
            let (to, consumed) = match go {
                Go::Stay => (from, width),
                Go::To(state) => (state, width),
                Go::Reconsume(state) => (state, 0),
                Go::Skip(len, state) => (state, len),
                Go::Emit(_) => (State::Data, width),
                Go::Wait => return Some(Kind::Pending),
            };
            (self.m.state, self.m.pos) = (to, offset + consumed);
            if let Some(observer) = self.observer.as_mut().filter(|_| OBSERVED && every_step) {
                observer.step(Step { offset, character, from, to, consumed });
            }
            if let Go::Emit(kind) = go {
                if kind == Kind::Eof {
                    self.m.start = self.m.pos;
                }
                self.m.dirty = false;
                return Some(self.m.emit(kind, self.m.pos, true));
            }
            if let Some(kind) = self.ended_text.take() {
                if lanes {
                    self.m.restart(State::Data);
                }
                return Some(kind);
            }
            if lanes && to.has_raw_text_lane() {
                self.m.dirty = self.m.start < self.m.pos;
                return None;
            }
        }
    }

    #[inline]
    fn wants_steps(&self) -> bool {
        OBSERVED && self.observer.as_ref().is_some_and(|observer| observer.wants_steps())
    }

    /// `byte` is `None` at the end of the input.
    #[inline]
    fn step(&mut self, byte: Option<u8>) -> Go {
        match self.m.state.part() {
            Part::Text => self.text(byte),
            Part::Script => self.script(byte),
            Part::Tag => self.tag(byte),
            Part::Comment => self.comment(byte),
            Part::Doctype => self.doctype(byte),
            Part::Cdata => self.cdata(byte),
            Part::Instruction => self.instruction(byte),
            Part::Reference => self.reference(byte),
        }
    }

    /// In a state that loops, jumps to the next byte that it does not simply consume.
    #[inline]
    fn skip_ahead(&mut self) {
        use State::*;
        let rest = self.rest();
        let found = match self.m.state {
            Data | Rcdata | Rawtext | ScriptData => memchr(b'<', rest),
            ScriptDataEscaped | ScriptDataDoubleEscaped | Comment => memchr2(b'-', b'<', rest),
            AttributeValueDoubleQuoted => memchr(b'"', rest),
            AttributeValueSingleQuoted => memchr(b'\'', rest),
            BogusComment | BogusDoctype => memchr(b'>', rest),
            ProcessingInstructionData => memchr2(b'?', b'>', rest),
            CdataSection => memchr(b']', rest),
            Plaintext => None,
            _ => return,
        };
        self.m.pos += found.unwrap_or(rest.len());
    }

    /// As [`skip_ahead`](Self::skip_ahead), stopping also wherever an error can be.
    fn skip_to_suspect(&mut self) {
        use State::*;
        /// What ends a looping state, and what starts a reference, a control character or a
        /// noncharacter.
        static SUSPECT: [bool; 256] = {
            let (mut table, mut byte) = ([false; 256], 0);
            while byte < table.len() {
                table[byte] = !matches!(byte as u8, space!())
                    && matches!(byte as u8, ..b' ' | b'<' | b'-' | b'"' | b'&' | 0x7F | 0xC2 | 0xEF..);
                byte += 1;
            }
            table
        };
        if matches!(
            self.m.state,
            Data | Rcdata
                | Rawtext
                | ScriptData
                | ScriptDataEscaped
                | Comment
                | AttributeValueDoubleQuoted
        ) {
            let rest = self.rest();
            self.m.pos +=
                rest.iter().position(|&byte| SUSPECT[usize::from(byte)]).unwrap_or(rest.len());
        }
    }

    /// The current character and its length in the source. Reports it if no input should hold it.
    fn check_character(&mut self) -> (Option<char>, usize) {
        let character = self.input.get(self.m.pos..).and_then(|rest| rest.chars().next());
        let Some(character) = character else { return (None, 1) };
        if self.m.checked <= self.m.pos {
            self.m.checked = self.m.pos + 1;
            if is_stray_control(character.into()) {
                self.error(ErrorCode::ControlCharacterInInputStream);
            } else if is_noncharacter(character.into()) {
                self.error(ErrorCode::NoncharacterInInputStream);
            }
        }
        match self.rest() {
            [b'\r', b'\n', ..] => (Some('\n'), 2),
            [b'\r', ..] => (Some('\n'), 1),
            _ => (Some(character), character.len_utf8()),
        }
    }

    #[inline]
    fn rest(&self) -> &'r [u8] {
        &self.input.as_bytes()[self.m.pos..]
    }

    /// The current position, counted from the token's start as a lexeme's parts are.
    #[inline]
    fn here(&self) -> usize {
        self.m.pos - self.m.start
    }

    /// The token's source from `from`, counted from its start, to the current position.
    fn since(&self, from: usize) -> &'r [u8] {
        &self.input.as_bytes()[self.m.start + from..self.m.pos]
    }

    /// Whether `keyword` comes next; `None` if that depends on bytes yet to come.
    fn sees(&self, keyword: &str, same: fn(&[u8], &[u8]) -> bool) -> Option<bool> {
        let (rest, keyword) = (self.rest(), keyword.as_bytes());
        match rest.get(..keyword.len()) {
            Some(next) => Some(same(next, keyword)),
            None => (self.m.has_all_input || !same(rest, &keyword[..rest.len()])).then_some(false),
        }
    }

    #[inline]
    fn error(&mut self, code: ErrorCode) {
        self.error_at(code, self.m.pos);
    }

    #[inline]
    fn error_at(&mut self, code: ErrorCode, offset: usize) {
        if let Some(observer) = self.observer.as_mut().filter(|_| OBSERVED) {
            observer.error(ParseError { code, offset });
        }
    }

    /// Reports `code` and does `go`.
    #[inline]
    fn fail(&mut self, code: ErrorCode, go: Go) -> Go {
        self.error(code);
        go
    }

    /// Consumes a character that is part of a string, where NUL is an error.
    #[inline]
    fn consume(&mut self, byte: u8, state: State) -> Go {
        if byte == 0 {
            self.error(ErrorCode::UnexpectedNullCharacter);
        }
        Go::To(state)
    }
}
