use crate::acquisition::{Acquisition, ConfidenceBound, Improvement};
use crate::auto::{best_and_spread, sorted_by};
use crate::frame::Frame;
use crate::maximizer::{Factor, Region};
use crate::strategy::is_within_reach;
use crate::surrogate::{GpPosterior, gp_data, per_input_fit};
use crate::{Candidates, Error, Goal, History, Maximizer, MultiStart, Points, Posterior, Prediction, Result};
use crate::{Search, Seed, Space};
use bo_core::PointSet;
use bo_gp::Kernel;
use serde::{Deserialize, Serialize};

/// A normal belief about a result, in the user's units.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Belief {
    /// Its mean.
    pub mean: f64,
    /// Its standard deviation.
    pub std: f64,
}

/// A GP of a run's results, which takes and gives the user's units. See [`Optimizer::model`](crate::Optimizer::model).
#[derive(Debug, Clone)]
pub struct Model {
    space: Space,
    goal: Goal,
    seed: Seed,
    posterior: GpPosterior,
    /// The GP's outputs are losses divided by this.
    scale: f64,
    /// The place in the history of each observation.
    trials: Vec<usize>,
    /// The best trial's place, its point in the cube, and the GP's mean there.
    best_trial: usize,
    incumbent: Vec<f64>,
    best: f64,
}

impl Model {
    /// The most results that a model uses. Of more, it takes the best and an even share of the others.
    pub const MAX_RESULTS: usize = 1000;

    pub(crate) fn fit(space: &Space, history: &History, goal: Goal, seed: Seed) -> Result<Self> {
        let loss = |i: usize| history.trials[i].outcome.value().unwrap_or(f64::NAN);
        let usable =
            (0..history.len()).filter(|&i| !loss(i).is_nan() && is_within_reach(&history.trials[i].point));
        let mut trials = best_and_spread(sorted_by(usable, loss), Self::MAX_RESULTS);
        let least = *trials.first().ok_or(Error::NoResults)?;
        trials.sort_unstable();

        let points = Points::from_rows(space.dim(), trials.iter().map(|&i| &history.trials[i].point))?;
        let scale = trials.iter().fold(f64::MIN_POSITIVE, |scale, &i| scale.max(loss(i).abs()));
        let frame = Frame::centred(space.dim());
        let data =
            gp_data(space, frame.enter_all(&points), trials.iter().map(|&i| loss(i) / scale).collect())?;
        let posterior = GpPosterior { gp: per_input_fit(Kernel::default()).run(data)?, frame };

        let means: Vec<f64> = posterior.predict(&points)?.iter().map(|p| p.mean).collect();
        let misfit = means
            .iter()
            .zip(&trials)
            .fold(0.0, |most: f64, (mean, &i)| most.max((mean - loss(i) / scale).abs()));
        let range = trials.iter().fold(0.0, |most: f64, &i| most.max(loss(i) / scale - loss(least) / scale));
        // Where the model finds next to no noise, the results themselves rank close trials better than it does.
        let top =
            sorted_by(0..trials.len(), |i| if misfit < 1e-3 * range { loss(trials[i]) } else { means[i] })[0];
        let (best_trial, incumbent, best) = (trials[top], points[top].to_vec(), means[top]);
        Ok(Self { space: space.clone(), goal, seed, posterior, scale, trials, best_trial, incumbent, best })
    }

    /// The belief about the result at each point, without noise.
    pub fn predict(&self, points: &Points) -> Result<Vec<Belief>> {
        let units = points.iter().map(|point| self.space.encode(point)).collect::<Result<Vec<_>, _>>()?;
        let predictions = self.posterior.predict(&Points::from_rows(self.space.dim(), units)?)?;
        Ok(predictions.into_iter().map(|prediction| self.belief(prediction)).collect())
    }

    /// The standard deviation of the noise in one result.
    pub fn noise(&self) -> f64 {
        self.scale * self.posterior.gp.hyperparameters().noise.sqrt()
    }

    /// For each trial that the model uses, its place in the history and what the others predict for its result.
    pub fn leave_one_out(&self) -> Vec<(usize, Belief)> {
        self.trials
            .iter()
            .copied()
            .zip(self.posterior.gp.leave_one_out().into_iter().map(|p| self.belief(p)))
            .collect()
    }

    /// The place in the history of the trial whose predicted result is best.
    pub fn best_trial(&self) -> usize {
        self.best_trial
    }

    /// The feasible point, tried or not, whose predicted result is best.
    pub fn optimum(&self) -> Result<(Vec<f64>, Belief)> {
        let (point, prediction) = self.maximize(&ConfidenceBound { width: 0.0 })?;
        Ok((point, self.belief(prediction)))
    }

    /// How much one more trial, at the most promising point, is expected to improve on the best trial.
    pub fn expected_gain(&self) -> Result<f64> {
        let (_, prediction) = self.maximize(&Improvement::EXPECTED)?;
        Ok(self.scale * Improvement::EXPECTED.of(prediction, self.best)[0].exp())
    }

    fn maximize(&self, acquisition: &dyn Acquisition) -> Result<(Vec<f64>, Prediction)> {
        let search = Search {
            space: &self.space,
            region: &Region::whole(self.space.dim()),
            taken: &PointSet::default(),
            factors: vec![Factor { posterior: &self.posterior, acquisition, best: self.best }],
            incumbent: &self.incumbent,
            observations: self.trials.len(),
        };
        let mut maximizer =
            MultiStart { candidates: Candidates::Random { uniform: 1024, nearby: 256 }, runs: 8 };
        let unit = maximizer.maximize(&search, self.seed.derive("model"))?.ok_or(Error::Exhausted)?;
        let prediction = self.posterior.predict(&Points::from_rows(unit.len(), [&unit])?)?[0];
        Ok((self.space.decode(&unit), prediction))
    }

    fn belief(&self, prediction: Prediction) -> Belief {
        Belief {
            mean: self.goal.loss(self.scale * prediction.mean),
            std: self.scale * prediction.variance.sqrt(),
        }
    }
}
