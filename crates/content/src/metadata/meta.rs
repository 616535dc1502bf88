//! `meta` elements: HTML's own names, Open Graph, Dublin Core and the like.

use tagsift::dom::Node;

use super::value::{Authors, line};
use super::{Metadata, date};

// Names in lower case and without punctuation, the most reliable first.
const DESCRIPTION: &[&str] =
    &["description", "ogdescription", "twitterdescription", "dcdescription", "dctermsdescription"];

#[rustfmt::skip]
const AUTHOR: &[&str] = &[
    "citationauthor", "author", "articleauthor", "ogarticleauthor", "dccreator", "dctermscreator",
    "parselyauthor", "sailthruauthor", "cxenseparseauthor", "ogauthor", "authors", "byl",
];

#[rustfmt::skip]
const PUBLISHED: &[&str] = &[
    "articlepublishedtime", "ogarticlepublishedtime", "ogpublishedtime", "datepublished",
    "citationpublicationdate", "citationdate", "dcdateissued", "dctermsissued", "parselypubdate",
    "cxenseparsepublishtime", "cxenseparserecspublishtime", "originalpublicationdate",
    "articlepublished", "articledateoriginal", "publicationdate", "publisheddate", "publishedtime",
    "publishedat", "publishdate", "publishtime", "published", "pubdate", "ogpublishdate",
    "ogpubdate", "ogreleasedate", "sailthrudate", "dcdatecreated", "dctermscreated", "dcdate",
    "dctermsdate", "date",
];

pub(super) fn read(metas: &[Node<'_>]) -> Metadata {
    let mut declared = Vec::new();
    let mut key = String::new();
    for meta in metas {
        for name in ["name", "property"].into_iter().filter_map(|name| meta.attribute(name)) {
            key.clear();
            key.extend(name.chars().filter(char::is_ascii_alphanumeric));
            key.make_ascii_lowercase();
            let known = DESCRIPTION.iter().chain(AUTHOR).chain(PUBLISHED).find(|it| **it == key);
            declared.extend(known.and_then(|&known| Some((known, meta.attribute("content")?))));
        }
    }
    let values = |wanted: &'static str| {
        declared.iter().filter(move |(name, _)| *name == wanted).map(|(_, value)| &**value)
    };
    Metadata {
        description: DESCRIPTION.iter().copied().flat_map(values).find_map(line),
        author: AUTHOR.iter().find_map(|name| {
            let mut authors = Authors::default();
            values(name).for_each(|author| authors.add(author));
            authors.finish()
        }),
        published: PUBLISHED.iter().copied().flat_map(values).find_map(date::iso_8601),
    }
}
