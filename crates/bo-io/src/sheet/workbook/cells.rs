//! Reads a workbook's cells, row by row.

use super::address::{MAX_COLUMNS, MAX_LINES};
use super::damaged;
use super::package::Package;
use crate::names::trim;
use crate::number::format_number;
use crate::sheet::{Cell, Content, Record};
use crate::{Error, Result};
use calamine::{DataRef, ExcelDateTime, Reader, SheetType, Xlsx};
use std::io::Cursor;

/// The most cells that are read from a sheet, with the empty ones between them.
const MAX_CELLS: usize = 1 << 25;

pub(crate) struct Workbook<'a> {
    xlsx: Xlsx<Cursor<&'a [u8]>>,
    has_false_zeros: bool,
}

impl<'a> Workbook<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        let has_false_zeros = Package::open(bytes)?.has_false_zeros()?;
        Ok(Self { xlsx: Xlsx::new(Cursor::new(bytes)).map_err(damaged)?, has_false_zeros })
    }

    /// The sheets that have cells, unlike those that hold one chart.
    pub fn sheet_names(&self) -> Vec<String> {
        let sheets = self.xlsx.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
        sheets.map(|sheet| sheet.name.clone()).collect()
    }

    /// The rows that hold a value or a formula.
    pub fn rows<'b>(
        &'b mut self,
        name: &str,
    ) -> Result<impl Iterator<Item = Result<Record<'a>>> + use<'a, 'b>> {
        let has_false_zeros = self.has_false_zeros;
        let mut reader = self.xlsx.worksheet_cells_reader(name).map_err(damaged)?;
        let cells = std::iter::from_fn(move || reader.next_cell_with_formula_metadata().transpose());
        let cells = cells.fuse().map(move |read| {
            let read = read.map_err(damaged)?;
            let line = read.pos.0 as usize + 1;
            Ok((line, read.pos.1 as usize, cell(read.value, read.formula.is_some(), has_false_zeros)))
        });
        let is_used =
            |read: &Result<Placed>| !matches!(read, Ok((.., cell)) if cell.is_empty() && !cell.is_formula);
        let mut rows = Rows { cells: cells.filter(is_used).peekable(), last_line: 0, count: 0 };
        Ok(std::iter::from_fn(move || Some(rows.cells.next()?.and_then(|first| rows.record(first)))))
    }
}

/// A cell, after its line and its column.
type Placed = (usize, usize, Cell<'static>);

struct Rows<I: Iterator> {
    cells: std::iter::Peekable<I>,
    last_line: usize,
    count: usize,
}

impl<I: Iterator<Item = Result<Placed>>> Rows<I> {
    fn record<'a>(&mut self, first: Placed) -> Result<Record<'a>> {
        let mut record = Record { line: first.0, cells: Vec::new() };
        let mut next = Some(first);
        while let Some((line, column, cell)) = next {
            let is_in_order = line > self.last_line && column >= record.cells.len();
            if !is_in_order || line > MAX_LINES || column >= MAX_COLUMNS {
                return Err(damaged(format_args!("a cell of row {line} is out of place")));
            }
            record.cells.resize(column, Cell::EMPTY);
            record.cells.push(cell);
            next = self.cells.next_if(|read| !matches!(read, Ok((next, ..)) if *next != line)).transpose()?;
        }
        self.last_line = record.line;
        self.count += record.cells.len();
        if self.count > MAX_CELLS {
            return Err(Error::file(format!("it has more cells than the limit of {MAX_CELLS}")));
        }
        Ok(record)
    }
}

fn cell(value: DataRef, is_formula: bool, has_false_zeros: bool) -> Cell<'static> {
    let uncalculated = || ("=…".into(), Content::Uncalculated);
    let number = |value: f64| (format_number(value), Content::Number(value));
    let (text, content) = match value {
        DataRef::Empty if is_formula => uncalculated(),
        DataRef::Float(0.0) if is_formula && has_false_zeros => uncalculated(),
        DataRef::Empty => (String::new(), Content::Text),
        DataRef::Int(value) => number(value as f64),
        DataRef::Float(value) => number(value),
        DataRef::String(text) => (trim(&text).into(), Content::Text),
        DataRef::SharedString(text) => (trim(text).into(), Content::Text),
        DataRef::Bool(flag) => (flag.to_string(), Content::Text),
        DataRef::Error(error) => (error.to_string(), Content::Text),
        DataRef::DateTime(date) => (date_text(&date), Content::Date),
        DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => (text, Content::Date),
    };
    Cell { text: text.into(), content, is_formula, span: 0..0 }
}

fn date_text(date: &ExcelDateTime) -> String {
    /// The day after 9999-12-31.
    const END_OF_DATES: f64 = 2_958_466.0;
    let days = date.as_f64();
    if date.is_duration() || !(1.0..END_OF_DATES).contains(&days) {
        let seconds = (days * 86_400.0).round() as i64;
        return format!("{}:{:02}:{:02}", seconds / 3600, (seconds / 60 % 60).abs(), (seconds % 60).abs());
    }
    match date.to_ymd_hms_milli() {
        (year, month, day, 0, 0, 0, _) => format!("{year}-{month:02}-{day:02}"),
        (year, month, day, hour, minute, second, _) => {
            format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
        }
    }
}
