use crate::Error;
use serde::de::{self, Deserializer, Visitor};
use serde::{Deserialize, Serialize};
use std::fmt;
use std::str::FromStr;

const EXPECTED: &str = "a whole number, or a text such as \"2d\" or \"d+1\" for d parameters";

/// A number of evaluations that may grow with the number d of parameters: `10`, `"2d"` or `"d+1"`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(into = "String")]
pub struct Count {
    /// Evaluations per parameter.
    pub per_parameter: usize,
    /// Evaluations besides.
    pub plus: usize,
}

impl Count {
    /// `per_parameter` × d + `plus`.
    pub const fn new(per_parameter: usize, plus: usize) -> Self {
        Self { per_parameter, plus }
    }

    pub(super) fn of(self, dim: usize) -> usize {
        self.per_parameter.saturating_mul(dim).saturating_add(self.plus)
    }
}

impl FromStr for Count {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let add = |sum: Self, term: &str| match term.trim().strip_suffix(['d', 'D']) {
            Some(factor) => {
                let factor = if factor.is_empty() { "1" } else { factor.trim_end_matches([' ', '*']) };
                Some(Self::new(sum.per_parameter.checked_add(factor.parse().ok()?)?, sum.plus))
            }
            None => Some(Self::new(sum.per_parameter, sum.plus.checked_add(term.trim().parse().ok()?)?)),
        };
        let count = text.split('+').try_fold(Self::new(0, 0), add);
        count.ok_or_else(|| Error::Invalid(format!("`{text}` is not a count: expected {EXPECTED}")))
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.per_parameter {
            0 => return write!(f, "{}", self.plus),
            1 => write!(f, "d")?,
            factor => write!(f, "{factor}d")?,
        }
        if self.plus > 0 { write!(f, "+{}", self.plus) } else { Ok(()) }
    }
}

impl From<Count> for String {
    fn from(count: Count) -> Self {
        count.to_string()
    }
}

impl<'de> Deserialize<'de> for Count {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct NumberOrText;

        impl Visitor<'_> for NumberOrText {
            type Value = Count;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(EXPECTED)
            }

            fn visit_i64<E: de::Error>(self, number: i64) -> Result<Count, E> {
                self.visit_str(&number.to_string())
            }

            fn visit_u64<E: de::Error>(self, number: u64) -> Result<Count, E> {
                self.visit_str(&number.to_string())
            }

            fn visit_str<E: de::Error>(self, text: &str) -> Result<Count, E> {
                text.parse().map_err(E::custom)
            }
        }

        deserializer.deserialize_any(NumberOrText)
    }
}
