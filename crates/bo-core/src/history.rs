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

/// What has become of a trial.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    /// It is under way.
    Pending,
    /// It ended without a usable result.
    Failed,
    /// It gave this result.
    Value(f64),
}

impl Outcome {
    /// The result, if there is a finite one.
    pub fn value(self) -> Option<f64> {
        match self {
            Self::Value(value) if value.is_finite() => Some(value),
            _ => None,
        }
    }
}

impl From<f64> for Outcome {
    /// NaN and the infinities count as failures.
    fn from(value: f64) -> Self {
        if value.is_finite() { Self::Value(value) } else { Self::Failed }
    }
}

impl<E> From<Result<f64, E>> for Outcome {
    fn from(result: Result<f64, E>) -> Self {
        result.map_or(Self::Failed, Self::from)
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
        self.trials.iter().filter_map(|trial| Some((trial.point.as_slice(), trial.outcome.value()?)))
    }

    /// The best result and its point; the earliest among equals.
    pub fn best(&self, goal: Goal) -> Option<(&[f64], f64)> {
        self.results().min_by(|a, b| goal.loss(a.1).total_cmp(&goal.loss(b.1)))
    }
}
