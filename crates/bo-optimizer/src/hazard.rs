//! The part of a space where trials are expected to fail.

use crate::{History, Outcome, Parameter, Points, Space};

/// The squared distance in the cube, with different labels one side apart.
pub(crate) fn distance(is_label: &[bool], a: &[f64], b: &[f64]) -> f64 {
    let parts = a.iter().zip(b).zip(is_label);
    parts.map(|((a, b), &is_label)| if is_label { f64::from(a != b) } else { (a - b) * (a - b) }).sum()
}

/// The points that are nearer to a failure than to any result.
///
/// A search that keeps out of them bisects its way to the edge of a failing region. A failure by chance bars only a
/// small cell, which shrinks as results come in around it.
#[derive(Debug, Clone)]
pub(crate) struct Hazard {
    failures: Points,
    successes: Points,
    is_label: Vec<bool>,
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
        Some(Self {
            failures,
            successes,
            is_label: space.parameters().iter().map(Parameter::is_categorical).collect(),
        })
    }

    pub fn contains(&self, point: &[f64]) -> bool {
        let to = |other: &[f64]| distance(&self.is_label, point, other);
        let to_failure = self.failures.iter().map(to).fold(f64::INFINITY, f64::min);
        self.successes.iter().rev().all(|success| to(success) > to_failure)
    }
}
