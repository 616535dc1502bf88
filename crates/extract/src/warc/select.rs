//! Which WARC records are pages.

use std::borrow::Cow;

use super::framing::{Fit, Frame};
use super::http::Response;
use crate::capture::{Capture, Origin};
use crate::page::{is_html, media_type};
use crate::{Options, Skip};

/// The page in `frame`, whose bytes are in `data`, or the reason why there is none.
pub(crate) fn select<'a>(
    frame: Frame,
    data: &'a [u8],
    options: &Options,
) -> Result<Capture<'a>, Skip> {
    let Frame { head, block, fit, place, offset } = frame;
    if let Some(reason) = head.skip {
        return Err(reason);
    }
    let block = &data[block];
    let says_http = (head.content_type.as_deref())
        .is_some_and(|kind| media_type(kind).eq_ignore_ascii_case("application/http"));
    let response = (head.is_response || says_http).then(|| Response::parse(block)).flatten();
    let response = response.unwrap_or_else(|| Response {
        content_type: head.content_type.filter(|_| !says_http),
        ..Response::default()
    });

    let declared = head.payload_type.as_deref().or(response.content_type.as_deref());
    if declared.is_some_and(|kind| !is_html(kind)) {
        return Err(Skip::NotHtml);
    }
    if response.status.is_some_and(|status| !options.statuses.contains(status)) {
        return Err(Skip::Status);
    }
    Ok(Capture {
        typed: declared.is_some(),
        body: (fit != Fit::Oversize).then_some(Cow::Borrowed(&block[response.size..])),
        codings: response.codings,
        content_type: response.content_type,
        origin: Origin {
            id: head.id,
            url: head.url,
            date: head.date,
            status: response.status,
            truncated: head.partial || fit == Fit::Cut,
            place,
            offset: Some(offset),
        },
    })
}
