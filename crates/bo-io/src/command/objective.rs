use super::{Command, CommandError};
use crate::Experiment;
use bo_core::{Failure, Goal, Objective, Outcome, Outputs, Seed, Space};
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
        self.measure(point, seed)?
            .value()
            .ok_or_else(|| Failure("the command gave no value of the first objective".into()))
    }

    fn outputs(&self) -> Outputs {
        self.experiment.outputs.clone()
    }

    fn measure(&self, point: &[f64], seed: Seed) -> Result<Outcome, Failure> {
        Ok(self.command.run(&self.experiment, point, seed, &AtomicBool::new(false))?)
    }

    fn goal(&self) -> Goal {
        self.experiment.goal
    }
}

/// The reason, followed by the end of the command's standard error.
impl From<CommandError> for Failure {
    fn from(error: CommandError) -> Self {
        match &error {
            CommandError::Failed { stderr, .. } if !stderr.is_empty() => Self(format!("{error}:\n{stderr}")),
            _ => Self(error.to_string()),
        }
    }
}
