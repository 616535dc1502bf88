//! What a page says about itself.

use tagsift::dom::Node;
use tagsift::{Token, Tokenizer};
use tagsift_content::collapse;

use crate::Metas;
use crate::budget::{Budget, OverBudget};
use crate::media_type::media_type;
use crate::table::Table;

const CDATA: &str = "<![CDATA[";

pub(super) fn title(title: Node<'_>, is_xhtml: bool) -> String {
    let text = title.text();
    match title.first_child() {
        Some(content) if is_xhtml && text.contains(CDATA) => {
            collapse(&xml_text(&title.document().source()[content.offset()..])).into()
        }
        _ => collapse(&text).into(),
    }
}

pub(super) fn lang(html: Node<'_>) -> Option<String> {
    Some(html.attribute("lang").or_else(|| html.attribute("xml:lang"))?.trim_ascii().into())
}

pub(super) fn metas(elements: &[Node<'_>], budget: &mut Budget<'_>) -> Result<Metas, OverBudget> {
    let mut table = Table::default();
    for meta in elements {
        let Some(content) = meta.attribute("content") else { continue };
        let names = ["name", "property", "http-equiv", "itemprop"].map(|name| meta.attribute(name));
        for (index, name) in names.iter().enumerate() {
            // One element often serves as both `description` and `og:description`.
            if let Some(name) = name.as_ref().filter(|_| !names[..index].contains(name)) {
                budget.charge(Table::<2>::ROW_SIZE + name.len() + content.len())?;
                table.push([name.trim_ascii(), &content]);
            }
        }
    }
    Ok(Metas(table))
}

/// The source of `script`, if that is JSON-LD and not empty.
pub(super) fn json_ld(script: Node<'_>, is_xhtml: bool) -> Option<String> {
    media_type(&script.attribute("type")?)
        .eq_ignore_ascii_case("application/ld+json")
        .then_some(())?;
    let mut source = script.text();
    if is_xhtml && source.contains(CDATA) {
        source = xml_text(&source).into();
    }
    let source = unwrapped(source.trim_ascii());
    (!source.is_empty()).then(|| source.into())
}

/// `source` without the marks that hide a script from XML or from old browsers, in any mixture, as in
/// `<!--//--><![CDATA[//><!--`. No JSON starts or ends with one.
fn unwrapped(source: &str) -> &str {
    const MARKS: [&str; 9] = [CDATA, "<!--", "-->", "]]>", "<!", ">", "//", "/*", "*/"];
    let mut inner = source;
    while let Some(rest) = MARKS.iter().find_map(|mark| inner.strip_prefix(mark)) {
        inner = rest.trim_ascii_start();
    }
    while let Some(rest) = MARKS.iter().find_map(|mark| inner.strip_suffix(mark)) {
        inner = rest.trim_ascii_end();
    }
    if inner.is_empty() || inner.starts_with(['{', '[']) { inner } else { source }
}

/// The text at the start of `content` as XML reads it, where CDATA sections are text.
fn xml_text(content: &str) -> String {
    let text = Tokenizer::manual(content).map_while(|token| match token {
        Token::Character(text) | Token::Cdata(text) => Some(text),
        Token::EndTag(tag) if tag.name == "title" => None,
        _ => Some("".into()),
    });
    text.collect()
}
