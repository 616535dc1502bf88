//! Writes a table of data as GitHub's.

use std::ops::Range;

use tagsift::dom::{Element, Node, NodeId};

use super::blocks::Blocks;
use super::list::integer;
use crate::element::{Content, Gap, Look};
use crate::options::{Hidden, Options};
use crate::table::holds_data;

/// Each place in the grid is written, so a grid that is nearly all empty is given up.
fn max_places(cells: usize) -> usize {
    16 * cells + 64
}

#[derive(Clone, Copy)]
struct Cell {
    id: NodeId,
    row: usize,
    column: usize,
}

pub(super) struct Table {
    /// In document order. One that spans stands in its first place, and the others are empty.
    cells: Vec<Cell>,
    columns: usize,
    has_header: bool,
    /// The index of the open cell.
    current: usize,
    /// The last cell that was written, unless the table has been ended since.
    last: Option<Cell>,
}

impl Table {
    /// `None` for a table that is to be written as blocks.
    pub(super) fn plan(table: Node, options: Options) -> Option<Self> {
        if !holds_data(table) {
            return None;
        }
        let is_drawn = |node: &Node| {
            options.hidden == Hidden::Keep || Look::of(*node).content != Content::Hidden
        };
        let (mut grid, mut has_header) = (Grid::default(), false);
        for group in
            children(table, &[Element::Thead, Element::Tbody, Element::Tfoot]).filter(is_drawn)
        {
            grid.spanning.clear();
            for row in children(group, &[Element::Tr]).filter(is_drawn) {
                let cells = || children(row, &[Element::Td, Element::Th]).filter(is_drawn);
                if grid.cells.is_empty() {
                    // The corner of a table with headers on two sides is often an empty `td`.
                    let is_header =
                        |cell: Node| cell.element() == Element::Th || cell.text().trim().is_empty();
                    has_header = group.element() == Element::Thead || cells().all(is_header);
                }
                grid.add_row(cells())?;
            }
        }
        let Grid { mut cells, rows, .. } = grid;
        // Columns in which no cell starts are left out, which also takes care of a huge `colspan`.
        let mut starts = Vec::from_iter(cells.iter().map(|cell| cell.column));
        starts.sort_unstable();
        starts.dedup();
        for cell in &mut cells {
            cell.column = starts.partition_point(|&start| start < cell.column);
        }
        let columns = starts.len();
        let is_grid = rows > 1 && columns > 1 || has_header && cells.len() > 1;
        (is_grid && rows.saturating_mul(columns) <= max_places(cells.len())).then_some(Self {
            cells,
            columns,
            has_header,
            current: 0,
            last: None,
        })
    }

    /// Returns whether `cell` is one of the plan's.
    pub(super) fn enter(&mut self, cell: Node) -> bool {
        self.current +=
            self.cells[self.current..].iter().take_while(|it| it.id < cell.id()).count();
        self.cells.get(self.current).is_some_and(|it| it.id == cell.id())
    }

    /// Writes the open cell, in which a line feed is a line break. Rows with no text are left out.
    pub(super) fn write_cell(&mut self, text: &str, blocks: &mut Blocks) {
        let cell = self.cells[self.current];
        let mut column = 0;
        match self.last {
            Some(last) if last.row == cell.row => column = last.column + 1,
            Some(_) => {
                self.end(blocks);
                blocks.next_line();
                blocks.push("|");
            }
            None => {
                blocks.start();
                blocks.push("|");
                // GitHub's tables must have a header, though it may be empty.
                if !self.is_header(cell) {
                    repeat(" |", self.columns, blocks);
                    self.write_delimiters(blocks);
                    blocks.next_line();
                    blocks.push("|");
                }
            }
        }
        repeat(" |", cell.column - column, blocks);
        for (index, line) in text.split('\n').enumerate() {
            blocks.push(if index == 0 { " " } else { "<br>" });
            blocks.push(line);
        }
        blocks.push(" |");
        self.last = Some(cell);
    }

    /// Completes the last row. A later cell starts a new table.
    pub(super) fn end(&mut self, blocks: &mut Blocks) {
        let Some(last) = self.last.take() else { return };
        repeat(" |", self.columns - last.column - 1, blocks);
        if self.is_header(last) {
            self.write_delimiters(blocks);
        }
    }

    fn is_header(&self, cell: Cell) -> bool {
        self.has_header && cell.row == 0
    }

    fn write_delimiters(&self, blocks: &mut Blocks) {
        blocks.next_line();
        blocks.push("|");
        repeat(" --- |", self.columns, blocks);
    }
}

fn repeat(markdown: &str, times: usize, blocks: &mut Blocks) {
    (0..times).for_each(|_| blocks.push(markdown));
}

fn children<'d>(node: Node<'d>, elements: &[Element]) -> impl Iterator<Item = Node<'d>> {
    node.children().filter(|child| elements.contains(&child.element()))
}

/// The standard's [table model](https://html.spec.whatwg.org/multipage/tables.html#forming-a-table).
#[derive(Default)]
struct Grid {
    cells: Vec<Cell>,
    /// Of those that have a cell, or lie under one.
    rows: usize,
    /// The columns of the cells that reach into later rows, in order, and the first row that each leaves free.
    spanning: Vec<(Range<usize>, usize)>,
    /// The places that such cells have taken.
    spanned: usize,
}

impl Grid {
    fn add_row<'d>(&mut self, cells: impl Iterator<Item = Node<'d>>) -> Option<()> {
        let row = self.rows;
        self.spanning.retain(|&(_, end)| end > row);
        let (above, mut passed, mut column) = (self.spanning.len(), 0, 0);
        for cell in cells {
            // A cell that is styled as inline joins its words to the next one's.
            if Look::of(cell).gap < Gap::Space {
                return None;
            }
            while passed < above && self.spanning[passed].0.start <= column {
                column = column.max(self.spanning[passed].0.end);
                passed += 1;
            }
            self.cells.push(Cell { id: cell.id(), row, column });
            let start = column;
            column = column
                .saturating_add(integer(cell, "colspan").unwrap_or(1).clamp(1, 1000) as usize);
            match integer(cell, "rowspan") {
                Some(0) => self.spanning.push((start..column, usize::MAX)),
                Some(rows @ 2..) => {
                    self.spanning.push((start..column, row + rows.min(65534) as usize))
                }
                _ => {}
            }
        }
        self.spanning.sort_by_key(|(columns, _)| columns.start);
        self.rows += usize::from(column > 0 || above > 0);
        self.spanned += above;
        (self.spanned <= max_places(self.cells.len())).then_some(())
    }
}
