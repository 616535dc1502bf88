//! html5gum and lol_html, each in its fastest set-up for the work.

use std::cell::Cell;
use std::convert::Infallible;

use html5gum::emitters::callback::{CallbackEmitter, CallbackEvent};
use lol_html::{HtmlRewriter, Settings, doc_comments, doc_text, element};
use tagsift_testkit::workload::Tally;

fn html5gum(html: &str, mut handle: impl FnMut(CallbackEvent)) {
    let mut emitter = CallbackEmitter::new(|event: CallbackEvent, _: html5gum::Span<()>| {
        handle(event);
        None::<Infallible>
    });
    emitter.naively_switch_states(true);
    let Ok(()) = html5gum::Tokenizer::new_with_emitter(html, emitter).finish();
}

pub(crate) fn html5gum_tokens(html: &str) -> Tally {
    let mut tally = Tally::default();
    html5gum(html, |event| match event {
        CallbackEvent::OpenStartTag { name } => tally.item(name),
        CallbackEvent::AttributeName { name } | CallbackEvent::EndTag { name } => tally.read(name),
        CallbackEvent::AttributeValue { value }
        | CallbackEvent::String { value }
        | CallbackEvent::Comment { value } => tally.read(value),
        _ => {}
    });
    tally
}

pub(crate) fn html5gum_links(html: &str) -> Tally {
    let (mut tally, mut in_anchor, mut in_href) = (Tally::default(), false, false);
    html5gum(html, |event| match event {
        CallbackEvent::OpenStartTag { name } => in_anchor = name == b"a",
        CallbackEvent::AttributeName { name } => {
            in_href = in_anchor && name == b"href";
            tally.items += usize::from(in_href);
            in_anchor &= !in_href;
        }
        CallbackEvent::AttributeValue { value } if in_href => tally.read(value),
        _ => {}
    });
    tally
}

fn lol_html(html: &str, settings: Settings) {
    let mut rewriter = HtmlRewriter::new(settings.with_strict(false), |_: &[u8]| {});
    rewriter.write(html.as_bytes()).unwrap();
    rewriter.end().unwrap();
}

fn update(tally: &Cell<Tally>, change: impl FnOnce(&mut Tally)) -> lol_html::HandlerResult {
    let mut changed = tally.get();
    change(&mut changed);
    tally.set(changed);
    Ok(())
}

/// It decodes nothing and reports no end tags, so it does less than the others.
pub(crate) fn lol_html_tokens(html: &str) -> Tally {
    let tally = Cell::default();
    let settings = Settings::new()
        .append_element_content_handler(element!("*", |element| {
            update(&tally, |tally| {
                tally.item(element.tag_name());
                for attribute in element.attributes() {
                    tally.read(attribute.name());
                    tally.read(attribute.value());
                }
            })
        }))
        .append_document_content_handler(doc_text!(
            |text| update(&tally, |tally| tally.read(text.as_str()))
        ))
        .append_document_content_handler(doc_comments!(
            |comment| update(&tally, |tally| tally.read(comment.text()))
        ));
    lol_html(html, settings);
    tally.get()
}

/// A comment handler makes it lex every token. With no handler it would only scan for tags.
pub(crate) fn lol_html_lexing(html: &str) -> Tally {
    lol_html(html, Settings::new().append_document_content_handler(doc_comments!(|_| Ok(()))));
    Tally::default()
}

/// It does not decode the links.
pub(crate) fn lol_html_links(html: &str) -> Tally {
    let tally = Cell::default();
    let handler = element!("a[href]", |anchor| {
        update(&tally, |tally| tally.item(anchor.get_attribute("href").unwrap_or_default()))
    });
    lol_html(html, Settings::new().append_element_content_handler(handler));
    tally.get()
}

pub(crate) fn count_scraper_anchors(dom: scraper::Html) -> Tally {
    let is_anchor = |node: &&scraper::Node| node.as_element().is_some_and(|it| it.name() == "a");
    Tally { items: dom.tree.values().filter(is_anchor).count(), bytes: 0 }
}

/// It does not follow the standard's tree construction.
pub(crate) fn tl_dom(html: &str) -> Tally {
    let dom = tl::parse(html, tl::ParserOptions::default()).unwrap();
    let is_anchor = |node: &&tl::Node| {
        node.as_tag().is_some_and(|tag| tag.name().as_bytes().eq_ignore_ascii_case(b"a"))
    };
    Tally { items: dom.nodes().iter().filter(is_anchor).count(), bytes: 0 }
}

/// The pieces of each text are read where they lie, which is faster than joining them.
pub(crate) fn scraper_scrape(html: &str, selectors: &[scraper::Selector]) -> Tally {
    let (page, mut tally) = (scraper::Html::parse_document(html), Tally::default());
    for element in selectors.iter().flat_map(|selector| page.select(selector)) {
        tally.items += 1;
        element.text().for_each(|piece| tally.read(piece));
    }
    tally
}
