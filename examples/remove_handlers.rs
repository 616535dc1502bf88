//! Copies a page of any encoding and size without its event handlers, such as `onclick`.
//!
//! `cargo run --example remove_handlers < examples/page.html > copy.html`
//!
//! It is no sanitiser: scripts, `srcdoc` and `javascript:` URLs stay.

use std::error::Error;
use std::io::{self, BufWriter, Read, Write};

use tagsift::{EncodingHints, Options, Reader, Stream, Token, TokenWriter};

fn remove_handlers(page: impl Read, mut out: impl Write) -> Result<(), Box<dyn Error>> {
    // Handlers run only where scripts do, and such a browser reads `noscript` as text.
    let options = Options::new().scripting(true);
    let mut reader = Reader::with_stream(page, Stream::with_options(options, EncodingHints::new()));
    let mut writer = TokenWriter::with_options(options);
    // The copy is UTF-8, and a byte order mark outranks the encoding that the page declares.
    let mut html = String::from('\u{FEFF}');
    while let Some(mut token) = reader.next_token()? {
        if let Token::StartTag(tag) = &mut token {
            tag.attributes =
                tag.attributes.iter().filter(|it| !it.name.starts_with("on")).collect();
        }
        writer.write(&token, &mut html)?;
        out.write_all(html.as_bytes())?;
        html.clear();
    }
    Ok(out.flush()?)
}

fn main() -> Result<(), Box<dyn Error>> {
    remove_handlers(io::stdin().lock(), BufWriter::new(io::stdout().lock()))
}

#[test]
fn no_handler_is_left() {
    for (page, expected) in [
        ("<p onclick=a() ONCLICK=b() id=c>", r#"<p id="c">"#),
        ("<svg/onload=a()><g onclick=b() /><style>&lt;i>", "<svg><g/><style>&lt;i&gt;"),
        ("<a title='\" onclick=\"a()'>", r#"<a title="&quot; onclick=&quot;a()">"#),
        ("<script>'<a onclick=b>'</script>", "<script>'<a onclick=b>'</script>"),
        ("<noscript><!--</noscript><img onerror=a()>-->", "<noscript><!--</noscript><img>--&gt;"),
    ] {
        let mut copy = Vec::new();
        remove_handlers(page.as_bytes(), &mut copy).unwrap();
        assert_eq!(String::from_utf8(copy).unwrap(), format!("\u{FEFF}{expected}"));
    }
}
