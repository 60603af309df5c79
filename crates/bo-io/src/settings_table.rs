use crate::names::folded;
use crate::number::format_decimal;
use crate::result_table::Parsed;
use crate::sheet::Value;
use crate::{Experiment, MAX_ROWS, Result, read_file};
use bo_core::Points;
use std::path::Path;

/// A user's table of settings, which needs no column of results. It is printed with columns added.
#[derive(Debug, Clone)]
pub struct SettingsTable {
    parsed: Parsed,
    points: Points,
}

impl SettingsTable {
    /// Reads a file, by the rules for a [`ResultTable`](crate::ResultTable).
    pub fn read(path: impl AsRef<Path>, sheet: Option<&str>, experiment: &Experiment) -> Result<Self> {
        Self::parse(read_file(path.as_ref())?, sheet, experiment).map_err(|error| error.of(path.as_ref()))
    }

    /// Reads a workbook or delimited UTF-8 text.
    pub fn parse(bytes: impl Into<Vec<u8>>, sheet: Option<&str>, experiment: &Experiment) -> Result<Self> {
        let space = &experiment.space;
        let parsed =
            Parsed::new(bytes.into(), sheet, space, &experiment.headings()[..space.dim()], MAX_ROWS)?;
        let mut points = Points::new(space.dim());
        points.extend(parsed.history.points());
        Ok(Self { parsed, points })
    }

    /// Each row's settings, in the user's units.
    pub fn points(&self) -> &Points {
        &self.points
    }

    /// The line, counted from 1, on which a row starts.
    pub fn line(&self, row: usize) -> Option<usize> {
        self.parsed.lines.get(row).copied()
    }

    /// The header and the rows as delimited text, with a column for each name, and its number in each row.
    ///
    /// A column that has such a name already is replaced. All other cells keep their text.
    pub fn with_columns(&self, columns: &[(String, Vec<f64>)]) -> Vec<u8> {
        let Parsed { header, header_line, lines, .. } = &self.parsed;
        let mut sheet = self.parsed.sheet.clone();
        let mut width = sheet.width();
        for (name, values) in columns {
            let column = header.iter().position(|text| folded(text) == folded(name)).unwrap_or(width);
            width = width.max(column + 1);
            sheet.set(*header_line, column, Value::Text(name.clone()));
            for (&line, &value) in lines.iter().zip(values) {
                sheet.set(line, column, Value::Number(format_decimal(value)));
            }
        }
        sheet.printed([header_line].into_iter().chain(lines).copied())
    }
}
