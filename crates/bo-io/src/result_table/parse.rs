//! Reads a result table in two passes: what each cell says, then what it means in the file's notation.

use super::{Layout, Place, ResultTable};
use crate::cell::{Column, result_reading};
use crate::header::Header;
use crate::names::folded;
use crate::number::{Evidence, Notation, Reading};
use crate::records::{BYTE_ORDER_MARK, Record, Records};
use crate::{Error, Experiment, MAX_ROWS, Result};
use bo_core::{History, Outcome, Space, Trial};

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
        let refusal = |line, record: &Record, (i, reason): Fault| {
            Error::cell(line, names[i], record.text(columns[i]), &reason)
        };

        let (mut rows, mut evidence) = (Vec::new(), Evidence::default());
        for record in records {
            let record = record?;
            let is_blank = columns.iter().all(|&column| record.text(column).is_empty());
            // Suggestions are often pasted together with their header.
            let is_header = || columns.iter().all(|&c| folded(record.text(c)) == folded(header.text(c)));
            if is_blank || is_header() {
                continue;
            }
            if rows.len() == MAX_ROWS {
                return Err(Error::file(format!("it has more rows than the limit of {MAX_ROWS}")));
            }
            check_width(&record, header.cells.len(), separator)?;
            let row = Row::read(&record, &columns, &readers).map_err(|f| refusal(record.line, &record, f))?;
            row.point.iter().zip(&readers).for_each(|(&x, reader)| evidence.add(x, |x| reader.in_range(x)));
            row.result.into_iter().for_each(|reading| evidence.add(reading, |_| false));
            rows.push(row);
        }

        let notation = evidence.notation(separator);
        let mut history = History::default();
        for row in &rows {
            match row.trial(&readers, notation, space) {
                Ok(trial) => history.trials.push(trial),
                Err(fault) => {
                    let again = Records::new(&bytes[row.place.start..], separator).next();
                    return Err(refusal(row.place.line, &again.expect("the row was read before")?, fault));
                }
            }
        }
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
    fn read(record: &Record, columns: &[usize], readers: &[Column]) -> Result<Self, Fault> {
        let dim = readers.len();
        let reading = |i: usize| readers[i].reading(record.text(columns[i])).map_err(|reason| (i, reason));
        let point = (0..dim).map(reading).collect::<Result<_, _>>()?;
        let result_text = columns.get(dim).map_or("", |&column| record.text(column));
        let result = result_reading(result_text).map_err(|reason| (dim, reason))?;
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

    fn trial(&self, readers: &[Column], notation: Notation, space: &Space) -> Result<Trial, Fault> {
        let dim = readers.len();
        let value = |i: usize| readers[i].value(self.point[i], notation).map_err(|reason| (i, reason));
        let point: Vec<_> = (0..dim).map(value).collect::<Result<_, _>>()?;
        let unit = space.encode(&point).map_err(|error| match error {
            bo_core::Error::Value { name, reason, .. } => {
                let i = space.parameters().iter().position(|parameter| parameter.name == name);
                (i.unwrap_or(0), format!("cannot be used: {reason}"))
            }
            _ => (0, error.to_string()),
        })?;
        // No model can use such a row beside the others, and it is surely a slip.
        if let Some(i) = unit.iter().position(|u| u.abs() > 1e12) {
            return Err((i, "is too far outside the range".into()));
        }
        let outcome = match self.result {
            Some(reading) => notation.value(reading).map_err(|reason| (dim, reason))?.into(),
            None => Outcome::Pending,
        };
        Ok(Trial { point, outcome })
    }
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
