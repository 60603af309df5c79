mod layout;

use crate::cell::result_reading;
use crate::error::{listed, quoted};
use crate::names::{Names, folded};
use crate::number::{Evidence, Notation, Reading, means_absence};
use crate::sheet::{Book, Cell, Content, Record, View, matching_columns, single_columns};
use crate::{Error, Result};
use bo_core::Parameter;
use layout::Kind;
use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use unicode_normalization::UnicodeNormalization;

/// A table of measured results that no space file describes, with or without a header.
///
/// Columns count from 0. One is read only when it is asked for, so the others may hold anything.
#[derive(Debug)]
pub struct LookupTable<'a> {
    /// The rows above the data that span all columns: the header, and perhaps units or a title.
    headings: Vec<Record<'a>>,
    rows: Vec<Record<'a>>,
    is_numeric: Vec<bool>,
    notation: Notation,
    view: View,
}

impl<'a> LookupTable<'a> {
    /// Reads a workbook, or text of two or more columns, separated by tabs, semicolons, commas or spaces.
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        Self::find(bytes, None, &[])
    }

    /// As [`parse`](Self::parse). In a workbook it reads the named `sheet`, or else the one that has a table with
    /// these `columns`.
    pub fn find(bytes: &'a [u8], sheet: Option<&str>, columns: &[&str]) -> Result<Self> {
        let mut book = Book::open(bytes)?;
        let views = book.views(sheet)?;
        if let Book::Text(_) = book {
            return Self::new(&mut book, View::Delimited(layout::separator(bytes)?));
        }
        let mut tables = Vec::new();
        let mut fault = layout::no_numbers();
        for view in views {
            let table = Self::new(&mut book, view)?;
            if !table.rows.iter().any(layout::has_number) {
                continue;
            }
            match columns.iter().find_map(|name| table.column(name).err()) {
                Some(error) => fault = error,
                None => tables.push(table),
            }
        }
        if tables.len() > 1 {
            return Err(Error::several_sheets(tables.into_iter().map(|table| table.view)));
        }
        tables.pop().ok_or(fault)
    }

    fn new(book: &mut Book<'a>, view: View) -> Result<Self> {
        let rows = book.rows(&view)?.filter(|row| !row.as_ref().is_ok_and(|row| row.width() == 0));
        let mut headings = rows.collect::<Result<Vec<_>>>().map_err(|error| view.place(error))?;
        let rows = headings.split_off(layout::first_data_row(&headings));
        let width = rows.iter().map(Record::width).max().unwrap_or(0);
        headings.retain(|row| row.width() >= width);
        let mut is_numeric = layout::numeric_columns(&rows);
        is_numeric.resize(headings.iter().map(Record::width).fold(width, usize::max), false);

        let mut evidence = Evidence::default();
        for row in &rows {
            let is_short = is_numeric[..width].iter().skip(row.cells.len()).any(|&numeric| numeric);
            // A workbook leaves out every empty cell, and none can slip into another column.
            if is_short && matches!(view, View::Delimited(_)) {
                let reason = format!("the row has {} cells where others have {width}", row.cells.len());
                return Err(Error::line(row.line, reason));
            }
            let numbers = row.cells.iter().zip(&is_numeric).filter(|(_, numeric)| **numeric);
            numbers.filter_map(|(cell, _)| cell.reading()).for_each(|x| evidence.add(x, |_| false));
        }
        Ok(Self { headings, rows, is_numeric, notation: evidence.notation(view.separator()), view })
    }

    /// Takes the first row for the header, if no other was found. A header may hold numbers.
    pub(crate) fn with_header(mut self) -> Self {
        if self.headings.is_empty() && !self.rows.is_empty() {
            self.headings.push(self.rows.remove(0));
        }
        self
    }

    pub(crate) fn line(&self, row: usize) -> usize {
        self.rows[row].line
    }

    /// Every column of numbers, except the `key` and an index before it. An unknown number is NaN.
    pub(crate) fn measures(&self, key: usize) -> Result<Vec<Vec<f64>>> {
        let measure = |cell: &Cell| match cell.reading() {
            Some(reading) => self.notation.value(reading),
            None if Kind::of(&cell.text) == Kind::Missing || means_absence(&cell.text) => Ok(f64::NAN),
            None => Err(cell.fault_or("is not a number, unlike the rest of the column")),
        };
        // pandas and R write the rows' numbers first, with no heading.
        let has_index = key > 0 && self.header().is_some_and(|header| header.text(0).is_empty());
        let columns = (usize::from(has_index)..self.width()).filter(|&column| column != key);
        let (numeric, others): (Vec<_>, Vec<_>) = columns.partition(|&column| self.is_numeric[column]);
        others.into_iter().try_for_each(|column| self.check_for_units(column))?;
        numeric.into_iter().map(|column| self.cells(column, measure)).collect()
    }

    /// A column of numbers that all have the same unit would pass for text, and be ignored.
    fn check_for_units(&self, column: usize) -> Result<()> {
        fn unit(text: &str) -> Option<&str> {
            let (number, unit) = text.split_at(text.rfind(|c: char| c.is_ascii_digit())? + 1);
            Reading::of(number).and(Some(unit))
        }
        let mut units = self.texts(column).filter(|text| !text.is_empty()).map(unit);
        match units
            .next()
            .flatten()
            .filter(|&first| !first.is_empty() && units.all(|unit| unit == Some(first)))
        {
            Some(unit) => {
                let (name, unit) = (quoted(&self.name(column)), quoted(unit.trim()));
                Err(Error::file(format!(
                    "column {name} has {unit} after each number: write the numbers alone"
                )))
            }
            None => Ok(()),
        }
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.is_numeric.len()
    }

    /// The column with this name. An exact match comes first; failing that, case and spacing are ignored.
    pub fn column(&self, name: &str) -> Result<usize> {
        let index = Names::new([name]);
        for heading in self.headings.iter().rev() {
            let matches = matching_columns(heading, &index, 1);
            if !matches[0].is_empty() {
                return Ok(single_columns(&matches, &[name], heading.line)?[0]);
            }
        }
        let name = quoted(name);
        Err(self.view.place(match self.header() {
            Some(header) => {
                let present = listed(header.texts().filter(|text| !text.is_empty()));
                Error::line(header.line, format!("the header has no column {name}; it has {present}"))
            }
            None => Error::file(format!(
                "there is no header to find {name} in: give a number from 1 to {}",
                self.width()
            )),
        }))
    }

    /// Each row's result in a column. An empty cell, `failed` or a spreadsheet's error value is NaN.
    pub fn results(&self, column: usize) -> Result<Vec<f64>> {
        self.cells(column, |cell| {
            match result_reading(cell).map_err(|_| cell.fault_or("is not a number"))? {
                Some(reading) => self.notation.value(reading),
                None => Ok(f64::NAN),
            }
        })
    }

    /// A column as a parameter named `column N`, with N from 1, and each row's value of it.
    ///
    /// A column that is mostly text is a choice, with its labels in the order of their first rows.
    pub fn parameter(&self, column: usize) -> Result<(Parameter, Vec<f64>)> {
        const UNSET: &str = "gives the parameter no value";
        let name = format!("column {}", column.saturating_add(1));
        if self.is_numeric.get(column) == Some(&true) {
            let values = self.cells(column, |cell| match cell.reading() {
                _ if Kind::of(&cell.text) == Kind::Missing => Err(UNSET.into()),
                Some(Reading::Plain(x) | Reading::Marked { value: x, .. }) if x.is_infinite() => {
                    Err("is too large".into())
                }
                Some(reading) => self.notation.value(reading),
                None => Err(cell.fault_or("is not a number, unlike the rest of the column")),
            })?;
            return Ok((Parameter::levels_among(name, values.iter().copied()), values));
        }
        let (mut labels, mut indices) = (Vec::new(), HashMap::new());
        let values = self.cells(column, |cell| {
            let text = &*cell.text;
            if Kind::of(text) == Kind::Missing
                || matches!(cell.content, Content::Date | Content::Uncalculated)
            {
                return Err(cell.fault_or(UNSET));
            }
            let index = *indices.entry(folded(text)).or_insert(labels.len());
            match labels.get(index) {
                None => labels.push(text.to_owned()),
                // `Water` is surely `water`, but `Co` is not `CO`.
                Some(label) if label.nfkc().ne(text.nfkc()) => {
                    return Err(format!(
                        "may or may not be {}: spell them alike, or rename one",
                        quoted(label)
                    ));
                }
                Some(_) => {}
            }
            Ok(index as f64)
        })?;
        self.check_for_summary(column)?;
        Ok((Parameter::choice(name, labels), values))
    }

    /// A column's heading or, failing that, its number from 1.
    pub fn name(&self, column: usize) -> String {
        let name = self.header().map(|header| header.text(column)).filter(|name| !name.is_empty());
        name.map_or_else(|| column.saturating_add(1).to_string(), String::from)
    }

    /// Each row's text in a column.
    pub fn texts(&self, column: usize) -> impl Iterator<Item = &str> {
        self.rows.iter().map(move |row| row.text(column))
    }

    /// A last row of totals would pass for one more label, and often for the best.
    pub(crate) fn check_for_summary(&self, column: usize) -> Result<()> {
        const WORDS: [&str; 6] = ["total", "totals", "grand total", "sum", "mean", "average"];
        let Some((last, others)) = self.rows.split_last() else { return Ok(()) };
        let label = last.text(column);
        if WORDS.contains(&folded(label).trim_end_matches(':'))
            && others.iter().all(|row| row.text(column) != label)
        {
            let reason = format!(
                "{} seems to sum up the other rows: delete it, or move it up if it is data",
                quoted(label)
            );
            return Err(Error::line(last.line, reason));
        }
        Ok(())
    }

    /// The heading that messages quote. Units and titles tend to repeat cells, or leave them empty.
    fn header(&self) -> Option<&Record<'a>> {
        let names = |row: &Record| row.texts().filter(|text| !text.is_empty()).collect::<HashSet<_>>().len();
        self.headings.iter().min_by_key(|row| Reverse(names(row)))
    }

    fn cells(&self, column: usize, mut read: impl FnMut(&Cell) -> Result<f64, String>) -> Result<Vec<f64>> {
        let value = |row: &Record| {
            read(row.cell(column))
                .map_err(|reason| Error::cell(row.line, &self.name(column), row.text(column), &reason))
        };
        self.rows.iter().map(value).collect::<Result<_>>().map_err(|error| self.view.place(error))
    }
}
