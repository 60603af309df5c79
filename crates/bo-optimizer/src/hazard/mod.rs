//! The part of a space where trials are expected to fail.

mod wall;

use crate::geometry::distance;
use crate::{History, Outcome, Parameter, Points, Space};
use wall::Wall;

/// The points that are nearer to failures than to any result.
///
/// A search that keeps out of them feels its way to the edge of a failing region. While failures are few they may
/// be chance, so it takes two to bar a point. Once they are common, one does, and it bars a wider cell. If a plane
/// then parts the failures from the results, that is taken for the edge, so that the search can slide along it.
#[derive(Debug, Clone)]
pub(crate) struct Hazard {
    failures: Points,
    successes: Points,
    is_label: Vec<bool>,
    are_common: bool,
    wall: Option<Wall>,
}

impl Hazard {
    /// `None` unless there are both failures and results.
    pub fn new(space: &Space, history: &History) -> Option<Self> {
        let failed = history.trials.iter().filter(|trial| trial.outcome == Outcome::Failed);
        let failures = Points::from_rows(space.dim(), failed.map(|trial| &trial.point))
            .ok()
            .filter(|points| !points.is_empty())?;
        let successes = Points::from_rows(space.dim(), history.results().map(|(point, _)| point))
            .ok()
            .filter(|points| !points.is_empty())?;
        let is_label: Vec<bool> = space.parameters().iter().map(Parameter::is_categorical).collect();
        let are_common = failures.len() > 2 + successes.len() / 2;
        let wall = if failures.len() > 2 + successes.len() / 3 && !is_label.contains(&true) {
            Wall::between(&successes, &failures)
        } else {
            None
        };
        Some(Self { failures, successes, is_label, are_common, wall })
    }

    pub fn contains(&self, point: &[f64]) -> bool {
        if let Some(wall) = &self.wall {
            return wall.bars(point);
        }
        let to = |other: &[f64]| distance(&self.is_label, point, other);
        let nearest_two =
            |[first, second]: [f64; 2], next: f64| [first.min(next), second.min(first.max(next))];
        let [first, second] = self.failures.iter().map(to).fold([f64::INFINITY; 2], nearest_two);
        let to_failure = if self.are_common { first / 3.0 } else { second };
        first == 0.0 || self.successes.iter().rev().all(|success| to(success) > to_failure)
    }
}
