use crate::{Goal, Seed, Space};

/// Why an evaluation gave no result.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Failure(pub String);

/// A function to optimise over a space.
pub trait Objective: Send + Sync {
    /// Where it is defined.
    fn space(&self) -> &Space;

    /// The result at `point`, in the user's units. A noisy objective draws its noise from `seed`.
    fn evaluate(&self, point: &[f64], seed: Seed) -> Result<f64, Failure>;

    /// The direction in which results get better.
    fn goal(&self) -> Goal {
        Goal::Minimize
    }

    /// The best value that it takes, without noise, where that is known.
    fn optimum(&self) -> Option<f64> {
        None
    }

    /// The result at `point` without noise, if the objective adds noise of its own making. Studies score runs
    /// by it, so that a lucky draw earns nothing.
    fn without_noise(&self, point: &[f64]) -> Option<f64> {
        let _ = point;
        None
    }
}
