//! What a campaign's results show: as values, in words, as JSON and as a page.

mod figures;
mod json;
mod page;
pub(crate) mod rounding;
mod summary;
mod validation;

pub use validation::Validation;

use crate::{Belief, Campaign, Effect, Experiment, Result};
use bo_core::{History, Points};
use bo_io::ResultTable;
use bo_optimizer::Model;

/// How many rows the lists of the best ones hold.
const BEST_ROWS: usize = 5;

/// What a campaign's results show.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Analysis {
    /// The space and the goal.
    pub experiment: Experiment,
    /// The data file's rows.
    pub history: History,
    /// The line of each.
    pub lines: Vec<usize>,
    /// The row to use: the first of the [`leaders`](Self::leaders).
    pub best: Row,
    /// Up to five rows, best first, by the model if there is one. They keep to the bounds and constraints, if any do.
    pub leaders: Vec<Row>,
    /// What a model adds, once there are [`Analysis::MIN_RESULTS`] results that are not all the same.
    pub findings: Option<Findings>,
}

/// A row of the data file that has a result.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Row {
    /// Its line, counted from 1.
    pub line: usize,
    /// Its point, in the user's units.
    pub point: Vec<f64>,
    /// Its result.
    pub value: f64,
    /// What the model, if there is one, puts that at without its noise.
    pub belief: Option<Belief>,
    /// Whether it keeps to the bounds and constraints as they are now.
    pub is_inside: bool,
}

/// What a model of the results says.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Findings {
    /// The feasible point, tried or not, whose predicted result is best, rounded as far as that allows.
    pub optimum: Vec<f64>,
    /// The result predicted there, without noise.
    pub at_optimum: Belief,
    /// The chance that a run there gives a result, if any run has failed.
    pub chance_of_success: Option<f64>,
    /// The standard deviation of the noise in one result.
    pub noise: f64,
    /// Whether that is so little that each result is the objective's own value.
    pub is_exact: bool,
    /// The rows that the model takes for strays, and leaves out.
    pub suspects: Vec<Row>,
    /// One per parameter.
    pub effects: Vec<Effect>,
    /// How far the model can be trusted.
    pub validation: Validation,
}

impl Analysis {
    /// The fewest results from which a model is fitted.
    pub const MIN_RESULTS: usize = 5;

    pub(crate) fn has_enough(history: &History) -> bool {
        let values: Vec<f64> = history.results().map(|(_, value)| value).collect();
        let mut points = history.results().map(|(point, _)| point);
        let first = points.next();
        values.len() >= Self::MIN_RESULTS
            && values.iter().any(|&value| value != values[0])
            && points.any(|point| Some(point) != first)
    }

    /// For each parameter, its values that no row has. A range has none, unless it takes at most 12 values.
    pub fn untried(&self) -> Vec<Vec<f64>> {
        const FEW: u64 = 12;
        let space = &self.experiment.space;
        let untried = |(j, parameter): (usize, &bo_core::Parameter)| {
            let is_range = matches!(parameter.domain, bo_core::Domain::Range { .. });
            let mut values = space.values(j, if is_range { FEW } else { u64::MAX }).unwrap_or_default();
            values.retain(|&value| self.history.points().all(|point| point[j] != value));
            values
        };
        space.parameters().iter().enumerate().map(untried).collect()
    }

    fn is_suspect(&self, line: usize) -> bool {
        self.findings.iter().flat_map(|findings| &findings.suspects).any(|row| row.line == line)
    }
}

impl Campaign {
    /// Analyses the data file. It is an error if no row has a result.
    pub fn analyze(&self) -> Result<Analysis> {
        let table = self.read()?;
        let history = table.history();
        let model =
            if Analysis::has_enough(history) { Some(self.optimizer(history)?.model()?) } else { None };
        let mut leaders = match &model {
            Some(model) => model.best_trials(),
            None => self.ranked_by_result(history),
        };
        leaders.truncate(BEST_ROWS);
        let leaders = self.rows(&table, &leaders, model.as_ref())?;
        let best = leaders.first().ok_or(bo_optimizer::Error::NoResults)?.clone();
        Ok(Analysis {
            experiment: self.experiment.clone(),
            history: history.clone(),
            lines: (0..history.len()).filter_map(|trial| table.line(trial)).collect(),
            findings: model.map(|model| self.findings(&model, &table, &best)).transpose()?,
            best,
            leaders,
        })
    }

    fn ranked_by_result(&self, history: &History) -> Vec<usize> {
        let ranked = self.experiment.outputs().ranked(history);
        let is_inside = |&trial: &usize| self.experiment.space.admits(&history.trials[trial].point);
        let inside: Vec<usize> = ranked.iter().copied().filter(is_inside).collect();
        if inside.is_empty() { ranked } else { inside }
    }

    fn rows(&self, table: &ResultTable, trials: &[usize], model: Option<&Model>) -> Result<Vec<Row>> {
        let space = &self.experiment.space;
        let all = &table.history().trials;
        let points = Points::from_rows(space.dim(), trials.iter().map(|&trial| &all[trial].point))?;
        let beliefs = model.map(|model| model.predict(&points)).transpose()?;
        let row = |(i, &trial): (usize, &usize)| {
            Some(Row {
                line: table.line(trial)?,
                point: points[i].to_vec(),
                value: all[trial].outcome.value()?,
                belief: beliefs.as_ref().map(|beliefs| beliefs[i]),
                is_inside: space.admits(&points[i]),
            })
        };
        Ok(trials.iter().enumerate().filter_map(row).collect())
    }

    fn findings(&self, model: &Model, table: &ResultTable, best: &Row) -> Result<Findings> {
        let (optimum, at_optimum) = rounding::optimum(model, &self.experiment, best)?;
        let chances = model.chances_of_success(&Points::from_rows(optimum.len(), [&optimum])?)?;
        Ok(Findings {
            at_optimum,
            chance_of_success: chances.map(|chances| chances[0]),
            noise: model.noise(),
            is_exact: model.is_exact(),
            suspects: self.rows(table, model.strays(), Some(model))?,
            effects: model.effects(&optimum)?,
            validation: Validation::new(model, table.history()),
            optimum,
        })
    }
}
