//! Fills a record from a tree.

use std::cell::RefCell;

use encoding_rs::UTF_8;
use tagsift::dom::Node;
use tagsift_content::{Base, LinkTexts, MainContent, NodeSet, Options, shadow_roots};

use super::elements::{self, Elements};
use super::resolve::Resolver;
use super::settings::{Delivery, Page};
use super::{PageError, links, metadata, resources, robots, scrape};
use crate::budget::{Budget, OverBudget};
use crate::{Field, Fields, Record};

/// All that is known of a page from outside it.
pub(super) struct Reading<'a> {
    pub(super) page: &'a Page<'a>,
    pub(super) address: Base,
    pub(super) delivery: &'a Delivery,
    pub(super) is_xhtml: bool,
}

impl Reading<'_> {
    pub(super) fn resolver(
        &self,
        base: Option<&str>,
        budget: &mut Budget<'_>,
    ) -> Result<Resolver, OverBudget> {
        Resolver::new(&self.address, base, self.page.encoding.unwrap_or(UTF_8), budget)
    }

    pub(super) fn read(
        &self,
        top: Node<'_>,
        record: &mut Record,
        budget: &mut Budget<'_>,
    ) -> Result<(), PageError> {
        let fields = record.fields;
        let found = Elements::find(top, fields);
        budget.charge(found.memory())?;
        let base = fields.intersects(Fields::WITH_URLS).then(|| elements::base(top, &found));
        let resolver = self.resolver(base.flatten().as_deref(), budget)?;
        self.read_elements(top, &found, &resolver, record, budget)?;
        budget.refund(found.memory());
        drop(found);
        if fields.intersects(Fields::DECLARED) {
            let declared = tagsift_content::metadata(top);
            (record.description, record.author) = (declared.description, declared.author);
            record.published = declared.published;
            let strings = [&record.description, &record.author, &record.published];
            budget.charge(strings.into_iter().flatten().map(String::len).sum())?;
        }

        let dropped: Option<NodeSet> = self.page.drop.map(|drop| {
            let trees = std::iter::once(top).chain(shadow_roots(top));
            trees.flat_map(|tree| tree.select(drop)).map(Node::id).collect()
        });
        let dropped = dropped.as_ref();
        let options = Options::new().keep_hidden(self.page.keep_hidden);
        let options = dropped.map_or(options, |nodes| options.without(nodes));
        self.read_content(top, options, &resolver, record, budget)?;
        let mut scraper = scrape::Scraper::new(top, options, dropped);
        for (selection, (_, values)) in self.page.select.iter().zip(&mut record.selected.0) {
            *values = scraper.values(selection, budget)?;
        }
        Ok(())
    }

    fn read_elements(
        &self,
        top: Node<'_>,
        found: &Elements<'_>,
        resolver: &Resolver,
        record: &mut Record,
        budget: &mut Budget<'_>,
    ) -> Result<(), OverBudget> {
        let fields = record.fields;
        let wants = |field| fields.contains(field);
        if wants(Field::Title) {
            record.title = found.title.map(|title| metadata::title(title, self.is_xhtml));
        }
        if wants(Field::Lang) {
            record.lang = found.html.and_then(metadata::lang);
        }
        budget
            .charge([&record.title, &record.lang].into_iter().flatten().map(String::len).sum())?;
        if let Some(written) = found.canonical.and_then(|link| link.attribute("href")) {
            record.canonical = resolver.url(&written, budget)?;
        }
        if wants(Field::Meta) {
            record.meta = metadata::metas(&found.metas, budget)?;
        }
        for source in found.scripts.iter().filter_map(|&it| metadata::json_ld(it, self.is_xhtml)) {
            budget.charge(size_of::<String>() + source.len())?;
            record.json_ld.push(source);
        }
        let texts = LinkTexts::default().keep_hidden(self.page.keep_hidden);
        let texts = if found.has_shadow_root { texts.with_slots_inside(top) } else { texts };
        record.links = links::read(found, fields.link_details.then_some(&texts), resolver, budget)?;
        record.resources = resources::read(&found.resources, resolver, budget)?;
        if wants(Field::Robots) {
            record.robots = robots::read(&self.delivery.robots, &found.metas, budget)?;
        }
        if wants(Field::Redirect) {
            record.redirect = self.redirect(&found.metas, resolver, budget)?;
        }
        Ok(())
    }

    fn redirect(
        &self,
        metas: &[Node<'_>],
        in_page: &Resolver,
        budget: &mut Budget<'_>,
    ) -> Result<Option<String>, OverBudget> {
        // Neither the page's `base` nor its encoding applies to a header.
        let in_header = Resolver::new(&self.address, None, UTF_8, budget)?;
        let Delivery { location, refresh, .. } = self.delivery;
        let header = location.as_deref().or(refresh.as_deref().and_then(resources::refresh));
        let url = match (header, metas.iter().find_map(|&meta| resources::meta_refresh(meta))) {
            (Some(written), _) => in_header.url(written, budget)?,
            (None, Some(written)) => in_page.url(&written, budget)?,
            (None, None) => None,
        };
        Ok(url.filter(|url| !url.starts_with("javascript:")))
    }

    fn read_content(
        &self,
        top: Node<'_>,
        options: Options<'_>,
        resolver: &Resolver,
        record: &mut Record,
        budget: &mut Budget<'_>,
    ) -> Result<(), PageError> {
        let fields = record.fields;
        let wants = |field| fields.contains(field);
        let budget = RefCell::new(budget);
        // After a refusal, the charge below fails too.
        let resolve = |url: &str, out: &mut String| {
            resolver.resolve(url, out, &mut budget.borrow_mut()).unwrap_or(false)
        };
        let options =
            options.links(!self.page.no_links).images(!self.page.no_images).resolver(&resolve);
        let keep = |text: String| budget.borrow_mut().charge(text.len()).map(|()| Some(text));
        if wants(Field::Text) {
            record.text = keep(tagsift_content::text(top, options))?;
        }
        if wants(Field::Markdown) {
            record.markdown =
                keep(tagsift_content::markdown(top, options).map_err(PageError::Markdown)?)?;
        }
        if wants(Field::MainText) || wants(Field::MainMarkdown) {
            budget.borrow_mut().set_aside(MainContent::max_memory(top))?;
            let main = MainContent::find(top, options);
            if wants(Field::MainText) {
                record.main_text = keep(main.text())?;
            }
            if wants(Field::MainMarkdown) {
                record.main_markdown = keep(main.markdown().map_err(PageError::Markdown)?)?;
            }
        }
        Ok(())
    }
}
