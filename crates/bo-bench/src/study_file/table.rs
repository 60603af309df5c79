//! A table of measured results as a problem.

use crate::{Error, Result};
use bo_core::{Goal, Points};
use bo_io::NumericTable;
use serde::Deserialize;
use std::path::Path;

#[derive(Debug, Deserialize)]
#[serde(untagged, expecting = "expected a column's name, or its number from 1")]
pub(crate) enum Column {
    Number(usize),
    Name(String),
}

impl Column {
    fn find(&self, table: &NumericTable) -> Result<usize, String> {
        let width = table.rows.dim();
        match (self, &table.names) {
            (&Self::Number(number), _) if (1..=width).contains(&number) => Ok(number - 1),
            (Self::Number(number), _) => Err(format!("there is no column {number}, only 1 to {width}")),
            (Self::Name(name), None) => {
                Err(format!("there is no header to find `{name}` in: give a number from 1 to {width}"))
            }
            (Self::Name(name), Some(names)) => {
                let matching = |fold: fn(&str) -> String| -> Vec<usize> {
                    (0..names.len()).filter(|&i| fold(names[i].trim()) == fold(name.trim())).collect()
                };
                match (&matching(str::to_owned)[..], &matching(str::to_lowercase)[..]) {
                    (&[column], _) | (_, &[column]) => Ok(column),
                    (_, []) => {
                        Err(Error::unknown("column", name, names.iter().map(String::as_str)).to_string())
                    }
                    _ => Err(format!("several columns are named `{name}`: give a number")),
                }
            }
        }
    }
}

/// The table as an objective, and a text that changes whenever the objective does.
///
/// The parameters are by default the columns before the value's.
pub(crate) fn lookup(
    path: &Path,
    value: &Column,
    parameters: Option<&[Column]>,
    goal: Goal,
) -> Result<(bo_testfns::Problem, String)> {
    let table = NumericTable::read(path)?;
    let fault = |reason: String| Error::Invalid(format!("{}: {reason}", path.display()));
    let value = value.find(&table).map_err(fault)?;
    let columns: Vec<usize> = match parameters {
        Some(columns) => {
            columns.iter().map(|column| column.find(&table)).collect::<Result<_, _>>().map_err(fault)?
        }
        None => (0..value).collect(),
    };
    if columns.is_empty() || columns.contains(&value) {
        return Err(fault("list the parameters' columns, without the value's, in `parameters`".into()));
    }
    if let Some(column) = columns.iter().find(|&&column| table.rows.iter().all(|row| row[column].is_nan())) {
        return Err(fault(format!(
            "column {} holds no numbers, so it cannot be a parameter: replace its labels by numbers, or list the \
             other columns in `parameters`",
            column + 1
        )));
    }
    for (row, line) in table.rows.iter().zip(&table.lines) {
        if let Some(column) = columns.iter().find(|&&column| !row[column].is_finite()) {
            return Err(fault(format!(
                "line {line} has no number in column {}, which is a parameter",
                column + 1
            )));
        }
    }

    let pick = |row: &[f64]| columns.iter().map(|&column| row[column]).collect::<Vec<_>>();
    let rows = Points::from_rows(columns.len(), table.rows.iter().map(pick))?;
    let values: Vec<f64> = table.rows.iter().map(|row| row[value]).collect();
    let names: Vec<String> = columns.iter().map(|column| format!("column {}", column + 1)).collect();
    let objective =
        bo_testfns::Problem::table(&names, &rows, &values, goal).map_err(|e| fault(e.to_string()))?;
    let numbers: Vec<u8> =
        rows.as_flat().iter().chain(&values).flat_map(|number| number.to_le_bytes()).collect();
    Ok((objective, format!("table {goal:?} {} {}", columns.len(), bo_study::digest(&numbers))))
}
