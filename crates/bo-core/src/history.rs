use crate::{Goal, Outputs};
use serde::{Deserialize, Serialize};

/// What has become of a trial.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(from = "Stored")]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    /// It is under way.
    Pending,
    /// It ended without a usable result.
    Failed,
    /// It gave these values, one for each of the [`Outputs`]. Some may be missing.
    Measured(Vec<Option<f64>>),
}

/// An [`Outcome`] as any release has serialised it.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Stored {
    Pending,
    Failed,
    Measured(Vec<Option<f64>>),
    Value(f64),
}

impl From<Stored> for Outcome {
    fn from(stored: Stored) -> Self {
        match stored {
            Stored::Pending => Self::Pending,
            Stored::Failed => Self::Failed,
            Stored::Measured(values) => Self::Measured(values),
            Stored::Value(value) => value.into(),
        }
    }
}

impl Outcome {
    /// The outcome of a trial that gave these values. NaN and the infinities count as missing, and a trial
    /// with nothing else has failed.
    pub fn measured(values: impl IntoIterator<Item = Option<f64>>) -> Self {
        let values: Vec<_> =
            values.into_iter().map(|value| value.filter(|value| value.is_finite())).collect();
        if values.iter().any(Option::is_some) { Self::Measured(values) } else { Self::Failed }
    }

    /// Whether the trial gave a value of any output.
    pub fn is_measured(&self) -> bool {
        matches!(self, Self::Measured(_))
    }

    /// The first output's value, if there is a finite one.
    pub fn value(&self) -> Option<f64> {
        self.get(0)
    }

    /// The value of the output at `index`, if there is a finite one.
    pub fn get(&self, index: usize) -> Option<f64> {
        match self {
            Self::Measured(values) => values.get(index)?.filter(|value| value.is_finite()),
            _ => None,
        }
    }
}

impl From<f64> for Outcome {
    /// NaN and the infinities count as failures.
    fn from(value: f64) -> Self {
        Self::measured([Some(value)])
    }
}

impl From<Vec<f64>> for Outcome {
    /// One value for each output. NaN stands for one that was not measured.
    fn from(values: Vec<f64>) -> Self {
        Self::measured(values.into_iter().map(Some))
    }
}

impl<const N: usize> From<[f64; N]> for Outcome {
    /// One value for each output. NaN stands for one that was not measured.
    fn from(values: [f64; N]) -> Self {
        Self::measured(values.map(Some))
    }
}

impl<T: Into<Outcome>, E> From<Result<T, E>> for Outcome {
    fn from(result: Result<T, E>) -> Self {
        result.map_or(Self::Failed, T::into)
    }
}

/// A point and what became of it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Trial {
    /// One value per parameter.
    pub point: Vec<f64>,
    /// Its state or result.
    pub outcome: Outcome,
}

/// Trials in the order in which they were started.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct History {
    /// The trials, oldest first.
    pub trials: Vec<Trial>,
}

impl History {
    /// The number of trials, whatever their outcome.
    pub fn len(&self) -> usize {
        self.trials.len()
    }

    /// Whether there are no trials.
    pub fn is_empty(&self) -> bool {
        self.trials.is_empty()
    }

    /// Adds a trial.
    pub fn push(&mut self, point: Vec<f64>, outcome: impl Into<Outcome>) {
        self.trials.push(Trial { point, outcome: outcome.into() });
    }

    /// Every trial's point.
    pub fn points(&self) -> impl Iterator<Item = &[f64]> {
        self.trials.iter().map(|trial| trial.point.as_slice())
    }

    /// The points that gave a result, each with that result.
    pub fn results(&self) -> impl Iterator<Item = (&[f64], f64)> {
        self.results_of(0)
    }

    /// The same for the output at `index`.
    pub fn results_of(&self, index: usize) -> impl Iterator<Item = (&[f64], f64)> {
        self.trials.iter().filter_map(move |trial| Some((trial.point.as_slice(), trial.outcome.get(index)?)))
    }

    /// The trials that gave a value of any output.
    pub fn measured(&self) -> impl Iterator<Item = &Trial> {
        self.trials.iter().filter(|trial| trial.outcome.is_measured())
    }

    /// The best result and its point; the earliest among equals.
    pub fn best(&self, goal: Goal) -> Option<(&[f64], f64)> {
        let trial = &self.trials[Outputs::from(goal).best(self)?];
        Some((&trial.point, trial.outcome.value()?))
    }
}
