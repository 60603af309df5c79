//! Results that are not the objective's: a spilt flask, a slip of the pen, a 9999 for a run that failed.
//!
//! A fit bends to take such a result in, so it is judged by a fit without it. It is a stray if that account, with a
//! broad distribution for strays, makes the data more probable.

use super::density::Mode;
use super::observations::Observations;
use crate::order::{quantile, sorted_by};
use crate::scale::Scale;
use crate::{History, Points, Posterior, Prediction, Result, Space};
use bo_core::Features;
use std::f64::consts::{PI, TAU};

/// The share of results that are strays, before any is seen.
const PRIOR_SHARE: f64 = 0.003;
/// A result is looked into only if the others miss it by so much of the warped results' standard deviation.
const LEAST_MISS: f64 = 0.5;
/// A result is gross if its gap to the others is so many times their range.
const GROSS: f64 = 5.0;
/// Fewer results cannot outvote one.
const LEAST_OTHERS: usize = 6;
/// Each takes a fit.
const MOST_ROUNDS: usize = 8;

/// The mode without the strays among its observations, and their trials. `fit` gives the mode without given trials.
pub(super) fn set_aside(
    features: &Features,
    fit: impl Fn(&[usize]) -> Result<Mode>,
) -> Result<(Mode, Vec<usize>)> {
    let mut mode = fit(&[])?;
    let mut strays = Vec::new();
    'rounds: for _ in 0..MOST_ROUNDS {
        let observations = &mode.density.settings.observations;
        for suspects in suspects(&mode, features) {
            let suspects = observations.select(&suspects);
            let others = observations.without(&suspects.trials);
            if others.len() < LEAST_OTHERS.max(3 * suspects.len()) || !others.can_be_modelled() {
                continue;
            }
            let more = [&strays[..], &suspects.trials].concat();
            let without = fit(&more)?;
            if is_better_without(&suspects, &mode, &without) {
                mode = without;
                strays = more;
                continue 'rounds;
            }
        }
        break;
    }
    Ok((mode, strays))
}

fn is_better_without(suspects: &Observations, with: &Mode, without: &Mode) -> bool {
    let others = &without.density.settings.observations.losses;
    let as_strays = log_density_as_strays(&suspects.losses, others);
    // A first hit among results that show no pattern yet is the very thing that a search is for.
    let is_too_good = others.iter().all(|&loss| loss > suspects.losses[0]);
    without.cost - as_strays < with.cost && (!is_too_good || without.explained() > 0.5)
}

/// Sets of observations to look into, the likeliest first.
fn suspects(mode: &Mode, features: &Features) -> Vec<Vec<usize>> {
    let settings = &mode.density.settings;
    let observations = &settings.observations;
    let losses = &observations.losses;
    let residuals = mode.residuals();
    let is_backed =
        |i: usize| is_backed(observations, features, i, residuals[i].error, |j| residuals[j].error);

    let mut sets = Vec::new();
    for tail in gross_tails(observations) {
        // A value that recurs is a code, wherever it stands.
        let is_code = |i: usize| is_code(observations, &tail, i);
        let is_alone = |i: usize| nearest(observations, features, i).all(|j| !tail.contains(&j));
        let suspects: Vec<usize> = tail.iter().copied().filter(|&i| is_code(i) || is_alone(i)).collect();
        sets.extend((!suspects.is_empty()).then_some(suspects));
    }
    // The worst of so many honest results is missed by more in about one fit of ten.
    let surprise = (2.0 * (2.0 * losses.len() as f64).ln()).sqrt();
    let surprising =
        (0..losses.len()).filter(|&i| residuals[i].z > surprise && residuals[i].error.abs() > LEAST_MISS);
    let worst = sorted_by(surprising, |i| -residuals[i].z).into_iter().find(|&i| !is_backed(i));
    sets.extend(worst.map(|i| vec![i]).filter(|set| !sets.contains(set)));
    sets
}

/// Whether another observation of `tail` has the same result at another setting.
fn is_code(observations: &Observations, tail: &[usize], i: usize) -> bool {
    let Observations { features, losses, .. } = observations;
    tail.iter().any(|&j| losses[j] == losses[i] && features[j] != features[i])
}

/// The worst results, and the best, that lie beyond a gross gap.
fn gross_tails(observations: &Observations) -> Vec<Vec<usize>> {
    let worst_last = observations.ranked();
    let best_last: Vec<usize> = worst_last.iter().rev().copied().collect();
    let tail = |ranked: Vec<usize>| {
        let n = ranked.len();
        let half = |rank: usize| observations.losses[ranked[rank]] / 2.0;
        // The range starts at a quartile, since the other end may have strays too.
        let range = |rank: usize| (half(rank) - half(n / 4)).abs();
        let is_gap = |&rank: &usize| range(rank - 1) > 0.0 && range(rank) / GROSS > range(rank - 1);
        (n - n / 4..n).find(is_gap).map(|rank| ranked[rank..].to_vec())
    };
    [worst_last, best_last].into_iter().filter_map(tail).collect()
}

/// The two observations nearest to the `i`-th.
fn nearest(observations: &Observations, features: &Features, i: usize) -> impl Iterator<Item = usize> {
    let distance = |j: usize| features.squared_distance(&observations.features[i], &observations.features[j]);
    sorted_by((0..observations.len()).filter(|&j| j != i), distance).into_iter().take(2)
}

/// Whether a neighbour is missed in the same direction, and by half as much or more.
fn is_backed(
    observations: &Observations,
    features: &Features,
    i: usize,
    error: f64,
    error_of: impl Fn(usize) -> f64,
) -> bool {
    nearest(observations, features, i).any(|j| error_of(j) / error > 0.5)
}

/// Strays follow a Cauchy distribution as wide as the `others`. A code that recurs pays for its value only once.
fn log_density_as_strays(losses: &[f64], others: &[f64]) -> f64 {
    let scale = Scale::of(others);
    let mut scaled: Vec<f64> = others.iter().map(|&loss| scale.apply(loss)).collect();
    let centre = quantile(&mut scaled, 0.5);
    let width = (quantile(&mut scaled, 0.95) / 2.0).max(centre);
    let log_density = |(i, &loss): (usize, &f64)| {
        let distance = if losses[..i].contains(&loss) { 0.0 } else { (scale.apply(loss) - centre) / width };
        (PRIOR_SHARE / (PI * width * (1.0 + distance * distance))).ln() - scale.unit().ln()
    };
    losses.iter().enumerate().map(log_density).sum()
}

/// The trials among `all` that the mode was fitted without, and takes for strays.
pub(super) fn among_unseen(
    mode: &Mode,
    space: &Space,
    history: &History,
    all: &Observations,
) -> Result<Vec<usize>> {
    /// With more, it is the model that is at fault, unless they are gross.
    const MOST: usize = 100;
    let gp = &mode.gp;
    let seen = &mode.density.settings.observations;
    let unseen = all.without(&seen.trials);
    let points =
        Points::from_rows(space.dim(), unseen.trials.iter().map(|&trial| &history.trials[trial].point))?;
    let means = gp.means(&points)?;
    let error = |i: usize| gp.warped(unseen.losses[i]) - means[i];
    let least = seen.losses.iter().copied().fold(f64::MAX, f64::min);
    let worst = seen.losses.iter().copied().fold(f64::MIN, f64::max);
    let reach = GROSS * (worst - least);
    let is_gross = |i: usize| !(least - reach..=worst + reach).contains(&unseen.losses[i]);

    let missed = (0..unseen.len()).filter(|&i| error(i).abs() > LEAST_MISS);
    let (mut suspects, moderate): (Vec<_>, Vec<_>) = missed.partition(|&i| is_gross(i));
    suspects.extend(sorted_by(moderate, |i| -error(i).abs()).into_iter().take(MOST));
    let predictions = gp.predict(&points.select(suspects.iter().copied()))?;
    let is_stray = |&(i, prediction): &(usize, Prediction)| {
        let loss = unseen.losses[i];
        let variance = prediction.variance + gp.noise_variance;
        let as_result = -0.5 * (error(i).powi(2) / variance + (TAU * variance).ln()) - gp.slope(loss).ln();
        // Among so many, some honest results are bound to be missed badly.
        log_density_as_strays(&[loss], &seen.losses) > as_result + (all.len() as f64).ln()
            && (is_gross(i) || !is_backed(&unseen, space.features(), i, error(i), error))
    };
    Ok(suspects.into_iter().zip(predictions).filter(is_stray).map(|(i, _)| unseen.trials[i]).collect())
}
