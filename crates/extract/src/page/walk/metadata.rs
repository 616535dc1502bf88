//! What a page says about itself.

use tagsift::{Tag, Token};

use super::Walk;
use crate::page::{media_type, resources};
use crate::{Field, Table};

pub(super) fn is_json_ld(script: &Tag<'_>) -> bool {
    let kind = script.attributes.get("type");
    kind.is_some_and(|kind| media_type(&kind).eq_ignore_ascii_case("application/ld+json"))
}

impl<'a> Walk<'a, '_, '_> {
    pub(super) fn title(&mut self, empty: bool) {
        let start = self.tokenizer.position();
        let mut title = match empty {
            true => {
                self.tokenizer.set_data_mode();
                "".into()
            }
            false => self.raw_text(),
        };
        if self.record.title.is_some() || !self.fields.contains(Field::Title) {
            return;
        }
        if self.xhtml && title.contains("<![CDATA[") {
            title = xml_text(&self.html[start..self.tokenizer.position()]).into();
        }
        if self.affords(2 * title.len()) {
            self.record.title = Some(self.line.collapse(&title).into());
        }
    }

    pub(super) fn json_ld(&mut self) {
        let mut source = self.raw_text();
        if self.xhtml && source.contains("<![CDATA[") {
            source = xml_text(&source).into();
        }
        let source = source.trim_ascii();
        if !source.is_empty() && self.affords(size_of::<String>() + source.len()) {
            self.record.json_ld.push(source.into());
        }
    }

    pub(super) fn lang(&mut self, html: &Tag<'a>) {
        if self.record.lang.is_none() && self.fields.contains(Field::Lang) {
            let lang = html.attributes.get("lang").or_else(|| html.attributes.get("xml:lang"));
            self.record.lang =
                lang.filter(|lang| self.affords(lang.len())).map(|lang| lang.trim_ascii().into());
        }
    }

    pub(super) fn canonical(&mut self, link: &Tag<'a>) {
        if self.urls.canonical.is_none()
            && self.fields.contains(Field::Canonical)
            && let Some(rel) = link.attributes.get("rel")
            && rel.split_ascii_whitespace().any(|kind| kind.eq_ignore_ascii_case("canonical"))
        {
            self.urls.canonical = link.attributes.get("href");
        }
    }

    pub(super) fn meta(&mut self, meta: &Tag<'a>) {
        let (wants_meta, wants_refresh) =
            (self.fields.contains(Field::Meta), self.fields.contains(Field::Resources));
        let content = (wants_meta || wants_refresh).then(|| meta.attributes.get("content"));
        let Some(content) = content.flatten() else { return };
        let names =
            ["name", "property", "http-equiv", "itemprop"].map(|name| meta.attributes.get(name));
        if wants_meta {
            for (index, name) in names.iter().enumerate() {
                // One element often serves as both `description` and `og:description`.
                if let Some(name) = name.as_ref().filter(|_| !names[..index].contains(name))
                    && self.affords(Table::<2>::ROW_SIZE + name.len() + content.len())
                {
                    let table = &mut self.record.meta;
                    let row = [table.store(name.trim_ascii()), table.store(&content)];
                    table.rows.push(row);
                }
            }
        }
        let [_, _, pragma, _] = &names;
        if wants_refresh
            && pragma
                .as_ref()
                .is_some_and(|pragma| pragma.trim_ascii().eq_ignore_ascii_case("refresh"))
            && let Some(url) = resources::refresh(&content)
        {
            self.resource(url.to_owned().into(), "meta", "content");
        }
    }
}

/// The text of an element's content as XML reads it, where CDATA sections are text.
fn xml_text(content: &str) -> String {
    let text = tagsift::Tokenizer::manual(content).filter_map(|token| match token {
        Token::Character(text) | Token::Cdata(text) => Some(text),
        _ => None,
    });
    text.collect()
}
