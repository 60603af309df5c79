//! Trials that test the results, rather than seek a better one.

use super::search::SMALL_SPACE;
use crate::model::{Fit, Mode, Noise, evident_noise};
use crate::order::sorted_by;
use crate::{Context, Outcome, Result, Space};
use bo_core::PointSet;

/// The mode under the prior for noise, if no replicate has settled the matter and the results do not fit without.
pub(super) fn likely_noise(context: &Context, fit: &Fit) -> Result<Option<Mode>> {
    /// A search that is making progress cannot spare a trial to find out.
    const STALL: usize = 2;
    let stall = fit.observations.best().map_or(0, |best| fit.observations.len() - 1 - best);
    match &fit.mode {
        Some(mode) if fit.noise == Noise::Unknown && stall >= STALL && !is_small(context.space) => {
            evident_noise(mode)
        }
        _ => Ok(None),
    }
}

/// A small space has no trial to spare for a replicate, and a candidate may be used up.
pub(super) fn is_small(space: &Space) -> bool {
    space.candidates().is_some() || space.enumerate(SMALL_SPACE).is_some()
}

/// The first of the `trials` that can be repeated, unless some trial has been.
pub(super) fn replicate(context: &Context, mut trials: impl Iterator<Item = usize>) -> Option<usize> {
    let Context { space, history, .. } = *context;
    let mut seen = PointSet::default();
    if !history.points().all(|point| seen.insert(point)) {
        return None;
    }
    trials.find(|&trial| space.contains(&history.trials[trial].point))
}

/// A point next to a result that is too good to be trusted, unless one has been tried since.
///
/// If that result is the tip of a narrow peak, its neighbour bears it out, and the model takes both in.
pub(super) fn beside_stray(context: &Context, fit: &Fit) -> Option<Vec<f64>> {
    /// How far the point goes toward the nearest trial.
    const SHARES: [f64; 3] = [0.1, 0.3, 0.6];
    let Context { space, history, taken, .. } = *context;
    let (least, _) = fit.observations.range();
    let is_tempting = |outcome: &Outcome| outcome.value().is_some_and(|loss| loss < least);
    let stray = fit.strays.iter().copied().find(|&trial| is_tempting(&history.trials[trial].outcome))?;

    let features = space.features().of_all(history.points());
    let distance = |trial: usize| space.features().squared_distance(&features[trial], &features[stray]);
    let nearest = sorted_by((0..history.len()).filter(|&trial| trial != stray), distance)[0];
    if nearest > stray {
        return None;
    }
    let between = |share: f64| {
        let ends = history.trials[stray].point.iter().zip(&history.trials[nearest].point);
        let moved = |((from, to), parameter): ((&f64, &f64), &crate::Parameter)| {
            if parameter.is_categorical() { *from } else { from + share * (to - from) }
        };
        let mut point: Vec<f64> = ends.zip(space.parameters()).map(moved).collect();
        space.snap(&mut point);
        point
    };
    let is_nearer = |point: &Vec<f64>| {
        space.features().squared_distance(&space.features().of(point), &features[stray]) < distance(nearest)
    };
    SHARES.into_iter().map(between).find(|point| !taken.contains(point) && is_nearer(point))
}
