//! A table of measured results as a problem.

use crate::{Error, Result};
use bo_core::{Domain, Goal, Parameter, Points};
use bo_io::LookupTable;
use serde::Deserialize;
use std::path::Path;

#[derive(Debug, Deserialize)]
#[serde(untagged, expecting = "expected a column's name, or its number from 1")]
pub(crate) enum Column {
    Number(usize),
    Name(String),
}

impl Column {
    fn find(&self, table: &LookupTable) -> Result<usize> {
        let width = table.width();
        match self {
            Self::Name(name) => Ok(table.column(name)?),
            Self::Number(number) if (1..=width).contains(number) => Ok(number - 1),
            Self::Number(number) => {
                Err(Error::Invalid(format!("there is no column {number}, only 1 to {width}")))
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
    objective(&bo_io::read_file(path)?, value, parameters, goal).map_err(|error| match error {
        Error::File(error) => error.of(path).into(),
        error => Error::Invalid(format!("{}: {error}", path.display())),
    })
}

fn objective(
    bytes: &[u8],
    value: &Column,
    listed: Option<&[Column]>,
    goal: Goal,
) -> Result<(bo_testfns::Problem, String)> {
    let table = LookupTable::parse(bytes)?;
    let value = value.find(&table)?;
    let columns: Vec<usize> = match listed {
        Some(columns) => columns.iter().map(|column| column.find(&table)).collect::<Result<_>>()?,
        None => (0..value).collect(),
    };
    if columns.is_empty() || columns.contains(&value) {
        return Err(Error::Invalid(
            "list the parameters' columns, without the value's, in `parameters`".into(),
        ));
    }
    let values = table.results(value)?;
    let (parameters, settings): (Vec<_>, Vec<_>) =
        columns.iter().map(|&column| table.parameter(column)).collect::<Result<_, _>>()?;
    if listed.is_none() && columns.len() > 1 {
        parameters.iter().try_for_each(|parameter| check_is_no_row_name(parameter, values.len()))?;
    }
    let row = |i: usize| settings.iter().map(|column| column[i]).collect::<Vec<f64>>();
    let rows = Points::from_rows(columns.len(), (0..values.len()).map(row))?;

    let numbers: Vec<u8> =
        rows.as_flat().iter().chain(&values).flat_map(|number| number.to_le_bytes()).collect();
    let mut key = format!("table {goal:?} {} {}", columns.len(), bo_study::digest(&numbers));
    key.extend(
        (0..columns.len()).filter(|&j| parameters[j].is_categorical()).map(|j| format!(" choice {j}")),
    );
    Ok((bo_testfns::Problem::table_over(parameters, &rows, &values, goal)?, key))
}

/// Names such as `run-17`, taken for a parameter, would hide from a model which rows are alike.
fn check_is_no_row_name(parameter: &Parameter, rows: usize) -> Result<()> {
    match &parameter.domain {
        Domain::Choice(labels) if labels.len() == rows && rows > 10 => Err(Error::Invalid(format!(
            "{} has another text in every row, and may only name them: list the parameters' columns in \
             `parameters`",
            parameter.name
        ))),
        _ => Ok(()),
    }
}
