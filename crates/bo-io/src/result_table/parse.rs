//! Reads a result table in two passes: what each cell says, then what it means in the file's notation.

use super::{Layout, Place, ResultTable};
use crate::cell::{Column, result_reading};
use crate::header::Header;
use crate::names::{folded, trim};
use crate::number::{Evidence, Notation, Reading, is_number_like};
use crate::records::{BYTE_ORDER_MARK, Record, Records};
use crate::{Error, Experiment, MAX_ROWS, Result};
use bo_core::{History, Outcome, Space, Trial};

/// The most rows of units or tags below the header.
const UNIT_ROWS: usize = 3;

struct Row {
    place: Place,
    point: Vec<Reading>,
    result: Option<Reading>,
}

/// Why a cell is refused, with the position of its name among the experiment's columns.
type Fault = (usize, String);

impl ResultTable {
    /// Reads delimited UTF-8 text. Columns that the experiment does not name may hold any bytes.
    /// Blank text is a table with no rows.
    pub fn parse(bytes: impl Into<Vec<u8>>, experiment: &Experiment) -> Result<Self> {
        let bytes = bytes.into();
        if bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&bytes).trim_ascii().is_empty() {
            return Ok(Self::new(experiment));
        }
        let Parsed { layout, history, places } =
            Parsed::new(&bytes, &experiment.space, Some(&experiment.objective))?;
        Ok(Self { parameters: experiment.space.parameters().to_vec(), layout, history, places, bytes })
    }
}

/// A table's rows, and where they stand in its text.
#[derive(Debug, Clone)]
pub(crate) struct Parsed {
    pub layout: Layout,
    pub history: History,
    pub places: Vec<Place>,
}

impl Parsed {
    /// With no `objective`, it reads only the settings, and every trial is pending.
    pub fn new(bytes: &[u8], space: &Space, objective: Option<&str>) -> Result<Self> {
        let names: Vec<_> =
            space.parameters().iter().map(|parameter| &*parameter.name).chain(objective).collect();
        let Header { record: header, separator, columns, rows: records } = Header::find(bytes, &names)?;
        let readers: Vec<_> = space.parameters().iter().map(Column::new).collect();
        let mut faults = Faults { names: &names, columns: &columns, found: Vec::new(), count: 0 };

        let mut rows = Vec::new();
        let mut evidence = Evidence::default();
        let mut unit_rows = 0;
        for record in records {
            let record = record?;
            let is_blank = columns.iter().all(|&column| record.text(column).is_empty());
            // Suggestions are often pasted together with their header.
            let is_header = || columns.iter().all(|&c| folded(record.text(c)) == folded(header.text(c)));
            check_quotes(&record, bytes, &columns, &readers, separator)?;
            if is_blank || is_header() {
                continue;
            }
            if rows.is_empty()
                && faults.count == 0
                && unit_rows < UNIT_ROWS
                && is_units(&record, &columns, &readers)
            {
                unit_rows += 1;
                continue;
            }
            if rows.len() == MAX_ROWS {
                return Err(Error::file(format!("it has more rows than the limit of {MAX_ROWS}")));
            }
            check_width(&record, header.cells.len(), separator)?;
            match Row::read(&record, &columns, &readers) {
                Ok(row) => {
                    row.point
                        .iter()
                        .zip(&readers)
                        .for_each(|(&x, reader)| evidence.add(x, |x| reader.in_range(x)));
                    row.result.into_iter().for_each(|reading| evidence.add(reading, |_| false));
                    rows.push(row);
                }
                Err(found) => faults.add(record.line, &record, found),
            }
        }

        let notation = evidence.notation(separator);
        let mut history = History::default();
        for row in &rows {
            match row.trial(&readers, notation, space) {
                Ok(trial) => history.trials.push(trial),
                Err(found) => {
                    let again = Records::new(&bytes[row.place.start..], separator).next();
                    faults.add(row.place.line, &again.expect("the row was read before")?, found);
                }
            }
        }
        faults.check()?;
        let line_end = match bytes[header.span().end..] {
            [b'\r', b'\n', ..] => "\r\n",
            [b'\r', ..] => "\r",
            _ => "\n",
        };
        let (width, mark) = (header.cells.len(), notation.mark);
        let layout = Layout { header: header.span(), separator, mark, line_end, width, columns };
        let places = rows.into_iter().map(|row| row.place).collect();
        Ok(Self { layout, history, places })
    }
}

impl Row {
    fn read(record: &Record, columns: &[usize], readers: &[Column]) -> Result<Self, Vec<Fault>> {
        let result_text = columns.get(readers.len()).map_or("", |&column| record.text(column));
        let readings =
            readers.iter().zip(columns).map(|(reader, &column)| reader.reading(record.text(column)));
        let (point, result) = all_cells(readings, result_reading(result_text))?;
        let last = columns[columns.len() - 1];
        let span = record.span();
        let place = Place {
            line: record.line,
            start: span.start,
            result: record.cells.get(last).map_or(span.end..span.end, |cell| cell.span.clone()),
            missing_separators: (last + 1).saturating_sub(record.cells.len()),
        };
        Ok(Self { place, point, result })
    }

    fn trial(&self, readers: &[Column], notation: Notation, space: &Space) -> Result<Trial, Vec<Fault>> {
        let values =
            readers.iter().zip(&self.point).map(|(reader, &reading)| reader.value(reading, notation));
        let (point, result) =
            all_cells(values, self.result.map(|reading| notation.value(reading)).transpose())?;
        let unit = space.encode(&point).map_err(|error| match error {
            bo_core::Error::Value { name, reason, .. } => {
                let i = space.parameters().iter().position(|parameter| parameter.name == name);
                vec![(i.unwrap_or(0), format!("cannot be used: {reason}"))]
            }
            _ => vec![(0, error.to_string())],
        })?;
        // No model can use such a row beside the others, and it is surely a slip.
        if let Some(i) = unit.iter().position(|u| u.abs() > 1e12) {
            return Err(vec![(i, "is too far outside the range".into())]);
        }
        Ok(Trial { point, outcome: result.map_or(Outcome::Pending, Outcome::from) })
    }
}

/// A row's settings and its result, or the faults in any of them.
fn all_cells<S, R>(
    settings: impl Iterator<Item = Result<S, String>>,
    result: Result<R, String>,
) -> Result<(Vec<S>, R), Vec<Fault>> {
    let mut point = Vec::new();
    let mut faults = Vec::new();
    for (i, setting) in settings.enumerate() {
        match setting {
            Ok(setting) => point.push(setting),
            Err(reason) => faults.push((i, reason)),
        }
    }
    match result {
        Ok(result) if faults.is_empty() => return Ok((point, result)),
        Ok(_) => {}
        Err(reason) => faults.push((point.len() + faults.len(), reason)),
    }
    Err(faults)
}

/// The cells that are refused, so that one message can list them all.
struct Faults<'a> {
    names: &'a [&'a str],
    columns: &'a [usize],
    /// The first of them, each with its line.
    found: Vec<(usize, Error)>,
    count: usize,
}

impl Faults<'_> {
    const LISTED: usize = 50;

    fn add(&mut self, line: usize, record: &Record, faults: Vec<Fault>) {
        self.count += faults.len();
        for (i, reason) in faults.into_iter().take(Self::LISTED - self.found.len()) {
            self.found.push((line, Error::cell(line, self.names[i], record.text(self.columns[i]), &reason)));
        }
    }

    fn check(mut self) -> Result<()> {
        self.found.sort_by_key(|(line, _)| *line);
        let mut errors = self.found.into_iter().map(|(_, error)| error);
        let Some(mut first) = errors.next() else { return Ok(()) };
        if let Error::Content { reason, .. } = &mut first {
            reason.extend(errors.map(|error| format!("\n{error}")));
            if self.count > Self::LISTED {
                reason.push_str(&format!("\n{} more cells are at fault", self.count - Self::LISTED));
            }
        }
        Err(first)
    }
}

/// Whether a row holds units or tags: no cell can be read, and there are words where numbers belong.
fn is_units(record: &Record, columns: &[usize], readers: &[Column]) -> bool {
    let mut has_words = false;
    for (i, text) in
        columns.iter().map(|&column| record.text(column)).enumerate().filter(|(_, text)| !text.is_empty())
    {
        let reader = readers.get(i);
        let is_readable =
            reader.map_or_else(|| result_reading(text).is_ok(), |reader| reader.reading(text).is_ok());
        if is_readable || is_number_like(text) {
            return false;
        }
        has_words |= reader.is_none_or(Column::is_numeric);
    }
    has_words
}

/// Two stray quotation marks, such as ditto marks, make one cell of the rows between them.
fn check_quotes(
    record: &Record,
    bytes: &[u8],
    columns: &[usize],
    readers: &[Column],
    separator: u8,
) -> Result<()> {
    let last = columns.iter().copied().max().unwrap_or(0);
    let is_row = |line: &str| {
        let cells: Vec<&str> = line.split(char::from(separator)).map(trim).collect();
        let reads = |(reader, &column): (&Column, &usize)| {
            cells.get(column).is_some_and(|text| reader.reading(text).is_ok())
        };
        cells.len() > last && readers.iter().zip(columns).all(reads)
    };
    let later_lines = bytes[record.span()].split(|byte| matches!(byte, b'\r' | b'\n')).skip(1);
    if later_lines.map(String::from_utf8_lossy).any(|line| is_row(&line)) {
        return Err(Error::line(record.line, "a quotation mark (\") swallows the rows below it: remove it"));
    }
    Ok(())
}

/// A row wider than the header has its cells in the wrong columns, unless it merely ends in separators.
fn check_width(record: &Record, width: usize, separator: u8) -> Result<()> {
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let may_be_split =
        |i: usize| is_digits(record.text(i - 1).trim_start_matches('-')) && is_digits(record.text(i));
    let cells = record.cells.len();
    // A split number pushes a cell into the last column, which is often an empty one for notes.
    let hides_comma = || separator == b',' && record.width() == width && (1..width).any(may_be_split);
    if cells > width && (record.width() > width || hides_comma()) {
        let advice =
            format!("put quotes around any cell that holds `{}`", char::from(separator).escape_default());
        let hint = if separator == b',' { ", such as a number with a decimal comma" } else { "" };
        let reason = format!("the row has {cells} cells but the header has {width}: {advice}{hint}");
        return Err(Error::line(record.line, reason));
    }
    Ok(())
}
