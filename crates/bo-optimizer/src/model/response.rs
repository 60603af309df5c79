//! One output of several, as the model sees it.

use super::Shape;
use super::priors::Trend;
use crate::part::{Part, Parts};
use crate::{Goal, History, Outcome, Output, Outputs};

/// An output's values alone, with their sign chosen for the warp.
pub(crate) struct Response {
    pub is_negated: bool,
    /// What is wanted of the modelled values.
    pub output: Output,
    /// A trial with no value of this output is pending. Only the first objective's history has the failures.
    pub history: History,
    trend: Trend,
}

impl Response {
    /// A limit has no main effects of its own: they gained nothing, and there may be fifty limits to fit.
    pub fn shape(&self, parts: Parts) -> Shape {
        let parts = if self.output.aim.is_some() { parts } else { parts.without(Part::MainEffects) };
        Shape { trend: self.trend, parts }
    }

    /// `history` is in the unit cube, with the values that `outputs` describe.
    pub fn new(history: &History, outputs: &Outputs, index: usize) -> Self {
        let orientation = outputs.plain_goal().unwrap_or_else(|| long_tail_up(history, index));
        let has_failures = index == outputs.first_objective().0;
        let mut own = History::default();
        for trial in &history.trials {
            let outcome = match trial.outcome.get(index) {
                Some(value) => Outcome::from(orientation.loss(value) + 0.0),
                None if trial.outcome == Outcome::Failed && has_failures => Outcome::Failed,
                None => Outcome::Pending,
            };
            own.push(trial.point.clone(), outcome);
        }
        let output = &outputs.as_slice()[index];
        Self {
            is_negated: orientation == Goal::Maximize,
            output: if orientation == Goal::Minimize { output.clone() } else { output.negated() },
            history: own,
            trend: if outputs.plain_goal().is_some() { Trend::Bowl } else { Trend::Free },
        }
    }
}

/// The warp can tame a long tail of high values, but hardly one of low values.
fn long_tail_up(history: &History, index: usize) -> Goal {
    let values: Vec<f64> = history.results_of(index).map(|(_, value)| value).collect();
    if values.is_empty() {
        return Goal::Minimize;
    }
    let count = values.len() as f64;
    let mean: f64 = values.iter().map(|value| value / count).sum();
    let size = values.iter().fold(f64::MIN_POSITIVE, |size, value| size.max(value.abs()));
    let skew: f64 = values.iter().map(|value| (value / size - mean / size).powi(3)).sum();
    if skew >= 0.0 { Goal::Minimize } else { Goal::Maximize }
}
