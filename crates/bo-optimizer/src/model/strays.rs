//! Results that are not the objective's: a spilt flask, a slip of the pen, a 9999 for a run that failed.
//!
//! A fit bends to take such a result in, so it is judged by a fit without it. It is a stray if that account, with a
//! broad distribution for strays, makes the data more probable, and no neighbour bears it out.

use super::density::Mode;
use super::observations::Observations;
use super::residuals::Residual;
use super::suspects;
use crate::order::{quantile, sorted_by};
use crate::scale::Scale;
use crate::{History, Points, Posterior, Result, Space};
use std::cell::LazyCell;
use std::f64::consts::{PI, TAU};

/// The share of results that are strays, before any is seen.
const PRIOR_SHARE: f64 = 0.003;
/// Fewer results cannot outvote one.
const LEAST_OTHERS: usize = 6;
/// Far from the other results, a model may be wrong by this many of their standard deviations, however sure it is.
const DOUBT: f64 = 0.4;
/// Each takes a fit or more.
const MOST_ROUNDS: usize = 8;

/// Judges the results of one history.
#[derive(Clone, Copy)]
pub(super) struct Jury<'a> {
    pub space: &'a Space,
    pub history: &'a History,
}

#[derive(Default)]
struct Verdicts {
    strays: Vec<usize>,
    /// How many others are as odd, but have a neighbour that agrees.
    borne_out: usize,
}

impl Jury<'_> {
    /// The mode without the strays among `all`, and their trials. `fit` gives the mode for some of `all`.
    pub fn set_aside(
        self,
        all: &Observations,
        fit: impl Fn(Observations) -> Result<Mode>,
    ) -> Result<(Mode, Vec<usize>)> {
        let mut mode = fit(all.clone())?;
        let mut strays = Vec::new();
        'rounds: for _ in 0..MOST_ROUNDS {
            let fit_without = |suspects: &[usize]| {
                let others = all.without(&[&strays[..], suspects].concat());
                let is_enough =
                    others.len() >= LEAST_OTHERS.max(3 * suspects.len()) && others.can_be_modelled();
                is_enough.then(|| fit(others)).transpose()
            };
            for suspects in suspects::sets(&mode) {
                let Some(mut without) = fit_without(&suspects)? else { continue };
                let Verdicts { strays: found, borne_out } = self.among(&without, all, &suspects, 0.0)?;
                // Where some belong to a wall or a peak, the rest may too.
                if found.is_empty() || borne_out > 0 {
                    continue;
                }
                if found.len() < suspects.len() {
                    let Some(refitted) = fit_without(&found)? else { continue };
                    without = refitted;
                }
                if is_better_without(&self.observations(&found), &mode, &without) {
                    mode = without;
                    strays.extend(found);
                    continue 'rounds;
                }
            }
            break;
        }
        Ok((mode, strays))
    }

    /// The strays among the trials of `all` that the mode was fitted without.
    pub fn among_unseen(self, mode: &Mode, all: &Observations) -> Result<Vec<usize>> {
        /// Of those that are not gross. With more, it is the model that is at fault.
        const MOST: usize = 100;
        let unseen = all.without(&mode.density.settings.observations.trials);
        let means = mode.gp.means(&self.points(&unseen.trials)?)?;
        let miss = |i: usize| (mode.gp.warped(unseen.losses[i]) - means[i]).abs();
        let missed = sorted_by((0..unseen.len()).filter(|&i| miss(i) > suspects::LEAST_MISS), |i| -miss(i));
        let gross = suspects::gross(all).concat().len();
        let suspects: Vec<usize> = missed.into_iter().take(gross + MOST).map(|i| unseen.trials[i]).collect();
        // Among so many, some honest results are bound to be missed badly.
        Ok(self.among(mode, all, &suspects, (all.len() as f64).ln())?.strays)
    }

    /// Those of the `suspects` that a mode fitted without them takes for strays, at more than these log odds.
    fn among(self, mode: &Mode, all: &Observations, suspects: &[usize], least_odds: f64) -> Result<Verdicts> {
        let gp = &mode.gp;
        let others = &mode.density.settings.observations.losses;
        let suspects = self.observations(suspects);
        let predictions = gp.predict(&self.points(&suspects.trials)?)?;
        let (_, worst) = mode.density.settings.observations.range();
        // They take an inversion, and most suspects are cleared without them.
        let residuals = LazyCell::new(|| mode.residuals());
        let mut verdicts = Verdicts::default();
        for (i, prediction) in predictions.into_iter().enumerate() {
            let loss = suspects.losses[i];
            // A trend beyond the worst result may level off, so falling short of it is no surprise.
            let error = gp.warped(loss) - prediction.mean.min(gp.warped(loss.max(worst)));
            let doubt = DOUBT * self.isolation(&suspects.features[i], &mode.density.settings.observations);
            let variance = prediction.variance + gp.noise_variance + doubt * doubt;
            let as_result = -0.5 * (error * error / variance + (TAU * variance).ln()) - gp.slope(loss).ln();
            let is_odd = log_density_as_strays(&[loss], others) - as_result > least_odds;
            if is_odd && self.is_borne_out(mode, &residuals, all, suspects.trials[i], error)? {
                verdicts.borne_out += 1;
            } else if is_odd {
                verdicts.strays.push(suspects.trials[i]);
            }
        }
        Ok(verdicts)
    }

    /// The distance from a point to the nearest of `others`, in radii of the space, and at most 1.
    fn isolation(self, point: &[f64], others: &Observations) -> f64 {
        let features = self.space.features();
        let squares = others.features.iter().map(|other| features.squared_distance(point, other));
        (12.0 * squares.fold(f64::INFINITY, f64::min) / features.dim() as f64).sqrt().min(1.0)
    }

    /// Whether a neighbour errs the same way, by much of `error`, as on a wall or a peak.
    fn is_borne_out(
        self,
        mode: &Mode,
        residuals: &[Residual],
        all: &Observations,
        trial: usize,
        error: f64,
    ) -> Result<bool> {
        const NEIGHBOURS: usize = 2;
        const MUCH: f64 = 0.1;
        /// A neighbour counts only if it is at most this many times as far as the nearest.
        const NEAR: f64 = 1.5;
        let features = self.space.features();
        let own = features.of(&self.history.trials[trial].point);
        let distance = |i: usize| features.squared_distance(&all.features[i], &own).sqrt();
        let mut nearest = sorted_by((0..all.len()).filter(|&i| all.trials[i] != trial), distance);
        nearest.truncate(NEIGHBOURS);
        let reach = NEAR * distance(nearest[0]);
        nearest.retain(|&i| distance(i) <= reach);
        let neighbours = all.select(&nearest);

        let seen = &mode.density.settings.observations.trials;
        let means = mode.gp.means(&self.points(&neighbours.trials)?)?;
        let agrees = |i: usize| match seen.binary_search(&neighbours.trials[i]) {
            Ok(place) => residuals[place].error / error > MUCH && residuals[place].z > 2.0,
            Err(_) => (mode.gp.warped(neighbours.losses[i]) - means[i]) / error > 3.0 * MUCH,
        };
        Ok((0..neighbours.len()).any(agrees))
    }

    fn observations(self, trials: &[usize]) -> Observations {
        Observations::new(self.space, self.history, trials.iter().copied())
    }

    fn points(self, trials: &[usize]) -> Result<Points> {
        Ok(Points::from_rows(
            self.space.dim(),
            trials.iter().map(|&trial| &self.history.trials[trial].point),
        )?)
    }
}

fn is_better_without(suspects: &Observations, with: &Mode, without: &Mode) -> bool {
    let [all, others] = [with, without].map(|mode| &mode.density.settings.observations.losses);
    // A first hit among results that show no pattern yet is the very thing that a search is for.
    let is_too_good = |suspect: &f64| others.iter().all(|loss| loss > suspect);
    if suspects.losses.iter().any(is_too_good) && without.explained() < 0.5 {
        return false;
    }
    // Fits that leave out different crowds, or choose differently among many results, cannot be compared.
    let is_comparable = others.len() + suspects.len() == all.len();
    !is_comparable || without.cost - log_density_as_strays(&suspects.losses, others) < with.cost
}

/// Strays follow a Cauchy distribution as wide as the `others`. One slip makes the next more likely.
fn log_density_as_strays(losses: &[f64], others: &[f64]) -> f64 {
    let scale = Scale::of(others);
    let mut scaled: Vec<f64> = others.iter().map(|&loss| scale.apply(loss)).collect();
    let centre = quantile(&mut scaled, 0.5);
    let width = (quantile(&mut scaled, 0.95) / 2.0).max(centre);
    let log_density = |(earlier, &loss): (usize, &f64)| {
        let share = PRIOR_SHARE + earlier as f64 / (others.len() + losses.len()) as f64;
        let distance = (scale.apply(loss) - centre) / width;
        (share / (PI * width * (1.0 + distance * distance))).ln() - scale.unit().ln()
    };
    losses.iter().enumerate().map(log_density).sum()
}
