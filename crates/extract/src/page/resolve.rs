//! Makes URLs absolute, and charges the page for that.

use encoding_rs::Encoding;
use tagsift_content::Base;

use crate::InvalidValue;
use crate::budget::{Budget, OverBudget};
use crate::table::{Cell, Table};

/// A page's address that a user gave.
pub(super) fn given(address: &str) -> Result<Base, InvalidValue> {
    Base::at(address).map_err(|error| InvalidValue(error.to_string()))
}

/// The address in a WARC target URI, where crawlers put a prefix such as `onreadydom:` before it.
pub(super) fn within(target: &str) -> Option<Base> {
    Base::at(target).ok().or_else(|| {
        let start = target[..target.find("://")?].rfind(':')? + 1;
        Base::at(&target[start..]).ok()
    })
}

/// Checks a page's address that a user gave. Against half an address, links would stay relative.
///
/// # Errors
///
/// If links cannot be resolved against it, as with `example.com/page` or `mailto:me@example.com`.
pub fn check_address(address: &str) -> Result<(), InvalidValue> {
    given(address).map(drop)
}

pub(super) struct Resolver(Base);

impl Resolver {
    /// For a page at `address`, whose first `base` element has `href`.
    pub(super) fn new(
        address: &Base,
        href: Option<&str>,
        encoding: &'static Encoding,
        budget: &mut Budget<'_>,
    ) -> Result<Self, OverBudget> {
        budget.borrow(href.map_or(0, parsing_cost))?;
        Ok(Self(address.in_page(href, encoding)))
    }

    /// Appends the URL that `written` stands for to `out`. False if it stands for none.
    pub(super) fn resolve(
        &self,
        written: &str,
        out: &mut String,
        budget: &mut Budget<'_>,
    ) -> Result<bool, OverBudget> {
        // Markdown goes on asking after a refusal.
        budget.charge(0)?;
        let (start, mut read) = (out.len(), 0);
        let is_valid = self.0.try_resolve(written, out, || {
            // The parser reads all of the base, even where the result has none of it.
            read = self.0.as_str().len();
            budget.borrow(parsing_cost(written))
        })?;
        budget.charge(read.max(out.len() - start))?;
        Ok(is_valid)
    }

    pub(super) fn url(
        &self,
        written: &str,
        budget: &mut Budget<'_>,
    ) -> Result<Option<String>, OverBudget> {
        let mut url = String::new();
        Ok(self.resolve(written, &mut url, budget)?.then_some(url))
    }

    /// Stores the URL for use in a row.
    pub(super) fn store<const N: usize>(
        &self,
        written: &str,
        table: &mut Table<N>,
        budget: &mut Budget<'_>,
    ) -> Result<Cell, OverBudget> {
        let start = table.strings.len();
        let valid = self.resolve(written, &mut table.strings, budget)?;
        Ok(table.since(start).filter(|_| valid))
    }
}

/// What parsing takes at most: percent-encoding makes three bytes of one, and the result is copied.
fn parsing_cost(written: &str) -> usize {
    2 * (written.len() + 2 * written.bytes().filter(|byte| !byte.is_ascii_alphanumeric()).count())
}
