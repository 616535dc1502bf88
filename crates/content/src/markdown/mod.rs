//! CommonMark with GitHub's tables: the words of `text`, with their structure.
//!
//! This file says what each element becomes. Markup is written only once a word needs it, so an
//! element with no content leaves no trace.

mod blocks;
mod code;
mod emphasis;
mod escape;
mod image;
mod inline;
mod list;
mod listing;
mod math;
mod table;

use std::collections::HashMap;
use std::fmt;

use tagsift::Namespace;
use tagsift::dom::{Element, Node, NodeId};

use self::blocks::{Blocks, Container};
use self::code::{CodeBlock, Gutters};
use self::image::Copies;
use self::inline::{Inline, Wrapper};
use self::list::List;
use self::math::{Formula, Math};
use self::table::Table;
use crate::Options;
use crate::element::{Gap, is_code_block};
use crate::style::WhiteSpace;
use crate::text::usual_len;
use crate::walk::{Visitor, walk};
use crate::writer::{Piece, pieces};

/// The Markdown of a page would be over 16 times its length plus 1 MiB.
///
/// Only a page that is made for it gets there, as with a very long base URL and many links.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TooLong {
    /// The limit for this page, in bytes.
    pub limit: usize,
}

impl fmt::Display for TooLong {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let limit = self.limit;
        write!(f, "the Markdown would be over {limit} bytes, which is 16 times the page plus 1 MiB")
    }
}

impl std::error::Error for TooLong {}

/// What [`text`](crate::text) gives for `node`, as CommonMark with GitHub's tables.
///
/// Formulas become TeX, and code loses its line numbers. The page's text is escaped, so the only raw
/// HTML is `br`, `sub` and `sup`, and a `javascript:` URL never becomes a link.
///
/// ```
/// use tagsift::dom::Document;
/// use tagsift_content::{Base, Options, markdown};
///
/// let page = Document::parse("<h1>Tea</h1><ol><li><a href=green>Green</a><li><b>5*</b> black")?;
/// let base = Base::new(&page, "https://tea.example/")?;
/// assert_eq!(
///     markdown(page.root(), Options::new().resolver(&base))?,
///     "# Tea\n\n1. [Green](https://tea.example/green)\n2. **5\\*** black"
/// );
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// [`TooLong`].
pub fn markdown(node: Node<'_>, options: Options<'_>) -> Result<String, TooLong> {
    let limit = node.document().source().len().saturating_mul(16).saturating_add(1 << 20);
    let start = || Markdown {
        options,
        blocks: Blocks::new(usual_len(node) * 2, limit),
        inline: Inline::default(),
        open: Vec::new(),
        heading: None,
        lists: Vec::new(),
        table: None,
        code: None,
        languages: HashMap::new(),
        gutters: Gutters::default(),
        copies: Copies::default(),
        resolved: String::new(),
    };
    let (mut markdown, _) = walk(node, options.at(node), start);
    markdown.end_block();
    markdown.blocks.finish().ok_or(TooLong { limit })
}

/// Whether Markdown has a formula in place of this element's text.
pub(crate) fn is_formula(node: Node) -> bool {
    math::find(node).is_some()
}

/// What an open element has begun, and its end must end.
enum Begun {
    Wrapper,
    CodeSpan,
    Paragraph,
    Heading,
    Container,
    /// With whether it was put into the item before it.
    List(bool),
    Table,
    Cell,
    CodeBlock,
}

struct Markdown<'d, 'o> {
    options: Options<'o>,
    blocks: Blocks,
    /// The paragraph, heading or cell in hand.
    inline: Inline,
    open: Vec<(NodeId, Begun)>,
    /// The level of the heading that `inline` will be.
    heading: Option<usize>,
    lists: Vec<List>,
    /// Data tables and code blocks hold neither of the two.
    table: Option<Table>,
    code: Option<CodeBlock<'d>>,
    languages: HashMap<NodeId, Option<String>>,
    gutters: Gutters<'d>,
    copies: Copies<'d>,
    /// Room for a URL.
    resolved: String,
}

impl<'d> Visitor<'d> for Markdown<'d, '_> {
    #[inline(always)]
    fn gap(&mut self, gap: Gap) {
        if let Some(code) = &mut self.code {
            code.writer.part(gap);
        } else if gap != Gap::Line || self.inline.is_in_cell {
            self.inline.part(gap);
        } else if self.heading.is_some() {
            self.inline.part(Gap::Space);
        } else {
            self.end_block();
        }
    }

    fn line_break(&mut self) {
        let ends_line = self.code.is_none() && self.heading.is_none();
        // Two in a row end a paragraph.
        if ends_line && !self.inline.ends_line() {
            self.inline.part(Gap::Line);
        } else {
            self.gap(Gap::Line);
        }
    }

    #[inline]
    fn text(&mut self, _: Node<'d>, text: &str, white_space: WhiteSpace) {
        if let Some(code) = &mut self.code {
            return code.writer.push(text, white_space);
        }
        // Only a code block can keep spaces.
        let white_space =
            if white_space == WhiteSpace::Keep { WhiteSpace::KeepLines } else { white_space };
        pieces(text, white_space, |piece| match piece {
            Piece::Words("\n") => self.line_break(),
            Piece::Words(words) => self.inline.words(words),
            Piece::Space => self.inline.part(Gap::Space),
        });
    }

    #[inline(always)]
    fn open(&mut self, node: Node<'d>, gap: Gap) -> bool {
        // Half of a page's elements are these, and they seldom mean anything.
        let is_generic = matches!(node.element(), Element::Div | Element::Span);
        is_generic && self.code.is_none() && !math::may_be_wrapper(node)
            || self.open_element(node, gap)
    }

    #[inline(always)]
    fn close(&mut self, node: Node<'d>, _: Gap) {
        if let Some((_, begun)) = self.open.pop_if(|(id, _)| *id == node.id()) {
            self.end(begun);
        } else if let Some(code) = &mut self.code {
            code.close(node);
        }
    }

    #[inline(always)]
    fn keeps_white_space(&self) -> bool {
        self.code.as_ref().is_some_and(|code| code.is_in_line)
    }

    fn pass(&mut self, node: Node<'d>) {
        if let Some(formula) = math::in_script(node).filter(|_| self.code.is_none()) {
            self.formula(&formula);
        }
    }

    #[inline(always)]
    fn is_done(&self) -> bool {
        self.blocks.is_too_long()
    }
}

impl<'d> Markdown<'d, '_> {
    fn open_element(&mut self, node: Node<'d>, gap: Gap) -> bool {
        if let Some(code) = &mut self.code {
            return code.open(node) && !self.gutters.contains(node);
        }
        match math::find(node) {
            Some(Math::Formula(formula)) => self.formula(&formula),
            Some(Math::Rendering) => {}
            None if node.is_html(Element::Td)
                && self.table.is_none()
                && self.gutters.contains(node) => {}
            None => {
                if let Some(begun) = self.begin(node, gap) {
                    self.open.push((node.id(), begun));
                }
                return true;
            }
        }
        false
    }

    fn begin(&mut self, node: Node<'d>, gap: Gap) -> Option<Begun> {
        use Element::*;
        let wrapper = match (node.namespace()?, node.element()) {
            (Namespace::Html | Namespace::Svg, A) if self.options.links => {
                self.resolve(&node.attribute("href")?)?;
                return self.inline.open_link(&self.resolved).then_some(Begun::Wrapper);
            }
            (Namespace::Svg | Namespace::MathMl, _) => return None,
            (_, B | Strong) => Wrapper::Strong,
            (_, Em | I) => Wrapper::Emphasis,
            (_, Sub) => Wrapper::Sub,
            (_, Sup) => Wrapper::Sup,
            (_, Code) if self.table.is_none() && code::is_styled_as_block(node, gap) => {
                return self.begin_block(node);
            }
            (_, Code | Kbd | Samp | Tt) => {
                return self.inline.open_code().then_some(Begun::CodeSpan);
            }
            (_, Img) if self.options.images => {
                self.image(node);
                return None;
            }
            // A block that is styled as inline must split no word.
            _ if gap < Gap::Space || self.inline.is_in_cell => return None,
            _ => return self.begin_block(node),
        };
        self.inline.open(wrapper).then_some(Begun::Wrapper)
    }

    fn begin_block(&mut self, node: Node<'d>) -> Option<Begun> {
        use Element::*;
        let element = node.element();
        let level = [H1, H2, H3, H4, H5, H6].iter().position(|&heading| heading == element);
        match element {
            Blockquote | Code | Dir | Hr | Li | Menu | Ol | P | Table | Td | Th | Ul => {
                self.end_block()
            }
            _ if level.is_some() || is_code_block(element) => self.end_block(),
            _ => return None,
        }
        match element {
            P => Some(Begun::Paragraph),
            Hr => {
                self.end_table();
                self.blocks.rule();
                None
            }
            Blockquote => self.blocks.open(Container::Quotation).then_some(Begun::Container),
            Dir | Menu | Ol | Ul => {
                let parent = node.parent().filter(|parent| !parent.is_html(Li));
                let is_in_item = parent.is_some_and(|parent| self.blocks.reopen_item(parent.id()));
                self.lists.push(List::new(node));
                Some(Begun::List(is_in_item))
            }
            Li => {
                let item = list::item(node, self.lists.last_mut());
                self.blocks.open(item).then_some(Begun::Container)
            }
            Table => {
                if let Some(lines) = listing::lines(node) {
                    self.code = Some(CodeBlock::new(node, &mut self.languages).in_rows(lines));
                    return Some(Begun::CodeBlock);
                }
                self.table = Some(table::Table::plan(node, self.options)?);
                Some(Begun::Table)
            }
            Td | Th => {
                self.inline.is_in_cell = self.table.as_mut()?.enter(node);
                self.heading = None;
                Some(Begun::Cell)
            }
            _ if level.is_some() => {
                self.heading = level.map(|level| level + 1);
                Some(Begun::Heading)
            }
            _ => {
                self.code = Some(CodeBlock::new(node, &mut self.languages));
                Some(Begun::CodeBlock)
            }
        }
    }

    fn end(&mut self, begun: Begun) {
        if !matches!(begun, Begun::Wrapper | Begun::CodeSpan) {
            self.end_block();
        }
        match begun {
            Begun::Wrapper => self.inline.close(),
            Begun::CodeSpan => self.inline.close_code(),
            Begun::Paragraph => {}
            Begun::Heading => self.heading = None,
            Begun::Container => self.blocks.close(),
            Begun::List(is_in_item) => {
                self.lists.pop();
                if is_in_item {
                    self.blocks.close();
                }
            }
            Begun::Table => {
                self.end_table();
                self.table = None;
            }
            Begun::Cell => self.inline.is_in_cell = false,
            Begun::CodeBlock => {
                self.code.take().iter().for_each(|code| code.write(&mut self.blocks))
            }
        }
    }

    #[inline(always)]
    fn end_block(&mut self) {
        if !self.inline.is_empty() {
            self.write_block();
        }
    }

    fn write_block(&mut self) {
        let is_in_cell = self.inline.is_in_cell;
        if !is_in_cell {
            // As for a caption that follows the rows.
            self.end_table();
        }
        let text = self.inline.finish();
        match (&mut self.table, self.heading.take()) {
            (Some(table), _) if is_in_cell => table.write_cell(text, &mut self.blocks),
            (_, Some(level)) => self.blocks.heading(level, text),
            _ => self.blocks.paragraph(text),
        }
        self.inline.clear();
    }

    fn end_table(&mut self) {
        self.table.iter_mut().for_each(|table| table.end(&mut self.blocks));
    }

    fn formula(&mut self, formula: &Formula) {
        let gap = if formula.is_display { Gap::Line } else { Gap::None };
        self.gap(gap);
        self.inline.formula(formula);
        self.gap(gap);
    }

    fn image(&mut self, node: Node<'d>) {
        if image::url(node).is_some_and(|url| self.resolve(&url).is_some())
            && !self.copies.repeats_last(node, &self.resolved)
        {
            self.inline.image(&node.attribute("alt").unwrap_or_default(), &self.resolved);
        }
    }

    /// Fills `resolved`, unless the URL must not be written.
    fn resolve(&mut self, url: &str) -> Option<()> {
        self.resolved.clear();
        match self.options.resolver {
            Some(resolver) => resolver.resolve(url, &mut self.resolved).then_some(())?,
            None => self.resolved.push_str(url.trim_ascii()),
        }
        self.blocks.charge(self.resolved.len());
        (!self.resolved.is_empty() && escape::is_safe_url(&self.resolved)).then_some(())
    }
}
