//! The answers that a search has found so far.
//!
//! They are hashed, not laid out by node, so that a search of one table row costs no more in a large
//! page than in a small one.

use rustc_hash::FxHashMap;

use crate::dom::Node;

/// The number of a condition whose answers are kept.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Question(pub u32);

/// For a question and each run of 64 nodes, a bit for each node.
#[derive(Default)]
pub(super) struct Memo(FxHashMap<u64, Answers>);

#[derive(Clone, Copy, Default)]
struct Answers {
    known: u64,
    yes: u64,
}

/// The key of the node's run, and its bit.
#[inline]
fn place(question: Question, node: Node) -> (u64, u64) {
    (u64::from(question.0) << 32 | u64::from(node.index / 64), 1 << (node.index % 64))
}

impl Memo {
    #[inline]
    pub(super) fn get(&self, question: Question, node: Node) -> Option<bool> {
        let (key, bit) = place(question, node);
        let answers = self.0.get(&key).filter(|answers| answers.known & bit != 0)?;
        Some(answers.yes & bit != 0)
    }

    #[inline]
    pub(super) fn set(&mut self, question: Question, node: Node, answer: bool) {
        let (key, bit) = place(question, node);
        let answers = self.0.entry(key).or_default();
        answers.known |= bit;
        answers.yes |= if answer { bit } else { 0 };
    }
}
