//! Statements about one parameter's value.

use crate::Parameter;
use crate::parameter::position_of;
use serde::{Deserialize, Serialize};

/// A statement about one parameter, for [`Parameter::when`] and [`Rule::forbid`](crate::Rule::forbid).
///
/// It is false wherever that parameter does not exist.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Clause {
    name: String,
    values: Values,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Values {
    OneOf(Vec<String>),
    Between(Option<f64>, Option<f64>),
}

impl Clause {
    /// The parameter has one of these labels or numbers.
    pub fn is(name: impl Into<String>, values: impl IntoIterator<Item = impl ToString>) -> Self {
        let values = values.into_iter().map(|value| value.to_string()).collect();
        Self { name: name.into(), values: Values::OneOf(values) }
    }

    /// The parameter is at least `low` and at most `high`. Either may be `None`.
    pub fn between(
        name: impl Into<String>,
        low: impl Into<Option<f64>>,
        high: impl Into<Option<f64>>,
    ) -> Self {
        Self { name: name.into(), values: Values::Between(low.into(), high.into()) }
    }

    pub(crate) fn checked(&self, parameters: &[Parameter]) -> Result<Test, String> {
        let name = &self.name;
        let index = position_of(name, parameters)?;
        let parameter = &parameters[index];
        let spans = match &self.values {
            Values::OneOf(texts) if texts.is_empty() => {
                return Err(format!("no value of `{name}` is listed"));
            }
            Values::OneOf(texts) => parameter.values_named(texts)?.into_iter().map(|x| (x, x)).collect(),
            Values::Between(..) if parameter.is_categorical() => {
                return Err(format!("the values of `{name}` have no order: list them"));
            }
            Values::Between(None, None) => return Err(format!("`{name}` is given no limit")),
            &Values::Between(low, high) => {
                let low = low.unwrap_or(f64::NEG_INFINITY);
                let high = high.unwrap_or(f64::INFINITY);
                if !(low..=high).contains(&low) {
                    return Err(format!("`{name}` cannot be at least {low} and at most {high}"));
                }
                vec![(low, high)]
            }
        };
        Ok(Test { index, spans })
    }
}

/// A checked [`Clause`].
#[derive(Debug, Clone)]
pub(crate) struct Test {
    /// The parameter's position.
    pub index: usize,
    /// The intervals in which it holds, in order.
    spans: Vec<(f64, f64)>,
}

impl Test {
    pub fn all(clauses: &[Clause], parameters: &[Parameter]) -> Result<Vec<Self>, String> {
        clauses.iter().map(|clause| clause.checked(parameters)).collect()
    }

    /// NaN stands for a parameter that does not exist.
    pub fn holds(&self, value: f64) -> bool {
        let reached = self.spans.partition_point(|&(low, _)| low <= value);
        reached > 0 && value <= self.spans[reached - 1].1
    }
}
