//! Reads a result table in two passes: what each cell says, then what it means in the file's notation.

use super::faults::{Fault, Faults, all_cells};
use super::layout_checks::{check_quotes, check_width};
use crate::cell::{Column, result_reading};
use crate::names::folded;
use crate::number::{Evidence, Notation, Reading, is_number_like, means_absence};
use crate::sheet::{Book, Cell, Content, Header, Record, Sheet, View, Worksheet};
use crate::{Error, MAX_DISTANCE, Result};
use bo_core::{History, Outcome, Space, Trial};

/// The most rows of units or tags below the header.
const UNIT_ROWS: usize = 3;

/// A table's trials, and where they stand in its sheet.
#[derive(Debug, Clone)]
pub(crate) struct Parsed {
    pub sheet: Sheet,
    pub header_line: usize,
    /// The text of each cell of the header.
    pub header: Vec<String>,
    /// The column of each parameter, then that of each result.
    pub columns: Vec<usize>,
    pub history: History,
    pub lines: Vec<usize>,
    /// The first line with no result yet, but a formula or a merged cell in its place.
    pub waiting_formula: Option<usize>,
}

impl Parsed {
    /// The `headings` are the parameters', then the results'. With none for results, every trial is pending.
    pub fn new(
        bytes: Vec<u8>,
        sheet: Option<&str>,
        space: &Space,
        headings: &[&str],
        most_rows: usize,
    ) -> Result<Self> {
        let mut book = Book::open(&bytes)?;
        let header = Header::find(&mut book, sheet, headings)?;
        let worksheet = match &header.view {
            View::Worksheet(name) => Some(Worksheet::open(&bytes, name, book.sheet_names(), &header)?),
            View::Delimited(_) => None,
        };
        let mut reader = Reader::new(space, &header);
        let totals_line = worksheet.as_ref().and_then(Worksheet::totals_line);
        let read = reader.read_all(&mut book, totals_line, most_rows);
        read.map_err(|error| header.view.place(error))?;

        let notation = reader.evidence.notation(header.view.separator());
        let history = reader.history(notation);
        let Reader { rows, faults, last_line, mut waiting_formula, .. } = reader;
        if !faults.is_empty() {
            return Err(header.view.place(faults.error(book.rows(&header.view)?, headings, &header.columns)));
        }
        drop(book);
        let sheet = match worksheet {
            Some(worksheet) => {
                let (settings, results) = header.columns.split_at(space.dim());
                let last_line = last_line.max(worksheet.last_blocked_line(settings, results));
                let pending =
                    rows.iter().zip(&history.trials).filter(|(_, trial)| trial.outcome == Outcome::Pending);
                let mut waiting = pending.map(|(row, _)| row.line).chain([last_line + 1]);
                let blocked: Vec<_> = worksheet.blocked_lines(results).collect();
                waiting_formula =
                    waiting_formula.or(waiting.find(|line| blocked.iter().any(|lines| lines.contains(line))));
                Sheet::workbook(bytes, &header, worksheet, last_line)
            }
            None => Sheet::text(bytes, &header, notation.mark),
        };
        Ok(Self {
            sheet,
            header_line: header.line,
            header: header.texts,
            columns: header.columns,
            history,
            lines: rows.iter().map(|row| row.line).collect(),
            waiting_formula,
        })
    }
}

struct Row {
    line: usize,
    /// The settings, then the results, which may be missing.
    readings: Vec<Option<Reading>>,
}

struct Reader<'a> {
    space: &'a Space,
    header: &'a Header,
    settings: Vec<Column<'a>>,
    rows: Vec<Row>,
    unit_rows: usize,
    evidence: Evidence,
    faults: Faults,
    /// The last line that a new row must not be written into.
    last_line: usize,
    waiting_formula: Option<usize>,
}

impl<'a> Reader<'a> {
    fn new(space: &'a Space, header: &'a Header) -> Self {
        Self {
            space,
            header,
            settings: space.parameters().iter().map(Column::new).collect(),
            rows: Vec::new(),
            unit_rows: 0,
            evidence: Evidence::default(),
            faults: Faults::default(),
            last_line: header.line,
            waiting_formula: None,
        }
    }

    fn read_all(&mut self, book: &mut Book, totals_line: Option<usize>, most_rows: usize) -> Result<()> {
        let header = self.header;
        let text = if let Book::Text(bytes) = book { Some(*bytes) } else { None };
        for record in book.rows(&header.view)? {
            let record = record?;
            if record.line <= header.line || Some(record.line) == totals_line {
                continue;
            }
            if let Some(text) = text {
                check_quotes(&record, text, &header.columns, &self.settings, header.view.separator())?;
            }
            let cells: Vec<&Cell> = header.columns.iter().map(|&column| record.cell(column)).collect();
            self.note_use(record.line, &cells);
            if self.is_blank(&cells) || self.is_header(&record) || self.skips_units(&cells) {
                continue;
            }
            if self.rows.len() == most_rows {
                return Err(Error::file(format!("it has more rows than the limit of {most_rows}")));
            }
            if text.is_some() {
                check_width(&record, header.width(), header.view.separator())?;
            }
            self.read(record.line, &cells);
        }
        Ok(())
    }

    /// A formula that shows nothing may wait for the result of a new row. Nothing else may be in its way.
    fn note_use(&mut self, line: usize, cells: &[&Cell]) {
        let (settings, results) = cells.split_at(self.settings.len());
        if cells.iter().any(|cell| !cell.is_empty()) || settings.iter().any(|cell| cell.is_formula) {
            self.last_line = line;
        }
        if results.iter().all(|cell| cell.is_empty()) && results.iter().any(|cell| cell.is_formula) {
            self.waiting_formula.get_or_insert(line);
        }
    }

    /// Formulas that were filled down below the last run, or that sum up the runs, make no row.
    fn is_blank(&self, cells: &[&Cell]) -> bool {
        cells.iter().all(|cell| cell.is_empty() || cell.is_formula)
            && cells
                .iter()
                .zip(&self.settings)
                .any(|(cell, column)| cell.is_empty() && !column.is_conditional())
    }

    /// Suggestions are often pasted together with their header.
    fn is_header(&self, record: &Record) -> bool {
        let Header { columns, texts, .. } = self.header;
        let first = record.cell(columns[0]);
        // Nearly every row starts with a number, which saves the work of folding it.
        let may_be_heading = first.text == texts[columns[0]] || first.text.parse::<f64>().is_err();
        may_be_heading && columns.iter().all(|&column| folded(record.text(column)) == folded(&texts[column]))
    }

    /// A row of units or tags has no cell that can be read, and has words where numbers belong.
    fn skips_units(&mut self, cells: &[&Cell]) -> bool {
        if !self.rows.is_empty() || !self.faults.is_empty() || self.unit_rows == UNIT_ROWS {
            return false;
        }
        let mut has_words = false;
        for (i, cell) in cells.iter().enumerate().filter(|(_, cell)| !cell.is_empty()) {
            if cell.content != Content::Text || self.reading(i, cell).is_ok() || is_number_like(&cell.text) {
                return false;
            }
            has_words |= self.settings.get(i).is_none_or(Column::is_numeric);
        }
        self.unit_rows += usize::from(has_words);
        has_words
    }

    fn reading(&self, i: usize, cell: &Cell) -> Result<Option<Reading>, String> {
        match self.settings.get(i) {
            Some(column) if column.is_conditional() && (cell.is_empty() || means_absence(&cell.text)) => {
                Ok(column.reading(cell).ok())
            }
            Some(column) => column.reading(cell).map(Some),
            None => result_reading(cell),
        }
    }

    fn read(&mut self, line: usize, cells: &[&Cell]) {
        match all_cells(cells.iter().enumerate().map(|(i, cell)| self.reading(i, cell))) {
            Ok(readings) => {
                for (i, reading) in readings.iter().enumerate() {
                    let in_range = |x| self.settings.get(i).is_some_and(|column| column.in_range(x));
                    reading.iter().for_each(|&reading| self.evidence.add(reading, in_range));
                }
                self.rows.push(Row { line, readings });
            }
            Err(faults) => self.faults.add(line, faults),
        }
    }

    fn history(&mut self, notation: Notation) -> History {
        let mut history = History::default();
        for row in &self.rows {
            match self.trial(row, notation) {
                Ok(trial) => history.trials.push(trial),
                Err(faults) => self.faults.add(row.line, faults),
            }
        }
        history
    }

    fn trial(&self, row: &Row, notation: Notation) -> Result<Trial, Vec<Fault>> {
        let value = |reading: &Option<Reading>| reading.map(|reading| notation.value(reading)).transpose();
        let mut values = all_cells(row.readings.iter().map(value))?;
        let results = values.split_off(self.settings.len());
        let meant =
            |(column, value): (&Column, &Option<f64>)| value.map_or(f64::NAN, |value| column.meant(value));
        let mut point: Vec<f64> = self.settings.iter().zip(&values).map(meant).collect();
        self.space.canonicalize(&mut point);
        if let Some(i) = (0..point.len()).find(|&i| values[i].is_none() && point[i].is_nan()) {
            return Err(vec![(i, "needs a value, because the row meets that parameter's `when`".into())]);
        }
        let unit = self.space.encode(&point).map_err(|error| match error {
            bo_core::Error::Value { name, reason, .. } => {
                let i = self.space.parameters().iter().position(|parameter| parameter.name == name);
                vec![(i.unwrap_or(0), format!("cannot be used: {reason}"))]
            }
            _ => vec![(0, error.to_string())],
        })?;
        // No model can use such a row beside the others, and it is surely a slip.
        if let Some(i) = unit.iter().position(|u| u.abs() > MAX_DISTANCE) {
            return Err(vec![(i, "is too far outside the range".into())]);
        }
        let is_pending = results.iter().all(Option::is_none);
        Ok(Trial { point, outcome: if is_pending { Outcome::Pending } else { Outcome::measured(results) } })
    }
}
