use crate::{Clause, Points};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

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
    /// It exists only where all of these hold.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) when: Vec<Clause>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) unavailable: Vec<String>,
    /// For each label, its numbers.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) descriptors: Option<Arc<Vec<Vec<Option<f64>>>>>,
    /// What was asked of it that its domain cannot have.
    #[serde(skip)]
    pub(crate) fault: Option<&'static str>,
}

impl Parameter {
    /// A parameter over any domain.
    pub fn new(name: impl Into<String>, domain: Domain) -> Self {
        Self {
            name: name.into(),
            domain,
            when: Vec::new(),
            unavailable: Vec::new(),
            descriptors: None,
            fault: None,
        }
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

    /// Lets it exist only where the clause holds, along with any earlier ones.
    ///
    /// Elsewhere a point holds one fixed value for it, which means nothing. See [`Space::active`](crate::Space::active).
    #[must_use]
    pub fn when(mut self, clause: Clause) -> Self {
        self.when.push(clause);
        self
    }

    /// Keeps some listed labels or numbers from being suggested. Results that have them still inform a model.
    #[must_use]
    pub fn unavailable(mut self, values: impl IntoIterator<Item = impl ToString>) -> Self {
        self.unavailable.extend(values.into_iter().map(|value| value.to_string()));
        self
    }

    /// Describes a choice's labels by a row of numbers each, so that results carry over to similar labels.
    ///
    /// The columns may have any scale, and may be constant or repeat each other. NaN stands for an unknown number.
    #[must_use]
    pub fn described(mut self, descriptors: &Points) -> Self {
        let known = |row: &[f64]| row.iter().map(|&x| x.is_finite().then_some(x)).collect();
        self.descriptors = Some(Arc::new(descriptors.iter().map(known).collect()));
        self
    }

    /// Whether it exists only where some clauses hold.
    pub fn is_conditional(&self) -> bool {
        !self.when.is_empty()
    }

    /// What a point holds for each of these labels or numbers, in ascending order.
    pub(crate) fn values_named(&self, texts: &[String]) -> Result<Vec<f64>, String> {
        let value = |text: &String| {
            let number = text.parse().ok();
            let value = match &self.domain {
                Domain::Choice(labels) => labels.iter().position(|label| label == text).map(|i| i as f64),
                Domain::Levels(levels) => number.filter(|number| levels.contains(number)),
                &Domain::Range { low, high, .. } => number.filter(|number| (low..=high).contains(number)),
            };
            value.ok_or_else(|| format!("`{text}` is not a value of `{}`", self.name))
        };
        let mut values = texts.iter().map(value).collect::<Result<Vec<_>, _>>()?;
        values.sort_by(f64::total_cmp);
        Ok(values)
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

/// The position of the parameter with this name.
pub(crate) fn position_of(name: &str, parameters: &[Parameter]) -> Result<usize, String> {
    parameters.iter().position(|parameter| parameter.name == name).ok_or_else(|| {
        let names: Vec<_> = parameters.iter().map(|parameter| format!("`{}`", parameter.name)).collect();
        format!("`{name}` is not one of the parameters {}", names.join(", "))
    })
}

/// The same for a parameter that is to be calculated with.
pub(crate) fn position_of_number(name: &str, parameters: &[Parameter]) -> Result<usize, String> {
    let index = position_of(name, parameters)?;
    if parameters[index].is_categorical() {
        return Err(format!("`{name}` cannot be added up, because its values are not all numbers"));
    }
    Ok(index)
}
