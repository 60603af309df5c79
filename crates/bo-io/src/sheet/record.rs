//! A row as it was read.

use super::Value;
use crate::number::{Reading, format_decimal};
use std::borrow::Cow;
use std::ops::Range;

/// What a cell is known to hold. Only a workbook knows more than text.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Content {
    Text,
    Number(f64),
    /// A date, a time or a duration.
    Date,
    /// A formula whose value was never stored.
    Uncalculated,
}

#[derive(Debug, Clone)]
pub(crate) struct Cell<'a> {
    /// Without quotes and surrounding spaces.
    pub text: Cow<'a, str>,
    pub content: Content,
    pub is_formula: bool,
    /// Where it lies in delimited text, so that it can be replaced in place.
    pub span: Range<usize>,
}

impl<'a> Cell<'a> {
    pub const EMPTY: Cell<'static> = Cell::new(Cow::Borrowed(""), 0..0);

    pub const fn new(text: Cow<'a, str>, span: Range<usize>) -> Self {
        Self { text, content: Content::Text, is_formula: false, span }
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    /// The number that it holds, if it does.
    pub fn reading(&self) -> Option<Reading> {
        match self.content {
            Content::Number(value) => Some(Reading::Plain(value)),
            Content::Text => Reading::of(&self.text),
            Content::Date | Content::Uncalculated => None,
        }
    }

    /// Why it is neither a number nor a label, where a workbook shows the cause. Otherwise it is `reason`.
    pub fn fault_or(&self, reason: impl Into<String>) -> String {
        match self.content {
            Content::Date => "is a date or a time. Spreadsheets make one of an entry such as 1-2 or 3.5: \
                give the cell the format Text or Number, and type it again"
                .into(),
            Content::Uncalculated => {
                "has no stored value: open the workbook, recalculate it all (Ctrl+Alt+F9 in Excel, \
                Ctrl+Shift+F9 in LibreOffice), and save it"
                    .into()
            }
            _ => reason.into(),
        }
    }

    pub fn value(&self) -> Value {
        match self.content {
            Content::Number(value) => Value::Number(format_decimal(value)),
            Content::Uncalculated => Value::Empty,
            Content::Text if self.is_empty() => Value::Empty,
            Content::Text | Content::Date => Value::Text(self.text.to_string()),
        }
    }
}

/// A row of at least one cell.
#[derive(Debug)]
pub(crate) struct Record<'a> {
    /// Counted from 1. In a workbook it is the row's number.
    pub line: usize,
    pub cells: Vec<Cell<'a>>,
}

impl Record<'_> {
    /// A row may leave out empty cells at its end.
    pub fn cell(&self, column: usize) -> &Cell<'_> {
        static EMPTY: Cell = Cell::EMPTY;
        self.cells.get(column).unwrap_or(&EMPTY)
    }

    pub fn text(&self, column: usize) -> &str {
        &self.cell(column).text
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(|cell| &*cell.text)
    }

    pub fn span(&self) -> Range<usize> {
        self.cells[0].span.start..self.cells[self.cells.len() - 1].span.end
    }

    /// The number of cells up to the last one that holds something.
    pub fn width(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
    }
}
