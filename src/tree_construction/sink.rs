//! What tree construction tells the tree that it builds. It never asks anything back.

use crate::Namespace;
use crate::element::Element;
use crate::lexeme::TokenView;

/// A node, by the number that its sink gave it.
pub(crate) type NodeId = u32;

/// The document. In a fragment it also stands for the `html` element that the standard parses into.
pub(crate) const DOCUMENT: NodeId = 0;

/// Where a node goes.
#[derive(Clone, Copy)]
pub(crate) enum Place {
    /// After the children of this node, which is the end of the document so far.
    In(NodeId),
    /// After the children of this node, although other nodes follow it or will go before this one.
    BackIn(NodeId),
    /// Just before this table.
    Before(NodeId),
    /// In this element, and around all the children that it has.
    AroundChildrenOf(NodeId),
}

/// Receives the nodes. They come in document order for as long as all go [`Place::In`] a node and
/// none is moved. The methods do nothing unless they are given a body.
#[expect(unused_variables, reason = "the names document the parameters")]
pub(crate) trait Sink {
    /// Without this, the tracker leaves out all work that no token depends on.
    const BUILDS: bool;

    /// Inserts an element for the start tag `tag`, or one that is implied.
    #[inline]
    fn element(
        &mut self,
        place: Place,
        namespace: Namespace,
        element: Element,
        tag: Option<TokenView>,
    ) -> NodeId {
        DOCUMENT
    }

    /// Gives a `template` that was just inserted its content.
    #[inline]
    fn content(&mut self, template: NodeId) -> NodeId {
        DOCUMENT
    }

    /// Inserts another element with the name and attributes of `original`.
    #[inline]
    fn copy(&mut self, place: Place, original: NodeId) -> NodeId {
        DOCUMENT
    }

    /// Inserts the characters of `token` but for NUL, or else `instead`. Neither is empty.
    #[inline]
    fn text(&mut self, place: Place, token: TokenView, instead: Option<&str>) {}

    /// Inserts a comment, a processing instruction or a DOCTYPE.
    #[inline]
    fn markup(&mut self, place: Place, token: TokenView) {}

    /// Gives `element` those attributes of `tag` that it lacks.
    #[inline]
    fn add_attributes(&mut self, element: NodeId, tag: TokenView) {}

    /// Moves `node`, with all that is in it.
    #[inline]
    fn move_to(&mut self, node: NodeId, place: Place) {}

    /// Takes `node` out of the tree.
    #[inline]
    fn remove(&mut self, node: NodeId) {}
}

/// Builds nothing, for a tracker that only answers the tokenizer.
#[derive(Clone, Copy)]
pub(crate) struct NoSink;

impl Sink for NoSink {
    const BUILDS: bool = false;
}
