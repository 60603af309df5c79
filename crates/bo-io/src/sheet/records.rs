//! Splits delimited text into cells, and remembers where each lies so that one can be replaced in place.

use super::{Cell, Record};
use crate::names::trim;
use crate::{Error, Result};
use csv_core::{ReadFieldResult, Reader, ReaderBuilder};
use std::borrow::Cow;

pub(crate) const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

/// The rows that are not empty.
pub(crate) struct Records<'a> {
    bytes: &'a [u8],
    separator: u8,
    reader: Reader,
    at: usize,
    line: usize,
    unquoted: Vec<u8>,
}

impl<'a> Records<'a> {
    /// Twice the columns that a spreadsheet has.
    const MAX_CELLS: usize = 1 << 15;

    pub fn new(bytes: &'a [u8], separator: u8) -> Self {
        let at = if bytes.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 };
        let reader = ReaderBuilder::new().delimiter(separator).build();
        Self { bytes, separator, reader, at, line: 1, unquoted: Vec::new() }
    }

    fn advance(&mut self, count: usize) {
        let ends_line = |&i: &usize| match self.bytes[i] {
            b'\r' => self.bytes.get(i + 1) != Some(&b'\n'),
            byte => byte == b'\n',
        };
        self.line += (self.at..self.at + count).filter(ends_line).count();
        self.at += count;
    }

    fn skip(&mut self, skipped: &[u8]) {
        self.advance(self.bytes[self.at..].iter().take_while(|byte| skipped.contains(byte)).count());
    }

    /// The next cell, and whether it ends its row.
    fn cell(&mut self) -> Result<(Cell<'a>, bool)> {
        self.skip(b" ");
        let (start, line) = (self.at, self.line);
        let rest = &self.bytes[start..];
        if !rest.starts_with(b"\"") {
            let length = rest.iter().position(|&b| b == self.separator || b == b'\n' || b == b'\r');
            let length = length.unwrap_or(rest.len());
            let is_last = rest.get(length) != Some(&self.separator);
            self.at += length + usize::from(!is_last);
            return Ok((Cell::new(trimmed(&rest[..length]), start..start + length), is_last));
        }
        self.unquoted.clear();
        self.reader.reset();
        let mut buffer = [0; 256];
        let (end, is_last) = loop {
            let (state, read, written) = self.reader.read_field(&self.bytes[self.at..], &mut buffer);
            self.advance(read);
            self.unquoted.extend(&buffer[..written]);
            if let ReadFieldResult::Field { record_end } = state {
                break (self.at - usize::from(read > 0), record_end);
            }
        };
        // A stray quote would silently swallow the rows below it.
        let raw = self.bytes[start..end].trim_ascii_end();
        let is_paired = raw.iter().filter(|&&byte| byte == b'"').count() % 2 == 0;
        let has_lines = raw.contains(&b'\n') || raw.contains(&b'\r');
        if (has_lines && !raw.ends_with(b"\"")) || (!is_paired && (has_lines || end == self.bytes.len())) {
            return Err(Error::line(line, "a cell opens with a quotation mark (\") that is not closed"));
        }
        Ok((Cell::new(trimmed(&self.unquoted).into_owned().into(), start..end), is_last))
    }

    fn record(&mut self) -> Result<Record<'a>> {
        let mut record = Record { line: self.line, cells: Vec::new() };
        while record.cells.len() < Self::MAX_CELLS {
            let (cell, is_last) = self.cell()?;
            record.cells.push(cell);
            if is_last {
                return Ok(record);
            }
        }
        Err(Error::line(record.line, format!("the row has more than {} cells", Self::MAX_CELLS)))
    }
}

impl<'a> Iterator for Records<'a> {
    type Item = Result<Record<'a>>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            self.skip(b"\r\n");
            if self.at == self.bytes.len() {
                return None;
            }
            match self.record() {
                Ok(record) if record.width() == 0 => {}
                record => return Some(record),
            }
        }
    }
}

fn trimmed(bytes: &[u8]) -> Cow<'_, str> {
    match String::from_utf8_lossy(bytes) {
        Cow::Borrowed(text) => trim(text).into(),
        Cow::Owned(text) => trim(&text).to_owned().into(),
    }
}
