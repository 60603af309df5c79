//! A table of numbers that describe a choice's values.

use crate::cell::Column;
use crate::error::{listed, quoted};
use crate::sheet::Cell;
use crate::{Error, LookupTable, MAX_DESCRIPTORS, Result, read_file};
use bo_core::{Parameter, Points};
use std::path::Path;

/// A choice with the descriptors in a file. With no `labels`, it has all of the file's.
pub(crate) fn described(name: &str, labels: Option<Vec<String>>, path: &Path) -> Result<Parameter> {
    parse(name, labels, &read_file(path)?).map_err(|error| error.of(path))
}

fn parse(name: &str, labels: Option<Vec<String>>, bytes: &[u8]) -> Result<Parameter> {
    let table = LookupTable::parse(bytes)?.with_header();
    let key = table.column(name).unwrap_or(0);
    let names: Vec<&str> = table.texts(key).collect();
    if labels.is_none() {
        table.check_for_summary(key)?;
    }
    if names.len().saturating_mul(table.width()) > MAX_DESCRIPTORS {
        return Err(Error::file(format!("it has more cells than the limit of {MAX_DESCRIPTORS}")));
    }
    let labels = labels.unwrap_or_else(|| {
        let mut seen = std::collections::HashSet::new();
        names.iter().filter(|name| !name.is_empty() && seen.insert(**name)).map(|&name| name.into()).collect()
    });
    let parameter = Parameter::choice(name, &labels);
    let columns = table.measures(key)?;
    if columns.is_empty() {
        return Err(Error::file("it has no column of numbers beside the first, which names the values"));
    }
    let numbers = |row: usize| columns.iter().map(move |column| column[row]);

    let reader = Column::new(&parameter);
    let mut rows = vec![None; labels.len()];
    for (row, &name) in names.iter().enumerate() {
        let Some(label) = reader.label(&Cell::new(name.into(), 0..0)) else { continue };
        let earlier = *rows[label].get_or_insert(row);
        if !numbers(earlier).map(f64::to_bits).eq(numbers(row).map(f64::to_bits)) {
            let reason =
                format!("{} has other numbers on line {}: keep one row", quoted(name), table.line(earlier));
            return Err(Error::line(table.line(row), reason));
        }
    }
    let missing: Vec<_> =
        labels.iter().zip(&rows).filter(|(_, row)| row.is_none()).map(|(label, _)| label).collect();
    if !missing.is_empty() {
        return Err(Error::file(format!(
            "its column of names lacks {}: add a row for each below the header, with empty cells for unknown numbers",
            listed(missing)
        )));
    }
    let mut descriptors = Points::new(columns.len());
    descriptors.extend(rows.into_iter().flatten().map(|row| numbers(row).collect::<Vec<_>>()));
    Ok(parameter.described(&descriptors))
}
