//! A DOM in one vector, in which every step of tree construction takes constant time.
//!
//! Node 0 is the document. A template's content is its first child.

use std::borrow::Cow;
use std::cell::{Ref, RefCell};

use tagsift::dom::html5ever::tendril::StrTendril;
use tagsift::dom::html5ever::tree_builder::{ElementFlags, NodeOrText, QuirksMode, TreeSink};
use tagsift::dom::html5ever::{Attribute, QualName};

pub(super) enum Data {
    Fragment,
    /// Name, public and system identifier.
    Doctype([StrTendril; 3]),
    Text(StrTendril),
    Comment(StrTendril),
    /// A name may stand twice among the attributes. The first counts.
    Element {
        name: QualName,
        attributes: Vec<Attribute>,
        holds_html: bool,
    },
}

pub(super) struct Node {
    pub data: Data,
    pub first_child: Option<usize>,
    pub next: Option<usize>,
    last_child: Option<usize>,
    previous: Option<usize>,
    parent: Option<usize>,
}

pub(super) struct Arena(RefCell<Vec<Node>>);

impl Default for Arena {
    fn default() -> Self {
        let arena = Self(RefCell::default());
        arena.create(Data::Fragment);
        arena
    }
}

impl Arena {
    fn create(&self, data: Data) -> usize {
        let mut nodes = self.0.borrow_mut();
        nodes.push(Node {
            data,
            first_child: None,
            next: None,
            last_child: None,
            previous: None,
            parent: None,
        });
        nodes.len() - 1
    }

    /// Makes `previous` and `next` neighbours among the children of `parent`.
    fn join(&self, parent: usize, previous: Option<usize>, next: Option<usize>) {
        let mut nodes = self.0.borrow_mut();
        match previous {
            Some(previous) => nodes[previous].next = next,
            None => nodes[parent].first_child = next,
        }
        match next {
            Some(next) => nodes[next].previous = previous,
            None => nodes[parent].last_child = previous,
        }
    }

    /// Puts `child` into `parent`, before `next` or last.
    fn insert(&self, parent: usize, next: Option<usize>, child: NodeOrText<usize>) {
        if let NodeOrText::AppendNode(child) = &child {
            self.remove_from_parent(child);
        }
        let mut nodes = self.0.borrow_mut();
        let previous = next.map_or(nodes[parent].last_child, |next| nodes[next].previous);
        if let NodeOrText::AppendText(more) = &child
            && let Some(Data::Text(text)) = previous.map(|previous| &mut nodes[previous].data)
        {
            return text.push_tendril(more);
        }
        drop(nodes);
        let child = match child {
            NodeOrText::AppendNode(child) => child,
            NodeOrText::AppendText(text) => self.create(Data::Text(text)),
        };
        self.0.borrow_mut()[child].parent = Some(parent);
        self.join(parent, previous, Some(child));
        self.join(parent, Some(child), next);
    }

    fn node(&self, id: usize) -> Ref<'_, Node> {
        Ref::map(self.0.borrow(), |nodes| &nodes[id])
    }
}

impl TreeSink for Arena {
    type Handle = usize;
    type Output = Vec<Node>;
    type ElemName<'a> = Ref<'a, QualName>;

    fn finish(self) -> Vec<Node> {
        self.0.into_inner()
    }

    fn get_document(&self) -> usize {
        0
    }

    fn elem_name(&self, target: &usize) -> Ref<'_, QualName> {
        Ref::map(self.node(*target), |node| match &node.data {
            Data::Element { name, .. } => name,
            _ => unreachable!("the tree builder asks only elements for their name"),
        })
    }

    fn create_element(
        &self,
        name: QualName,
        attributes: Vec<Attribute>,
        flags: ElementFlags,
    ) -> usize {
        let holds_html = flags.mathml_annotation_xml_integration_point;
        let element = self.create(Data::Element { name, attributes, holds_html });
        if flags.template {
            self.append(&element, NodeOrText::AppendNode(self.create(Data::Fragment)));
        }
        element
    }

    fn get_template_contents(&self, target: &usize) -> usize {
        target + 1
    }

    fn is_mathml_annotation_xml_integration_point(&self, target: &usize) -> bool {
        matches!(self.node(*target).data, Data::Element { holds_html: true, .. })
    }

    fn create_comment(&self, text: StrTendril) -> usize {
        self.create(Data::Comment(text))
    }

    fn create_pi(&self, _: StrTendril, _: StrTendril) -> usize {
        unreachable!("only the XML tree builder makes processing instructions")
    }

    fn append(&self, parent: &usize, child: NodeOrText<usize>) {
        self.insert(*parent, None, child);
    }

    fn append_before_sibling(&self, sibling: &usize, child: NodeOrText<usize>) {
        self.append_based_on_parent_node(sibling, &0, child);
    }

    fn append_based_on_parent_node(
        &self,
        table: &usize,
        fallback: &usize,
        child: NodeOrText<usize>,
    ) {
        let parent = self.node(*table).parent;
        self.insert(parent.unwrap_or(*fallback), parent.and(Some(*table)), child);
    }

    fn append_doctype_to_document(&self, name: StrTendril, public: StrTendril, system: StrTendril) {
        self.append(&0, NodeOrText::AppendNode(self.create(Data::Doctype([name, public, system]))));
    }

    fn add_attrs_if_missing(&self, target: &usize, more: Vec<Attribute>) {
        if let Data::Element { attributes, .. } = &mut self.0.borrow_mut()[*target].data {
            attributes.extend(more);
        }
    }

    fn remove_from_parent(&self, target: &usize) {
        let Node { parent, previous, next, .. } = *self.node(*target);
        if let Some(parent) = parent {
            self.0.borrow_mut()[*target].parent = None;
            self.join(parent, previous, next);
        }
    }

    fn reparent_children(&self, from: &usize, to: &usize) {
        while let Some(child) = { self.node(*from).first_child } {
            self.append(to, NodeOrText::AppendNode(child));
        }
    }

    fn allow_declarative_shadow_roots(&self, _: &usize) -> bool {
        false
    }

    fn same_node(&self, a: &usize, b: &usize) -> bool {
        a == b
    }

    fn set_quirks_mode(&self, _: QuirksMode) {}

    fn parse_error(&self, _: Cow<'static, str>) {}
}
