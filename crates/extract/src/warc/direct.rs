//! A response that comes straight from a server. It is read as if a record held it.

use super::framing::{Fit, Frame};
use super::http::Response;
use super::select;
use crate::Options;
use crate::capture::Item;
use crate::heads::head::Head;
use crate::heads::headers;
use crate::media_type::is_html;

#[derive(Clone)]
pub(crate) struct Served {
    /// The status line and the header.
    pub(crate) head: Vec<u8>,
}

impl Served {
    pub(crate) fn says_html(&self) -> bool {
        Response::parse(&self.head).and_then(|it| it.content_type).as_deref().is_some_and(is_html)
    }

    /// Whether the body is in a coding that its first bytes do not show.
    pub(crate) fn is_coded(&self) -> bool {
        let mut is_coded = false;
        headers::for_each(&self.head, |name, value| {
            is_coded |= name == b"content-encoding" && matches!(value, b"br" | b"deflate");
        });
        is_coded
    }

    /// The page in `body`, which has been judged to be one.
    pub(crate) fn page(
        &self,
        body: &[u8],
        truncated: bool,
        url: Option<String>,
        source: &str,
        options: &Options,
    ) -> Item<'static> {
        let data = [&self.head, body].concat();
        let mut head = Head::default();
        (head.is_response, head.url, head.partial) = (true, url, truncated);
        head.payload_type = Some("text/html".into());
        let frame = Frame { head, block: 0..data.len(), fit: Fit::Whole, place: None, offset: 0 };
        let mut item = select(frame, &data, source, options).into_owned();
        if let Item::Page(page) = &mut item {
            page.origin.offset = None;
            page.content_type = options.content_type.clone().or(page.content_type.take());
        }
        item
    }
}
