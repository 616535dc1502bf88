//! What `tools/main-content` needs to train a model. Any release may change it.

use tagsift::dom::Node;

use super::head::Head;
use super::lexicon::HINT;
pub use super::model::Model;
use super::names::{NEAR_DECAY, Names, tag_stem};
use super::outline::Outline;
use super::page::{Page, hints, opening};
use super::{MainContent, features};
use crate::Options;
use crate::simd::at_best_level;

/// A block's text, and the words that the lexicon is asked for.
pub struct Block {
    /// Its line of `text`.
    pub text: String,
    /// The stems of its first words.
    pub opening: Vec<u64>,
    /// The index of the innermost element that holds it.
    pub element: usize,
}

/// An element that holds text.
pub struct Element {
    /// The stems of its tag and names.
    pub names: Vec<u64>,
    /// Its index, and those of its ancestors, with what each counts for in the near score.
    pub lineage: Vec<(usize, f32)>,
}

/// The blocks and the elements of a page, and its hints with what each counts for.
pub fn words(node: Node<'_>) -> (Vec<Block>, Vec<Element>, Vec<(u64, f32)>) {
    let (outline, _) = Outline::new(node, Options::new());
    let names = Names::new(&outline);
    let blocks = outline.blocks.iter().map(|block| Block {
        text: outline.text_of(block).to_owned(),
        opening: at_best_level!(simd => opening(simd, &outline.text, block.bytes.clone()).collect()),
        element: block.holder as usize,
    });
    let elements = outline.holders.iter().enumerate().map(|(index, holder)| {
        let mut stems = vec![tag_stem(holder.node)];
        at_best_level!(simd => stems.extend(names.stems(simd, index)));
        let lineage = std::iter::successors(Some((index, 1.0)), |&(index, weight)| {
            Some((outline.holders[index].parent as usize, weight * NEAR_DECAY))
        });
        Element { names: stems, lineage: lineage.take_while(|&(index, _)| index > 0).collect() }
    });
    let hints = at_best_level!(simd => hints(simd, &Head::new(node)));
    (blocks.collect(), elements.collect(), hints.into_iter().map(|stem| (stem, HINT)).collect())
}

/// The name and the values of each feature: those of the first pass, and if the model has trees
/// for that pass, those of the second.
pub fn features(node: Node<'_>, model: &Model) -> Vec<(&'static str, Vec<u8>)> {
    let (outline, _) = Outline::new(node, Options::new());
    let table = at_best_level!(simd => {
        let page = Page::new(simd, &outline, &model.lexicon);
        let mut table = features::first(&page);
        if !model.first.is_empty() {
            let scores = table.scores(simd, &model.first);
            features::second(&mut table, &page, &scores);
        }
        table
    });
    let columns = table.columns().map(|column| column[..table.rows()].to_vec());
    table.names.iter().copied().zip(columns).collect()
}

/// [`main_text`](crate::main_text) by another model than the shipped one.
pub fn main_text(node: Node<'_>, model: &Model) -> String {
    MainContent::find_with(model, node, Options::new()).text()
}
