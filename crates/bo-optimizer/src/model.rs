use crate::acquisition::{Acquisition, ConfidenceBound, Improvement};
use crate::auto::{best_and_spread, sorted_by};
use crate::frame::Frame;
use crate::hazard::Hazard;
use crate::maximizer::Region;
use crate::strategy::{is_in_cube, is_within_reach};
use crate::surrogate::{GpPosterior, gp_data};
use crate::utility::Scored;
use crate::{Candidates, Error, Goal, History, Maximizer, MultiStart, Points, Posterior, Prediction, Result};
use crate::{Protocol, Search, Seed, Space};
use bo_core::PointSet;
use bo_gp::{Kernel, Units};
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
    hazard: Option<Hazard>,
    /// A loss is `offset` + `scale` × the GP's output.
    offset: f64,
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
        let trials = best_and_spread(sorted_by(usable, loss), Self::MAX_RESULTS);
        let offset = loss(*trials.first().ok_or(Error::NoResults)?);
        let (values, scale) = tamed(trials.iter().map(|&i| loss(i) / 2.0 - offset / 2.0).collect());

        let mut points = Points::from_rows(space.dim(), trials.iter().map(|&i| &history.trials[i].point))?;
        // Lengthscales in units of the cube: a parameter that has barely been varied must not seem to matter.
        let (frame, mut fit) = (Frame::centred(space.dim()), Protocol::Standard.fit(Kernel::default()));
        fit.units = Units::Raw;
        fit.terms.iter_mut().for_each(|term| (term.per_input, term.pooling) = (true, Some(1.0)));
        let posterior =
            GpPosterior { gp: fit.run(gp_data(space, frame.enter_all(&points), values.clone())?)?, frame };

        let means: Vec<f64> = posterior.predict(&points)?.iter().map(|p| p.mean).collect();
        // Where the model finds next to no noise, the results themselves rank close trials better than it does.
        let is_exact = means.iter().zip(&values).all(|(mean, value)| (mean - value).abs() < 3e-3);
        let ranked = sorted_by(0..trials.len(), |i| if is_exact { values[i] } else { means[i] });
        let is_inside =
            |&i: &usize| is_in_cube(&points[i]) && (space.is_product() || space.contains(&points[i]));
        let top = ranked.iter().copied().find(is_inside).unwrap_or(ranked[0]);
        points = points.select([top]);
        points.iter_mut().for_each(|point| space.snap(point));
        Ok(Self {
            space: space.clone(),
            goal,
            seed,
            hazard: Hazard::new(space, history),
            offset,
            scale: (2.0 * scale).min(f64::MAX),
            best_trial: trials[top],
            trials,
            incumbent: points[0].to_vec(),
            best: posterior.predict(&points)?[0].mean,
            posterior,
        })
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
        let beliefs = self.posterior.gp.leave_one_out().into_iter().map(|p| self.belief(p));
        let mut pairs: Vec<_> = self.trials.iter().copied().zip(beliefs).collect();
        pairs.sort_by_key(|(trial, _)| *trial);
        pairs
    }

    /// The place in the history of the trial whose predicted result is best, among the feasible ones if any are.
    pub fn best_trial(&self) -> usize {
        self.best_trial
    }

    /// The feasible point, tried or not, whose predicted result is best, away from failures.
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
            hazard: self.hazard.as_ref(),
            pending: &Points::new(self.space.dim()),
            utility: &Scored { posterior: &self.posterior, acquisition, best: self.best },
            incumbent: &self.incumbent,
            observations: self.trials.len(),
        };
        let mut maximizer =
            MultiStart { candidates: Candidates::Random { uniform: 1024, nearby: 256 }, runs: 8 };
        let unit =
            maximizer.maximize(&search, self.seed.derive("model"))?.unwrap_or_else(|| self.incumbent.clone());
        let prediction = self.posterior.predict(&Points::from_rows(unit.len(), [&unit])?)?[0];
        Ok((self.space.decode(&unit), prediction))
    }

    fn belief(&self, prediction: Prediction) -> Belief {
        Belief {
            mean: self.goal.loss(self.offset + self.scale * prediction.mean),
            std: self.scale * prediction.variance.sqrt(),
        }
    }
}

/// Ascending excesses over the least loss, divided by their standard deviation, and that divisor.
///
/// A few that are over 100 times all others, such as a penalty of 1e9, count as twice the worst ordinary one.
fn tamed(mut excesses: Vec<f64>) -> (Vec<f64>, f64) {
    let n = excesses.len();
    let is_leap = |&i: &usize| excesses[i - 1] > 0.0 && excesses[i] / 100.0 > excesses[i - 1];
    let worst = (n - n / 5..n).find(is_leap).map_or(excesses[n - 1], |i| 2.0 * excesses[i - 1]);
    if worst == 0.0 {
        return (excesses, 0.0);
    }
    excesses.iter_mut().for_each(|excess| *excess = excess.min(worst) / worst);
    let mean = excesses.iter().sum::<f64>() / n as f64;
    let std = (excesses.iter().map(|excess| (excess - mean).powi(2)).sum::<f64>() / n as f64).sqrt();
    (excesses.iter().map(|excess| excess / std).collect(), worst * std)
}
