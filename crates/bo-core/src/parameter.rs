use serde::{Deserialize, Serialize};

/// The values that a parameter can take.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Domain {
    /// Numbers between two bounds, both included.
    Range {
        /// The least value.
        low: f64,
        /// The greatest value.
        high: f64,
        /// Whether equal ratios, rather than equal differences, count as equally far.
        log: bool,
        /// If set, only `low` plus whole multiples of this are allowed. Integers have a whole step.
        step: Option<f64>,
    },
    /// Listed numbers. A model keeps their spacing, on a linear or a log scale, whichever is more even.
    Levels(Vec<f64>),
    /// Labels with no order. A point holds the label's index.
    Choice(Vec<String>),
}

/// One named input of an experiment. [`Space::new`](crate::Space::new) checks it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Parameter {
    /// Its name, unique within a space.
    pub name: String,
    /// The values that it can take.
    pub domain: Domain,
    /// What was asked of it that its domain cannot have.
    #[serde(skip)]
    pub(crate) fault: Option<&'static str>,
}

impl Parameter {
    /// A parameter over any domain.
    pub fn new(name: impl Into<String>, domain: Domain) -> Self {
        Self { name: name.into(), domain, fault: None }
    }

    /// Any number from `low` to `high`.
    pub fn real(name: impl Into<String>, low: f64, high: f64) -> Self {
        Self::new(name, Domain::Range { low, high, log: false, step: None })
    }

    /// Any whole number from `low` to `high`.
    pub fn integer(name: impl Into<String>, low: i64, high: i64) -> Self {
        Self::real(name, low as f64, high as f64).step(1.0)
    }

    /// One of the listed numbers.
    pub fn levels(name: impl Into<String>, values: impl IntoIterator<Item = f64>) -> Self {
        Self::new(name, Domain::Levels(values.into_iter().collect()))
    }

    /// One of the different numbers among `values`, which may repeat.
    pub fn levels_among(name: impl Into<String>, values: impl IntoIterator<Item = f64>) -> Self {
        let mut levels: Vec<f64> = values.into_iter().collect();
        levels.sort_by(f64::total_cmp);
        levels.dedup();
        Self::levels(name, levels)
    }

    /// One of the listed labels.
    pub fn choice(name: impl Into<String>, labels: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self::new(name, Domain::Choice(labels.into_iter().map(Into::into).collect()))
    }

    /// Searches a range on a logarithmic scale. A space refuses it on levels or a choice.
    #[must_use]
    pub fn log(mut self) -> Self {
        match &mut self.domain {
            Domain::Range { log, .. } => *log = true,
            _ => self.fault = Some("a log scale needs a range, not a list of values"),
        }
        self
    }

    /// Restricts a range to its lower bound plus multiples of `size`. A space refuses it on levels or a choice.
    #[must_use]
    pub fn step(mut self, size: f64) -> Self {
        match &mut self.domain {
            Domain::Range { step, .. } => *step = Some(size),
            _ => self.fault = Some("a step needs a range, not a list of values"),
        }
        self
    }

    /// Whether its values have no order.
    pub fn is_categorical(&self) -> bool {
        matches!(self.domain, Domain::Choice(_))
    }

    /// Whether it takes every number between two different bounds.
    pub fn is_continuous(&self) -> bool {
        matches!(self.domain, Domain::Range { low, high, step: None, .. } if low < high)
    }
}
