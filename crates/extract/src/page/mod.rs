//! From one page to its record: it is decoded, its tree is built, and each field is read from that.

mod css;
mod elements;
mod error;
mod links;
mod metadata;
mod reading;
mod resolve;
mod resources;
mod robots;
mod scrape;
mod settings;
mod start_tags;

use std::borrow::Cow;

use encoding_rs::Encoding;
pub use error::{PageError, TooManyUrls};
use reading::Reading;
pub use resolve::check_address;
pub(crate) use settings::Delivery;
pub use settings::Page;
use tagsift::dom::{Document, Node, Parser};
use tagsift::{ContentType, EncodingHints};
use tagsift_content::Base;

use crate::budget::{Budget, Lease};
use crate::{Field, Fields, Record, Selected, format, json};

/// Few real pages have a tree of more than this many times their size, and this many bytes besides.
const USUAL_TREE: (usize, usize) = (6, 64 << 10);

impl Page<'_> {
    /// Extracts from text that is already decoded.
    pub fn extract(&self, html: &str) -> Result<Record, PageError> {
        let (delivery, mut lease) = (Delivery::default(), Lease::default());
        let mut budget = self.budget(html.len(), &mut lease);
        self.read_text(html, self.address()?, &delivery, &mut budget)
    }

    /// Extracts from bytes in any encoding, which is found as [`tagsift::decode_stored`] finds it.
    pub fn extract_bytes(&self, html: &[u8]) -> Result<Record, PageError> {
        self.read_bytes(html, self.address()?, &Delivery::default(), false, &mut Lease::default())
    }

    /// Extracts from what lies inside a node of a document that is already parsed. The document's
    /// `base` applies, and `html` is the node's own.
    ///
    /// ```
    /// use tagsift::dom::{Document, Selector};
    /// use tagsift_extract::Page;
    ///
    /// let document = Document::parse("<a href=/>Home</a><main><a href=tea>Tea</a></main>")?;
    /// let main = document.select_one(&Selector::parse("main")?).unwrap();
    /// let record = Page { url: Some("https://example.com/"), ..Page::default() }.extract_node(main)?;
    /// assert!(record.links.keys().eq(["https://example.com/tea"]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn extract_node(&self, node: Node<'_>) -> Result<Record, PageError> {
        let (delivery, mut lease) = (Delivery::default(), Lease::default());
        let mut budget = self.budget(node.document().source().len(), &mut lease);
        let mut record = self.empty_record();
        record.html = record.fields.contains(Field::Html).then(|| node.html());
        let (address, is_xhtml) = (self.address()?, self.is_xhtml());
        Reading { page: self, address, delivery: &delivery, is_xhtml }.read(
            node,
            &mut record,
            &mut budget,
        )?;
        Ok(record)
    }

    /// As [`extract_bytes`](Self::extract_bytes), for a page whose address is whatever a crawler wrote.
    pub(crate) fn extract_delivered(
        &self,
        html: &[u8],
        delivery: &Delivery,
        truncated: bool,
        lease: &mut Lease,
    ) -> Result<Record, PageError> {
        let address = self.url.and_then(resolve::within).unwrap_or_default();
        self.read_bytes(html, address, delivery, truncated, lease)
    }

    fn read_bytes(
        &self,
        html: &[u8],
        address: Base,
        delivery: &Delivery,
        truncated: bool,
        lease: &mut Lease,
    ) -> Result<Record, PageError> {
        if !self.fields().intersects(Fields::OF_TREE.with(Field::Encoding).with(Field::Html)) {
            return Ok(self.empty_record());
        }
        let mut budget = self.budget(html.len(), lease);
        budget.charge(0)?;
        let hints = self.hints().host(address.host()).truncated(truncated);
        let hints = delivery.identified.map_or(hints, |encoding| hints.identified(encoding));
        let decoded = tagsift::decode_stored(html, hints);
        if let Cow::Owned(text) = &decoded.text {
            budget.charge(text.len())?;
        }
        let page = Self { encoding: Some(decoded.encoding), ..*self };
        page.read_text(&decoded.text, address, delivery, &mut budget)
    }

    fn read_text(
        &self,
        html: &str,
        address: Base,
        delivery: &Delivery,
        budget: &mut Budget<'_>,
    ) -> Result<Record, PageError> {
        let html = html.strip_prefix('\u{feff}').unwrap_or(html);
        let mut record = self.empty_record();
        if record.fields.contains(Field::Html) {
            budget.charge(html.len())?;
            record.html = Some(html.into());
        }
        let reading = Reading { page: self, address, delivery, is_xhtml: self.is_xhtml() };
        if record.fields == Fields::LINK_URLS
            && !reading.is_xhtml
            && let Some(found) = start_tags::link_urls(html, budget)?
        {
            let resolver = reading.resolver(found.base.as_deref(), budget)?;
            record.links = links::from_urls(&found.urls, &resolver, budget)?;
        } else if record.fields.intersects(Fields::OF_TREE) {
            let document = parse(html, reading.is_xhtml, budget)?;
            let cost = document.memory();
            budget.charge(cost)?;
            reading.read(document.root(), &mut record, budget)?;
            budget.refund(cost);
        }
        // The record will be written out. Few are large enough for the exact size to matter.
        let at_most = budget.used().saturating_mul(json::MAX_GROWTH);
        let fits = at_most <= budget.left();
        budget.charge(if fits { at_most } else { format::written_size(&record) })?;
        Ok(record)
    }

    fn address(&self) -> Result<Base, PageError> {
        self.url.map_or_else(|| Ok(Base::default()), resolve::given).map_err(PageError::Address)
    }

    pub(crate) fn hints(&self) -> EncodingHints {
        let hints = EncodingHints::new().content_type(self.content_type.unwrap_or_default());
        self.encoding.map_or(hints, |forced| hints.force(forced))
    }

    fn is_xhtml(&self) -> bool {
        self.content_type.and_then(ContentType::parse).is_some_and(|kind| kind.is_xhtml())
    }

    fn fields(&self) -> Fields {
        if self.select.is_empty() { self.fields } else { self.fields.with(Field::Selected) }
    }

    fn budget<'l>(&self, size: usize, lease: &'l mut Lease) -> Budget<'l> {
        let budget = Budget::new(size, lease);
        // The matches of `div` hold an ordinary page dozens of times.
        if self.select.is_empty() { budget } else { budget.widest() }
    }

    /// A record with the fields and the selections that are asked for, and nothing from the page.
    #[doc(hidden)]
    pub fn empty_record(&self) -> Record {
        let names = self.select.iter().map(|selection| (selection.name.clone(), Vec::new()));
        Record {
            fields: self.fields(),
            url: self.url.map(String::from),
            encoding: self.encoding.map(Encoding::name),
            selected: Selected(names.collect()),
            ..Record::default()
        }
    }
}

/// Threads share their memory, so only a page that needs it sets aside its whole budget.
fn parse<'a>(
    html: &'a str,
    is_xhtml: bool,
    budget: &mut Budget<'_>,
) -> Result<Document<'a>, PageError> {
    let usual = html.len().saturating_mul(USUAL_TREE.0).saturating_add(USUAL_TREE.1);
    for memory in [usual.min(budget.left()), budget.left()] {
        budget.borrow(memory)?;
        match Parser::default().xhtml(is_xhtml).max_memory(memory).parse(html) {
            Err(tagsift::Error::TreeTooLarge { .. }) => {}
            outcome => return outcome.map_err(PageError::Dom),
        }
    }
    Err(budget.refusal().into())
}

#[test]
fn workers_share_the_memory_for_judging_main_content() {
    let html = "a<br>".repeat(20_000);
    let memory = crate::budget::SharedMemory::new(8 << 20);
    let fits = |field: Field, mut lease: Lease| {
        let page = Page { fields: field.into(), ..Page::default() };
        let record =
            page.extract_delivered(html.as_bytes(), &Delivery::default(), false, &mut lease);
        assert_eq!(record.is_err(), lease.is_short());
        record.is_ok()
    };
    assert!(fits(Field::Text, memory.lease()));
    assert!(!fits(Field::MainText, memory.lease()));
    assert!(fits(Field::MainText, Lease::default()));
}
