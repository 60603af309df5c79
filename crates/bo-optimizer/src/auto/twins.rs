//! Telling noise from rugged ground, by results at all but the same point.
//!
//! A model cannot tell them apart, yet they call for opposite searches: fine structure rewards a closer look, while
//! noise is beaten only by points that are far enough apart for their difference to show.

use super::evidence::{Evidence, sorted_by};
use crate::Context;
use crate::geometry::dot;

/// How far a twin lies from its original, in the unit cube.
const OFFSET: f64 = 1e-5;
/// Twins that differ by this share of the first results' spread would need a slope 100 times the usual one, or more.
const DISAGREEMENT: f64 = 2e-3;

/// What twins say about an objective.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Noise {
    Unknown,
    Negligible,
    Present,
}

impl Noise {
    pub fn of(evidence: &Evidence) -> Self {
        let Evidence { points, losses, .. } = evidence;
        // Twins are neighbours along any direction. Along one with irrational slopes, little else lies between them.
        let direction: Vec<f64> = (0..points.dim()).map(|j| ((j + 1) as f64).sin()).collect();
        let along = sorted_by(0..losses.len(), |i| dot(&direction, &points[i]));
        let twins = along.windows(2).filter(|pair| are_twins(evidence, &points[pair[0]], &points[pair[1]]));
        let mut differences: Vec<f64> = twins.map(|pair| (losses[pair[0]] - losses[pair[1]]).abs()).collect();
        differences.sort_by(f64::total_cmp);

        let first = sorted_by(0..losses.len().min(points.dim() + 5), |i| losses[i]);
        let spread = first.get(first.len() / 2).map_or(1.0, |&median| losses[median].max(1.0));
        // The lower quartile, since a search that ends at a cliff leaves many twins astride it.
        match differences.get(differences.len() / 4) {
            None => Self::Unknown,
            Some(&difference) if difference > DISAGREEMENT * spread => Self::Present,
            Some(_) => Self::Negligible,
        }
    }
}

/// A twin of the best result, unless the space has no room for one, or one is under way or has failed.
pub(super) fn of_best(context: &Context, evidence: &Evidence) -> Option<Vec<f64>> {
    let best = &evidence.points[evidence.ranked[0]];
    let mut open = context.history.trials.iter().filter(|trial| trial.outcome.value().is_none());
    if open.any(|trial| are_twins(evidence, best, &trial.point)) {
        return None;
    }
    let twin_along = |j: usize| {
        let mut twin = best.to_vec();
        twin[j] += OFFSET.copysign(0.5 - best[j]);
        context.space.snap(&mut twin);
        twin
    };
    (0..best.len())
        .map(twin_along)
        .find(|twin| are_twins(evidence, best, twin) && !context.taken.contains(twin))
}

fn are_twins(evidence: &Evidence, a: &[f64], b: &[f64]) -> bool {
    evidence.distance(a, b) <= (2.0 * OFFSET).powi(2)
}
