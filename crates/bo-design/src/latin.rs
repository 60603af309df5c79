//! Latin hypercubes.

use crate::selection::Selection;
use rand::RngExt;
use rand::seq::SliceRandom;
use std::collections::HashMap;

/// Adds the points of a hypercube. One that is a repeat trades coordinates with later ones until it is new.
pub(crate) fn offer(selection: &mut Selection, mut columns: Vec<Vec<f64>>) {
    const TRADES: usize = 32;
    let (count, mut point) = (selection.missing(), vec![0.0; columns.len()]);
    for i in 0..count {
        for _ in 0..TRADES {
            point.iter_mut().zip(&columns).for_each(|(u, column)| *u = column[i]);
            if selection.offer(&point) {
                break;
            }
            columns[selection.rng.random_range(0..point.len())].swap(i, selection.rng.random_range(i..count));
        }
    }
}

/// The missing points, as a column for each parameter, in slices that the existing ones leave empty.
pub(crate) fn hypercube(selection: &mut Selection) -> Vec<Vec<f64>> {
    let (space, count) = (selection.space, selection.missing());
    let inside = selection.existing_inside();
    let (slices, rng) = (count + inside.len(), &mut selection.rng);

    // One offset for all the slices of a discrete parameter uses its levels equally often, to within one.
    let offsets: Vec<Option<f64>> = (0..space.dim()).map(|j| space.levels(j).map(|_| rng.random())).collect();
    let mut columns = vec![vec![0.0; slices]; space.dim()];
    let mut point = vec![0.0; space.dim()];
    for slice in 0..slices {
        for (u, offset) in point.iter_mut().zip(&offsets) {
            *u = (slice as f64 + offset.unwrap_or_else(|| rng.random())) / slices as f64;
        }
        space.snap(&mut point);
        columns.iter_mut().zip(&point).for_each(|(column, &u)| column[slice] = u);
    }

    for (j, column) in columns.iter_mut().enumerate() {
        if !inside.is_empty() {
            *column = vacant(column, inside.iter().map(|point| point[j]));
        }
        column.shuffle(rng);
        column.truncate(count);
    }
    columns
}

/// The slices' values, less one for each `used` value: an equal one, or else that of the slice it lies in.
fn vacant(values: &[f64], used: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut is_vacant = vec![true; values.len()];
    let mut next_equal = HashMap::new();
    for u in used {
        let next =
            next_equal.entry(u.to_bits()).or_insert_with(|| values.partition_point(|&value| value < u));
        if values.get(*next) == Some(&u) {
            is_vacant[*next] = false;
            *next += 1;
        } else {
            is_vacant[((u * values.len() as f64) as usize).min(values.len() - 1)] = false;
        }
    }
    values.iter().zip(is_vacant).filter_map(|(&value, is_vacant)| is_vacant.then_some(value)).collect()
}
