use crate::{Goal, Outcome, Outputs, Seed, Space};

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

    /// What it measures, if that is more than one value with a [`goal`](Self::goal).
    fn outputs(&self) -> Outputs {
        self.goal().into()
    }

    /// A value for each of its [`outputs`](Self::outputs). [`evaluate`](Self::evaluate) gives only the first.
    fn measure(&self, point: &[f64], seed: Seed) -> Result<Outcome, Failure> {
        match self.evaluate(point, seed)? {
            value if value.is_finite() => Ok(value.into()),
            value => Err(Failure(format!("the value is {value}"))),
        }
    }

    /// For each objective, the worst value that is of any use. A study needs it if there are limits or several
    /// objectives: hypervolume is measured from it, and an evaluation that fails a limit scores it.
    fn reference(&self) -> Option<Vec<f64>> {
        None
    }

    /// The best acceptable value that it takes, without noise, where that is known. For a target it is the least
    /// distance, and for several objectives the hypervolume of the whole front.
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
