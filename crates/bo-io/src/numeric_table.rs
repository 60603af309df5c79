use crate::cell::result_reading;
use crate::number::{Evidence, Reading};
use crate::records::{Record, Records};
use crate::{Error, Result, read_file};
use bo_core::Points;
use std::path::Path;

/// A table of numbers, with or without a header, such as a grid of measured results.
#[derive(Debug, Clone, PartialEq)]
pub struct NumericTable {
    /// The columns' names, if the table has a header.
    pub names: Option<Vec<String>>,
    /// The rows. An empty cell, `failed` or a spreadsheet's error value is NaN, as is a column of remarks.
    pub rows: Points,
    /// The line, counted from 1, of each row.
    pub lines: Vec<usize>,
}

impl NumericTable {
    /// Reads a file.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        Self::parse(&read_file(path.as_ref())?).map_err(|error| error.of(path.as_ref()))
    }

    /// Reads text of two or more columns, separated by tabs, semicolons, commas or spaces.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        // In this order, because cells of the earlier kinds of table may hold the later separators.
        let separator = b"\t;, ".iter().copied().find(|&separator| {
            Records::new(bytes, separator).take(200).map_while(Result::ok).any(|row| numbers(&row) >= 2)
        });
        let separator = separator.ok_or_else(|| Error::file("it has no row with two or more numbers"))?;
        let records = Records::new(bytes, separator).collect::<Result<Vec<_>>>()?;
        let is_data =
            |row: &Record| numbers(row) >= 2 || (row.width() > 1 && Reading::of(row.text(0)).is_some());
        let (titles, records) = records.split_at(records.iter().position(is_data).unwrap_or(0));
        let width = records.iter().map(Record::width).max().unwrap_or(0);
        let header = titles.iter().rfind(|row| row.width() >= width);
        let width = header.map_or(width, Record::width);
        let names = header.map(|row| row.texts().take(width).map(String::from).collect::<Vec<_>>());

        let refusal = |row: &Record, column: usize, reason: &str| {
            let name = names.as_ref().map_or_else(|| (column + 1).to_string(), |names| names[column].clone());
            Error::cell(row.line, &name, row.text(column), reason)
        };
        let has_number = |column| records.iter().any(|row| Reading::of(row.text(column)).is_some());
        let is_numeric: Vec<_> = (0..width).map(has_number).collect();
        let (mut readings, mut evidence) = (Vec::new(), Evidence::default());
        for row in records {
            if is_numeric.iter().skip(row.cells.len()).any(|&numeric| numeric) {
                let reason = format!("the row has {} cells where others have {width}", row.cells.len());
                return Err(Error::line(row.line, reason));
            }
            for (column, &numeric) in is_numeric.iter().enumerate() {
                let text = if numeric { row.text(column) } else { "" };
                let reading = result_reading(text).map_err(|_| refusal(row, column, "is not a number"))?;
                let reading = reading.unwrap_or(Reading::Plain(f64::NAN));
                evidence.add(reading, |_| false);
                readings.push(reading);
            }
        }
        let notation = evidence.notation(separator);
        let value =
            |(i, reading)| notation.value(reading).map_err(|r| refusal(&records[i / width], i % width, &r));
        let values = readings.into_iter().enumerate().map(value).collect::<Result<_>>()?;
        let rows = Points::from_flat(width, values).map_err(|error| Error::file(error.to_string()))?;
        Ok(Self { names, rows, lines: records.iter().map(|row| row.line).collect() })
    }
}

fn numbers(row: &Record) -> usize {
    row.texts().filter_map(Reading::of).count()
}
