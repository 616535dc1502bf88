//! The tokens that html5ever and html5gum give, and html5ever's tree.

use std::cell::{Cell, RefCell};

use html5ever::tokenizer::states::{RawKind, State};
use html5ever::tokenizer::{
    BufferQueue, TagKind, Token, TokenSink, TokenSinkResult, Tokenizer, TokenizerOpts,
};
use html5ever::tree_builder::{TreeBuilder, TreeBuilderOpts, create_element};
use html5ever::{QualName, TokenizerResult, ns};
use markup5ever_rcdom::{Handle, RcDom};
use tagsift::{Namespace, Options, RawTextMode};

use crate::departure;
pub use crate::departure::Departure;
use crate::plain::{self, Plain};

/// A raw-text mode to start in, and the name of the end tag that leaves it.
pub type Start<'a> = Option<(RawTextMode, &'a str)>;

/// How a full parser is set up.
#[derive(Clone, Copy, Debug, Default)]
pub struct Setup<'a> {
    /// The scripting flag.
    pub scripting: bool,
    /// The context element of a fragment.
    pub context: Option<(Namespace, &'a str)>,
}

impl Setup<'_> {
    /// The same for tagsift.
    pub fn options(self) -> Options {
        let options = Options::new().scripting(self.scripting);
        self.context.map_or(options, |(namespace, name)| options.fragment(namespace, name))
    }

    /// The same for html5ever's tree builder.
    pub fn tree_builder(self) -> TreeBuilderOpts {
        TreeBuilderOpts { scripting_enabled: self.scripting, ..TreeBuilderOpts::default() }
    }

    /// The context element's name for html5ever.
    pub fn context_name(self) -> Option<QualName> {
        let (namespace, name) = self.context?;
        let namespace = match namespace {
            Namespace::Html => ns!(html),
            Namespace::Svg => ns!(svg),
            Namespace::MathMl => ns!(mathml),
        };
        Some(QualName::new(None, namespace, name.into()))
    }
}

/// Notes each token, and hands it to a tree builder if there is one.
struct Recorder {
    tokens: RefCell<Vec<Plain>>,
    builder: Option<TreeBuilder<Handle, RcDom>>,
    /// With `watch`, the first departure and the number of tags up to it.
    departure: Cell<Option<(Departure, usize)>>,
    watch: bool,
    /// The name of a fragment's context element.
    context: Option<String>,
}

impl TokenSink for Recorder {
    type Handle = Handle;

    fn process_token(&self, token: Token, line: u64) -> TokenSinkResult<Handle> {
        // Parse errors are not handed to the builder, which would take one for the token after
        // `<pre>` and so keep the newline that follows.
        let Some(plain) = convert(&token) else {
            let builder = self.builder.as_ref().filter(|_| token == Token::EOFToken);
            return builder.map_or(TokenSinkResult::Continue, |it| it.process_token(token, line));
        };
        plain::push(&mut self.tokens.borrow_mut(), plain.clone());
        let Some(builder) = &self.builder else { return TokenSinkResult::Continue };
        if self.watch && self.departure.get().is_none() {
            let before = departure::snapshot(builder);
            let result = builder.process_token(token, line);
            let found = departure::find(
                &plain,
                &before,
                &departure::snapshot(builder),
                self.context.as_deref(),
            );
            let is_tag = |token: &&Plain| matches!(token, Plain::StartTag(..) | Plain::EndTag(_));
            let tags = || self.tokens.borrow().iter().filter(is_tag).count();
            self.departure.set(found.map(|found| (found, tags())));
            return result;
        }
        builder.process_token(token, line)
    }

    fn end(&self) {
        self.builder.iter().for_each(TreeBuilder::end);
    }

    fn adjusted_current_node_present_but_not_in_html_namespace(&self) -> bool {
        self.builder
            .as_ref()
            .is_some_and(TreeBuilder::adjusted_current_node_present_but_not_in_html_namespace)
    }
}

fn convert(token: &Token) -> Option<Plain> {
    Some(match token {
        Token::DoctypeToken(doctype) => Plain::Doctype(
            doctype.name.as_deref().unwrap_or_default().into(),
            doctype.public_id.as_deref().map(Into::into),
            doctype.system_id.as_deref().map(Into::into),
            doctype.force_quirks,
        ),
        Token::TagToken(tag) if tag.kind == TagKind::EndTag => Plain::EndTag(tag.name.to_string()),
        Token::TagToken(tag) => {
            let attributes =
                tag.attrs.iter().map(|it| (it.name.local.to_string(), it.value.to_string()));
            Plain::StartTag(tag.name.to_string(), attributes.collect(), tag.self_closing)
        }
        Token::CommentToken(text) => Plain::Comment(text.to_string()),
        Token::CharacterTokens(text) => Plain::Character(text.to_string()),
        Token::NullCharacterToken => Plain::Character("\0".into()),
        Token::EOFToken | Token::ParseError(_) => return None,
    })
}

fn record(
    input: &str,
    builder: Option<TreeBuilder<Handle, RcDom>>,
    watch: bool,
    context: Option<String>,
    options: TokenizerOpts,
) -> Recorder {
    let recorder = Recorder {
        tokens: RefCell::default(),
        builder,
        departure: Cell::default(),
        watch,
        context,
    };
    let tokenizer = Tokenizer::new(recorder, TokenizerOpts { discard_bom: false, ..options });
    let queue = BufferQueue::default();
    queue.push_back(input.into());
    while !matches!(tokenizer.feed(&queue), TokenizerResult::Done) {}
    tokenizer.end();
    tokenizer.sink
}

/// html5ever's tokenizer alone, which allows no CDATA.
pub fn html5ever_alone(input: &str, start: Start) -> Vec<Plain> {
    let initial_state = start.map(|(mode, _)| match mode {
        RawTextMode::Rcdata => State::RawData(RawKind::Rcdata),
        RawTextMode::Rawtext => State::RawData(RawKind::Rawtext),
        RawTextMode::ScriptData => State::RawData(RawKind::ScriptData),
        RawTextMode::Plaintext => State::Plaintext,
    });
    let last_start_tag_name = start.map(|(_, name)| name.to_owned());
    let options = TokenizerOpts { initial_state, last_start_tag_name, ..TokenizerOpts::default() };
    record(input, None, false, None, options).tokens.into_inner()
}

fn parse(input: &str, setup: Setup, watch: bool) -> Recorder {
    let (dom, mut options) = (RcDom::default(), TokenizerOpts::default());
    let builder = match setup.context_name() {
        None => TreeBuilder::new(dom, setup.tree_builder()),
        Some(name) => {
            let is_form = &*name.local == "form";
            let context = create_element(&dom, name, Vec::new());
            let form = is_form.then(|| context.clone());
            let builder = TreeBuilder::new_for_fragment(dom, context, form, setup.tree_builder());
            options.initial_state = Some(builder.tokenizer_state_for_context_elem(setup.scripting));
            builder
        }
    };
    record(input, Some(builder), watch, setup.context.map(|(_, name)| name.into()), options)
}

/// The tokens that html5ever hands to its own tree builder.
pub fn html5ever_parser(input: &str, setup: Setup) -> Vec<Plain> {
    parse(input, setup, false).tokens.into_inner()
}

/// The tree that html5ever builds.
pub fn html5ever_tree(input: &str, setup: Setup) -> RcDom {
    parse(input, setup, false).builder.unwrap().sink
}

/// Where html5ever's tree builder first leaves the standard in a known way: how, and at or after
/// which tag, counted from 1.
pub fn html5ever_departure(input: &str, setup: Setup) -> Option<(Departure, usize)> {
    parse(input, setup, true).departure.get()
}

/// html5gum's tokens and its error codes. It allows no CDATA.
pub fn html5gum(input: &str, start: Start) -> (Vec<Plain>, Vec<&'static str>) {
    use html5gum::{DefaultEmitter, Emitter, HtmlString, State, Token, Tokenizer};

    let mut emitter = DefaultEmitter::default();
    emitter.set_last_start_tag(start.map(|(_, name)| name.as_bytes()));
    let mut tokenizer = Tokenizer::new_with_emitter(input, emitter);
    tokenizer.set_state(match start {
        None => State::Data,
        Some((RawTextMode::Rcdata, _)) => State::RcData,
        Some((RawTextMode::Rawtext, _)) => State::RawText,
        Some((RawTextMode::ScriptData, _)) => State::ScriptData,
        Some((RawTextMode::Plaintext, _)) => State::PlainText,
    });
    let text = |bytes: &HtmlString| String::from_utf8_lossy(bytes).into_owned();
    let (mut tokens, mut errors) = (Vec::new(), Vec::new());
    for Ok(token) in tokenizer {
        let token = match token {
            Token::StartTag(tag) => {
                let attributes =
                    tag.attributes.iter().map(|(name, value)| (text(name), text(value)));
                Plain::StartTag(text(&tag.name), attributes.collect(), tag.self_closing)
            }
            Token::EndTag(tag) => Plain::EndTag(text(&tag.name)),
            Token::String(data) => Plain::Character(text(&data)),
            Token::Comment(data) => Plain::Comment(text(&data)),
            Token::Doctype(doctype) => Plain::Doctype(
                text(&doctype.name),
                doctype.public_identifier.as_ref().map(text),
                doctype.system_identifier.as_ref().map(text),
                doctype.force_quirks,
            ),
            // It keeps a NUL here, which Chromium replaces.
            Token::ProcessingInstruction(pi) => Plain::ProcessingInstruction(
                text(&pi.target),
                text(&pi.data).replace('\0', "\u{FFFD}"),
            ),
            Token::Error(error) => {
                errors.push(error.value.as_str());
                continue;
            }
        };
        plain::push(&mut tokens, token);
    }
    (tokens, errors)
}
