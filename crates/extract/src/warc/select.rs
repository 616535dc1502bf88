//! Which WARC records are pages.

use std::borrow::Cow;

use tagsift::ContentType;

use super::framing::{Fit, Frame};
use super::http::Response;
use crate::capture::{Capture, Details, Item, Known, Origin};
use crate::heads::headers;
use crate::input::SAMPLE;
use crate::media_type::says_html;
use crate::problem::Damage;
use crate::{Field, Fields, Headers, Options, Skip};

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
    let (warc_header, block) = (&data[..block.start], &data[block]);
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

    let is_wanted = response.status.is_none_or(|status| options.statuses.contains(status));
    let served = response.content_type.as_deref().and_then(says_html);
    let (mut body, mut oversize) = (&block[response.size..], fit == Fit::Oversize);
    let known = match (head.payload_type.as_deref().and_then(says_html), served) {
        (None, None) => Known::Nothing,
        (Some(true), _) | (None, Some(true)) => Known::Labelled,
        (Some(false), Some(true)) => Known::Disputed,
        _ if is_wanted && response.location.is_some() => {
            (body, oversize) = (&[], false);
            Known::Nothing
        }
        _ => return Item::Skipped(Skip::NotHtml),
    };
    if !is_wanted {
        return Item::Skipped(Skip::Status);
    }
    if response.is_bodiless() && body.trim_ascii().is_empty() {
        return Item::Skipped(Skip::Empty);
    }
    let mut details = details(warc_header, &block[response.fields], options.fields);
    details.delivery.location = response.location;
    details.delivery.identified =
        head.payload_type.and_then(|it| ContentType::parse(it)?.encoding());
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
            details,
        },
    })
}

/// What `fields` ask for of the two headers.
fn details(warc_header: &[u8], http_fields: &[u8], fields: Fields) -> Box<Details> {
    let mut details = Box::<Details>::default();
    if fields.contains(Field::Headers) {
        details.headers = all_fields(http_fields);
    }
    if fields.contains(Field::WarcHeaders) {
        details.warc_headers = all_fields(warc_header);
    }
    if fields.contains(Field::Robots) || fields.contains(Field::Redirect) {
        headers::for_each(http_fields, |name, value| match name {
            b"x-robots-tag" => details.delivery.robots.push(headers::text(value)),
            b"refresh" => {
                details.delivery.refresh.get_or_insert_with(|| headers::url(value));
            }
            _ => {}
        });
    }
    details
}

fn all_fields(lines: &[u8]) -> Headers {
    let mut all = Headers::default();
    headers::for_each_as_written(lines, |name, value| all.0.push([name, &headers::text(value)]));
    all
}
