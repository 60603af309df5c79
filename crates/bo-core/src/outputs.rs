use crate::{History, Outcome};
use serde::{Deserialize, Serialize};

/// The direction in which results get better.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Goal {
    /// Lower is better.
    #[default]
    Minimize,
    /// Higher is better.
    Maximize,
}

impl Goal {
    /// Turns a result into a loss, for which lower is better, or a loss back into a result.
    pub fn loss(self, value: f64) -> f64 {
        match self {
            Self::Minimize => value,
            Self::Maximize => -value,
        }
    }
}

/// One measured quantity.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Output {
    /// Its name.
    pub name: String,
    /// The direction in which it gets better.
    pub goal: Goal,
}

/// What a trial measures, in the order of an [`Outcome`]'s values. It defines which of two trials is better.
#[derive(Debug, Clone, PartialEq)]
pub struct Outputs(Vec<Output>);

impl Outputs {
    /// A single objective.
    pub fn single(name: impl Into<String>, goal: Goal) -> Self {
        Self(vec![Output { name: name.into(), goal }])
    }

    /// Every output.
    pub fn as_slice(&self) -> &[Output] {
        &self.0
    }

    /// The output by which trials are ranked.
    pub fn objective(&self) -> &Output {
        &self.0[0]
    }

    /// The same outcome, with every value turned into a loss.
    pub fn losses(&self, outcome: &Outcome) -> Outcome {
        let Outcome::Measured(values) = outcome else { return outcome.clone() };
        // Adding zero turns -0.0 into 0.0.
        let loss = |(value, output): (&Option<f64>, &Output)| Some(output.goal.loss((*value)?) + 0.0);
        Outcome::Measured(values.iter().zip(&self.0).map(loss).collect())
    }

    /// The places in `history` of the trials with a result, best first. Among equals, the earliest is first.
    pub fn ranked(&self, history: &History) -> Vec<usize> {
        let mut losses: Vec<_> = self.objective_losses(history).collect();
        losses.sort_by(|a, b| a.1.total_cmp(&b.1));
        losses.into_iter().map(|(place, _)| place).collect()
    }

    /// The first of [`ranked`](Self::ranked).
    pub fn best(&self, history: &History) -> Option<usize> {
        self.objective_losses(history).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(place, _)| place)
    }

    fn objective_losses(&self, history: &History) -> impl Iterator<Item = (usize, f64)> {
        let goal = self.objective().goal;
        let trials = history.trials.iter().enumerate();
        trials.filter_map(move |(place, trial)| Some((place, goal.loss(trial.outcome.value()?))))
    }
}

impl From<Goal> for Outputs {
    /// A single objective called `y`.
    fn from(goal: Goal) -> Self {
        Self::single("y", goal)
    }
}
