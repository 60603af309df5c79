use super::{Command, CommandError};
use crate::Experiment;
use bo_core::{Failure, Goal, Objective, Seed, Space};
use std::sync::atomic::AtomicBool;

/// An experiment whose results come from a command.
#[derive(Debug, Clone, PartialEq)]
pub struct CommandObjective {
    /// The space and the goal.
    pub experiment: Experiment,
    /// The program that evaluates a point.
    pub command: Command,
}

impl Objective for CommandObjective {
    fn space(&self) -> &Space {
        &self.experiment.space
    }

    fn evaluate(&self, point: &[f64], seed: Seed) -> Result<f64, Failure> {
        self.command.run(self.space(), point, seed, &AtomicBool::new(false)).map_err(|error| match &error {
            CommandError::Failed { stderr, .. } if !stderr.is_empty() => {
                Failure(format!("{error}:\n{stderr}"))
            }
            _ => Failure(error.to_string()),
        })
    }

    fn goal(&self) -> Goal {
        self.experiment.goal
    }
}
