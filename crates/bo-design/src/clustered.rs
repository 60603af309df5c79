//! Well-spread points with small clusters among them.

use crate::error::check_limit;
use crate::selection::Selection;
use crate::{Design, Error, Result, maximin};
use bo_core::{Points, Seed};
use rand::RngExt;

/// How many points join each centre, where there are centres enough.
const NEIGHBOURS: usize = 3;

pub(crate) fn fill(selection: &mut Selection, share: f64, radius: f64) -> Result<()> {
    for (name, value) in [("share", share), ("radius", radius)] {
        if !(0.0..=1.0).contains(&value) {
            return Err(Error::Setting { name, value });
        }
    }
    let (space, existing, count) = (selection.space, selection.existing, selection.missing());
    let local = ((share * count as f64).round() as usize).min(count.saturating_sub(1));
    let rows = if space.is_product() { None } else { space.enumerate(2_000_000) };
    if let Some(rows) = &rows {
        let limit = 4_000_000_000 / rows.as_flat().len().max(1);
        check_limit("clustered points in a table of this size", local, limit)?;
    }

    let is_small = count - local + existing.len() <= maximin::limit(space.dim());
    let spread = if is_small { Design::MaximinLatinHypercube } else { Design::LatinHypercube };
    let spread = spread.generate(space, count - local, existing, Seed::new(selection.rng.random()))?;
    spread.iter().for_each(|point| _ = selection.offer(point));

    let centres = spread.iter().take(local.div_ceil(NEIGHBOURS)).cycle().take(local);
    match rows {
        Some(rows) => add_nearest_rows(selection, centres, &rows),
        None => centres.for_each(|centre| add_neighbour(selection, centre, radius)),
    }
    Ok(())
}

/// Steps from the centre toward a random feasible point, which keeps within linear constraints.
fn add_neighbour(selection: &mut Selection, centre: &[f64], radius: f64) {
    let space = selection.space;
    let is_ordered = |j: &usize| !space.parameters()[*j].is_categorical();
    // Where the parameters are discrete, the nearest free point may be farther off than the radius.
    let mut reach = radius.max(1e-9);
    while reach < 2.0 {
        let target = space.sample(&mut selection.rng);
        let ordered = || (0..space.dim()).filter(is_ordered);
        let distance = ordered().map(|j| (target[j] - centre[j]).abs()).fold(0.0, f64::max);
        let step = (selection.rng.random_range(0.25..1.0) * reach / distance).min(1.0);
        let mut point = centre.to_vec();
        ordered().for_each(|j| point[j] += step * (target[j] - centre[j]));
        space.snap(&mut point);
        if selection.offer(&point) {
            return;
        }
        reach *= 1.5;
    }
    // Only another label is left to make it new.
    let mut point = centre.to_vec();
    for _ in 0..16 {
        point[selection.rng.random_range(0..centre.len())] = selection.rng.random();
        space.snap(&mut point);
        if selection.offer(&point) {
            return;
        }
    }
}

fn add_nearest_rows<'a>(selection: &mut Selection, centres: impl Iterator<Item = &'a [f64]>, rows: &Points) {
    let features = selection.space.features();
    let embedded = features.of_all(rows);
    let mut free: Vec<usize> = (0..rows.len()).filter(|&i| !selection.taken.contains(&rows[i])).collect();
    for centre in &features.of_all(centres) {
        let distances = free.iter().map(|&i| features.squared_distance(&embedded[i], centre)).enumerate();
        if let Some((at, _)) = distances.min_by(|a, b| a.1.total_cmp(&b.1)) {
            selection.offer(&rows[free.swap_remove(at)]);
        }
    }
}
