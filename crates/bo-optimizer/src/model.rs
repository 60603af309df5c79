use crate::acquisition::{Acquisition, ConfidenceBound, Improvement};
use crate::frame::Frame;
use crate::maximizer::{Factor, Region};
use crate::surrogate::{GpPosterior, gp_data};
use crate::{Candidates, Error, Goal, History, Maximizer, MultiStart, Points, Posterior, Prediction, Result};
use crate::{Search, Seed, Space};
use bo_core::PointSet;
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
    /// The place in the history of each observation, its point in the cube, and the GP's mean there.
    trials: Vec<usize>,
    points: Points,
    means: Vec<f64>,
}

impl Model {
    pub(crate) fn fit(space: &Space, history: &History, goal: Goal, seed: Seed) -> Result<Self> {
        let trials: Vec<usize> =
            (0..history.len()).filter(|&i| history.trials[i].outcome.value().is_some()).collect();
        if trials.is_empty() {
            return Err(Error::NoResults);
        }
        let points = Points::from_rows(space.dim(), history.results().map(|(point, _)| point))?;
        let scale = history.results().fold(f64::MIN_POSITIVE, |scale, (_, loss)| scale.max(loss.abs()));
        let frame = Frame::centred(space.dim());
        let data = gp_data(
            space,
            frame.enter_all(&points),
            history.results().map(|(_, loss)| loss / scale).collect(),
        )?;
        let posterior = GpPosterior { gp: crate::auto::fit().run(data)?, frame };
        let means = posterior.predict(&points)?.iter().map(|p| p.mean).collect();
        Ok(Self { space: space.clone(), goal, seed, posterior, scale, trials, points, means })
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
        self.trials[self.incumbent()]
    }

    /// The feasible point, tried or not, whose predicted result is best.
    pub fn optimum(&self) -> Result<(Vec<f64>, Belief)> {
        let (point, prediction) = self.maximize(&ConfidenceBound { width: 0.0 })?;
        Ok((point, self.belief(prediction)))
    }

    /// How much one more trial, at the most promising point, is expected to improve on the best trial.
    pub fn expected_gain(&self) -> Result<f64> {
        let (_, prediction) = self.maximize(&Improvement::EXPECTED)?;
        Ok(self.scale * Improvement::EXPECTED.of(prediction, self.means[self.incumbent()])[0].exp())
    }

    fn incumbent(&self) -> usize {
        (0..self.means.len()).min_by(|&a, &b| self.means[a].total_cmp(&self.means[b])).unwrap_or(0)
    }

    fn maximize(&self, acquisition: &dyn Acquisition) -> Result<(Vec<f64>, Prediction)> {
        let search = Search {
            space: &self.space,
            region: &Region::whole(self.space.dim()),
            taken: &PointSet::default(),
            factors: vec![Factor {
                posterior: &self.posterior,
                acquisition,
                best: self.means[self.incumbent()],
            }],
            incumbent: &self.points[self.incumbent()],
            observations: self.points.len(),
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
