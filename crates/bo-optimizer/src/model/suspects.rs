//! Which results are worth looking into as strays, and which are plainly codes.

use super::density::Mode;
use super::observations::Observations;
use crate::order::{quantile, sorted_by};

/// A result is looked into only if the others miss it by so much of the warped results' standard deviation.
pub(super) const LEAST_MISS: f64 = 0.5;
/// A result is gross if it is so many times as far out as the others reach.
const GROSS: f64 = 5.0;

/// The trials with a gross result that stands for no measurement: a string of nines, a power of ten from a million
/// on, or the largest number of its type.
pub(super) fn codes(observations: &Observations) -> Vec<usize> {
    let is_code = |&i: &usize| {
        let size = observations.losses[i].abs();
        let text = format!("{size:e}");
        let digits = text.split('e').next().unwrap_or_default();
        let is_nines = size >= 999.0 && digits.chars().all(|digit| matches!(digit, '9' | '.'));
        is_nines || (digits == "1" && size >= 1e6) || [f32::MAX.into(), f64::MAX].contains(&size)
    };
    gross(observations).concat().into_iter().filter(is_code).map(|i| observations.trials[i]).collect()
}

/// The indices of the worst results that lie beyond a gross gap, and those of the best.
pub(super) fn gross(observations: &Observations) -> [Vec<usize>; 2] {
    let worst_last = observations.ranked();
    let best_last: Vec<usize> = worst_last.iter().rev().copied().collect();
    [worst_last, best_last].map(|ranked| {
        let n = ranked.len();
        let half = |rank: usize| observations.losses[ranked[rank]] / 2.0;
        // The range starts at a quartile, since the other end may have strays too.
        let range = |rank: usize| (half(rank) - half(n / 4)).abs();
        let is_gap = |&rank: &usize| range(rank - 1) > 0.0 && range(rank) / GROSS > range(rank - 1);
        (n - n / 3..n).find(is_gap).map_or(Vec::new(), |rank| ranked[rank..].to_vec())
    })
}

/// Sets of trials to look into, the likeliest first.
pub(super) fn sets(mode: &Mode) -> Vec<Vec<usize>> {
    /// The median size of a standard normal variable.
    const MEDIAN_Z: f64 = 0.674;
    let observations = &mode.density.settings.observations;
    let residuals = mode.residuals();
    let count = residuals.len();
    let z = |i: usize| residuals[i].z;
    let missed = sorted_by((0..count).filter(|&i| residuals[i].error.abs() > LEAST_MISS), |i| -z(i));
    // The worst of so many honest results is missed by more in about one fit of ten.
    let surprise = (2.0 * (2.0 * count as f64).ln()).sqrt();
    let worst = missed.iter().copied().take(1).filter(|&i| z(i) > surprise).collect();
    // Several strays hide each other by raising the noise, which leaves the others' residuals too small.
    let typical = quantile(&mut (0..count).map(z).collect::<Vec<_>>(), 0.5) / MEDIAN_Z;
    let several =
        missed.iter().copied().take(count / 5).filter(|&i| z(i) > surprise * typical.min(1.0)).collect();

    let mut sets: Vec<Vec<usize>> = Vec::new();
    for set in gross(observations).into_iter().chain([several, worst]) {
        let mut trials: Vec<usize> = set.into_iter().map(|i| observations.trials[i]).collect();
        trials.sort_unstable();
        if !trials.is_empty() && !sets.contains(&trials) {
            sets.push(trials);
        }
    }
    sets
}
