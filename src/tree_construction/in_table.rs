//! The insertion modes [in a table](https://html.spec.whatwg.org/multipage/parsing.html#parsing-main-intable).
//!
//! What a table has no rule for goes to the rules for the body, which foster-parent it.

use super::open_elements::Scope;
use super::{Entry, Mode, Place, Sink, Tag, Tracker};
use crate::element::Element::{self, *};
use crate::element::Name;

const SECTIONS: [Element; 3] = [Tbody, Tfoot, Thead];

fn is_table_part(element: Element) -> bool {
    matches!(element, Caption | Col | Colgroup | Tbody | Td | Tfoot | Th | Thead | Tr)
}

impl<S: Sink> Tracker<S> {
    pub(super) fn table_start_tag(&mut self, tag: Tag) {
        let element = tag.name.element;
        // A turn either takes the tag, or opens or closes one part of a table to make room for it.
        loop {
            let goes_on = match (self.mode, element) {
                (Mode::InCell | Mode::InCaption, _) if !is_table_part(element) => break,
                (Mode::InCell, _) => self.close_cell(&[Td, Th]),
                (Mode::InCaption, _) => self.close_caption(),

                (Mode::InColumnGroup, Col) => return self.insert_here(tag),
                (Mode::InColumnGroup, Html | Template) => break,
                (Mode::InColumnGroup, _) => self.close_column_group(),

                (Mode::InRow, Td | Th) => self.open_part(&[Tr], element, tag),
                (Mode::InRow, _) if is_table_part(element) => self.close_row(),

                (Mode::InTableBody, Tr | Td | Th) => self.open_part(&SECTIONS, Tr, tag),
                (Mode::InTableBody, _) if is_table_part(element) => self.close_section(&SECTIONS),

                (_, Caption | Tbody | Tfoot | Thead) => self.open_part(&[Table], element, tag),
                (_, Colgroup | Col) => self.open_part(&[Table], Colgroup, tag),
                (_, Td | Th | Tr) => self.open_part(&[Table], Tbody, tag),
                (_, Table) => {
                    if self.close_table() {
                        self.html_start_tag(tag);
                    }
                    return;
                }
                (_, Input) if tag.is_hidden_input() => return self.insert_here(tag),
                (_, Form) if self.is_parsing_template_contents() => return self.insert_here(tag),
                (_, Form) => {
                    if self.form.is_none() {
                        self.insert_here(tag);
                        // It is closed at once, and no open element has this id.
                        self.form = Some(0);
                    }
                    return;
                }
                _ => break,
            };
            if !goes_on {
                return;
            }
        }
        self.body_start_tag(tag);
    }

    pub(super) fn table_end_tag(&mut self, name: Name) {
        let element = name.element;
        if element != Table && !is_table_part(element) {
            if self.mode != Mode::InColumnGroup || element == Template || self.close_column_group()
            {
                self.body_end_tag(name);
            }
            return;
        }
        loop {
            let goes_on = match (self.mode, element) {
                (Mode::InCell, Td | Th) => self.close_cell(&[element]),
                (Mode::InCell, Table | Tbody | Tfoot | Thead | Tr) => {
                    self.stack.in_scope(Scope::Table, element).is_some()
                        && self.close_cell(&[Td, Th])
                }
                (Mode::InCaption, Caption | Table) => self.close_caption(),
                (Mode::InColumnGroup, Col) => false,
                (Mode::InColumnGroup, _) => self.close_column_group(),
                (Mode::InRow, Tr | Table) => self.close_row(),
                (Mode::InRow, Tbody | Tfoot | Thead) => {
                    self.stack.in_scope(Scope::Table, element).is_some() && self.close_row()
                }
                (Mode::InTableBody, Tbody | Tfoot | Thead) => self.close_section(&[element]),
                (Mode::InTableBody, Table) => self.close_section(&SECTIONS),
                (Mode::InTable, Table) => {
                    self.close_table();
                    return;
                }
                _ => false,
            };
            if !goes_on {
                return;
            }
        }
    }

    /// Whether text here is table text, whose white space is not moved out of the table.
    pub(super) fn in_table_text(&self) -> bool {
        matches!(self.mode, Mode::InTable | Mode::InTableBody | Mode::InRow)
            && matches!(self.stack.current().element, Table | Tbody | Template | Tfoot | Thead | Tr)
    }

    fn insert_here(&mut self, tag: Tag) {
        self.insert_at(Place::In(self.current_node()), tag.name.element, tag);
    }

    /// Clears the stack back to one of `parents`, and opens `part` there. Returns whether that was
    /// only implied by `tag`.
    fn open_part(&mut self, parents: &[Element], part: Element, tag: Tag) -> bool {
        self.stack.pop_to(|open| parents.contains(&open.element) || open.element == Template);
        let is_implied = tag.name.element != part;
        self.open_here(part, (!is_implied).then_some(tag));
        self.enter_part(part);
        is_implied
    }

    /// Goes into the mode of an element that was just opened, if it has one.
    #[inline]
    pub(super) fn enter_part(&mut self, part: Element) {
        let Some(mode) = Mode::inside(part) else { return };
        if matches!(mode, Mode::InCell | Mode::InCaption) {
            self.formatting.push(Entry::MARKER);
        }
        self.mode = mode;
    }

    /// Closes the innermost of `parts`, if one is in table scope, and goes on in `mode`.
    fn close_part(&mut self, parts: &[Element], mode: Mode) -> bool {
        let found = self.stack.search_scope(Scope::Table, |node| parts.contains(&node.element));
        let Some(index) = found else { return false };
        self.stack.pop_from(index);
        if matches!(self.mode, Mode::InCell | Mode::InCaption) {
            self.clear_formatting_to_marker();
        }
        self.mode = mode;
        true
    }

    fn close_cell(&mut self, cells: &[Element]) -> bool {
        self.close_part(cells, Mode::InRow)
    }

    fn close_caption(&mut self) -> bool {
        self.close_part(&[Caption], Mode::InTable)
    }

    fn close_row(&mut self) -> bool {
        self.close_part(&[Tr], Mode::InTableBody)
    }

    fn close_section(&mut self, sections: &[Element]) -> bool {
        self.close_part(sections, Mode::InTable)
    }

    pub(super) fn close_column_group(&mut self) -> bool {
        self.stack.current().element == Colgroup && self.close_part(&[Colgroup], Mode::InTable)
    }

    fn close_table(&mut self) -> bool {
        let closed = self.stack.close(Scope::Table, Table);
        if closed {
            self.reset_mode();
        }
        closed
    }
}
