//! What a stream promises beyond giving the tokens of the whole.

use std::io::{self, Read};

use tagsift::{EncodingHints, Error, Options, RawTextMode, Reader, Stream, Token};
use tagsift_testkit::properties::chunks_change_nothing;
use tagsift_testkit::{data, soup};

use crate::show;
use crate::suite::split_everywhere;

fn feed(stream: &mut Stream, bytes: &[u8]) -> Result<Vec<String>, Error> {
    stream.feed(bytes);
    let mut tokens = Vec::new();
    while let Some(token) = stream.next_token()? {
        tokens.extend(show([token]));
    }
    Ok(tokens)
}

#[test]
fn a_tag_comes_out_with_its_last_byte() {
    let mut stream = Stream::new();
    assert_eq!(feed(&mut stream, b"<head></head").unwrap(), ["<head>"]);
    assert_eq!(feed(&mut stream, b">").unwrap(), ["</head>"]);
}

#[test]
fn while_the_encoding_is_open_only_ascii_passes() {
    let mut stream = Stream::new();
    assert_eq!(feed(&mut stream, b"<title>\xC4\xC1</title>").unwrap(), ["<title>"]);
    assert_eq!(stream.encoding(), None);
    assert_eq!(feed(&mut stream, b"<meta charset=koi8-r>").unwrap()[..2], ["'да'", "</title>"]);
}

#[test]
fn characters_may_be_cut_after_the_buffer_has_grown() {
    let comment = format!("<meta charset=shift_jis><!--{}-->", "x".repeat(300_000));
    let bytes = [comment.as_bytes(), b"<p title=\x93\xFA>\x96\x7B\x93"].concat();
    let sizes: Vec<usize> = [comment.len()].into_iter().chain([1; 20]).collect();
    chunks_change_nothing(&bytes, &sizes, Options::new(), EncodingHints::new());
}

#[test]
fn long_text_comes_in_pieces_whatever_the_limit() {
    for (opening, filler) in [
        ("", "a&amp"),
        ("<script>", "</scripta"),
        ("<xmp></", "a"),
        ("<script><!--<", "a"),
        ("", "<"),
        ("", "\r"),
        ("&", "a"),
        ("<title>&", "a"),
        ("", "&#1"),
    ] {
        let mut stream = Stream::new().max_token_len(100);
        let mut observed = Stream::new().max_token_len(100);
        let mut count_observed = |text: &str| {
            observed.feed(text.as_bytes());
            let next = || observed.next_token_observed(&mut Vec::new()).unwrap().map(drop);
            std::iter::from_fn(next).count()
        };
        feed(&mut stream, opening.as_bytes()).unwrap();
        count_observed(opening);
        for _ in 0..5 {
            assert_eq!(count_observed(&filler.repeat(5000)), 1, "{opening}{filler}");
            assert_eq!(
                feed(&mut stream, filler.repeat(5000).as_bytes()).unwrap().len(),
                1,
                "{opening}{filler}"
            );
        }
    }
}

#[test]
fn a_token_past_the_limit_is_an_error_in_any_chunks() {
    for html in
        [format!("<p><a b='{}'>{:70}", "x".repeat(93), ""), format!("<p><!--{}", "x".repeat(97))]
    {
        for size in [1, 7, 1000] {
            let mut stream = Stream::new().max_token_len(100);
            let error =
                html.as_bytes().chunks(size).find_map(|chunk| feed(&mut stream, chunk).err());
            assert_eq!(error, Some(Error::TokenTooLong { offset: 3, limit: 100 }));
            assert_eq!(feed(&mut stream, b"--><b>").err(), error);
        }
    }
    let fits = format!("<a b='{}'>", "x".repeat(92));
    assert_eq!(feed(&mut Stream::new().max_token_len(100), fits.as_bytes()).unwrap().len(), 1);
}

#[test]
fn a_reference_of_endless_digits_meets_the_limit() {
    let mut stream = Stream::new().max_token_len(100);
    let error = feed(&mut stream, format!("&#{}", "0".repeat(10_000)).as_bytes());
    assert_eq!(error, Err(Error::TokenTooLong { offset: 0, limit: 100 }));
}

#[test]
fn an_empty_end_tag_right_after_a_piece_adds_no_text() {
    let html = "x".repeat(5000) + "</><b>";
    chunks_change_nothing(html.as_bytes(), &[5000], Options::new(), EncodingHints::new());
}

#[test]
fn bytes_after_the_end_are_ignored() {
    let mut stream = Stream::new();
    stream.feed(b"a\xC3\xA9");
    stream.finish();
    stream.finish();
    assert_eq!(feed(&mut stream, b"<b>").unwrap(), ["'aé'"]);
}

#[test]
fn a_reader_retries_when_interrupted_and_passes_other_errors_on() {
    struct Script(Vec<io::Result<&'static [u8]>>);
    impl Read for Script {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            self.0.remove(0)?.read(buffer)
        }
    }
    let fail = |kind: io::ErrorKind| Err(kind.into());
    let mut reader = Reader::new(Script(vec![
        Ok(b"<!--"),
        fail(io::ErrorKind::Interrupted),
        Ok(b"-->"),
        fail(io::ErrorKind::TimedOut),
    ]));
    assert_eq!(reader.next_token().unwrap(), Some(Token::Comment("".into())));
    assert_eq!(reader.next_token().unwrap_err().kind(), io::ErrorKind::TimedOut);
}

#[test]
fn a_reader_reports_errors_and_gives_its_source_back() {
    let mut reader = Reader::new(io::Cursor::new("</a b").chain(&b" b>&not"[..]));
    let mut errors = Vec::new();
    while reader.next_token_observed(&mut errors).unwrap().is_some() {}
    assert_eq!(
        Vec::from_iter(errors.iter().map(|it| (it.code.as_str(), it.offset))),
        [
            ("duplicate-attribute", 7),
            ("end-tag-with-attributes", 7),
            ("missing-semicolon-after-character-reference", 12)
        ]
    );
    assert!(format!("{reader:?}").starts_with("Reader { stream: Stream {"));
    assert_eq!(reader.into_inner().into_inner().0.position(), 5);
}

#[test]
fn a_manual_stream_obeys_its_caller_wherever_a_chunk_ends() {
    let html = b"<script><![CDATA[x]]><b>&lt;<i></B><![CDATA[y]]><u><s>";
    for at in 0..html.len() {
        let stream = Stream::with_options(Options::new().manual(true), EncodingHints::new());
        let mut reader = Reader::with_stream(html[..at].chain(&html[at..]), stream);
        let mut tokens = Vec::new();
        while let Some(token) = reader.next_token().unwrap() {
            tokens.extend(show([token]));
            let stream = reader.stream_mut();
            match tokens.last().unwrap().as_str() {
                "<b>" => stream.set_raw_text_mode(RawTextMode::Rcdata, "B"),
                "</b>" => stream.set_cdata_allowed(false),
                "<u>" => {
                    stream.set_raw_text_mode(RawTextMode::Plaintext, "");
                    stream.set_data_mode();
                }
                _ => {}
            }
        }
        assert_eq!(tokens.join(" "), "<script> [[x]] <b> '<<i>' </b> <!--[CDATA[y]]--> <u> <s>");
    }
}

#[test]
fn soups_give_the_same_at_every_split() {
    for (html, setup) in (0..5000).step_by(100).map(soup::seeded) {
        split_everywhere(&html, setup.options());
    }
}

#[test]
fn real_pages_give_the_same_in_chunks() {
    for (part, sizes) in [("pages/legacy", &[1, 4096, 13][..]), ("pages/web", &[16 << 10])] {
        let Some(folder) = data::find(part) else { return };
        for (_, bytes) in data::pages(&folder) {
            chunks_change_nothing(&bytes, sizes, Options::new(), EncodingHints::new());
        }
    }
}
