//! A space file and a command as a problem.

use super::inputs::{Input, Stamp, named_files};
use crate::{Error, Result};
use bo_core::{Failure, Goal, Objective, Outcome, Outputs, Seed, Space};
use bo_io::{Command, CommandError, CommandObjective, Experiment};
use bo_study::{Attempt, External, Halt};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::time::Duration;

/// What a study file says about a command.
pub(super) struct Program {
    pub words: Vec<String>,
    pub timeout: Option<f64>,
    pub optimum: Option<f64>,
    pub reference: Option<Vec<f64>>,
    pub inputs: Option<Vec<PathBuf>>,
    pub version: Option<String>,
}

/// The objective, and a text that changes whenever the space, the command or a file that it names does.
pub(super) fn load(space: &Path, program: Program, folder: &Path) -> Result<(Simulator, String)> {
    let Program { words, timeout, optimum, reference, inputs, version } = program;
    let experiment = Experiment::read(space)?;
    let duration = |seconds| Duration::try_from_secs_f64(seconds).ok().filter(|duration| !duration.is_zero());
    let bad_timeout = || Error::Invalid("`timeout` must be a positive number of seconds".into());
    let timeout = timeout.map(|seconds| duration(seconds).ok_or_else(bad_timeout)).transpose()?;
    if optimum.is_some_and(|optimum| !optimum.is_finite()) {
        return Err(Error::Invalid("`optimum` must be a finite number".into()));
    }
    check_reference(reference.as_deref(), &experiment.outputs)?;
    let command = Command::new(&words).timeout(timeout).current_dir(folder);
    let is_named = experiment.other_columns().iter().any(|heading| command.has_placeholder(heading));
    let mut unused = experiment.space.parameters().iter().filter(|parameter| !command.mentions(parameter));
    if let Some(unused) = unused.next().filter(|_| !is_named) {
        return Err(Error::Invalid(format!(
            "the command never gets `{0}`: put {{{0}}} in one of its words",
            unused.name
        )));
    }

    let named = named_files(&words, folder)?;
    let files = inputs.map_or(named, |inputs| inputs.iter().map(|input| folder.join(input)).collect());
    let inputs: Vec<Input> = files.into_iter().map(Input::read).collect::<Result<_>>()?;
    let digests: Vec<u64> = inputs.iter().map(|input| input.digest).collect();
    let settings =
        (&experiment.space, &experiment.outputs, &words, timeout, optimum, &reference, digests, version);
    let settings = serde_json::to_string(&settings).map_err(Error::experiment)?;
    // What a command gets of the candidates' other columns decides its results too.
    let rows = experiment.space.candidates().filter(|_| is_named).into_iter().flatten();
    let details = rows.map(|unit| format!("{:?}", experiment.details(&experiment.space.decode(unit), None)));
    let settings = settings + &details.collect::<String>();
    Ok((
        Simulator { objective: CommandObjective { experiment, command }, optimum, reference, inputs },
        settings,
    ))
}

fn check_reference(reference: Option<&[f64]>, outputs: &Outputs) -> Result<()> {
    let count = outputs.objectives().count();
    match (reference, outputs.has_front() || outputs.has_limits()) {
        (None, false) => Ok(()),
        (Some(values), true) if values.len() == count && values.iter().all(|value| value.is_finite()) => {
            Ok(())
        }
        (Some(_), false) => Err(Error::Invalid("`reference` goes with limits or several objectives".into())),
        (_, true) => Err(Error::Invalid(format!(
            "to score runs with limits or several objectives, give each objective's worst value that is of any use: \
             `reference = [{}]`",
            vec!["NUMBER"; count].join(", ")
        ))),
    }
}

pub(super) struct Simulator {
    objective: CommandObjective,
    optimum: Option<f64>,
    reference: Option<Vec<f64>>,
    inputs: Vec<Input>,
}

impl Simulator {
    fn check_inputs(&self) -> Result<Vec<Stamp>, Halt> {
        self.inputs.iter().map(Input::check).collect()
    }
}

impl External for Simulator {
    fn attempt(&self, point: &[f64], seed: Seed, stop: &AtomicBool) -> Attempt {
        let run = || self.objective.command.run(&self.objective.experiment, point, seed, stop);
        let stamps = self.check_inputs()?;
        let mut result = run();
        if self.check_inputs()? != stamps {
            // An input was written but is as before. The command may have seen an edit that has been undone.
            result = run();
            self.check_inputs()?;
        }
        match result {
            Ok(value) => Ok(Ok(value)),
            Err(error @ CommandError::Failed { .. }) => Ok(Err(error.into())),
            Err(CommandError::Interrupted) => Err(Halt::Interrupted),
            // A command that cannot start, or asks to be tried later, says nothing about the point.
            Err(error) => Err(Halt::Run(error.to_string())),
        }
    }
}

impl Objective for Simulator {
    fn space(&self) -> &Space {
        self.objective.space()
    }

    fn evaluate(&self, point: &[f64], seed: Seed) -> Result<f64, Failure> {
        self.objective.evaluate(point, seed)
    }

    fn goal(&self) -> Goal {
        self.objective.goal()
    }

    fn outputs(&self) -> Outputs {
        self.objective.outputs()
    }

    fn measure(&self, point: &[f64], seed: Seed) -> Result<Outcome, Failure> {
        self.objective.measure(point, seed)
    }

    fn reference(&self) -> Option<Vec<f64>> {
        self.reference.clone()
    }

    fn optimum(&self) -> Option<f64> {
        self.optimum
    }
}
