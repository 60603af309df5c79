//! What a campaign's results show: as values, in words, as JSON and as a page.

mod advice;
mod figures;
mod front_figure;
mod json;
mod page;
mod remarks;
pub(crate) mod rounding;
mod tables;
mod validation;
mod window;
mod words;

pub use validation::Validation;

use crate::{Belief, Campaign, Effect, Experiment, Result};
use bo_core::{History, Outcome, Output, PointSet, Points, Trial};
use bo_io::ResultTable;
use bo_optimizer::{Model, OutputModel};

/// How many rows the lists of the best ones hold.
const BEST_ROWS: usize = 5;

/// What a campaign's results show.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Analysis {
    /// The space, the objectives and the limits.
    pub experiment: Experiment,
    /// The data file's rows.
    pub history: History,
    /// The line of each.
    pub lines: Vec<usize>,
    /// How many results of a run are only in the journal, and so had no part in this.
    pub unsaved: usize,
    /// The rows to use, by the model if there is one: the best five or, with several objectives, the whole front.
    /// They very probably meet the limits, and keep to the bounds and constraints if any do.
    pub leaders: Vec<Row>,
    /// If there are no leaders, the five rows that come nearest to meeting the limits.
    pub nearest: Vec<Row>,
    /// The rows that were measured within the limits, and whose results no other such row beats on every objective.
    /// Strays and rows outside the bounds or constraints are left out.
    pub front: Vec<Row>,
    /// What a model adds, once the first objective has [`Analysis::MIN_RESULTS`] results.
    pub findings: Option<Findings>,
}

/// A row of the data file that has a result.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Row {
    /// Its line, counted from 1.
    pub line: usize,
    /// What it has in the first of the candidates' other columns, which is mostly a name.
    pub name: Option<String>,
    /// Its point, in the user's units.
    pub point: Vec<f64>,
    /// What was measured.
    pub outcome: Outcome,
    /// What the model says of each output there. It is empty while there is no model.
    pub estimates: Estimates,
    /// Whether it keeps to the bounds and constraints as they are now.
    pub is_inside: bool,
}

/// What the model says of the outputs at one point, without their noise.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Estimates {
    beliefs: Vec<Option<Belief>>,
    chances: Vec<Option<f64>>,
}

/// What a model of the results says.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Findings {
    /// The feasible point, tried or not, whose predicted result is best, rounded as far as that allows.
    /// Unless [`has_optimum`](Self::has_optimum), it is only the point through which the effects are drawn.
    pub optimum: Vec<f64>,
    /// It is false with several objectives, and if no point is likely enough to meet the limits.
    pub has_optimum: bool,
    /// The results predicted there.
    pub at_optimum: Estimates,
    /// The chance that a run there gives a result, if any run has failed.
    pub chance_of_success: Option<f64>,
    /// One for each output that has enough results.
    pub outputs: Vec<OutputFindings>,
}

/// What the model of one output says.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct OutputFindings {
    /// Its place among the experiment's outputs.
    pub index: usize,
    /// The standard deviation of the noise in one result.
    pub noise: f64,
    /// Whether that is so little that each result is the output's own value.
    pub is_exact: bool,
    /// The rows whose result the model takes for a stray, and leaves out.
    pub suspects: Vec<Row>,
    /// One per parameter.
    pub effects: Vec<Effect>,
    /// If the output has a limit: for each parameter, the chance of meeting it along the effect's curve.
    pub chances: Vec<Vec<f64>>,
    /// How far the model can be trusted.
    pub validation: Validation,
}

impl Row {
    /// Whether it is not sure enough to meet the limits without its noise.
    fn is_doubtful(&self) -> bool {
        self.estimates.chance_of_limits().is_some_and(|sure| sure < Model::SURE)
    }
}

impl Estimates {
    /// The estimates at each point.
    pub(crate) fn at(points: &Points, model: &Model, outputs: &[Output]) -> Result<Vec<Self>> {
        let mut all = vec![Self::default(); points.len()];
        for (index, output) in outputs.iter().enumerate() {
            let own = model.output(index);
            let beliefs = own.map(|own| own.predict(points)).transpose()?;
            let chances = own
                .filter(|_| output.has_limit())
                .map(|own| own.chances_within(points, output))
                .transpose()?;
            for (i, estimates) in all.iter_mut().enumerate() {
                estimates.beliefs.push(beliefs.as_ref().map(|beliefs| beliefs[i]));
                estimates
                    .chances
                    .push(output.has_limit().then(|| chances.as_ref().map_or(0.0, |chances| chances[i])));
            }
        }
        Ok(all)
    }

    /// The belief about the output at `index`, unless it has no results.
    pub fn belief(&self, index: usize) -> Option<Belief> {
        *self.beliefs.get(index)?
    }

    /// The chance that the output at `index` meets its limit, if it has one.
    pub fn chance(&self, index: usize) -> Option<f64> {
        *self.chances.get(index)?
    }

    /// The chance of meeting every limit, if there are any.
    pub fn chance_of_limits(&self) -> Option<f64> {
        self.chances.iter().flatten().copied().reduce(|a, b| a * b)
    }
}

impl Analysis {
    /// The fewest results from which a model is fitted.
    pub const MIN_RESULTS: usize = 5;

    /// Whether the first objective has enough results for a model, and some output has results that differ.
    pub(crate) fn has_enough(history: &History, experiment: &Experiment) -> bool {
        let (first, _) = experiment.outputs.first_objective();
        history.results_of(first).count() >= Self::MIN_RESULTS
            && (0..experiment.outputs.as_slice().len()).any(|index| is_informative(history, index))
    }

    /// The row to use, if there is one objective and some row very probably meets the limits.
    pub fn best(&self) -> Option<&Row> {
        self.leaders.first().filter(|_| !self.experiment.outputs.has_front())
    }

    /// For each parameter, its values that no row has. A range has none, unless it takes at most 12 values.
    pub fn untried(&self) -> Vec<Vec<f64>> {
        const FEW: u64 = 12;
        let space = &self.experiment.space;
        let untried = |(j, parameter): (usize, &bo_core::Parameter)| {
            let is_range = matches!(parameter.domain, bo_core::Domain::Range { .. });
            let mut values = space.values(j, if is_range { FEW } else { u64::MAX }).unwrap_or_default();
            let tried: PointSet = self.values_among(&self.history.trials, j).map(|value| [value]).collect();
            values.retain(|&value| !tried.contains(&[value]));
            values
        };
        space.parameters().iter().enumerate().map(untried).collect()
    }

    /// The values of parameter `j` in those of the `trials` in which it exists.
    fn values_among<'a>(
        &self,
        trials: impl IntoIterator<Item = &'a Trial>,
        j: usize,
    ) -> impl Iterator<Item = f64> {
        let space = &self.experiment.space;
        let exists =
            move |trial: &&Trial| !space.parameters()[j].is_conditional() || space.active(&trial.point)[j];
        trials.into_iter().filter(exists).map(move |trial| trial.point[j])
    }

    /// The heading and the text that name a row's candidate.
    fn name_of<'a>(&'a self, row: &'a Row) -> Option<(&'a str, &'a str)> {
        let heading = self.experiment.other_columns().first()?;
        let listed = || self.experiment.details(&row.point, None).into_iter().find(|(own, _)| own == heading);
        row.name.as_deref().map(|name| (&**heading, name)).or_else(listed)
    }

    fn outputs(&self) -> &[Output] {
        self.experiment.outputs.as_slice()
    }

    fn output_findings(&self) -> impl Iterator<Item = &OutputFindings> {
        self.findings.iter().flat_map(|findings| &findings.outputs)
    }

    /// Whether the model of the output at `index` tells its true value from its measured one.
    fn is_noisy(&self, index: usize) -> bool {
        self.output_findings().any(|found| found.index == index && !found.is_exact)
    }

    fn is_suspect(&self, line: usize, index: usize) -> bool {
        let own = self.output_findings().filter(|found| found.index == index);
        own.flat_map(|found| &found.suspects).any(|row| row.line == line)
    }

    fn count(&self, is_kind: impl Fn(&Outcome) -> bool) -> usize {
        self.history.trials.iter().filter(|trial| is_kind(&trial.outcome)).count()
    }

    /// How many rows have a result, have failed and are under way.
    fn counts(&self) -> [usize; 3] {
        let failed = self.count(|outcome| *outcome == Outcome::Failed);
        let pending = self.count(|outcome| *outcome == Outcome::Pending);
        [self.history.len() - failed - pending, failed, pending]
    }
}

/// Whether an output has enough results, which differ in their settings and their values.
pub(crate) fn is_informative(history: &History, index: usize) -> bool {
    let results: Vec<_> = history.results_of(index).collect();
    results.len() >= Analysis::MIN_RESULTS
        && results.iter().any(|result| result.0 != results[0].0)
        && results.iter().any(|result| result.1 != results[0].1)
}

impl Campaign {
    /// Analyses the data file. It is an error if no row has a result.
    pub fn analyze(&self) -> Result<Analysis> {
        let table = self.read()?;
        let history = table.history();
        let outputs = &self.experiment.outputs;
        let has_model = Analysis::has_enough(history, &self.experiment);
        let model = if has_model { Some(self.optimizer(history)?.model()?) } else { None };
        let source = Source { experiment: &self.experiment, table: &table, model: model.as_ref() };

        let mut leaders =
            model.as_ref().map_or_else(|| source.measured_leaders(), |model| model.best_trials().into());
        if !outputs.has_front() {
            leaders.truncate(BEST_ROWS);
        }
        let mut nearest = Vec::new();
        if leaders.is_empty() {
            nearest = model.as_ref().map_or_else(|| outputs.nearest(history), Model::nearest_trials);
            nearest.truncate(BEST_ROWS);
        }
        let leaders = source.rows(&leaders)?;
        let nearest = source.rows(&nearest)?;
        let middle = if outputs.has_front() { leaders.len() / 2 } else { 0 };
        let central = leaders.get(middle).or(nearest.first()).ok_or(bo_optimizer::Error::NoResults)?;
        Ok(Analysis {
            experiment: self.experiment.clone(),
            history: history.clone(),
            lines: (0..history.len()).filter_map(|trial| table.line(trial)).collect(),
            front: source.rows(&source.front(|trial| source.is_inside(trial)))?,
            findings: model
                .as_ref()
                .map(|model| source.findings(model, leaders.first(), central))
                .transpose()?,
            unsaved: self.unsaved_results(&table),
            leaders,
            nearest,
        })
    }
}

/// What an analysis is drawn from.
struct Source<'a> {
    experiment: &'a Experiment,
    table: &'a ResultTable,
    model: Option<&'a Model>,
}

impl Source<'_> {
    fn is_inside(&self, trial: usize) -> bool {
        self.experiment.space.admits(&self.table.history().trials[trial].point)
    }

    /// The front of the trusted trials that are `counted`.
    fn front(&self, counted: impl Fn(usize) -> bool) -> Vec<usize> {
        let mut history = self.table.history().clone();
        for (place, trial) in history.trials.iter_mut().enumerate() {
            if !counted(place) || self.model.is_some_and(|model| model.is_stray(place)) {
                trial.outcome = Outcome::Pending;
            }
        }
        self.experiment.outputs.front(&history)
    }

    fn measured_leaders(&self) -> Vec<usize> {
        let outputs = &self.experiment.outputs;
        let mut ranked = outputs.ranked(self.table.history());
        let is_any_inside = ranked.iter().any(|&trial| self.is_inside(trial));
        let is_counted = |trial: usize| !is_any_inside || self.is_inside(trial);
        let front = self.front(is_counted);
        ranked.retain(|&trial| {
            is_counted(trial) && (!outputs.has_front() || front.binary_search(&trial).is_ok())
        });
        ranked
    }

    fn rows(&self, trials: &[usize]) -> Result<Vec<Row>> {
        let all = &self.table.history().trials;
        let points =
            Points::from_rows(self.experiment.space.dim(), trials.iter().map(|&trial| &all[trial].point))?;
        let estimates = match self.model {
            Some(model) => Estimates::at(&points, model, self.experiment.outputs.as_slice())?,
            None => vec![Estimates::default(); trials.len()],
        };
        let row = |(&trial, estimates): (&usize, Estimates)| {
            Some(Row {
                line: self.table.line(trial)?,
                name: self.table.name(trial).map(String::from),
                point: all[trial].point.clone(),
                outcome: all[trial].outcome.clone(),
                estimates,
                is_inside: self.is_inside(trial),
            })
        };
        Ok(trials.iter().zip(estimates).filter_map(row).collect())
    }

    fn findings(&self, model: &Model, best: Option<&Row>, central: &Row) -> Result<Findings> {
        let outputs = self.experiment.outputs.as_slice();
        let found = rounding::optimum(model, self.experiment, best)?;
        let has_optimum = found.is_some();
        let optimum = found.unwrap_or_else(|| central.point.clone());
        let points = Points::from_rows(optimum.len(), [&optimum])?;
        let modelled = (0..outputs.len()).filter(|&index| is_informative(self.table.history(), index));
        let each =
            modelled.filter_map(|index| Some(self.output_findings(index, model.output(index)?, &optimum)));
        Ok(Findings {
            has_optimum,
            at_optimum: Estimates::at(&points, model, outputs)?.remove(0),
            chance_of_success: model.chances_of_success(&points)?.map(|chances| chances[0]),
            outputs: each.collect::<Result<_>>()?,
            optimum,
        })
    }

    fn output_findings(&self, index: usize, model: &OutputModel, centre: &[f64]) -> Result<OutputFindings> {
        let output = &self.experiment.outputs.as_slice()[index];
        let effects = model.effects(centre)?;
        let limited = if output.has_limit() { &effects[..] } else { &[] };
        let chances = limited.iter().map(|effect| model.chances_within(&effect.points, output));
        Ok(OutputFindings {
            index,
            noise: model.noise(),
            is_exact: model.is_exact(),
            suspects: self.rows(model.strays())?,
            chances: chances.collect::<Result<_, _>>()?,
            effects,
            validation: Validation::new(model, self.table.history(), index),
        })
    }
}
