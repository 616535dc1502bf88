//! The URLs of links, read from start tags with no tree.
//!
//! A tree has the links of the tags, in their order, unless a table moves one, a template or a
//! frameset swallows one, or `selectedcontent` is filled. Wherever that might be so, this gives up.

use std::borrow::Cow;

use tagsift::{Namespace, Tag, Token, Tokenizer};

use super::links;
use crate::budget::{Budget, OverBudget};

/// As written.
#[derive(Default)]
pub(super) struct LinkUrls<'a> {
    pub(super) base: Option<Cow<'a, str>>,
    pub(super) urls: Vec<Cow<'a, str>>,
}

#[derive(Default)]
struct Skim<'a> {
    found: LinkUrls<'a>,
    tables: usize,
    /// Whether the innermost table may have no open cell, so that it would move an element.
    between_cells: bool,
    templates: usize,
}

/// `None` if it takes the tree to tell.
pub(super) fn link_urls<'a>(
    html: &'a str,
    budget: &mut Budget<'_>,
) -> Result<Option<LinkUrls<'a>>, OverBudget> {
    // A link takes 8 bytes at least, and its place in the list 24.
    budget.borrow(3 * html.len())?;
    Ok(Skim::default().run(html))
}

impl<'a> Skim<'a> {
    fn run(mut self, html: &'a str) -> Option<LinkUrls<'a>> {
        let mut tokenizer = Tokenizer::new(html);
        while let Some(tag) = tokenizer.next_start_tag() {
            self.start_tag(&tag, tokenizer.namespace())?;
            // End tags matter only inside these.
            while self.tables + self.templates > 0 {
                match tokenizer.next_token() {
                    Token::StartTag(tag) => self.start_tag(&tag, tokenizer.namespace())?,
                    Token::EndTag(tag) => self.end_tag(&tag.name),
                    Token::Eof => break,
                    _ => {}
                }
            }
        }
        tokenizer.is_exact().then_some(self.found)
    }

    #[inline(always)]
    fn start_tag(&mut self, tag: &Tag<'a>, namespace: Namespace) -> Option<()> {
        let is_html = namespace == Namespace::Html;
        match &*tag.name {
            "template" if !is_html || tag.attributes.get("shadowrootmode").is_some() => {
                return None;
            }
            "template" => self.templates += 1,
            _ if self.templates > 0 => {}
            "frameset" | "selectedcontent" => return None,
            "a" | "area" | "base" | "table" if self.between_cells => return None,
            name @ ("a" | "area") => {
                self.found.urls.extend(links::href(name, namespace, |it| tag.attributes.get(it)));
            }
            "base" if is_html && self.found.base.is_none() => {
                self.found.base = tag.attributes.get("href");
            }
            "table" => (self.tables, self.between_cells) = (self.tables + 1, true),
            _ if self.tables == 0 || !is_html => {}
            "td" | "th" | "caption" => self.between_cells = false,
            "tr" | "tbody" | "thead" | "tfoot" | "col" | "colgroup" => self.between_cells = true,
            _ => {}
        }
        Some(())
    }

    #[inline(always)]
    fn end_tag(&mut self, name: &str) {
        match name {
            "template" => self.templates = self.templates.saturating_sub(1),
            _ if self.templates > 0 => {}
            "table" => (self.tables, self.between_cells) = (self.tables - 1, false),
            "td" | "th" | "caption" | "tr" | "tbody" | "thead" | "tfoot" => {
                self.between_cells = true;
            }
            _ => {}
        }
    }
}
