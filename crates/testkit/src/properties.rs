//! What must hold for any input. Tests and fuzz targets call the same functions, which panic on a
//! difference.

use std::fmt::Debug;
use std::ops::Range;

use tagsift::{
    EncodingHints, Location, Locator, Namespace, Options, RawTextMode, SimdLevel, Stream, Token,
    TokenWriter, Tokenizer,
};

use crate::oracle::{self, Setup, Start};
use crate::plain::{self, Plain};

/// Every way in which a manual tokenizer can start.
pub const STARTS: [Start; 5] = [
    None,
    Some((RawTextMode::Rcdata, "title")),
    Some((RawTextMode::Rawtext, "xmp")),
    Some((RawTextMode::ScriptData, "script")),
    Some((RawTextMode::Plaintext, "plaintext")),
];

/// A manual tokenizer that allows no CDATA.
pub fn manual<'a>(input: &'a str, start: Start, options: Options) -> Tokenizer<'a> {
    let mut tokenizer = Tokenizer::with_options(input, options.manual(true));
    tokenizer.set_cdata_allowed(false);
    if let Some((mode, name)) = start {
        tokenizer.set_raw_text_mode(mode, name);
    }
    tokenizer
}

fn first_difference<T: PartialEq>(ours: &[T], theirs: &[T]) -> Option<usize> {
    (0..ours.len().max(theirs.len())).find(|&index| ours.get(index) != theirs.get(index))
}

#[track_caller]
pub(crate) fn assert_same<T: PartialEq + Debug>(
    ours: &[T],
    theirs: &[T],
    what: impl Debug,
    input: &str,
) {
    if let Some(at) = first_difference(ours, theirs) {
        let input = &input[..(0..=2000).rfind(|&end| input.is_char_boundary(end)).unwrap_or(0)];
        panic!(
            "{what:?} differs at {at}: {:?} against {:?} in {input:?}",
            ours.get(at),
            theirs.get(at)
        );
    }
}

/// Our tokens as html5ever would give them: it reads a processing instruction as a comment, even
/// one that the input's end cuts off.
fn without_instructions(mut tokenizer: Tokenizer, input: &str) -> Vec<Plain> {
    let comment = |source: &str| {
        let text = source[1..].strip_suffix('>').unwrap_or(&source[1..]);
        Plain::Comment(text.replace("\r\n", "\n").replace('\r', "\n").replace('\0', "\u{FFFD}"))
    };
    let mut tokens = Vec::new();
    loop {
        let end = tokenizer.position();
        match Plain::new(tokenizer.next_token()) {
            Some(Plain::ProcessingInstruction(..)) => tokens.push(comment(tokenizer.source())),
            Some(token) => plain::push(&mut tokens, token),
            None => {
                let rest = input[end..].trim_start_matches("</>");
                tokens.extend(rest.starts_with("<?").then(|| comment(rest)));
                return tokens;
            }
        }
    }
}

/// A manual tokenizer gives html5ever's tokens, and html5gum's tokens and error codes.
pub fn manual_matches_peers(input: &str, start: Start) {
    let tokenizer = manual(input, start, Options::new());
    let ours = without_instructions(tokenizer.clone(), input);
    assert_same(&ours, &oracle::html5ever_alone(input, start), ("html5ever", start), input);

    let (mut observed, mut errors) = (tokenizer, Vec::new());
    let next =
        || Some(observed.next_token_observed(&mut errors)).filter(|token| *token != Token::Eof);
    let mut ours = plain::collect(std::iter::from_fn(next));
    for token in &mut ours {
        // html5gum keeps attributes by name.
        if let Plain::StartTag(_, attributes, _) = token {
            attributes.sort();
        }
    }
    let (tokens, mut codes) = oracle::html5gum(input, start);
    assert_same(&ours, &tokens, ("html5gum", start), input);

    assert!(errors.is_sorted_by_key(|error| error.offset), "errors out of order in {input:?}");
    assert!(errors.iter().all(|error| input.is_char_boundary(error.offset)), "{input:?}");
    let mut our_codes: Vec<_> = errors.iter().map(|error| error.code.as_str()).collect();
    for codes in [&mut our_codes, &mut codes] {
        // html5gum does not look for a repeated name in a tag that the input's end cuts off.
        if codes.contains(&"eof-in-tag") {
            codes.retain(|&code| code != "duplicate-attribute");
        }
        codes.sort_unstable();
    }
    assert_same(&our_codes, &codes, ("html5gum's errors", start), input);
}

/// Whether `Tokenizer::new` gives the tokens of html5ever's whole parser.
pub fn tokens_match_a_parser(input: &str, setup: Setup) -> bool {
    let ours = without_instructions(Tokenizer::with_options(input, setup.options()), input);
    ours == oracle::html5ever_parser(input, setup)
}

/// A token with all that can be asked about it.
#[derive(Clone, Debug, PartialEq)]
struct Placed<'a> {
    token: Token<'a>,
    span: Range<usize>,
    namespace: Namespace,
    raw_text_mode: Option<RawTextMode>,
}

fn placed<'a>(
    mut tokenizer: Tokenizer<'a>,
    input: &str,
    mut next: impl FnMut(&mut Tokenizer<'a>) -> Token<'a>,
) -> Vec<Placed<'a>> {
    let mut tokens = Vec::new();
    loop {
        let before = tokenizer.position();
        let token = next(&mut tokenizer);
        let span = tokenizer.span();
        assert!(before <= span.start && span.end == tokenizer.position(), "{span:?} in {input:?}");
        assert_eq!(input.get(span.clone()), Some(tokenizer.source()));
        if token == Token::Eof {
            assert_eq!((span.end, tokenizer.next_token()), (input.len(), Token::Eof));
            return tokens;
        }
        assert!(!span.is_empty() && input[before..span.start].trim_start_matches("</>").is_empty());
        let (namespace, raw_text_mode) = (tokenizer.namespace(), tokenizer.raw_text_mode());
        tokens.push(Placed { token, span, namespace, raw_text_mode });
    }
}

/// Every SIMD level and every shortcut gives what the plain state machine gives, and positions
/// only advance, on character boundaries.
pub fn shortcuts_change_nothing(input: &str, options: Options, start: Start) {
    let new = |options| match start {
        Some(_) => manual(input, start, options),
        None => Tokenizer::with_options(input, options),
    };
    let plain_options = options.fast_lanes(false).simd(SimdLevel::scalar());
    let plain = placed(new(plain_options), input, Tokenizer::next_token);
    let observed =
        placed(new(options), input, |tokenizer| tokenizer.next_token_observed(&mut Vec::new()));
    assert_same(&observed, &plain, "observed", input);

    let start_tags: Vec<_> =
        plain.iter().filter(|it| matches!(it.token, Token::StartTag(_))).collect();
    for level in SimdLevel::available() {
        let mut tokenizer = new(options.simd(level));
        assert_same(&placed(tokenizer.clone(), input, Tokenizer::next_token), &plain, level, input);
        for expected in &start_tags {
            let tag = tokenizer.next_start_tag().expect(input);
            let attributes = &tag.attributes;
            assert_eq!(tokenizer.span(), expected.span, "{input:?}");
            assert_eq!(attributes.len(), attributes.iter().count(), "{input:?}");
            assert_eq!(attributes.is_empty(), attributes.iter().next().is_none(), "{input:?}");
            assert_eq!(attributes.get("no such name"), None);
            let owned = attributes.clone().into_owned();
            assert_eq!((&owned, owned.len()), (attributes, attributes.len()), "{input:?}");
            for (attribute, span) in
                attributes.iter().zip(attributes.spans(expected.span.start)).take(40)
            {
                assert_eq!(
                    attributes.get(&attribute.name),
                    Some(attribute.value.clone()),
                    "{input:?}"
                );
                assert_eq!(
                    input[span.name].to_ascii_lowercase().replace('\0', "\u{FFFD}"),
                    attribute.name
                );
                let written = &input[span.value];
                assert!(
                    written == attribute.value || written.contains(['&', '\r', '\0']),
                    "{input:?}"
                );
            }
            assert_eq!(Token::StartTag(tag), expected.token, "{input:?}");
        }
        assert_eq!(tokenizer.next_start_tag(), None, "{input:?}");
    }
}

/// A stream that is fed `bytes` in chunks of `sizes`, repeated, gives the encoding, tokens, spans,
/// locations and parse errors of the whole.
pub fn chunks_change_nothing(
    bytes: &[u8],
    sizes: &[usize],
    options: Options,
    hints: EncodingHints,
) {
    let whole = tagsift::decode(bytes, hints);
    let text = &*whole.text;
    let mut locator = Locator::new(text);
    let expected = placed(Tokenizer::with_options(text, options), text, Tokenizer::next_token);

    let mut stream = Stream::with_options(options, hints).count_lines();
    // `next_token` builds its tokens in another way.
    let mut twin = Stream::with_options(options, hints);
    let mut found: Vec<Placed> = Vec::new();
    for chunk in chunks(bytes, sizes) {
        for stream in [&mut stream, &mut twin] {
            if chunk.is_empty() { stream.finish() } else { stream.feed(chunk) }
        }
        while let Some(next) = stream.next_spanned().unwrap() {
            assert_eq!(twin.next_token().unwrap().as_ref(), Some(&next.token), "{text:?}");
            let span = next.span.start as usize..next.span.end as usize;
            assert_eq!(text.get(span.clone()), Some(next.source), "{text:?}");
            assert_eq!(next.location, Some::<Location>(locator.locate(span.start)), "{text:?}");
            match (found.last_mut(), next.token.into_owned()) {
                (
                    Some(Placed { token: Token::Character(run), span: joined, .. }),
                    Token::Character(piece),
                ) => {
                    assert!(joined.end <= span.start, "{text:?}");
                    run.to_mut().push_str(&piece);
                    joined.end = span.end;
                }
                (_, token) => found.push(Placed {
                    token,
                    span,
                    namespace: next.namespace,
                    raw_text_mode: next.raw_text_mode,
                }),
            }
        }
        assert_eq!(twin.next_token(), Ok(None), "{text:?}");
    }
    assert_eq!(stream.encoding(), Some((whole.encoding, whole.source)), "{text:?}");
    // A `</>` gives no token. After a piece of text it is in no span, and in the whole it is.
    let mut expected = expected;
    for Placed { token, span, .. } in found.iter_mut().chain(&mut expected) {
        if matches!(token, Token::Character(_)) {
            span.end = span.start + text[span.clone()].trim_end_matches("</>").len();
        }
    }
    assert_same(&found, &expected, "a stream", text);
    chunks_change_no_error(bytes, sizes, options, hints, text);
}

/// The chunks of `bytes`, and then an empty one.
fn chunks<'a>(mut bytes: &'a [u8], sizes: &[usize]) -> impl Iterator<Item = &'a [u8]> {
    let mut sizes = sizes.iter().cycle();
    let next = move || {
        let size = sizes.next().map_or(1, |&size| size.max(1));
        bytes.split_off(..size.min(bytes.len())).filter(|chunk| !chunk.is_empty())
    };
    std::iter::from_fn(next).chain([&[][..]])
}

/// `text` is `bytes`, decoded. A stream that is observed only now and then gives the same tokens.
fn chunks_change_no_error(
    bytes: &[u8],
    sizes: &[usize],
    options: Options,
    hints: EncodingHints,
    text: &str,
) {
    let (mut whole, mut expected_errors) = (Tokenizer::with_options(text, options), Vec::new());
    let expected = plain::collect(whole.clone());
    while whole.next_token_observed(&mut expected_errors) != Token::Eof {}

    for pattern in [&[true][..], &[true, false, false, true, false]] {
        let mut stream = Stream::with_options(options, hints);
        let (mut tokens, mut errors, mut observed) =
            (Vec::new(), Vec::new(), pattern.iter().cycle());
        for chunk in chunks(bytes, sizes) {
            if chunk.is_empty() {
                stream.finish()
            } else {
                stream.feed(chunk)
            }
            while let Some(token) = match observed.next() {
                Some(true) => stream.next_token_observed(&mut errors).unwrap(),
                _ => stream.next_token().unwrap(),
            } {
                tokens.push(token.into_owned());
            }
        }
        assert_same(&plain::collect(tokens), &expected, ("an observed stream", pattern), text);
        if pattern == [true] {
            assert_same(&errors, &expected_errors, "a stream's errors", text);
        }
    }
}

/// The tokens of `input`, written as HTML, read back as themselves.
pub fn written_tokens_read_back(input: &str, options: Options) {
    let tokens: Vec<_> = Tokenizer::with_options(input, options).collect();
    let (mut writer, mut html) = (TokenWriter::with_options(options), String::new());
    for token in &tokens {
        assert_eq!(writer.write(token, &mut html), Ok(()), "{token:?} of {input:?}");
    }
    let read: Vec<_> = Tokenizer::with_options(&html, options).collect();
    assert_same(&read, &tokens, "what was written", input);
}

/// References are decoded as html5ever decodes them, in text and in attribute values.
pub fn references_match_html5ever(text: &str) {
    let text = text.replace(['<', '"', '\r', '\0'], "");
    let decoded = tagsift::decode_character_references(&text);
    let ours = plain::collect([Token::Character(decoded.clone())]);
    assert_same(&ours, &oracle::html5ever_alone(&text, None), "text", &text);
    assert_eq!(matches!(decoded, std::borrow::Cow::Borrowed(_)), decoded == text, "{text:?}");

    let tag = format!("<a b=\"{text}\">");
    assert_same(
        &plain::collect(Tokenizer::new(&tag)),
        &oracle::html5ever_alone(&tag, None),
        "value",
        &tag,
    );
}
