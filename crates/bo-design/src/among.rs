//! Designs for tables and constrained spaces, which choose among uniform feasible points.
//!
//! Moving a cube's points to the nearest feasible ones would instead pile them on the boundary.

use crate::selection::Selection;
use bo_core::Points;
use rand::RngExt;

/// Sixteen candidates for each point of a small design, falling to two for a large one.
fn candidates(selection: &mut Selection) -> Points {
    let count = selection.missing();
    let size = (16 * (count + selection.existing.len())).min(4096).max(2 * count);
    selection.candidates(if count == 0 { 0 } else { size })
}

/// In place of a Latin hypercube: fills every parameter's quantiles evenly, by greedily lowering χ².
pub(crate) fn even_margins(selection: &mut Selection) {
    let (candidates, existing) = (candidates(selection), selection.existing_inside());
    let (len, dim, slices) = (candidates.len(), candidates.dim(), selection.missing() + existing.len());
    // For each slice of each axis, how many candidates and how many points of the design lie in it.
    let (mut sizes, mut used) = (vec![0f32; dim * slices], vec![0f32; dim * slices]);
    let mut cells = vec![0; len * dim];
    for j in 0..dim {
        let mut column: Vec<(f64, usize)> = candidates.iter().map(|point| point[j]).zip(0..).collect();
        column.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let cell = |rank: usize| j * slices + (rank * slices / len.max(1)).min(slices - 1);
        let mut rank = 0;
        for ties in column.chunk_by(|a, b| a.0 == b.0) {
            ties.iter().for_each(|&(_, i)| cells[i * dim + j] = cell(rank));
            sizes[cell(rank)] += ties.len() as f32;
            rank += ties.len();
        }
        for point in &existing {
            used[cell(column.partition_point(|&(u, _)| u < point[j]))] += 1.0;
        }
    }

    let looks = (2_000_000 / (selection.missing() * dim + 1)).clamp(4, 128);
    let mut left: Vec<usize> = (0..len).collect();
    while selection.missing() > 0 && !left.is_empty() {
        let cost =
            |i: usize| cells[i * dim..][..dim].iter().map(|&c| (used[c] + 0.5) / sizes[c]).sum::<f32>();
        let start = selection.rng.random_range(0..left.len());
        let costs = (start..left.len()).chain(0..start).take(looks).map(|at| (cost(left[at]), at));
        let best = left.swap_remove(costs.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(start, |(_, at)| at));
        cells[best * dim..][..dim].iter().for_each(|&cell| used[cell] += 1.0);
        selection.offer(&candidates[best]);
    }
}

/// In place of a Sobol sequence: halves the space into cells of equal volume, and puts a point in each.
pub(crate) fn equal_cells(selection: &mut Selection) {
    let (candidates, existing) = (candidates(selection), selection.existing_inside());
    let (count, mut chosen) = (selection.missing().min(candidates.len()), Vec::new());
    split(&mut candidates.iter().zip(0..).collect::<Vec<_>>(), existing, count, &mut chosen);
    // The candidates' own order is random, and so suits the order of experiments.
    chosen.sort_unstable();
    chosen.into_iter().for_each(|i| _ = selection.offer(&candidates[i]));
}

/// Chooses `count` of a cell's numbered candidates, in the parts of it that have no existing point.
fn split(cell: &mut [(&[f64], usize)], existing: Vec<&[f64]>, count: usize, chosen: &mut Vec<usize>) {
    let total = count + existing.len();
    if count == 0 || total == 1 || count == cell.len() {
        cell.sort_unstable_by_key(|&(_, i)| i);
        return chosen.extend(cell[..count].iter().map(|&(_, i)| i));
    }
    let width = |j: usize| {
        let values = cell.iter().step_by(cell.len().div_ceil(32)).map(|(point, _)| point[j]);
        values.clone().fold(0.0, f64::max) - values.fold(1.0, f64::min)
    };
    let widths = (0..cell[0].0.len()).map(|j| (width(j), j));
    let axis = widths.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |(_, j)| j);

    let middle = (cell.len() * (total / 2) / total).max(1);
    cell.select_nth_unstable_by(middle, |a, b| a.0[axis].total_cmp(&b.0[axis]));
    let (lower, upper) = cell.split_at_mut(middle);
    let (below, above): (Vec<_>, _) = existing.into_iter().partition(|point| point[axis] < upper[0].0[axis]);
    let wanted = (total / 2).saturating_sub(below.len());
    let in_lower = wanted.clamp(count.saturating_sub(upper.len()), count.min(lower.len()));
    split(lower, below, in_lower, chosen);
    split(upper, above, count - in_lower, chosen);
}

/// In place of a maximin hypercube: always takes the candidate that is farthest from all points so far.
pub(crate) fn farthest_first(selection: &mut Selection) {
    let candidates = candidates(selection);
    let features = selection.space.features();
    let embedded = features.of_all(&candidates);
    let mut gaps: Vec<(f64, usize)> = (0..candidates.len()).map(|i| (f64::INFINITY, i)).collect();
    let narrow = |gaps: &mut [(f64, usize)], point: &[f64]| {
        gaps.iter_mut().for_each(|(gap, i)| *gap = gap.min(features.squared_distance(&embedded[*i], point)));
    };
    features.of_all(selection.existing).iter().for_each(|point| narrow(&mut gaps, point));
    while selection.missing() > 0
        && let Some(at) = (0..gaps.len()).max_by(|&a, &b| gaps[a].0.total_cmp(&gaps[b].0))
    {
        let (_, farthest) = gaps.swap_remove(at);
        selection.offer(&candidates[farthest]);
        narrow(&mut gaps, &embedded[farthest]);
    }
}
