//! The one model of a run's results. The default strategy searches its mode, and [`Model`] draws from it.

// The data.
mod extent;
mod noise;
mod observations;
mod settings;
mod strays;
mod suspects;

// The model, and its fit.
mod classifier;
mod density;
mod fit;
mod laplace;
mod metric;
mod priors;
mod residuals;
mod success;
mod warp;
mod warped_gp;

// What it says.
mod accounts;
mod belief;
mod effects;
mod ensemble;
mod optimum;
mod sampling;

pub(crate) use accounts::evident_noise;
pub use belief::Belief;
pub(crate) use density::{Density, Mode};
pub use effects::Effect;
pub(crate) use fit::Fit;
pub(crate) use metric::{Layout, compose};
pub(crate) use noise::Noise;
pub(crate) use observations::Observations;
pub(crate) use priors::Prior;
pub(crate) use settings::Settings;
pub(crate) use success::Success;
pub(crate) use warped_gp::WarpedGp;

use crate::order::{quantile, sorted_by};
use crate::{Goal, History, Points, Result, Seed, Space};
use ensemble::Ensemble;

/// Results fit without noise if it is below this share of their spread.
const NO_NOISE: f64 = 3e-3;

/// What a run's results say, in the user's units. See [`Optimizer::model`](crate::Optimizer::model).
///
/// It is the model that the [default strategy](crate::Auto) searches. Its predictions are averaged over the
/// hyper-parameters that the results allow.
#[derive(Debug, Clone)]
pub struct Model {
    space: Space,
    seed: Seed,
    ensemble: Ensemble,
    success: Option<Success>,
    /// The trusted results, with their points in the user's units.
    observations: Observations,
    points: Points,
    strays: Vec<usize>,
    noise: f64,
    /// Whether a result is the objective's own value. What the GP cannot explain is then fine structure.
    is_exact: bool,
    /// Indices of observations, one for each setting, best first.
    ranking: Vec<usize>,
}

impl Model {
    /// The most different settings that a model uses. Of more, it chooses without looking at their results.
    pub const MAX_RESULTS: usize = 2000;

    /// `losses` holds the trials of `history` as a strategy sees them.
    pub(crate) fn fit(
        space: &Space,
        history: &History,
        losses: &History,
        goal: Goal,
        seed: Seed,
    ) -> Result<Self> {
        let fit = Fit::new(space, losses)?;
        let (fit, modes) = fit.widened(space, losses)?;
        let Fit { observations, strays, noise, success, .. } = fit;
        let settings = fit::settings(space, observations.clone(), noise, Self::MAX_RESULTS);
        let ensemble = Ensemble::new(&accounts::weighed(modes), settings, goal, seed.derive("draws"))?;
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
        let space = space.clone();
        let mut model = Self {
            space,
            seed,
            ensemble,
            success,
            observations,
            points,
            strays,
            noise,
            is_exact,
            ranking: Vec::new(),
        };
        model.ranking = model.rank()?;
        Ok(model)
    }

    /// The belief about the objective at each point: what the results there would centre on.
    pub fn predict(&self, points: &Points) -> Result<Vec<Belief>> {
        let units = self.encode(points)?;
        let mut beliefs = self.ensemble.beliefs(&units, self.is_exact)?;
        if self.is_exact {
            let key = |point: &[f64]| point.iter().map(|x| (x + 0.0).to_bits()).collect::<Vec<_>>();
            let losses = self.points.iter().map(key).zip(&self.observations.losses);
            let measured: std::collections::HashMap<_, _> = losses.collect();
            for (point, belief) in points.iter().zip(&mut beliefs) {
                if let Some(&&loss) = measured.get(&key(point)) {
                    *belief = Belief::normal(self.ensemble.tails.goal.loss(loss), self.noise);
                }
            }
        }
        Ok(beliefs)
    }

    /// The chance that a trial at each point gives a result, or `None` if no trial has failed.
    pub fn chances_of_success(&self, points: &Points) -> Result<Option<Vec<f64>>> {
        self.success.as_ref().map(|success| success.chances(&self.encode(points)?)).transpose()
    }

    /// The standard deviation of the noise in a typical result.
    pub fn noise(&self) -> f64 {
        self.noise
    }

    /// Whether the results have no noise to speak of, so that each is the objective's own value.
    pub fn is_exact(&self) -> bool {
        self.is_exact
    }

    /// The places in the history of the results that it takes for strays, and leaves out.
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

    /// The place in the history of the trial whose predicted result is best, among the feasible ones if any are.
    pub fn best_trial(&self) -> usize {
        self.observations.trials[self.ranking[0]]
    }

    /// The same for the [`best_trial`](Self::best_trial) and up to nine runners-up, each at another setting.
    pub fn best_trials(&self) -> Vec<usize> {
        self.ranking.iter().map(|&i| self.observations.trials[i]).collect()
    }

    fn rank(&self) -> Result<Vec<usize>> {
        const RANKED: usize = 10;
        let all = 0..self.observations.len();
        let mut candidates: Vec<usize> =
            all.clone().filter(|&i| self.space.admits(&self.points[i])).collect();
        if candidates.is_empty() {
            candidates.extend(all);
        }
        let settings = Settings::merged(self.observations.select(&candidates));
        let losses = &settings.observations.losses;
        let best_of = |group: &Vec<usize>| candidates[sorted_by(group.iter().copied(), |i| losses[i])[0]];
        let candidates: Vec<usize> = settings.groups.iter().map(best_of).collect();
        // Without noise, the results themselves rank close trials better than the model does.
        let rough = if self.is_exact {
            candidates.iter().map(|&i| self.observations.losses[i]).collect()
        } else {
            self.ensemble.means(&self.encode(&self.points.select(candidates.iter().copied()))?)?
        };
        let leaders = sorted_by(0..candidates.len(), |i| rough[i]).into_iter().take(RANKED);
        let leaders: Vec<usize> = leaders.map(|i| candidates[i]).collect();
        let beliefs = self.predict(&self.points.select(leaders.iter().copied()))?;
        let order = sorted_by(0..leaders.len(), |i| self.ensemble.tails.goal.loss(beliefs[i].mean));
        Ok(order.into_iter().map(|i| leaders[i]).collect())
    }

    fn encode(&self, points: &Points) -> Result<Points> {
        let units = points.iter().map(|point| self.space.encode(point)).collect::<Result<Vec<_>, _>>()?;
        Ok(Points::from_rows(self.space.dim(), units)?)
    }
}
