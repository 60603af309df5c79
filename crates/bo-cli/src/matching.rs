//! Finds an evaluation's row again, after the user has sorted the table or a spreadsheet has rounded it.

use crate::journal::Entry;
use bo_core::{History, Outcome, Space, Trial};
use bo_io::ResultTable;

/// Puts a result into the row that waits for it, or into a new one.
pub(crate) fn place(table: &mut ResultTable, entry: &Entry, space: &Space) {
    match pending_row(table.history(), &entry.point, space, &[]) {
        Some(row) => table.set_outcome(row, entry.outcome.clone()),
        None => table.push(&entry.point, entry.outcome.clone()),
    }
}

/// A row at the very same point counts whatever its result, since the user may have corrected that.
pub(crate) fn is_present(history: &History, entry: &Entry, space: &Space) -> bool {
    let has_result = |row: &Trial| match row.outcome.value().zip(entry.outcome.value()) {
        Some((shown, value)) => is_rounding(shown, value),
        None => row.outcome == entry.outcome,
    };
    let is_copy = |row: &&Trial| has_result(row) && shows(&row.point, &entry.point, space);
    let is_known = history.points().any(|point| point == entry.point);
    let count = if is_known {
        finished_at(history, &entry.point)
    } else {
        history.trials.iter().filter(is_copy).count()
    };
    count > entry.replicate
}

pub(crate) fn finished_at(history: &History, point: &[f64]) -> usize {
    history.trials.iter().filter(|row| row.outcome != Outcome::Pending && row.point == point).count()
}

/// The row that waits for the result at `point`, other than the `taken` ones.
pub(crate) fn pending_row(history: &History, point: &[f64], space: &Space, taken: &[usize]) -> Option<usize> {
    let rows = history.trials.iter().enumerate();
    let mut rows = rows.filter(|(i, row)| row.outcome == Outcome::Pending && !taken.contains(i));
    let exact = rows.clone().find(|(_, row)| row.point == point);
    exact.or_else(|| rows.find(|(_, row)| shows(&row.point, point, space))).map(|(i, _)| i)
}

fn shows(cells: &[f64], point: &[f64], space: &Space) -> bool {
    cells.iter().zip(point).zip(space.parameters()).all(|((&cell, &value), parameter)| {
        cell == value || (parameter.is_continuous() && is_rounding(cell, value))
    })
}

/// Spreadsheets keep six digits or more by default. A coarser number may be another run's, and to have
/// a result twice is better than to lose it.
fn is_rounding(shown: f64, value: f64) -> bool {
    let error = (shown - value).abs();
    error <= 1e-5 * value.abs() && {
        let text = format!("{:e}", shown.abs());
        let (digits, exponent) = text.split_once('e').unwrap_or_default();
        let last_digit = exponent.parse().unwrap_or(0) - digits.len().saturating_sub(2) as i32;
        // They cut a number to 15 digits before they round it.
        error <= 0.5 * 10f64.powi(last_digit) + 1e-14 * value.abs()
    }
}
