//! The classes `Node` and `Document`. Each object is a reference to the shared tree, and an id.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use pyo3::exceptions::PyKeyError;
use pyo3::marker::Ungil;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict, PyString};
use tagsift::Namespace;
use tagsift::dom::{self, Element, NodeId, NodeKind};
use tagsift_extract::Field;

use super::describe::{describe, kind};
use crate::arguments::Text;
use crate::extraction::{self, Input};
use crate::selector;
use crate::settings::Settings;
use crate::tree::Tree;

/// An element, text or other node. It keeps its document alive.
///
/// Two are equal if they are the same node of the same document.
#[pyclass(module = "tagsift", frozen, mapping, subclass, eq, hash)]
pub(crate) struct Node {
    tree: Arc<Tree>,
    id: NodeId,
}

type One<'py> = PyResult<Option<Bound<'py, Node>>>;
type Many<'py> = PyResult<Vec<Bound<'py, Node>>>;

fn ids<'d>(nodes: impl Iterator<Item = dom::Node<'d>>) -> Vec<NodeId> {
    nodes.map(dom::Node::id).collect()
}

fn is_element(node: &dom::Node) -> bool {
    node.kind() == NodeKind::Element
}

impl Node {
    /// The Python object for a node. That of the root is a `Document`.
    pub(super) fn wrap<'py>(
        py: Python<'py>,
        tree: &Arc<Tree>,
        id: NodeId,
    ) -> PyResult<Bound<'py, Self>> {
        let node = Self { tree: Arc::clone(tree), id };
        if id != tree.root {
            return Bound::new(py, node);
        }
        Ok(Bound::new(py, PyClassInitializer::from(node).add_subclass(Document))?.into_super())
    }

    fn read<T>(&self, read: impl FnOnce(dom::Node) -> T) -> T {
        self.tree.read(self.id, read)
    }

    fn walk<T: Ungil + Send>(&self, py: Python<'_>, work: impl Sync + Fn(dom::Node) -> T) -> T {
        self.tree.walk(py, self.id, work)
    }

    pub(crate) fn as_input(&self) -> Input<'_> {
        Input::Node(&self.tree, self.id)
    }

    fn one<'py>(
        &self,
        py: Python<'py>,
        find: impl FnOnce(dom::Node) -> Option<dom::Node>,
    ) -> One<'py> {
        self.wrap_one(py, self.read(|node| find(node).map(dom::Node::id)))
    }

    fn wrap_one<'py>(&self, py: Python<'py>, id: Option<NodeId>) -> One<'py> {
        id.map(|id| Self::wrap(py, &self.tree, id)).transpose()
    }

    fn wrap_many<'py>(&self, py: Python<'py>, ids: Vec<NodeId>) -> Many<'py> {
        ids.into_iter().map(|id| Self::wrap(py, &self.tree, id)).collect()
    }

    fn attribute<'py>(&self, py: Python<'py>, name: &Text) -> Option<Bound<'py, PyString>> {
        self.read(|node| node.attribute(name.as_str()).map(|value| PyString::new(py, &value)))
    }
}

#[pymethods]
impl Node {
    /// The elements inside this node that match a CSS selector, in document order.
    fn select<'py>(&self, py: Python<'py>, css: Text) -> Many<'py> {
        let selector = selector::parse(&css)?;
        self.wrap_many(py, self.walk(py, |node| ids(node.select(&selector))))
    }

    /// The first element inside this node that matches a CSS selector, or None.
    fn select_one<'py>(&self, py: Python<'py>, css: Text) -> One<'py> {
        let selector = selector::parse(&css)?;
        self.wrap_one(py, self.walk(py, |node| node.select_one(&selector).map(dom::Node::id)))
    }

    /// Whether this is an element that matches a CSS selector.
    fn matches(&self, css: Text) -> PyResult<bool> {
        let selector = selector::parse(&css)?;
        Ok(self.read(|node| node.matches(&selector)))
    }

    /// The nearest of this node and its ancestors that matches a CSS selector, or None.
    fn closest<'py>(&self, py: Python<'py>, css: Text) -> One<'py> {
        let selector = selector::parse(&css)?;
        self.one(py, |node| node.closest(&selector))
    }

    /// Takes this node out of its parent. It can still be read and searched.
    fn remove(&self) {
        self.tree.remove(self.id, |node| ids(node.parent().map(|_| node).into_iter()));
    }

    /// Removes the elements inside this node that match a CSS selector, and returns their number.
    fn remove_matches(&self, py: Python<'_>, css: Text) -> PyResult<usize> {
        let selector = selector::parse(&css)?;
        Ok(py.detach(|| self.tree.remove(self.id, |node| ids(node.select(&selector)))))
    }

    /// "element", "text", "comment", "doctype", "processing-instruction", "document" or "fragment".
    #[getter]
    fn kind(&self) -> &'static str {
        self.read(kind)
    }

    /// An element's name, in lower case but for SVG's `linearGradient` and the like. Otherwise None.
    #[getter]
    fn name<'py>(&self, py: Python<'py>) -> Option<Bound<'py, PyString>> {
        self.read(|node| node.name().map(|name| PyString::new(py, name)))
    }

    /// "html", "svg" or "math" for an element. Otherwise None.
    #[getter]
    fn namespace(&self) -> Option<&'static str> {
        Some(match self.read(|node| node.namespace())? {
            Namespace::Html => "html",
            Namespace::Svg => "svg",
            Namespace::MathMl => "math",
        })
    }

    /// A new dict of the attributes, in source order. Changing it does not change the node.
    #[getter]
    fn attributes<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let pairs: Vec<_> = self.read(|node| {
            let string = |text: &str| PyString::new(py, text);
            node.attributes().map(|it| (string(&it.name), string(&it.value))).collect()
        });
        pairs.into_py_dict(py)
    }

    /// The value of an attribute, or `default` if there is none.
    #[pyo3(signature = (name, default=None))]
    fn get<'py>(
        &self,
        py: Python<'py>,
        name: Text,
        default: Option<Bound<'py, PyAny>>,
    ) -> Option<Bound<'py, PyAny>> {
        self.attribute(py, &name).map(Bound::into_any).or(default)
    }

    fn __getitem__<'py>(&self, py: Python<'py>, name: Text) -> PyResult<Bound<'py, PyString>> {
        self.attribute(py, &name).ok_or_else(|| PyKeyError::new_err(name.as_str().to_owned()))
    }

    fn __contains__(&self, name: Text) -> bool {
        self.read(|node| node.attribute(name.as_str()).is_some())
    }

    /// All the text inside it as written, with that of scripts and styles: the DOM's `textContent`.
    #[getter(text)]
    fn text_content<'py>(&self, py: Python<'py>) -> Bound<'py, PyString> {
        self.read(|node| PyString::new(py, &node.text()))
    }

    /// The pieces of `text`, joined by `separator`.
    ///
    /// With `strip`, each loses the white space around it, and empty ones are left out.
    #[pyo3(signature = (separator="", strip=false))]
    fn get_text(&self, py: Python<'_>, separator: &str, strip: bool) -> String {
        self.walk(py, |node| {
            let inside = node.descendants().filter(|it| it.kind() == NodeKind::Text);
            let own = node.first_child().is_none().then_some(node);
            let texts: Vec<_> = own.into_iter().chain(inside).map(dom::Node::text).collect();
            let pieces = texts.iter().map(|text| if strip { text.trim() } else { text });
            pieces.filter(|piece| !piece.is_empty()).collect::<Vec<_>>().join(separator)
        })
    }

    /// What a reader sees of it, as from `tagsift.text`.
    #[pyo3(signature = (*, keep_hidden=false, drop=None))]
    fn visible_text(
        &self,
        py: Python<'_>,
        keep_hidden: bool,
        drop: Option<Text>,
    ) -> PyResult<String> {
        let settings = Settings::text(None, keep_hidden, drop);
        extraction::string(py, self.as_input(), None, None, &settings, Field::Text)
    }

    /// Its main content, as from `tagsift.main_text`.
    #[pyo3(signature = (*, keep_hidden=false, drop=None))]
    fn main_text(&self, py: Python<'_>, keep_hidden: bool, drop: Option<Text>) -> PyResult<String> {
        let settings = Settings::text(None, keep_hidden, drop);
        extraction::string(py, self.as_input(), None, None, &settings, Field::MainText)
    }

    /// What a reader sees of it, as from `tagsift.markdown`.
    #[pyo3(signature = (url=None, *, keep_hidden=false, drop=None, links=true, images=true))]
    fn markdown(
        &self,
        py: Python<'_>,
        url: Option<Text>,
        keep_hidden: bool,
        drop: Option<Text>,
        links: bool,
        images: bool,
    ) -> PyResult<String> {
        let settings = Settings::text(None, keep_hidden, drop).markdown(links, images);
        extraction::string(py, self.as_input(), url, None, &settings, Field::Markdown)
    }

    /// Its main content, as from `tagsift.main_markdown`.
    #[pyo3(signature = (url=None, *, keep_hidden=false, drop=None, links=true, images=true))]
    fn main_markdown(
        &self,
        py: Python<'_>,
        url: Option<Text>,
        keep_hidden: bool,
        drop: Option<Text>,
        links: bool,
        images: bool,
    ) -> PyResult<String> {
        let settings = Settings::text(None, keep_hidden, drop).markdown(links, images);
        extraction::string(py, self.as_input(), url, None, &settings, Field::MainMarkdown)
    }

    /// The node as HTML: the DOM's `outerHTML`.
    #[getter]
    fn html(&self, py: Python<'_>) -> String {
        self.walk(py, |node| node.html())
    }

    /// Its children as HTML: the DOM's `innerHTML`.
    #[getter]
    fn inner_html(&self, py: Python<'_>) -> String {
        self.walk(py, |node| node.inner_html())
    }

    /// The document that it belongs to.
    #[getter]
    fn document<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, Self>> {
        Self::wrap(py, &self.tree, self.tree.root)
    }

    /// None for the document, a template's content and a removed node.
    #[getter]
    fn parent<'py>(&self, py: Python<'py>) -> One<'py> {
        self.one(py, |node| node.parent())
    }

    /// The parent, its parent, and so on up to the document.
    #[getter]
    fn ancestors<'py>(&self, py: Python<'py>) -> Many<'py> {
        self.wrap_many(py, self.read(|node| ids(node.ancestors())))
    }

    /// The children of every kind, text included.
    #[getter]
    fn children<'py>(&self, py: Python<'py>) -> Many<'py> {
        self.wrap_many(py, self.read(|node| ids(node.children())))
    }

    /// The children that are elements.
    #[getter]
    fn child_elements<'py>(&self, py: Python<'py>) -> Many<'py> {
        self.wrap_many(py, self.read(|node| ids(node.children().filter(is_element))))
    }

    /// Every node inside it, of every kind, in document order.
    #[getter]
    fn descendants<'py>(&self, py: Python<'py>) -> Many<'py> {
        self.wrap_many(py, self.read(|node| ids(node.descendants())))
    }

    /// The parent's other children, of every kind.
    #[getter]
    fn siblings<'py>(&self, py: Python<'py>) -> Many<'py> {
        self.wrap_many(py, self.read(|node| ids(node.siblings())))
    }

    /// The sibling after it, of any kind, or None.
    #[getter]
    fn next_sibling<'py>(&self, py: Python<'py>) -> One<'py> {
        self.one(py, |node| node.next_sibling())
    }

    /// The sibling before it, of any kind, or None.
    #[getter]
    fn previous_sibling<'py>(&self, py: Python<'py>) -> One<'py> {
        self.one(py, |node| node.previous_sibling())
    }

    /// The nearest element among the siblings after it, or None.
    #[getter]
    fn next_element_sibling<'py>(&self, py: Python<'py>) -> One<'py> {
        self.one(py, |node| node.next_siblings().find(is_element))
    }

    /// The nearest element among the siblings before it, or None.
    #[getter]
    fn previous_element_sibling<'py>(&self, py: Python<'py>) -> One<'py> {
        self.one(py, |node| node.previous_siblings().find(is_element))
    }

    /// The fragment that holds the content of a `template`, which has no children. Otherwise None.
    #[getter]
    fn content<'py>(&self, py: Python<'py>) -> One<'py> {
        self.one(py, |node| node.content())
    }

    fn __str__(&self, py: Python<'_>) -> String {
        self.html(py)
    }

    fn __repr__(&self, py: Python<'_>) -> String {
        self.walk(py, describe)
    }
}

impl PartialEq for Node {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.tree, &other.tree) && self.id == other.id
    }
}

impl Hash for Node {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (Arc::as_ptr(&self.tree), self.id).hash(state);
    }
}

/// A parsed page or fragment: the node at the root of its tree.
#[pyclass(module = "tagsift", frozen, mapping, extends = Node)]
pub(crate) struct Document;

#[pymethods]
impl Document {
    /// The `head` element, or None in a fragment.
    #[getter]
    fn head<'py>(slf: &Bound<'py, Self>) -> PyResult<Option<Bound<'py, Node>>> {
        part(slf, Element::Head)
    }

    /// The `body` element, or None in a fragment or a page of frames.
    #[getter]
    fn body<'py>(slf: &Bound<'py, Self>) -> PyResult<Option<Bound<'py, Node>>> {
        part(slf, Element::Body)
    }

    /// The encoding that bytes were read in, or None if the input was `str`.
    #[getter]
    fn encoding(slf: &Bound<'_, Self>) -> Option<&'static str> {
        slf.as_super().get().tree.encoding
    }
}

fn part<'py>(document: &Bound<'py, Document>, name: Element) -> PyResult<Option<Bound<'py, Node>>> {
    document.as_super().get().one(document.py(), |root| {
        root.children().flat_map(|html| html.children()).find(|node| node.is_html(name))
    })
}
