//! The part of a history that a model learns from.

use crate::order::{evenly, quantile, sorted_by};
use crate::scale::Scale;
use crate::{History, Points, Space};
use bo_core::Features;

/// Results, in the order of their trials.
#[derive(Debug, Clone)]
pub(crate) struct Observations {
    /// The place of each in the history.
    pub trials: Vec<usize>,
    pub features: Points,
    pub losses: Vec<f64>,
}

impl Observations {
    /// The results of the given trials, of which those without one are left out.
    pub fn new(space: &Space, history: &History, trials: impl IntoIterator<Item = usize>) -> Self {
        let result = |trial: usize| Some((trial, history.trials[trial].outcome.value()?));
        let (trials, losses): (Vec<_>, _) = trials.into_iter().filter_map(result).unzip();
        let features = space.features().of_all(trials.iter().map(|&trial| &*history.trials[trial].point));
        Self { trials, features, losses }
    }

    pub fn len(&self) -> usize {
        self.losses.len()
    }

    pub fn select(&self, indices: &[usize]) -> Self {
        Self {
            trials: indices.iter().map(|&i| self.trials[i]).collect(),
            features: self.features.select(indices.iter().copied()),
            losses: indices.iter().map(|&i| self.losses[i]).collect(),
        }
    }

    /// All but the results of these trials.
    pub fn without(&self, trials: &[usize]) -> Self {
        let mut trials = trials.to_vec();
        trials.sort_unstable();
        let is_kept = |i: &usize| trials.binary_search(&self.trials[*i]).is_err();
        self.select(&(0..self.len()).filter(is_kept).collect::<Vec<_>>())
    }

    /// The index of the best; the earliest among equals.
    pub fn best(&self) -> Option<usize> {
        (0..self.len()).min_by(|&a, &b| self.losses[a].total_cmp(&self.losses[b]))
    }

    /// The least and the worst loss.
    pub fn range(&self) -> (f64, f64) {
        self.losses
            .iter()
            .fold((f64::MAX, f64::MIN), |(least, worst), &loss| (least.min(loss), worst.max(loss)))
    }

    /// Their indices, best first.
    pub fn ranked(&self) -> Vec<usize> {
        sorted_by(0..self.len(), |i| self.losses[i])
    }

    /// Whether there are three results, not all the same.
    pub fn can_be_modelled(&self) -> bool {
        self.len() >= 3 && self.losses.iter().any(|&loss| loss != self.losses[0])
    }

    /// The gain from the best of the first few results to the best of all: the yardstick for small differences.
    /// If there is none, it is the gap to the next of those.
    pub fn progress(&self) -> f64 {
        let scale = Scale::of(&self.losses);
        let first = &self.losses[..self.len().min(self.features.dim() + 3)];
        let least_excess = |losses: &[f64]| {
            losses.iter().map(|&loss| scale.apply(loss)).filter(|&excess| excess > 0.0).reduce(f64::min)
        };
        scale.unit() * least_excess(first).or_else(|| least_excess(&self.losses)).unwrap_or(1.0)
    }

    /// How far a typical one of the first results, which cover the space, is from the best of all.
    pub fn spread(&self) -> f64 {
        let scale = Scale::of(&self.losses);
        let mut first = self.losses[..self.len().min(self.features.dim() + 5)].to_vec();
        (scale.unit() * scale.apply(quantile(&mut first, 0.5))).max(self.progress())
    }

    /// Leaves out each result that a better one matches closely in both place and value. The crowd at an optimum
    /// would make a model fit that optimum's fine detail instead of the landscape.
    ///
    /// The latest results stay, or a step that learnt nothing would be repeated.
    pub fn without_crowds(&self, features: &Features) -> Self {
        const SAME_PLACE: f64 = 0.003;
        const SAME_VALUE: f64 = 0.02;
        const COMPARISONS: usize = 250;
        let latest = self.len().saturating_sub(LATEST);
        let radius = SAME_PLACE.powi(2) * features.dim() as f64;
        let tolerance = SAME_VALUE * self.progress();
        let mut kept: Vec<usize> = Vec::new();
        for i in self.ranked().into_iter().filter(|&i| i < latest) {
            let better = kept.iter().rev().take(COMPARISONS);
            let mut alike = better.take_while(|&&j| self.losses[i] - self.losses[j] < tolerance);
            if !alike.any(|&j| features.squared_distance(&self.features[i], &self.features[j]) < radius) {
                kept.push(i);
            }
        }
        kept.extend(latest..self.len());
        kept.sort_unstable();
        self.select(&kept)
    }
}

/// So many of the latest trials are always modelled.
const LATEST: usize = 5;

/// The indices of at most `limit` of `points`: the latest, those of least `remoteness`, and an even share of the others.
///
/// The choice looks at no result, since a model of the lucky ones would promise too much.
pub(crate) fn thinned(points: &Points, remoteness: impl Fn(&[f64]) -> f64, limit: usize) -> Vec<usize> {
    const NEAREST: usize = 125;
    if points.len() <= limit {
        return (0..points.len()).collect();
    }
    let latest = points.len() - LATEST;
    let mut kept = sorted_by(0..latest, |i| remoteness(&points[i]));
    let mut others = kept.split_off(NEAREST.min(limit / 2));
    others.sort_unstable();
    kept.extend(latest..points.len());
    kept.extend(evenly(&others, limit - kept.len()));
    kept.sort_unstable();
    kept
}
