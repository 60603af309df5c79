//! The part of a history that the default strategy learns from.

use crate::geometry::distance;
use crate::strategy::is_within_reach;
use crate::{Context, Points};
use bo_core::Parameter;

/// The items in ascending order of their keys; equals keep their order.
pub(crate) fn sorted_by(items: impl IntoIterator<Item = usize>, key: impl Fn(usize) -> f64) -> Vec<usize> {
    let mut keyed: Vec<_> = items.into_iter().map(|i| (key(i), i)).collect();
    keyed.sort_by(|a, b| a.0.total_cmp(&b.0));
    keyed.into_iter().map(|(_, i)| i).collect()
}

/// At most `limit` of `ranked`: the first half of that many, and the others evenly from the rest.
pub(crate) fn best_and_spread(ranked: Vec<usize>, limit: usize) -> Vec<usize> {
    if ranked.len() <= limit {
        return ranked;
    }
    let (best, rest) = ranked.split_at(limit / 2);
    let count = limit - best.len();
    best.iter().copied().chain((0..count).map(|i| rest[(2 * i + 1) * rest.len() / (2 * count)])).collect()
}

/// The results so far.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Evidence {
    pub points: Points,
    /// The losses less the least one, in units of the progress made since the first few results.
    pub losses: Vec<f64>,
    /// Indices of the results, best first.
    pub ranked: Vec<usize>,
    pub is_label: Vec<bool>,
}

impl Evidence {
    pub fn new(context: &Context) -> Self {
        let dim = context.space.dim();
        let (mut points, mut losses) = (Points::new(dim), Vec::new());
        for (point, loss) in context.history.results().filter(|(point, _)| is_within_reach(point)) {
            points.push(point);
            // Halves, so that the difference of two finite numbers is finite.
            losses.push(loss / 2.0);
        }
        let ranked = sorted_by(0..losses.len(), |i| losses[i]);
        let least = ranked.first().map_or(0.0, |&i| losses[i]);
        let first = sorted_by(0..losses.len().min(dim + 3), |i| losses[i]);
        let mut excesses = first.iter().chain(&ranked).map(|&i| losses[i] - least);
        let progress = excesses.find(|&excess| excess > 0.0).unwrap_or(1.0);
        // Single precision hides the rounding errors that come with a change of units, which a fit would amplify.
        losses.iter_mut().for_each(|loss| *loss = f64::from(((*loss - least) / progress).min(1e30) as f32));
        let is_label = context.space.parameters().iter().map(Parameter::is_categorical).collect();
        Self { points, losses, ranked, is_label }
    }

    /// Whether there are three results, not all the same.
    pub fn can_be_modelled(&self) -> bool {
        self.losses.len() >= 3 && self.losses.iter().any(|&loss| loss > 0.0)
    }

    pub fn distance(&self, a: &[f64], b: &[f64]) -> f64 {
        distance(&self.is_label, a, b)
    }

    /// Whether the latest result is one of the three nearest to the best.
    pub fn ends_next_to_best(&self) -> bool {
        let to_best = |point| self.distance(point, &self.points[self.ranked[0]]);
        let latest = to_best(&self.points[self.points.len() - 1]);
        self.points.iter().filter(|point| to_best(point) < latest).nth(3).is_none()
    }

    /// Up to `limit` results for the global model, best first.
    ///
    /// A result that a better one matches closely in both place and value is left out: the crowd at an optimum
    /// would make the model fit that optimum's fine detail instead of the landscape. The latest results always
    /// stay, or a step that learnt nothing would be repeated.
    pub fn overview(&self, limit: usize) -> Vec<usize> {
        const LATEST: usize = 5;
        const SAME_PLACE: f64 = 0.003;
        const SAME_VALUE: f64 = 0.02;
        let (latest, radius) =
            (self.losses.len().saturating_sub(LATEST), SAME_PLACE.powi(2) * self.points.dim() as f64);
        let mut kept: Vec<usize> = Vec::new();
        for &i in self.ranked.iter().filter(|&&i| i < latest) {
            let mut alike =
                kept.iter().rev().take(limit).take_while(|&&j| self.losses[i] - self.losses[j] < SAME_VALUE);
            if !alike.any(|&j| self.distance(&self.points[i], &self.points[j]) < radius) {
                kept.push(i);
            }
        }
        sorted_by(best_and_spread(kept, limit - LATEST).into_iter().chain(latest..self.losses.len()), |i| {
            self.losses[i]
        })
    }
}
