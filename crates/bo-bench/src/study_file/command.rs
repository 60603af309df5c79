//! A space file and a command as a problem.

use crate::{Error, Result};
use bo_core::{Failure, Goal, Objective, Seed, Space};
use bo_io::{Command, CommandObjective, Experiment};
use bo_study::digest;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// What a study file says about a command.
pub(super) struct Program {
    pub words: Vec<String>,
    pub timeout: Option<f64>,
    pub optimum: Option<f64>,
    pub inputs: Option<Vec<PathBuf>>,
    pub version: Option<String>,
}

/// The objective, and a text that changes whenever the space, the command or a file that it names does.
pub(super) fn load(
    space: &Path,
    program: Program,
    folder: &Path,
) -> Result<(impl Objective + use<>, String)> {
    let Program { words, timeout, optimum, inputs, version } = program;
    let experiment = Experiment::read(space)?;
    let duration = |seconds| Duration::try_from_secs_f64(seconds).ok().filter(|duration| !duration.is_zero());
    let bad_timeout = || Error::Invalid("`timeout` must be a positive number of seconds".into());
    let timeout = timeout.map(|seconds| duration(seconds).ok_or_else(bad_timeout)).transpose()?;
    if optimum.is_some_and(|optimum| !optimum.is_finite()) {
        return Err(Error::Invalid("`optimum` must be a finite number".into()));
    }
    let command = Command::new(&words).timeout(timeout).current_dir(folder);
    if let Some(unused) = experiment.space.parameters().iter().find(|parameter| !command.mentions(parameter))
    {
        return Err(Error::Invalid(format!(
            "the command never gets `{0}`: put {{{0}}} in one of its words",
            unused.name
        )));
    }

    let named = named_files(&words, folder)?;
    let files = inputs.map_or(named, |inputs| inputs.iter().map(|input| folder.join(input)).collect());
    let digests =
        files.iter().map(|file| file_digest(file).map_err(Error::io(file))).collect::<Result<Vec<_>>>()?;
    let settings = (&experiment.space, experiment.goal, &words, timeout, optimum, digests, version);
    let settings = serde_json::to_string(&settings).map_err(Error::experiment)?;
    Ok((WithOptimum { objective: CommandObjective { experiment, command }, optimum }, settings))
}

/// The program, and the arguments that are files, such as a script or `--config=FILE`.
fn named_files(words: &[String], folder: &Path) -> Result<Vec<PathBuf>> {
    let find = |program: &String| {
        which::which_in(program, std::env::var_os("PATH"), folder)
            .map_err(|_| Error::Invalid(format!("the program `{program}` is missing or not executable")))
    };
    // A program that a parameter picks has no one file.
    let program = words.first().filter(|program| !program.contains('{')).map(find).transpose()?;
    let pieces = words.iter().skip(1).flat_map(|word| word.split(['=', ' ']).chain([word.as_str()]));
    Ok(program
        .into_iter()
        .chain(pieces.map(|piece| folder.join(piece)).filter(|path| path.is_file()))
        .collect())
}

fn file_digest(path: &Path) -> std::io::Result<u64> {
    let (mut file, mut so_far) = (File::open(path)?, 0u64);
    loop {
        let mut piece = so_far.to_le_bytes().to_vec();
        if (&mut file).take(1 << 20).read_to_end(&mut piece)? == 0 {
            return Ok(so_far);
        }
        so_far = digest(&piece);
    }
}

struct WithOptimum {
    objective: CommandObjective,
    optimum: Option<f64>,
}

impl Objective for WithOptimum {
    fn space(&self) -> &Space {
        self.objective.space()
    }

    fn evaluate(&self, point: &[f64], seed: Seed) -> Result<f64, Failure> {
        self.objective.evaluate(point, seed)
    }

    fn goal(&self) -> Goal {
        self.objective.goal()
    }

    fn optimum(&self) -> Option<f64> {
        self.optimum
    }
}
