//! The points that are chosen without a model.

use crate::model::Success;
use crate::utility::Utility;
use crate::{Context, Design, Points, Result};

/// The number of trials in the first design. Even a rough model finds good points sooner than a design does.
pub(super) fn size(context: &Context) -> usize {
    3 + context.space.dim().min(12) / 2
}

/// A point of a maximin Latin hypercube.
///
/// A list of candidates is cut into parts of equal size instead, since points far from each other would be its extremes.
pub(super) fn design_point(context: &Context) -> Result<Vec<f64>> {
    /// Most of the rim fails some limit. So a lone objective with limits starts in this share of each range.
    const MIDDLE: f64 = 0.65;
    let Context { space, history, outputs, seed, .. } = *context;
    let is_list = space.candidates().is_some();
    let design = if is_list { Design::Sobol } else { Design::MaximinLatinHypercube };
    let design = design.generate(space, size(context), &Points::new(space.dim()), seed.derive("design"))?;
    let Some(point) = design.iter().nth(history.len()) else { return context.random_point() };
    if is_list || outputs.has_front() || !outputs.has_limits() {
        return Ok(point.to_vec());
    }
    let pulled = |j: usize| {
        // Under constraints, the cube's centre may be far from the feasible set's.
        let centre = design.iter().map(|x| x[j]).sum::<f64>() / design.len() as f64;
        if space.parameters()[j].is_categorical() { point[j] } else { centre + MIDDLE * (point[j] - centre) }
    };
    Ok((0..space.dim()).map(pulled).collect())
}

/// Of some random points, the one furthest from every recent trial, weighed by its chance of success.
pub(super) fn furthest_point(context: &Context, success: Option<&Success>) -> Result<Vec<f64>> {
    let Context { space, history, .. } = *context;
    let features = space.features();
    let mut rng = context.step_seed("furthest").rng();
    let mut candidates = Points::from_rows(space.dim(), (0..32).map(|_| space.sample(&mut rng)))?;
    // Fronts tend to end on the cube's faces.
    for point in candidates.iter_mut().filter(|_| context.outputs.has_front() && space.candidates().is_none())
    {
        point.iter_mut().for_each(|x| *x = 0.5 + 1.3 * (*x - 0.5));
        space.snap(point);
    }
    let recent = features.of_all(history.points().skip(history.len().saturating_sub(1000)));
    let room = |point: &[f64]| {
        recent.iter().map(|trial| features.squared_distance(point, trial)).fold(f64::INFINITY, f64::min)
    };
    let rooms = features.of_all(&candidates).iter().map(room).collect::<Vec<_>>();
    let scores = rooms.into_iter().zip(success.scores(&candidates)?).map(|(room, safety)| room.ln() + safety);
    let best = candidates.iter().zip(scores).max_by(|a, b| a.1.total_cmp(&b.1));
    best.map_or_else(|| context.random_point(), |(point, _)| Ok(point.to_vec()))
}
