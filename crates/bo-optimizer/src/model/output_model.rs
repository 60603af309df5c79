//! What the results say about one output.

use super::ensemble::Ensemble;
use super::{Belief, Fit, Noise, Observations, Response, Settings, Success, WarpedGp, accounts, fit};
use crate::order::quantile;
use crate::part::Parts;
use crate::{Goal, History, Model, Output, Points, Result, Seed, Space};
use std::collections::HashMap;

/// Results fit without noise if it is below this share of their spread.
pub(super) const NO_NOISE: f64 = 3e-3;

/// The part of a [`Model`] for one output, in the user's units.
///
/// Its predictions are averaged over the hyper-parameters that the results allow.
#[derive(Debug, Clone)]
pub struct OutputModel {
    pub(super) space: Space,
    pub(super) seed: Seed,
    pub(super) ensemble: Ensemble,
    /// The trusted results, with their points in the user's units.
    pub(super) observations: Observations,
    pub(super) points: Points,
    strays: Vec<usize>,
    noise: f64,
    /// Whether a result is the output's own value. What the GP cannot explain is then fine structure.
    is_exact: bool,
}

impl OutputModel {
    /// `response` holds the trials of `history` as they are modelled. `orientation` turns its values into the user's.
    pub(super) fn fit(
        space: &Space,
        history: &History,
        response: &Response,
        orientation: Goal,
        seed: Seed,
    ) -> Result<(Self, Option<Success>)> {
        let fit = Fit::new(space, &response.history, response.shape(Parts::default()))?;
        let (fit, modes) = fit.widened(space, &response.history)?;
        let Fit { observations, strays, noise, success, .. } = fit;
        let settings = fit::settings(space, observations.clone(), noise, Model::MAX_RESULTS);
        let ensemble = Ensemble::new(&accounts::weighed(modes), settings, orientation, seed.derive("draws"))?;
        let typical = quantile(&mut observations.losses.clone(), 0.5);
        let over_draws = |share: f64, of: &dyn Fn(&WarpedGp) -> f64| {
            quantile(&mut ensemble.members.iter().map(of).collect::<Vec<_>>(), share)
        };
        let unexplained = over_draws(0.5, &|gp| gp.noise() * gp.slope(typical));
        let (noise, is_exact) = match noise {
            Noise::Negligible { difference } => (difference, true),
            Noise::Unknown => (unexplained, over_draws(0.9, &WarpedGp::noise) < NO_NOISE),
            Noise::Present => (unexplained, false),
        };
        let points =
            Points::from_rows(space.dim(), observations.trials.iter().map(|&i| &history.trials[i].point))?;
        Ok((
            Self { space: space.clone(), seed, ensemble, observations, points, strays, noise, is_exact },
            success,
        ))
    }

    /// The belief about the output at each point: what the results there would centre on.
    pub fn predict(&self, points: &Points) -> Result<Vec<Belief>> {
        let beliefs = self.ensemble.beliefs(&self.encode(points)?, self.is_exact)?;
        let known = |(belief, exact): (Belief, Option<f64>)| {
            exact.map_or(belief, |value| Belief::normal(value, self.noise))
        };
        Ok(beliefs.into_iter().zip(self.exact_values(points)).map(known).collect())
    }

    /// The chance at each point that the output, without its noise, meets the limits of `output`.
    pub fn chances_within(&self, points: &Points, output: &Output) -> Result<Vec<f64>> {
        let chances =
            self.ensemble.chances(&self.encode(points)?, self.modelled_limits(output), self.is_exact)?;
        let known = |(chance, exact): (f64, Option<f64>)| {
            exact.map_or(chance, |value| f64::from(output.excess(value) == 0.0))
        };
        Ok(chances.into_iter().zip(self.exact_values(points)).map(known).collect())
    }

    /// The standard deviation of the noise in a typical result.
    pub fn noise(&self) -> f64 {
        self.noise
    }

    /// Whether the results have no noise to speak of, so that each is the output's own value.
    pub fn is_exact(&self) -> bool {
        self.is_exact
    }

    /// The places in the history, in order, of the results that it takes for strays, and leaves out.
    pub fn strays(&self) -> &[usize] {
        &self.strays
    }

    /// For each trial that the model uses, its place in the history and what the others predict for its result.
    /// Trials that repeat a setting are left out together.
    pub fn leave_one_out(&self) -> Vec<(usize, Belief)> {
        let Settings { observations, groups } = &self.ensemble.settings;
        let mut pairs = Vec::new();
        for (group, belief) in groups.iter().zip(self.ensemble.leave_one_out()) {
            pairs.extend(group.iter().map(|&i| (observations.trials[i], belief)));
        }
        pairs.sort_by_key(|(trial, _)| *trial);
        pairs
    }

    /// Nearly the means of [`predict`](Self::predict), at far less cost.
    pub(super) fn rough_values(&self, points: &Points) -> Result<Vec<f64>> {
        let losses = self.ensemble.typical_losses(&self.encode(points)?)?;
        Ok(losses.into_iter().map(|loss| self.ensemble.tails.goal.loss(loss)).collect())
    }

    pub(super) fn modelled_limits(&self, output: &Output) -> [f64; 2] {
        if self.ensemble.tails.goal == Goal::Minimize { output.limits() } else { output.negated().limits() }
    }

    /// What was measured at each point, if that is the truth.
    fn exact_values(&self, points: &Points) -> Vec<Option<f64>> {
        if !self.is_exact {
            return vec![None; points.len()];
        }
        let key = |point: &[f64]| point.iter().map(|x| (x + 0.0).to_bits()).collect::<Vec<_>>();
        let losses: HashMap<_, _> = self.points.iter().map(key).zip(&self.observations.losses).collect();
        points
            .iter()
            .map(|point| losses.get(&key(point)).map(|&&loss| self.ensemble.tails.goal.loss(loss)))
            .collect()
    }

    pub(super) fn encode(&self, points: &Points) -> Result<Points> {
        let units = points.iter().map(|point| self.space.encode(point)).collect::<Result<Vec<_>, _>>()?;
        Ok(Points::from_rows(self.space.dim(), units)?)
    }
}
