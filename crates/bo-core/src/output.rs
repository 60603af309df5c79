//! One measured quantity, and what is wanted of it.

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

/// What makes one value of an objective better than another.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Aim {
    /// Lower is better.
    Minimize,
    /// Higher is better.
    Maximize,
    /// Nearer to this target is better.
    Match(f64),
}

impl Aim {
    /// A number for which lower is better. For a target, it is the distance.
    pub fn loss(self, value: f64) -> f64 {
        match self {
            Self::Minimize => value,
            Self::Maximize => -value,
            Self::Match(target) => (value - target).abs(),
        }
    }

    /// Its direction, unless it is a target.
    pub fn goal(self) -> Option<Goal> {
        match self {
            Self::Minimize => Some(Goal::Minimize),
            Self::Maximize => Some(Goal::Maximize),
            Self::Match(_) => None,
        }
    }
}

impl From<Goal> for Aim {
    fn from(goal: Goal) -> Self {
        match goal {
            Goal::Minimize => Self::Minimize,
            Goal::Maximize => Self::Maximize,
        }
    }
}

/// One measured quantity: an objective, a quantity with limits, or both. [`Outputs::new`](crate::Outputs::new) checks it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Output {
    /// Its name.
    pub name: String,
    /// What is better, if it is an objective.
    pub aim: Option<Aim>,
    /// The least value that is acceptable.
    pub at_least: Option<f64>,
    /// The greatest value that is acceptable.
    pub at_most: Option<f64>,
}

impl Output {
    /// A quantity that is no objective. It needs a limit.
    pub fn measured(name: impl Into<String>) -> Self {
        Self { name: name.into(), aim: None, at_least: None, at_most: None }
    }

    /// An objective with any aim.
    pub fn objective(name: impl Into<String>, aim: impl Into<Aim>) -> Self {
        Self { aim: Some(aim.into()), ..Self::measured(name) }
    }

    /// An objective for which lower is better.
    pub fn minimize(name: impl Into<String>) -> Self {
        Self::objective(name, Aim::Minimize)
    }

    /// An objective for which higher is better.
    pub fn maximize(name: impl Into<String>) -> Self {
        Self::objective(name, Aim::Maximize)
    }

    /// An objective for which nearer to `target` is better.
    pub fn matching(name: impl Into<String>, target: f64) -> Self {
        Self::objective(name, Aim::Match(target))
    }

    /// Accepts only values at or above `limit`.
    #[must_use]
    pub fn at_least(self, limit: f64) -> Self {
        Self { at_least: Some(limit), ..self }
    }

    /// Accepts only values at or below `limit`.
    #[must_use]
    pub fn at_most(self, limit: f64) -> Self {
        Self { at_most: Some(limit), ..self }
    }

    /// Whether some values are not acceptable.
    pub fn has_limit(&self) -> bool {
        self.at_least.is_some() || self.at_most.is_some()
    }

    /// The least and the greatest acceptable value, which may be infinite.
    pub fn limits(&self) -> [f64; 2] {
        [self.at_least.unwrap_or(f64::NEG_INFINITY), self.at_most.unwrap_or(f64::INFINITY)]
    }

    /// How far `value` is beyond its limits. It is 0 within them.
    pub fn excess(&self, value: f64) -> f64 {
        let [low, high] = self.limits();
        (low - value).max(value - high).max(0.0)
    }

    /// The same wishes, for the quantity with its sign changed.
    #[must_use]
    pub fn negated(&self) -> Self {
        let aim = self.aim.map(|aim| match aim {
            Aim::Minimize => Aim::Maximize,
            Aim::Maximize => Aim::Minimize,
            Aim::Match(target) => Aim::Match(-target),
        });
        Self {
            name: self.name.clone(),
            aim,
            at_least: self.at_most.map(|x| -x),
            at_most: self.at_least.map(|x| -x),
        }
    }

    /// What is wrong with it, if anything is.
    pub(crate) fn fault(&self) -> Option<String> {
        let target = if let Some(Aim::Match(target)) = self.aim { Some(target) } else { None };
        let [low, high] = self.limits();
        if let Some(number) =
            [self.at_least, self.at_most, target].into_iter().flatten().find(|x| !x.is_finite())
        {
            Some(format!("{number} is not a finite number"))
        } else if self.aim.is_none() && !self.has_limit() {
            Some("it is no objective, and has no limit".into())
        } else if low > high {
            Some(format!("no value is at least {low} and at most {high}"))
        } else if low == high {
            Some(format!("a measured value is seldom exactly {low}: allow a range, or make that a target"))
        } else {
            target
                .filter(|&target| self.excess(target) > 0.0)
                .map(|target| format!("its target, {target}, is beyond its limit"))
        }
    }
}
