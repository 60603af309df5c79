use crate::campaign::is_inside;
use crate::effect::{self, Effect};
use crate::{Campaign, Experiment, Result};
use bo_core::{History, Points};
use bo_io::ResultTable;
use bo_optimizer::{Belief, Model};

/// What a campaign's results show.
#[derive(Debug, Clone, PartialEq)]
pub struct Analysis {
    /// The space and the goal.
    pub experiment: Experiment,
    /// The data file's rows.
    pub history: History,
    /// The row with the best result.
    pub best: Row,
    /// What a model adds, once there are [`Analysis::MIN_RESULTS`] results that are not all the same.
    pub findings: Option<Findings>,
}

/// A finished row of the data file.
#[derive(Debug, Clone, PartialEq)]
pub struct Row {
    /// Its line, counted from 1.
    pub line: usize,
    /// Its point, in the user's units.
    pub point: Vec<f64>,
    /// Its result.
    pub value: f64,
    /// Whether it keeps to the bounds and constraints as they are now.
    pub is_inside: bool,
}

/// What a model of the results says.
#[derive(Debug, Clone, PartialEq)]
pub struct Findings {
    /// The feasible point, tried or not, whose predicted result is best.
    pub optimum: Vec<f64>,
    /// The result predicted there, without noise.
    pub at_optimum: Estimate,
    /// The result predicted for the best row, which may owe its place to noise.
    pub at_best_row: Estimate,
    /// The standard deviation of the noise in one result.
    pub noise: f64,
    /// How much one more evaluation is expected to improve on the best tried point.
    pub expected_gain: f64,
    /// One per parameter.
    pub effects: Vec<Effect>,
    /// How far the model can be trusted.
    pub validation: Validation,
}

/// A prediction with its 95% interval.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Estimate {
    /// The prediction.
    pub value: f64,
    /// The interval's lower end.
    pub low: f64,
    /// The interval's upper end.
    pub high: f64,
}

impl From<Belief> for Estimate {
    fn from(Belief { mean, std }: Belief) -> Self {
        const Z_975: f64 = 1.959_963_984_540_054;
        Self { value: mean, low: mean - Z_975 * std, high: mean + Z_975 * std }
    }
}

/// Each result beside what the other results predict for it.
#[derive(Debug, Clone, PartialEq)]
pub struct Validation {
    /// Measured results and their predictions.
    pub pairs: Vec<(f64, Estimate)>,
}

impl Validation {
    /// The share of the results' variance that is predicted. It is negative where their mean would do better.
    pub fn explained(&self) -> f64 {
        let mean: f64 = self.pairs.iter().map(|(y, _)| y / self.pairs.len() as f64).sum();
        // Unlike a sum of squares, this holds for results of any size.
        let spread = self.pairs.iter().map(|(y, _)| y - mean).fold(0.0, f64::hypot);
        let error = self.pairs.iter().map(|(y, predicted)| y - predicted.value).fold(0.0, f64::hypot);
        1.0 - (error / spread).powi(2)
    }

    /// How many results lie within their 95% intervals.
    pub fn covered(&self) -> usize {
        self.pairs.iter().filter(|(y, predicted)| (predicted.low..=predicted.high).contains(y)).count()
    }
}

impl Analysis {
    /// The fewest results from which a model is fitted.
    pub const MIN_RESULTS: usize = 5;
}

impl Campaign {
    /// Analyses the data file. It is an error if no row has a result.
    pub fn analyze(&self) -> Result<Analysis> {
        let table = ResultTable::read(&self.data, &self.experiment)?;
        let history = table.history().clone();
        let (point, value) = history.best(self.experiment.goal).ok_or(bo_optimizer::Error::NoResults)?;
        let row =
            history.trials.iter().position(|row| row.point == point && row.outcome.value() == Some(value));
        let line = row.and_then(|row| table.line(row)).unwrap_or_default();
        let best =
            Row { line, point: point.to_vec(), value, is_inside: is_inside(&self.experiment.space, point) };
        let findings = if history.results().count() >= Analysis::MIN_RESULTS
            && history.results().any(|(_, y)| y != value)
        {
            let optimizer = self.optimizer(&history)?;
            Some(self.findings(&optimizer.model()?, optimizer.history(), &best)?)
        } else {
            None
        };
        Ok(Analysis { experiment: self.experiment.clone(), history, best, findings })
    }

    fn findings(&self, model: &Model, history: &History, best: &Row) -> Result<Findings> {
        let space = &self.experiment.space;
        let (optimum, at_optimum) = model.optimum()?;
        let pair =
            |(row, belief): (usize, Belief)| Some((history.trials[row].outcome.value()?, belief.into()));
        Ok(Findings {
            at_optimum: at_optimum.into(),
            at_best_row: model.predict(&Points::from_rows(space.dim(), [&best.point])?)?[0].into(),
            noise: model.noise(),
            expected_gain: model.expected_gain()?,
            effects: effect::all(model, space, history, &optimum, self.seed.derive("effects"))?,
            validation: Validation { pairs: model.leave_one_out().into_iter().filter_map(pair).collect() },
            optimum,
        })
    }
}
