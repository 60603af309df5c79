//! The points that are chosen without a model.

use super::evidence::Evidence;
use super::turn::Turn;
use crate::{Context, Design, Points, Result};

/// The number of trials in the first design. The bowl lets the model work from very few.
pub(super) fn size(dim: usize) -> usize {
    4 + dim.min(12) / 2
}

/// A point near the centre, and then a maximin Latin hypercube in the middle of the box.
///
/// The rim holds most of a cube's volume, yet users tend to set bounds around where they expect the optimum. The
/// model goes to the rim when the results point there.
pub(super) fn design_point(context: &Context) -> Result<Vec<f64>> {
    let (space, index) = (context.space, context.history.len());
    let (none, seed) = (Points::new(space.dim()), context.seed.derive("design"));
    let design = Design::MaximinLatinHypercube.generate(space, size(space.dim()), &none, seed)?;
    let Some(point) = design.iter().nth(index) else { return context.random_point() };
    // Under constraints, the cube's centre may be far from the feasible set's.
    let centre = |j: usize| {
        if space.is_product() { 0.5 } else { design.iter().map(|x| x[j]).sum::<f64>() / design.len() as f64 }
    };
    let share = if index == 0 { 0.05 } else { 0.65 };
    let pulled = |j: usize| {
        if space.parameters()[j].is_categorical() {
            point[j]
        } else {
            centre(j) + share * (point[j] - centre(j))
        }
    };
    Ok((0..space.dim()).map(pulled).collect())
}

/// Of some random points that are not expected to fail, the one furthest from every recent trial.
pub(super) fn furthest_point(turn: &Turn, evidence: &Evidence) -> Result<Vec<f64>> {
    let Turn { context, hazard, .. } = turn;
    let mut rng = context.step_seed("furthest").rng();
    let recent = || context.history.trials.iter().rev().take(1000);
    let room = |point: &[f64]| {
        recent().map(|trial| evidence.distance(point, &trial.point)).fold(f64::INFINITY, f64::min)
    };
    let is_safe = |point: &Vec<f64>| !hazard.as_ref().is_some_and(|hazard| hazard.contains(point));
    let candidates =
        (0..32).map(|_| context.space.sample(&mut rng)).filter(is_safe).map(|point| (room(&point), point));
    candidates
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map_or_else(|| context.random_point(), |(_, point)| Ok(point))
}
