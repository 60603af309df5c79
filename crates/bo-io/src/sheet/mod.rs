//! Rows of cells that can be set and appended to, whether they are stored as delimited text or in a workbook.

mod book;
mod dialect;
mod header;
mod record;
mod records;
mod workbook;

pub(crate) use book::{Book, View};
pub(crate) use header::{Header, encoding_hint, matching_columns, single_columns};
pub(crate) use record::{Cell, Content, Record};
pub(crate) use records::{BYTE_ORDER_MARK, Records};
pub use workbook::is_workbook;
pub(crate) use workbook::{Worksheet, blank_workbook};

use crate::number::Mark;
use crate::{Error, Result};
use dialect::Dialect;
use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

/// What is written into a cell.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Value {
    Empty,
    /// A number, printed with a decimal point.
    Number(String),
    Text(String),
}

impl Value {
    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Number(text) | Self::Text(text) => Some(text),
            Self::Empty => None,
        }
    }
}

/// New values of a row's cells, by column.
pub(crate) type Changes = BTreeMap<usize, Value>;

/// A file's content, and the changes to make to it. Whatever they do not touch keeps its bytes.
#[derive(Debug, Clone)]
pub(crate) struct Sheet {
    bytes: Arc<Vec<u8>>,
    /// `None` for delimited text.
    worksheet: Option<Arc<Worksheet>>,
    dialect: Dialect,
    /// How many cells a new row has.
    width: usize,
    /// By line.
    changes: BTreeMap<usize, Changes>,
    first_new_line: usize,
    next_line: usize,
    saved: OnceLock<Vec<u8>>,
}

impl Sheet {
    pub fn text(bytes: Vec<u8>, header: &Header, mark: Mark) -> Self {
        let dialect = Dialect::new(header.view.separator(), mark, &bytes[header.end..]);
        let next_line = dialect::next_line(&bytes);
        Self::new(bytes, None, dialect, header.width(), next_line)
    }

    /// New rows start below `last_line`.
    pub fn workbook(bytes: Vec<u8>, header: &Header, worksheet: Worksheet, last_line: usize) -> Self {
        let dialect = Dialect::new(b',', Mark::Point, b"\n");
        Self::new(bytes, Some(worksheet.into()), dialect, header.width(), last_line + 1)
    }

    fn new(
        bytes: Vec<u8>,
        worksheet: Option<Arc<Worksheet>>,
        dialect: Dialect,
        width: usize,
        next_line: usize,
    ) -> Self {
        Self {
            bytes: bytes.into(),
            worksheet,
            dialect,
            width,
            changes: BTreeMap::new(),
            first_new_line: next_line,
            next_line,
            saved: OnceLock::new(),
        }
    }

    /// The text of a new file that has only a header.
    pub fn blank_text(headings: &[&str], has_accents: bool) -> Vec<u8> {
        let cells = headings.iter().map(|&heading| Value::Text(heading.into())).enumerate().collect();
        let header = Dialect::new(b',', Mark::Point, b"\n").new_row(&cells, 0);
        // Without this mark, Excel reads the file in the computer's own code page.
        let start = if has_accents || !header.is_ascii() { BYTE_ORDER_MARK } else { &[] };
        [start, header.as_bytes(), b"\n"].concat()
    }

    pub fn worksheet(&self) -> Option<&Worksheet> {
        self.worksheet.as_deref()
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn next_line(&self) -> usize {
        self.next_line
    }

    /// Whether it is text in another encoding than UTF-8.
    pub fn is_foreign_text(&self) -> bool {
        self.worksheet.is_none() && str::from_utf8(&self.bytes).is_err()
    }

    /// Fails if rows cannot be appended where they belong.
    pub fn check_room(&self) -> Result<()> {
        self.worksheet.as_ref().map_or(Ok(()), |worksheet| worksheet.check_room(self.next_line))
    }

    pub fn set(&mut self, line: usize, column: usize, value: Value) {
        self.saved.take();
        self.changes.entry(line).or_default().insert(column, value);
    }

    /// Returns the new row's line.
    pub fn append(&mut self, cells: Changes) -> usize {
        let line = self.next_line;
        self.next_line += match self.worksheet {
            Some(_) => 1,
            None => 1 + dialect::line_breaks(self.dialect.new_row(&cells, 0).as_bytes()),
        };
        self.saved.take();
        self.changes.insert(line, cells);
        line
    }

    /// The file's content, with the changes.
    pub fn as_bytes(&self) -> &[u8] {
        if self.changes.is_empty() {
            return &self.bytes;
        }
        self.saved.get_or_init(|| match &self.worksheet {
            Some(worksheet) => worksheet.changed(&self.bytes, &self.changes).expect(READ_BEFORE),
            None => self.changed_text(),
        })
    }

    fn changed_text(&self) -> Vec<u8> {
        let mut text = Vec::with_capacity(self.bytes.len());
        let mut copied = 0;
        let mut records = Records::new(&self.bytes, self.dialect.separator).map_while(Result::ok);
        for (&line, changes) in self.changes.range(..self.first_new_line) {
            let record = records.find(|record| record.line == line).expect(READ_BEFORE);
            text.extend(&self.bytes[copied..record.span().start]);
            text.extend(self.dialect.changed_row(&self.bytes, &record, changes));
            copied = record.span().end;
        }
        text.extend(&self.bytes[copied..]);
        for (_, cells) in self.changes.range(self.first_new_line..) {
            if !text.ends_with(b"\n") && !text.ends_with(b"\r") {
                text.extend(self.dialect.line_end.bytes());
            }
            text.extend(self.dialect.new_row(cells, self.width).bytes());
            text.extend(self.dialect.line_end.bytes());
        }
        text
    }

    /// The rows on these ascending `lines`, with their changes, as text to print. A workbook's have commas.
    pub fn printed(&self, lines: impl IntoIterator<Item = usize>) -> Vec<u8> {
        self.try_print(lines).expect(READ_BEFORE)
    }

    /// Row by row, what the file has in some columns of these ascending `lines`.
    pub fn cells(&self, lines: &[usize], columns: &[usize]) -> Result<Vec<Value>> {
        let mut cells = Vec::new();
        if !columns.is_empty() {
            let mut book = Book::open(&self.bytes)?;
            for record in book.rows(&self.view())?.map_while(Result::ok) {
                if lines.binary_search(&record.line).is_ok() {
                    cells.extend(columns.iter().map(|&column| record.cell(column).value()));
                }
            }
        }
        Ok(cells)
    }

    fn view(&self) -> View {
        match &self.worksheet {
            Some(worksheet) => View::Worksheet(worksheet.name.clone()),
            None => View::Delimited(self.dialect.separator),
        }
    }

    /// Adds a column at the right, with a heading on this line, and returns its position.
    pub fn add_column(&mut self, header_line: usize, heading: &str) -> usize {
        self.set(header_line, self.width, Value::Text(heading.into()));
        self.width += 1;
        self.width - 1
    }

    fn try_print(&self, lines: impl IntoIterator<Item = usize>) -> Result<Vec<u8>> {
        let mut book = Book::open(&self.bytes)?;
        let mut records = book.rows(&self.view())?.map_while(Result::ok);
        let mut text = Vec::new();
        for line in lines {
            let changes = self.changes.get(&line).cloned().unwrap_or_default();
            if line >= self.first_new_line {
                text.extend(self.dialect.new_row(&changes, self.width).bytes());
            } else {
                let record = records.find(|record| record.line == line);
                text.extend(self.printed_row(&record.ok_or(Error::line(line, "it is gone"))?, changes));
            }
            text.extend(self.dialect.printed_line_end().bytes());
        }
        Ok(text)
    }

    fn printed_row(&self, record: &Record, changes: Changes) -> Vec<u8> {
        if self.worksheet.is_none() {
            return self.dialect.changed_row(&self.bytes, record, &changes);
        }
        let mut cells: Changes = record.cells.iter().take(self.width).map(Cell::value).enumerate().collect();
        cells.extend(changes);
        self.dialect.new_row(&cells, self.width).into()
    }
}

const READ_BEFORE: &str = "the same bytes were read before";
