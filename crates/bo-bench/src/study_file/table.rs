//! A table of measured results as a problem.

use crate::{Error, Result};
use bo_core::{Domain, Goal, Parameter, Points};
use bo_io::LookupTable;
use serde::Deserialize;
use std::collections::HashMap;
use std::path::Path;

#[derive(Debug, Deserialize)]
#[serde(untagged, expecting = "expected a column's name, or its number from 1")]
pub(crate) enum Column {
    Number(usize),
    Name(String),
}

impl Column {
    fn name(&self) -> Option<&str> {
        if let Self::Name(name) = self { Some(name) } else { None }
    }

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
    sheet: Option<&str>,
    value: &Column,
    parameters: Option<&[Column]>,
    goal: Goal,
) -> Result<(bo_testfns::Problem, String)> {
    objective(&bo_io::read_file(path)?, sheet, value, parameters, goal).map_err(|error| match error {
        Error::File(error @ bo_io::Error::SeveralSheets { .. }) => {
            Error::Invalid(format!("{}: choose one with `sheet`", error.of(path)))
        }
        Error::File(error) => error.of(path).into(),
        error => Error::Invalid(format!("{}: {error}", path.display())),
    })
}

fn objective(
    bytes: &[u8],
    sheet: Option<&str>,
    value: &Column,
    listed: Option<&[Column]>,
    goal: Goal,
) -> Result<(bo_testfns::Problem, String)> {
    let names: Vec<&str> = listed.into_iter().flatten().chain([value]).filter_map(Column::name).collect();
    let table = LookupTable::find(bytes, sheet, &names)?;
    let value = value.find(&table)?;
    let columns: Vec<usize> = match listed {
        Some(columns) => columns.iter().map(|column| column.find(&table)).collect::<Result<_>>()?,
        // A table need not start in a sheet's first column.
        None => (0..value).skip_while(|&column| table.texts(column).all(str::is_empty)).collect(),
    };
    if columns.is_empty() || columns.contains(&value) {
        return Err(Error::Invalid(
            "list the parameters' columns, without the value's, in `parameters`".into(),
        ));
    }
    let values = table.results(value)?;
    let (parameters, settings): (Vec<_>, Vec<_>) =
        columns.iter().map(|&column| table.parameter(column)).collect::<Result<_, _>>()?;
    let row = |i: usize| settings.iter().map(|column| column[i]).collect::<Vec<f64>>();
    let rows = Points::from_rows(columns.len(), (0..values.len()).map(row))?;
    if listed.is_none() {
        check_default_columns(&table, &columns, value, &parameters, &rows)?;
    }

    let numbers: Vec<u8> =
        rows.as_flat().iter().chain(&values).flat_map(|number| number.to_le_bytes()).collect();
    let mut key = format!("table {goal:?} {} {}", columns.len(), bo_study::digest(&numbers));
    key.extend(
        (0..columns.len()).filter(|&j| parameters[j].is_categorical()).map(|j| format!(" choice {j}")),
    );
    Ok((bo_testfns::Problem::table_over(parameters, &rows, &values, goal)?, key))
}

/// Refuses to take the columns before the `value`'s for the parameters, where that would change the problem.
fn check_default_columns(
    table: &LookupTable,
    columns: &[usize],
    value: usize,
    parameters: &[Parameter],
    rows: &Points,
) -> Result<()> {
    let refusal = |column: usize, reason: &str| {
        let name = table.name(column);
        Err(Error::Invalid(format!("column {name} {reason}: list the parameters' columns in `parameters`")))
    };
    // Taken for a parameter, `run-17` or `17` would hide from a model which rows are alike.
    let names_rows = |parameter: &Parameter| match &parameter.domain {
        Domain::Choice(labels) => labels.len() == rows.len() && rows.len() > 10,
        Domain::Levels(numbers) => {
            numbers.len() == rows.len()
                && rows.len() > 3
                && numbers.windows(2).all(|pair| pair[1] - pair[0] == 1.0)
        }
        Domain::Range { .. } => false,
    };
    if let Some(column) = parameters.iter().position(names_rows).filter(|_| parameters.len() > 1) {
        return refusal(columns[column], "differs in every row, and may only name them");
    }
    let parts_repeats = |&column: &usize| {
        let mut first_texts = HashMap::new();
        rows.iter().zip(table.texts(column)).any(|(row, text)| {
            let setting: Vec<u64> = row.iter().map(|x| (x + 0.0).to_bits()).collect();
            *first_texts.entry(setting).or_insert(text) != text
        })
    };
    match (value + 1..table.width()).find(parts_repeats) {
        Some(column) => {
            refusal(column, "differs between rows that would be averaged, and may be a parameter too")
        }
        None => Ok(()),
    }
}
