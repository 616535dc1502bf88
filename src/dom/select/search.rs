//! The methods of nodes and documents that take a selector.

use super::matcher::Matcher;
use super::selector::Selector;
use crate::dom::{Document, Node};

impl<'d> Node<'d> {
    /// The elements inside this node that match, in document order, like `querySelectorAll`. The
    /// rest of the selector may match outside it, and `:scope` is this node.
    #[inline]
    pub fn select<'s>(self, selector: &'s Selector) -> impl Iterator<Item = Self> + use<'d, 's> {
        let mut matcher = Matcher::new(selector, self);
        let candidates = self.descendants().filter(|&node| selector.could_match(node));
        candidates.filter(move |&node| matcher.matches_element(node))
    }

    /// The first of [`select`](Self::select). The search ends there.
    pub fn select_one(self, selector: &Selector) -> Option<Self> {
        self.select(selector).next()
    }

    /// Whether this is an element that matches. To test many nodes, use [`Selector::matcher`].
    pub fn matches(self, selector: &Selector) -> bool {
        Matcher::new(selector, self).matches(self)
    }

    /// The nearest of this node and its ancestors that matches.
    pub fn closest(self, selector: &Selector) -> Option<Self> {
        let mut matcher = Matcher::new(selector, self);
        std::iter::once(self).chain(self.ancestors()).find(|&node| matcher.matches(node))
    }
}

impl Document<'_> {
    /// The elements that match, in document order, like `querySelectorAll`.
    #[inline]
    pub fn select<'d, 's>(
        &'d self,
        selector: &'s Selector,
    ) -> impl Iterator<Item = Node<'d>> + use<'d, 's> {
        self.root().select(selector)
    }

    /// The first of [`select`](Self::select). The search ends there.
    pub fn select_one(&self, selector: &Selector) -> Option<Node<'_>> {
        self.root().select_one(selector)
    }

    /// [Removes](Self::remove) every element that matches now, and returns how many matched.
    ///
    /// ```
    /// use tagsift::dom::{Document, Selector};
    ///
    /// let mut page = Document::parse("<nav>Home</nav><p>Tea<script>track()</script>")?;
    /// assert_eq!(page.remove_matches(&Selector::parse("nav, script")?), 2);
    /// assert_eq!(page.root().text(), "Tea");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn remove_matches(&mut self, selector: &Selector) -> usize {
        let matches: Vec<_> = self.select(selector).map(Node::id).collect();
        matches.iter().for_each(|&id| self.remove(id));
        matches.len()
    }
}
