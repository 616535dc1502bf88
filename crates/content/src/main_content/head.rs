//! What the page's `head` says: which blocks repeat it, and words that tell the genre.

use tagsift::dom::{Element, Node};

use super::names::Lineage;
use super::outline::Outline;
use crate::collapse;

/// Two texts that start with this many equal bytes count as the same.
const PREFIX: usize = 12;

/// What a block repeats.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Echo {
    None,
    Title,
    Description,
}

#[derive(Default)]
pub(super) struct Head {
    starts: Vec<([u8; PREFIX], Echo)>,
    /// The page's own address, its Open Graph type and the program that made it.
    pub hints: [String; 3],
}

impl Head {
    /// The limits keep the time small for each of many nodes of one document.
    pub(super) fn new(root: Node<'_>) -> Self {
        fn child(node: Node<'_>, element: Element) -> Option<Node<'_>> {
            node.children().take(32).find(|child| child.is_html(element))
        }
        let mut found = Self::default();
        let head = child(root, Element::Html).and_then(|html| child(html, Element::Head));
        for node in head.into_iter().flat_map(|head| head.children().take(512)) {
            let (name, value) = match node.element() {
                Element::Title => (Some("og:title".into()), ""),
                Element::Link => (node.attribute("rel"), "href"),
                Element::Meta => {
                    (node.attribute("property").or_else(|| node.attribute("name")), "content")
                }
                _ => continue,
            };
            let value = || node.attribute(value).unwrap_or_else(|| node.text());
            match name.as_deref() {
                Some("og:title") => found.add_title(&value()),
                Some("description" | "og:description") => found.add(&value(), Echo::Description),
                Some("canonical" | "og:url") => found.hints[0] = value().into(),
                Some("og:type") => found.hints[1] = value().into(),
                Some("generator") => found.hints[2] = value().into(),
                _ => {}
            }
        }
        found
    }

    /// A title may start with the name of the site, so its later parts count too.
    fn add_title(&mut self, title: &str) {
        self.add(title, Echo::Title);
        for part in title.split(['|', ':', '-', '–', '»']).skip(1).take(2) {
            self.add(part, Echo::Title);
        }
    }

    fn add(&mut self, text: &str, echo: Echo) {
        if let Some(start) = collapse(text).as_bytes().first_chunk()
            && self.starts.len() < 6
            && self.starts.iter().all(|(known, _)| known != start)
        {
            self.starts.push((*start, echo));
        }
    }

    /// What each block repeats.
    pub(super) fn echoes(&self, outline: &Outline<'_>) -> Vec<Echo> {
        let echo =
            |start| self.starts.iter().find(|(known, _)| known == start).map(|&(_, echo)| echo);
        let text = outline.text.as_bytes();
        let starts = outline.blocks.iter().map(|block| text[block.bytes.clone()].first_chunk());
        starts.map(|start| start.and_then(echo).unwrap_or(Echo::None)).collect()
    }
}

/// The first of the blocks that look most like a headline.
pub(super) fn headline(echoes: &[Echo], lineages: &[Lineage], sizes: &[f32]) -> Option<usize> {
    let mut best = (0, None);
    for (index, ((&echo, lineage), &size)) in echoes.iter().zip(lineages).zip(sizes).enumerate() {
        let is_title = echo == Echo::Title && size < 250.0;
        let likeness = match (is_title, lineage.heading) {
            (true, 1) => 5,
            (true, 2..) => 4,
            (false, 1) => 3,
            (true, 0) => 2,
            (false, _) => continue,
        };
        // A short one is often the name of the site.
        let likeness = likeness + if size >= 24.0 { 2 } else { 0 };
        if likeness > best.0 {
            best = (likeness, Some(index));
        }
    }
    best.1
}
