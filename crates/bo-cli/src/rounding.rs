//! Recognises rows of numbers after a spreadsheet has saved them with the digits that it shows.
//!
//! A cell shows a value if it is that value rounded at the cell's own last digit. Trailing zeros are unknown, since
//! `0.50` is read as 0.5, and by that rule alone `1` would show 0.6. So each column also has a `limit` on the error.

use bo_core::last_place;
use std::collections::BTreeSet;
use std::ops::Range;

/// Whether `cell` is `value`, or a rounding of it that is off by no more than `limit`.
pub(crate) fn shows(cell: f64, value: f64, limit: f64) -> bool {
    let error = (cell - value).abs();
    cell == value || (error.is_finite() && error <= limit && is_within(last_place(cell), error, value))
}

/// Whether a number has so many digits that no other row is likely to have it by chance.
pub(crate) fn is_distinctive(cell: f64) -> bool {
    cell.is_finite() && cell.abs() >= 10f64.powi(last_place(cell)) * 1e3 && cell != 0.0
}

/// Pairs rows of `values` with rows of `cells` that show them, closest first and then in order. Each row is in one pair
/// at most. Only the first columns count, as many as there are `limits`.
///
/// A value has few roundings, so each is looked up among the sorted cells. Comparing every pair of rows would be
/// quadratic.
pub(crate) fn pair(values: &[&[f64]], cells: &[&[f64]], limits: &[f64]) -> Vec<(usize, usize)> {
    if values.is_empty() || cells.is_empty() {
        return Vec::new();
    }
    let index = Index::new(cells, limits);
    let mut candidates = Vec::new();
    for (row, values) in values.iter().enumerate() {
        candidates.extend(index.find(values).into_iter().map(|group| (row, group)));
    }
    candidates.sort_by(|(_, a), (_, b)| a.error.total_cmp(&b.error));
    let mut is_paired = vec![false; values.len()];
    // How many rows of a group are used up, by the place where the group starts.
    let mut used = vec![0; cells.len()];
    let mut pairs = Vec::new();
    for (row, Group { places, .. }) in candidates {
        let place = places.start + used[places.start];
        if !is_paired[row] && place < places.end {
            is_paired[row] = true;
            used[places.start] += 1;
            pairs.push((row, index.order[place]));
        }
    }
    pairs
}

struct Index<'a> {
    cells: &'a [&'a [f64]],
    limits: &'a [f64],
    /// The rows, sorted by their first column, then by their second, and so on.
    order: Vec<usize>,
    /// For each column, the powers of ten at which its cells end.
    last_places: Vec<BTreeSet<i32>>,
}

/// Neighbours in the sorted order that are equal in the columns looked at so far.
struct Group {
    places: Range<usize>,
    /// The sum of their relative errors in those columns.
    error: f64,
}

impl<'a> Index<'a> {
    fn new(cells: &'a [&'a [f64]], limits: &'a [f64]) -> Self {
        let key = |row: usize| &cells[row][..limits.len()];
        let mut order: Vec<_> = (0..cells.len()).collect();
        order.sort_by(|&a, &b| key(a).partial_cmp(key(b)).expect("no cell is NaN"));
        let last_places = |column: usize| {
            let cells = cells.iter().map(|row| row[column]);
            cells.filter(|cell| limits[column] > 0.0 && cell.is_finite()).map(last_place).collect()
        };
        Self { cells, limits, order, last_places: (0..limits.len()).map(last_places).collect() }
    }

    /// The groups of equal rows that show `values`.
    fn find(&self, values: &[f64]) -> Vec<Group> {
        let mut groups = vec![Group { places: 0..self.order.len(), error: 0.0 }];
        for (column, &value) in values[..self.limits.len()].iter().enumerate() {
            let roundings = self.roundings(column, value);
            let mut narrower = Vec::new();
            for group in &groups {
                narrower.extend(roundings.iter().filter_map(|&cell| self.narrow(group, column, cell, value)));
            }
            groups = narrower;
        }
        groups
    }

    /// The part of a group that has `cell` in this column, if any does.
    fn narrow(&self, group: &Group, column: usize, cell: f64, value: f64) -> Option<Group> {
        let rows = &self.order[group.places.clone()];
        let start = group.places.start + rows.partition_point(|&row| self.cells[row][column] < cell);
        let end = group.places.start + rows.partition_point(|&row| self.cells[row][column] <= cell);
        let error = if cell == value { 0.0 } else { ((cell - value) / value).abs() };
        (start < end).then_some(Group { places: start..end, error: group.error + error })
    }

    /// The cells that could show a value in this column.
    fn roundings(&self, column: usize, value: f64) -> Vec<f64> {
        let mut roundings = vec![value];
        for &place in &self.last_places[column] {
            let below = (value / 10f64.powi(place)).floor() as i64;
            for digits in [below, below.saturating_add(1)] {
                // Only parsing gives the very number that a cell with these digits was read as.
                let cell = format!("{digits}e{place}").parse().expect("this is a number");
                if !roundings.contains(&cell) && shows(cell, value, self.limits[column]) {
                    roundings.push(cell);
                }
            }
        }
        roundings
    }
}

/// The power of ten of a number's last digit that is not zero. For zero, that of the units.
fn is_within(place: i32, error: f64, value: f64) -> bool {
    // Spreadsheets cut a number to 15 digits before they round it.
    error <= 0.5 * 10f64.powi(place) + 1e-14 * value.abs()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cell_shows_what_rounds_to_it_within_the_limit() {
        for (cell, value) in [(0.12, 0.1249), (0.13, 0.125), (0.0, -0.004), (1.2e-9, 1.23e-9), (1.0, 0.996)] {
            assert_eq!(pair(&[&[value]], &[&[cell]], &[0.05]), [(0, 0)], "{cell} {value}");
        }
        for (cell, value) in [(0.12, 0.1251), (1.0, 0.6), (0.124, 0.12), (f64::INFINITY, 1.0)] {
            assert_eq!(pair(&[&[value]], &[&[cell]], &[0.05]), [], "{cell} {value}");
        }
    }

    #[test]
    fn the_closest_pairs_go_first_and_no_row_is_used_twice() {
        let values: [&[f64]; 4] = [&[0.14], &[0.101], &[0.302], &[0.301]];
        let cells: [&[f64]; 3] = [&[0.3], &[0.1], &[0.3]];
        assert_eq!(pair(&values, &cells, &[0.05]), [(3, 0), (2, 2), (1, 1)]);
    }
}
