//! Main content: the page without its menus, notices, comments and other boilerplate.
//!
//! The walk cuts the text into blocks (`outline`). Boosted trees (`simd::forest`) score each block by
//! its `features`, and a second pass scores it again by what the first made of its surroundings.
//! Then `rules` choose whole blocks. docs/main-content.md has the method and the scores.
//!
//! Every step takes time in proportion to the number of blocks and elements.

mod features;
mod head;
mod letters;
mod lexicon;
mod marks;
mod model;
mod names;
mod outline;
mod page;
mod rules;
mod table;
#[cfg(feature = "training")]
pub mod training;
mod wholes;

use std::fmt;

use tagsift::dom::{Element, Node};

use crate::simd::{Simd, at_best_level};
use crate::{NodeSet, Options, TooLong, markdown};
use model::Model;
use outline::{MAX_PARTS, Outline};
use page::Page;

/// The bytes that judging takes for each node of a page that is nothing but short blocks.
const NODE_COST: usize = 512;

/// The lines of [`text`](crate::text) that are main content. It is empty only if `text` is.
///
/// ```
/// use tagsift::dom::Document;
/// use tagsift_content::{Options, main_text};
///
/// let page = Document::parse(
///     "<nav><a href=/>Home</a> <a href=/shop>Shop</a></nav>
///      <article><p>Green tea turns bitter in boiling water, so let the kettle cool.</article>
///      <footer>© The Tea House</footer>",
/// )?;
/// let text = main_text(page.root(), Options::new());
/// assert_eq!(text, "Green tea turns bitter in boiling water, so let the kettle cool.");
/// # Ok::<(), tagsift::Error>(())
/// ```
pub fn main_text(node: Node<'_>, options: Options<'_>) -> String {
    MainContent::find(node, options).text()
}

/// The [`markdown`] of what [`main_text`] holds, with the images that stand in it.
///
/// # Errors
///
/// As [`markdown`].
pub fn main_markdown(node: Node<'_>, options: Options<'_>) -> Result<String, TooLong> {
    MainContent::find(node, options).markdown()
}

/// The main content of a node, for those who want it in more than one form.
pub struct MainContent<'d, 'o> {
    node: Node<'d>,
    options: Options<'o>,
    /// `None` if the page is too large to be judged, so that all of it is kept.
    outline: Option<Outline<'d>>,
    /// Whether each block is kept.
    kept: Vec<bool>,
}

impl<'d, 'o> MainContent<'d, 'o> {
    /// Chooses among what [`text`](crate::text) shows with these options.
    pub fn find(node: Node<'d>, options: Options<'o>) -> Self {
        Self::find_with(&model::SHIPPED, node, options)
    }

    /// About the most bytes that [`find`](Self::find) takes for `node`, besides a copy of its text.
    #[doc(hidden)]
    pub fn max_memory(node: Node<'_>) -> usize {
        // A block takes two nodes at least, as in `a<br>`.
        node.document().node_count().min(2 * MAX_PARTS) * NODE_COST
    }

    fn find_with(model: &Model, node: Node<'d>, options: Options<'o>) -> Self {
        let (outline, shown) = Outline::new(node, options.at(node));
        if outline.is_cut {
            return Self { node, options, outline: None, kept: Vec::new() };
        }
        let kept = at_best_level!(simd => choose(simd, &outline, model));
        Self { node, options: shown, outline: Some(outline), kept }
    }

    /// As [`main_text`] gives it.
    pub fn text(&self) -> String {
        let Some(outline) = &self.outline else { return crate::text(self.node, self.options) };
        let blocks = outline.blocks.iter().zip(&self.kept).filter(|&(_, &is_kept)| is_kept);
        let mut text = String::with_capacity(outline.text.len());
        for (block, _) in blocks {
            if !text.is_empty() && !text.ends_with('\n') {
                text.push('\n');
            }
            text.push_str(outline.text_of(block));
        }
        text.truncate(text.trim_ascii_end().len());
        text
    }

    /// As [`main_markdown`] gives it.
    ///
    /// # Errors
    ///
    /// As [`markdown`].
    pub fn markdown(&self) -> Result<String, TooLong> {
        markdown(self.node, self.options.without(&self.boilerplate()))
    }

    /// The nodes that are not main content, with those that the options left out. Pass them to
    /// [`Options::without`], or remove them from the document.
    pub fn boilerplate(&self) -> NodeSet {
        let mut nodes = self.options.dropped.cloned().unwrap_or_default();
        let Some(outline) = &self.outline else { return nodes };
        let mut kept_before = vec![0];
        kept_before.extend(self.kept.iter().scan(0, |count, &is_kept| {
            *count += u32::from(is_kept);
            Some(*count)
        }));
        let is_kept = |block: u32| self.kept.get(block as usize).is_some_and(|&is_kept| is_kept);
        for holder in &outline.holders[1..] {
            let (start, end) = (holder.blocks.start, holder.blocks.end);
            let has_none = start < end && kept_before[start as usize] == kept_before[end as usize];
            // A picture in the text stays when its caption goes.
            let is_illustration = holder.node.element() == Element::Figure
                && is_kept(end)
                && kept_before[start as usize] > 0;
            if holder.is_block && has_none && !is_illustration {
                nodes.insert(holder.node.id());
            }
        }
        for leaf in &outline.leaves {
            let is_beside_kept = !leaf.is_in_block && is_kept(leaf.block.wrapping_sub(1));
            if !is_kept(leaf.block) && !is_beside_kept {
                nodes.insert(leaf.id);
            }
        }
        nodes
    }
}

impl fmt::Debug for MainContent<'_, '_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("MainContent").field("node", &self.node).finish_non_exhaustive()
    }
}

/// All that this calls is inlined, so that its loops are compiled for the CPU's vectors.
#[inline(always)]
fn choose<S: Simd>(simd: S, outline: &Outline<'_>, model: &Model) -> Vec<bool> {
    let page = Page::new(simd, outline, &model.lexicon);
    let mut table = features::first(&page);
    let first = table.scores(simd, &model.first);
    features::second(&mut table, &page, &first);
    let second = table.scores(simd, &model.second);
    rules::apply(&page, &second)
}
