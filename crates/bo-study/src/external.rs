//! Objectives that depend on the world outside this process.

use bo_core::{Failure, Objective, Outcome, Seed};
use std::sync::atomic::AtomicBool;

/// An objective such as a simulator, which can fail for reasons that have nothing to do with the point.
pub trait External: Objective {
    /// Evaluates a point, in place of [`Objective::measure`]. It should end soon after `stop` is set.
    fn attempt(&self, point: &[f64], seed: Seed, stop: &AtomicBool) -> Attempt;
}

/// What an evaluation said about its point, or why it said nothing.
pub type Attempt = Result<Result<Outcome, Failure>, Halt>;

/// Why a run cannot go on.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Halt {
    /// This run is stored as failed, so that it is tried again when the study resumes. The others go on.
    Run(String),
    /// This run is discarded, and the study ends with an error.
    Study(String),
    /// The runner was told to stop. This run is discarded.
    Interrupted,
}

impl From<String> for Halt {
    fn from(reason: String) -> Self {
        Self::Run(reason)
    }
}
