//! The pages to time, and the other inputs that are drawn from them.

use tagsift::{EncodingHints, Namespace, Token, Tokenizer};
use tagsift_testkit::data;

/// Where the pages are from, and the pages.
pub(crate) fn load() -> (String, Vec<String>) {
    let Ok(folder) = std::env::var("TAGSIFT_PAGES") else {
        let page = include_str!("../../examples/page.html")
            .replace("<title/>", "")
            .replace("<![CDATA[", "");
        return (
            "the example page, repeated (set TAGSIFT_PAGES for real pages)".into(),
            vec![page.repeat(100); 20],
        );
    };
    let decode = |(_, bytes): (_, Vec<u8>)| {
        let utf8 = str::from_utf8(&bytes).map(|text| text.trim_start_matches('\u{FEFF}').into());
        utf8.unwrap_or_else(|_| tagsift::decode(&bytes, EncodingHints::new()).text.into_owned())
    };
    let pages = data::pages(folder.as_ref()).map(decode).filter(|page| !page.is_empty()).collect();
    (folder, pages)
}

/// Pages in other encodings than UTF-8, if there are any.
pub(crate) fn legacy() -> Vec<Vec<u8>> {
    let Ok(folder) = std::env::var("TAGSIFT_LEGACY_PAGES") else { return Vec::new() };
    data::pages(folder.as_ref()).map(|(_, bytes)| bytes).collect()
}

/// Calls `visit` with each token of `page` and the tokenizer that has just given it.
fn each_token<'a>(page: &'a str, mut visit: impl FnMut(Token<'a>, &Tokenizer<'a>)) {
    let mut tokenizer = Tokenizer::new(page);
    while let Some(token) = tokenizer.next() {
        visit(token, &tokenizer);
    }
}

/// Pieces of 100 to 1,000 bytes, cut before start tags.
pub(crate) fn fragments(pages: &[String]) -> Vec<String> {
    let mut fragments = Vec::new();
    for page in pages {
        let mut start = 0;
        each_token(page, |token, tokenizer| {
            let (end, wanted) = (tokenizer.span().start, 100 + fragments.len() * 37 % 800);
            if matches!(token, Token::StartTag(_))
                && tokenizer.namespace() == Namespace::Html
                && end - start >= wanted
            {
                fragments.extend((end - start <= 1000).then(|| page[start..end].to_owned()));
                start = end;
            }
        });
    }
    fragments
}

/// The source of each run of text that holds a reference.
pub(crate) fn texts_with_references(pages: &[String]) -> Vec<String> {
    let mut texts = Vec::new();
    for page in pages {
        each_token(page, |token, tokenizer| {
            let source = tokenizer.source();
            if matches!(token, Token::Character(_))
                && tokenizer.raw_text_mode().is_none()
                && tagsift::decode_character_references(source) != source
            {
                texts.push(source.to_owned());
            }
        });
    }
    texts
}

/// For each kind, the tenth of the pages that is most of that kind, or every fourth page rewritten.
pub(crate) fn kinds(pages: &[String]) -> Vec<(&'static str, Vec<String>)> {
    let richest = |weigh: &dyn Fn(Token, &Tokenizer) -> usize| {
        let mut ranked: Vec<&String> = pages.iter().collect();
        ranked.sort_by_cached_key(|page| {
            let mut weight = 0;
            each_token(page, |token, tokenizer| weight += weigh(token, tokenizer));
            std::cmp::Reverse(weight * 1_000_000 / page.len())
        });
        ranked.into_iter().take(pages.len().div_ceil(10)).cloned().collect()
    };
    let bytes_if =
        |wanted: bool, tokenizer: &Tokenizer| usize::from(wanted) * tokenizer.span().len();
    let rewritten = |rewrite: &dyn Fn(&str) -> String| {
        pages.iter().step_by(4).map(|page| rewrite(page)).collect()
    };
    vec![
        (
            "tag-dense",
            richest(&|token, _| {
                usize::from(matches!(token, Token::StartTag(_) | Token::EndTag(_)))
            }),
        ),
        (
            "reference-dense",
            richest(&|_, it| {
                if it.raw_text_mode().is_none() { it.source().matches('&').count() } else { 0 }
            }),
        ),
        ("CRLF", rewritten(&|page| page.replace('\r', "").replace('\n', "\r\n"))),
        ("upper-case, unquoted", rewritten(&|page| restyle(page, str::to_ascii_uppercase, ""))),
        ("single-quoted", rewritten(&|page| restyle(page, str::to_owned, "'"))),
        (
            "CJK",
            richest(&|_, it| {
                it.source().matches(|c| ('\u{3000}'..'\u{D7FF}').contains(&c)).count()
            }),
        ),
        ("inline SVG", richest(&|_, it| bytes_if(it.namespace() == Namespace::Svg, it))),
        ("mostly script", richest(&|_, it| bytes_if(it.raw_text_mode().is_some(), it))),
    ]
}

/// `page` with every name in another `case`, and every value in another `quote` where it can be.
fn restyle(page: &str, case: fn(&str) -> String, quote: &str) -> String {
    let mut out = String::new();
    each_token(page, |token, tokenizer| match token {
        Token::StartTag(tag) => {
            out += &format!("<{}", case(&tag.name));
            for span in tag.attributes.spans(tokenizer.span().start) {
                let value = &page[span.value];
                let bare = !value.is_empty()
                    && !value.contains(|c: char| c.is_ascii_whitespace() || "\"'>".contains(c));
                let fits = if quote.is_empty() { bare } else { !value.contains(quote) };
                let quote = if fits {
                    quote
                } else if value.contains('"') {
                    "'"
                } else {
                    "\""
                };
                out += &format!(" {}={quote}{value}{quote}", case(&page[span.name]));
            }
            out += if tag.self_closing { " />" } else { ">" };
        }
        Token::EndTag(tag) => out += &format!("</{}>", case(&tag.name)),
        _ => out += tokenizer.source(),
    });
    out
}
