//! Finds a table's separator and its first row of data from where its numbers stand.

use crate::number::{Reading, is_number_like, means_failure};
use crate::sheet::{Record, Records};
use crate::{Error, Result};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Number,
    Text,
    /// Empty, or a failure.
    Missing,
}

impl Kind {
    pub fn of(text: &str) -> Self {
        match text {
            _ if text.is_empty() || means_failure(text) => Self::Missing,
            _ if Reading::of(text).is_some() => Self::Number,
            _ => Self::Text,
        }
    }
}

pub(super) fn has_number(row: &Record) -> bool {
    row.width() > 1 && row.texts().any(|text| Kind::of(text) == Kind::Number)
}

/// The first separator that shows numbers in most of the rows in which any does.
pub(super) fn separator(bytes: &[u8]) -> Result<u8> {
    // In this order, because cells of the earlier kinds of table may hold the later separators.
    let counts = b"\t;, ".map(|separator| {
        (separator, Records::new(bytes, separator).take(200).map_while(Result::ok).filter(has_number).count())
    });
    let most = counts.iter().map(|&(_, count)| count).max().unwrap_or(0);
    let (separator, _) = (counts.into_iter().find(|&(_, count)| 2 * count > most)).ok_or_else(no_numbers)?;
    Ok(separator)
}

pub(super) fn no_numbers() -> Error {
    Error::file("it has no row of two or more cells with a number among them")
}

/// Whether each column holds numbers, and no more text than numbers. Rows without a number do not count.
pub(super) fn numeric_columns(rows: &[Record]) -> Vec<bool> {
    let mut counts = vec![[0usize; 3]; rows.iter().map(Record::width).max().unwrap_or(0)];
    for row in rows.iter().filter(|row| has_number(row)) {
        counts.iter_mut().zip(row.texts()).for_each(|(count, text)| count[Kind::of(text) as usize] += 1);
    }
    counts.iter().map(|&[numbers, texts, _]| numbers >= texts.max(1)).collect()
}

/// How many rows of titles, names and units come before the data.
pub(super) fn first_data_row<'a>(rows: &'a [Record]) -> usize {
    let is_numeric = &numeric_columns(rows);
    let numeric_cells =
        |row: &'a Record| row.texts().zip(is_numeric).filter_map(|(text, &numeric)| numeric.then_some(text));
    let count = |row, kind| numeric_cells(row).filter(|text| Kind::of(text) == kind).count();

    // One number may be a title's, as in `Year,2027`.
    let enough = is_numeric.iter().filter(|&&numeric| numeric).count().clamp(1, 2);
    let is_surely_data = |row: &'a Record| {
        row.width() > 1 && (count(row, Kind::Number) >= enough || Kind::of(row.text(0)) == Kind::Number)
    };
    let sure = rows.iter().position(is_surely_data).or_else(|| rows.iter().position(has_number)).unwrap_or(0);

    // The rows just above may be data that failed, or whose slip, such as `4O`, must not pass for a unit.
    let is_known_label = |(column, text): (usize, &str)| {
        is_numeric.get(column) == Some(&false)
            && text.contains(char::is_alphabetic)
            && rows[sure..].iter().any(|row| row.text(column) == text)
    };
    let has_slip = |row: &'a Record| {
        numeric_cells(row).any(is_number_like) || row.texts().enumerate().any(is_known_label)
    };
    let first_heading = rows.iter().position(|row| row.width() >= is_numeric.len()).unwrap_or(sure);
    let is_data = |&i: &usize| {
        rows[i].cells.len() > 1
            && (count(&rows[i], Kind::Text) == 0 || (i > first_heading && has_slip(&rows[i])))
    };
    (0..sure).rev().take_while(is_data).last().unwrap_or(sure)
}
