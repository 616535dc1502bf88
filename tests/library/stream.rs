//! What a stream promises beyond giving the tokens of the whole.

use std::io::{self, Read};

use tagsift::{EncodingHints, Error, Options, Reader, Stream, Token};
use tagsift_testkit::data;
use tagsift_testkit::properties::chunks_change_nothing;

use crate::show;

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
    ] {
        let mut stream = Stream::new().max_token_len(100);
        feed(&mut stream, opening.as_bytes()).unwrap();
        for _ in 0..5 {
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
fn real_pages_give_the_same_in_chunks() {
    for (part, sizes) in [("pages/legacy", &[1, 4096, 13][..]), ("pages/web", &[16 << 10])] {
        let Some(folder) = data::find(part) else { return };
        for (_, bytes) in data::pages(&folder) {
            chunks_change_nothing(&bytes, sizes, Options::new(), EncodingHints::new());
        }
    }
}
