//! Searches for the point where an acquisition is highest.

mod ascent;
mod evolution;
mod multi_start;
mod region;
mod search;

pub use evolution::Evolution;
pub use multi_start::{Candidates, MultiStart};
pub(crate) use region::Region;
pub use search::Search;

use crate::{Error, Result, Seed};
use serde::{Deserialize, Serialize};

/// A way to search an acquisition.
pub trait Maximizer: Send {
    /// The best new point that it finds, or `None` if it meets none.
    fn maximize(&mut self, search: &Search, seed: Seed) -> Result<Option<Vec<f64>>>;
}

impl Maximizer for Box<dyn Maximizer> {
    fn maximize(&mut self, search: &Search, seed: Seed) -> Result<Option<Vec<f64>>> {
        (**self).maximize(search, seed)
    }
}

/// Scores every point of a finite space.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Exhaustive;

impl Exhaustive {
    /// The most points that it scores.
    pub const LIMIT: usize = 1_000_000;
}

impl Maximizer for Exhaustive {
    fn maximize(&mut self, search: &Search, _: Seed) -> Result<Option<Vec<f64>>> {
        let all = search.enumerate(Self::LIMIT).ok_or_else(|| {
            Error::Setting(format!(
                "the exhaustive maximiser needs a finite space of at most {} points",
                Self::LIMIT
            ))
        })?;
        Ok(search.best_new(&all, 1)?.pop().map(|(point, _)| point))
    }
}
