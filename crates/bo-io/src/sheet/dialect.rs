//! Writes rows as delimited text, in the manner of the file that they join.

use super::{Changes, Record, Value};
use crate::names::spreadsheet_text;
use crate::number::{Mark, Reading};

#[derive(Debug, Clone)]
pub(super) struct Dialect {
    pub separator: u8,
    mark: Mark,
    pub line_end: &'static str,
}

impl Dialect {
    /// Lines end as the header does, which `rest` follows.
    pub fn new(separator: u8, mark: Mark, rest: &[u8]) -> Self {
        let line_end = match rest {
            [b'\r', b'\n', ..] => "\r\n",
            [b'\r', ..] => "\r",
            _ => "\n",
        };
        Self { separator, mark, line_end }
    }

    /// A terminal would print lines that end in a bare carriage return over each other.
    pub fn printed_line_end(&self) -> &'static str {
        if self.line_end == "\r\n" { "\r\n" } else { "\n" }
    }

    /// A row of at least `width` cells, with no line end.
    pub fn new_row(&self, cells: &Changes, width: usize) -> String {
        let width = cells.last_key_value().map_or(width, |(&last, _)| width.max(last + 1));
        let text = |column| cells.get(&column).map(|value| self.cell(value)).unwrap_or_default();
        (0..width).map(text).collect::<Vec<_>>().join(&char::from(self.separator).to_string())
    }

    /// A row of `bytes`, with some cells replaced.
    pub fn changed_row(&self, bytes: &[u8], record: &Record, changes: &Changes) -> Vec<u8> {
        let mut row = Vec::new();
        let mut copied = record.span().start;
        for (&column, value) in changes.range(..record.cells.len()) {
            let span = &record.cells[column].span;
            row.extend(&bytes[copied..span.start]);
            row.extend(self.cell(value).bytes());
            copied = span.end;
        }
        row.extend(&bytes[copied..record.span().end]);
        let mut last = record.cells.len() - 1;
        for (&column, value) in changes.range(record.cells.len()..) {
            row.extend(std::iter::repeat_n(self.separator, column - last));
            row.extend(self.cell(value).bytes());
            last = column;
        }
        row
    }

    fn cell(&self, value: &Value) -> String {
        let text = match value {
            Value::Empty => String::new(),
            Value::Number(number) => self.number(number.clone()),
            Value::Text(text) => spreadsheet_text(text),
        };
        let needs_quotes = text.contains(['"', '\r', '\n', char::from(self.separator)]);
        if needs_quotes { format!("\"{}\"", text.replace('"', "\"\"")) } else { text }
    }

    /// Respells a number that was printed with a point, so that it cannot be read as thousands.
    fn number(&self, text: String) -> String {
        let is_doubtful =
            self.separator != b',' && matches!(Reading::of(&text), Some(Reading::Doubtful { .. }));
        self.mark.spell(if is_doubtful { text + "0" } else { text })
    }
}

/// How many lines end in `text`.
pub(super) fn line_breaks(text: &[u8]) -> usize {
    let signs = text.iter().filter(|&&byte| byte == b'\n' || byte == b'\r').count();
    signs - text.windows(2).filter(|pair| pair == b"\r\n").count()
}

/// The line on which a row below `text` starts.
pub(super) fn next_line(text: &[u8]) -> usize {
    let is_unfinished = !text.ends_with(b"\n") && !text.ends_with(b"\r");
    1 + line_breaks(text) + usize::from(is_unfinished)
}
