use crate::names::{folded, spreadsheet_text};
use crate::number::format_decimal;
use crate::records::{Record, Records, escaped};
use crate::result_table::Parsed;
use crate::{Experiment, Result, read_file};
use bo_core::Points;
use std::path::Path;

/// A user's table of settings, which needs no column of results. It is written back with columns added.
#[derive(Debug, Clone)]
pub struct SettingsTable {
    bytes: Vec<u8>,
    parsed: Parsed,
    points: Points,
}

impl SettingsTable {
    /// Reads a file, by the rules for a [`ResultTable`](crate::ResultTable).
    pub fn read(path: impl AsRef<Path>, experiment: &Experiment) -> Result<Self> {
        Self::parse(read_file(path.as_ref())?, experiment).map_err(|error| error.of(path.as_ref()))
    }

    /// Reads delimited UTF-8 text.
    pub fn parse(bytes: impl Into<Vec<u8>>, experiment: &Experiment) -> Result<Self> {
        let bytes = bytes.into();
        let parsed = Parsed::new(&bytes, &experiment.space, None)?;
        let mut points = Points::new(experiment.space.dim());
        points.extend(parsed.history.points());
        Ok(Self { bytes, parsed, points })
    }

    /// Each row's settings, in the user's units.
    pub fn points(&self) -> &Points {
        &self.points
    }

    /// The line, counted from 1, on which a row starts.
    pub fn line(&self, row: usize) -> Option<usize> {
        self.parsed.places.get(row).map(|place| place.line)
    }

    /// The header and the rows, with a column for each name, and its number in each row.
    ///
    /// A column that has such a name already is replaced. All other cells keep their text.
    pub fn with_columns(&self, columns: &[(String, Vec<f64>)]) -> Vec<u8> {
        let layout = &self.parsed.layout;
        let header = self.record(layout.header.start);
        let mut width = layout.width;
        let mut place = |name: &str| {
            header.texts().position(|text| folded(text) == folded(name)).unwrap_or_else(|| {
                width += 1;
                width - 1
            })
        };
        let places: Vec<usize> = columns.iter().map(|(name, _)| place(name)).collect();

        let mut text = Vec::new();
        let mut write_row = |start: usize, added: Vec<String>| {
            let record = self.record(start);
            let own =
                record.cells.iter().take(layout.width).map(|cell| &self.bytes[start..][cell.span.clone()]);
            let mut cells: Vec<Vec<u8>> = own.map(Vec::from).collect();
            cells.resize(width, Vec::new());
            for (&place, cell) in places.iter().zip(added) {
                cells[place] = escaped(cell, layout.separator).into();
            }
            text.extend(cells.join(&layout.separator));
            text.extend(layout.printed_line_end().bytes());
        };
        write_row(layout.header.start, columns.iter().map(|(name, _)| spreadsheet_text(name)).collect());
        for (row, place) in self.parsed.places.iter().enumerate() {
            let number = |(_, values): &(String, Vec<f64>)| layout.number(format_decimal(values[row]));
            write_row(place.start, columns.iter().map(number).collect());
        }
        text
    }

    fn record(&self, start: usize) -> Record<'_> {
        let record = Records::new(&self.bytes[start..], self.parsed.layout.separator).next();
        record.and_then(Result::ok).expect("the row was read before")
    }
}
