//! Latin hypercubes.

use crate::selection::Selection;
use bo_core::Points;
use rand::RngExt;
use rand::seq::SliceRandom;
use std::collections::HashMap;

pub(crate) fn fill(selection: &mut Selection) {
    for point in &hypercube(selection) {
        selection.offer(point);
    }
}

/// The missing points, in the slices that the existing ones leave empty. They may repeat.
fn hypercube(selection: &mut Selection) -> Points {
    let (space, count) = (selection.space, selection.missing());
    let is_inside = |point: &&[f64]| point.iter().all(|u| (0.0..=1.0).contains(u));
    let inside: Vec<_> = selection.existing.iter().filter(is_inside).collect();
    let (slices, rng) = (count + inside.len(), &mut selection.rng);

    // One offset for all the slices of a discrete parameter uses its levels equally often, to within one.
    let offsets: Vec<Option<f64>> = (0..space.dim()).map(|j| space.levels(j).map(|_| rng.random())).collect();
    let mut columns = vec![Vec::with_capacity(slices); space.dim()];
    let mut point = vec![0.0; space.dim()];
    for slice in 0..slices {
        for (u, offset) in point.iter_mut().zip(&offsets) {
            *u = (slice as f64 + offset.unwrap_or_else(|| rng.random())) / slices as f64;
        }
        space.snap(&mut point);
        columns.iter_mut().zip(&point).for_each(|(column, &u)| column.push(u));
    }

    for (j, column) in columns.iter_mut().enumerate() {
        if !inside.is_empty() {
            *column = vacant(column, inside.iter().map(|point| point[j]));
        }
        column.shuffle(rng);
    }
    let mut points = Points::new(space.dim());
    for i in 0..count {
        point.iter_mut().zip(&columns).for_each(|(u, column)| *u = column[i]);
        points.push(&point);
    }
    points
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
