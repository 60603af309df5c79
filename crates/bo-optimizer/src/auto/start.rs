//! The points that are chosen without a model.

use crate::model::Success;
use crate::utility::Utility;
use crate::{Context, Design, Points, Result};

/// The number of trials in the first design. The bowl lets the model work from very few.
pub(super) fn size(context: &Context) -> usize {
    // With limits, even a rough model finds acceptable points sooner than a design does.
    let least = if context.outputs.plain_goal().is_some() { 4 } else { 3 };
    least + context.space.dim().min(12) / 2
}

/// A point near the centre, and then a maximin Latin hypercube in the middle of the box.
///
/// The rim holds most of a cube's volume, yet users tend to set bounds around where they expect the optimum. The
/// model goes to the rim when the results point there.
pub(super) fn design_point(context: &Context) -> Result<Vec<f64>> {
    let (space, index) = (context.space, context.history.len());
    let (none, seed) = (Points::new(space.dim()), context.seed.derive("design"));
    let design = Design::MaximinLatinHypercube.generate(space, size(context), &none, seed)?;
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

/// Of some random points, the one furthest from every recent trial, weighed by its chance of success.
pub(super) fn furthest_point(context: &Context, success: Option<&Success>) -> Result<Vec<f64>> {
    let Context { space, history, .. } = *context;
    let features = space.features();
    let mut rng = context.step_seed("furthest").rng();
    let candidates = Points::from_rows(space.dim(), (0..32).map(|_| space.sample(&mut rng)))?;
    let recent = features.of_all(history.points().skip(history.len().saturating_sub(1000)));
    let room = |point: &[f64]| {
        recent.iter().map(|trial| features.squared_distance(point, trial)).fold(f64::INFINITY, f64::min)
    };
    let rooms = features.of_all(&candidates).iter().map(room).collect::<Vec<_>>();
    let scores = rooms.into_iter().zip(success.scores(&candidates)?).map(|(room, safety)| room.ln() + safety);
    let best = candidates.iter().zip(scores).max_by(|a, b| a.1.total_cmp(&b.1));
    best.map_or_else(|| context.random_point(), |(point, _)| Ok(point.to_vec()))
}
