//! Which WARC records are pages.

use std::borrow::Cow;

use super::framing::{Fit, Frame};
use super::http::Response;
use crate::capture::{Capture, Item, Known, Origin};
use crate::input::SAMPLE;
use crate::page::is_html;
use crate::problem::Damage;
use crate::{Options, Skip};

/// The page in `frame`, whose bytes are in `data`, or the reason why there is none.
pub(crate) fn select<'a>(
    frame: Frame,
    data: &'a [u8],
    source: &str,
    options: &Options,
) -> Item<'a> {
    let Frame { head, block, fit, place, offset } = frame;
    if let Some(reason) = head.skip {
        return Item::Skipped(reason);
    }
    let block = &data[block];
    let says_http = head.says_http();
    let response = (head.is_response || says_http).then(|| Response::parse(block)).flatten();
    let response = response.unwrap_or_else(|| Response {
        content_type: head.content_type.filter(|_| !says_http),
        ..Response::default()
    });

    if response.overlong {
        let damage = Damage::new(offset, "the HTTP header is longer than 1 MiB");
        return Item::Problem(damage.in_source(source));
    }

    let declared = head.payload_type.as_deref().or(response.content_type.as_deref());
    let known = match declared.map(is_html) {
        None => Known::Nothing,
        Some(true) => Known::Labelled,
        Some(false) if response.content_type.as_deref().is_some_and(is_html) => Known::Disputed,
        Some(false) => return Item::Skipped(Skip::NotHtml),
    };
    if response.status.is_some_and(|status| !options.statuses.contains(status)) {
        return Item::Skipped(Skip::Status);
    }
    let (body, oversize) = (&block[response.size..], fit == Fit::Oversize);
    Item::Page(Capture {
        known,
        body: Cow::Borrowed(if oversize { &body[..body.len().min(SAMPLE)] } else { body }),
        oversize,
        codings: response.codings,
        content_type: response.content_type,
        origin: Origin {
            id: head.id,
            url: head.url,
            date: head.date,
            status: response.status,
            truncated: head.partial || response.partial || fit == Fit::Cut,
            place,
            offset: Some(offset),
        },
    })
}
