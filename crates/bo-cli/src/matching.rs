//! Finds an evaluation's row again, after the user has sorted the table or a spreadsheet has rounded it.

use crate::journal::Entry;
use bo_core::{History, Outcome, Space, Trial};
use bo_io::ResultTable;

/// Puts a result into the table, unless it is there. Returns whether it was missing.
pub(crate) fn restore(table: &mut ResultTable, entry: &Entry, space: &Space) -> bool {
    if is_present(table.history(), entry, space) {
        return false;
    }
    match pending_row(table.history(), &entry.point, space, &[]) {
        Some(row) => table.set_outcome(row, entry.outcome),
        None => table.push(&entry.point, entry.outcome),
    }
    true
}

/// A row at the very same point counts whatever its result, since the user may have corrected that.
pub(crate) fn is_present(history: &History, entry: &Entry, space: &Space) -> bool {
    let has_result = |row: &Trial| match (row.outcome, entry.outcome) {
        (Outcome::Value(shown), Outcome::Value(value)) => is_rounding(shown, value),
        (shown, outcome) => shown == outcome,
    };
    let is_copy = |row: &&Trial| has_result(row) && shows(&row.point, &entry.point, space, 0.5);
    let rounded = || history.trials.iter().filter(|row| row.point != entry.point).filter(is_copy).count();
    let exact = finished_at(history, &entry.point);
    exact > entry.replicate || exact + rounded() > entry.replicate
}

pub(crate) fn finished_at(history: &History, point: &[f64]) -> usize {
    history.trials.iter().filter(|row| row.outcome != Outcome::Pending && row.point == point).count()
}

/// The row that waits for the result at `point`, other than the `taken` ones.
pub(crate) fn pending_row(history: &History, point: &[f64], space: &Space, taken: &[usize]) -> Option<usize> {
    let rows = history.trials.iter().enumerate();
    let mut rows = rows.filter(|(i, row)| row.outcome == Outcome::Pending && !taken.contains(i));
    // With no result to compare, only the six digits or more that a spreadsheet keeps by default will do.
    let exact = rows.clone().find(|(_, row)| row.point == point);
    exact.or_else(|| rows.find(|(_, row)| shows(&row.point, point, space, 1e-5))).map(|(i, _)| i)
}

/// Whether a row's cells are the point's values, or roundings that changed them by at most this share.
fn shows(cells: &[f64], point: &[f64], space: &Space, share: f64) -> bool {
    let pairs = || cells.iter().zip(point);
    pairs().all(|(cell, value)| (cell - value).abs() <= share * value.abs())
        && pairs().zip(space.parameters()).all(|((&cell, &value), parameter)| {
            cell == value || (parameter.is_continuous() && is_rounding(cell, value))
        })
}

fn is_rounding(shown: f64, value: f64) -> bool {
    let error = (shown - value).abs();
    error <= 0.5 * value.abs() && {
        let text = format!("{:e}", shown.abs());
        let (digits, exponent) = text.split_once('e').unwrap_or_default();
        let last_digit = exponent.parse().unwrap_or(0) - digits.len().saturating_sub(2) as i32;
        // Spreadsheets cut a number to 15 digits before they round it.
        error <= 0.5 * 10f64.powi(last_digit) + 1e-14 * value.abs()
    }
}
