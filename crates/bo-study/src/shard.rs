use crate::{Error, Result};
use std::fmt;
use std::str::FromStr;

/// One of several equal parts of a study's runs. It is written `I/N`, with I counted from 0.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shard {
    index: u64,
    count: u64,
}

impl Shard {
    /// All the runs.
    pub const WHOLE: Self = Self { index: 0, count: 1 };

    /// Part `index` of `count`.
    pub fn new(index: u64, count: u64) -> Result<Self> {
        Error::unless(index < count, || {
            format!("there is no shard {index}/{count}: I counts from 0, and must be less than N")
        })?;
        Ok(Self { index, count })
    }

    /// Whether the run at this position belongs to the shard.
    pub(crate) fn holds(self, position: u64) -> bool {
        position % self.count == self.index
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let numbers =
            text.split_once('/').and_then(|(i, n)| i.trim().parse().ok().zip(n.trim().parse().ok()));
        let malformed = || Error::Invalid(format!("a shard is written I/N, such as 0/4, not `{text}`"));
        numbers.ok_or_else(malformed).and_then(|(index, count)| Self::new(index, count))
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}
