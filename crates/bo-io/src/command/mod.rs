//! External programs as the source of results.

mod objective;
mod placeholders;
mod process;
mod results;
mod signals;
mod slurm;
mod tail;
mod template;
#[cfg(unix)]
mod terminal;
mod workplace;

pub use objective::CommandObjective;
pub use signals::stop_on_signals;
pub use slurm::Slurm;
pub use template::Template;
pub use workplace::Workplace;

use crate::Experiment;
use crate::error::quoted;
use bo_core::{Outcome, Outputs, Parameter, Seed, Space};
use placeholders::Filling;
use process::{Ending, Output};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// The exit code `EX_TEMPFAIL` of `sysexits.h`.
const TRY_LATER: i32 = 75;
const RETRIES: u32 = 5;

/// A program that is started once per point, with no shell, and prints its result on its last line.
///
/// Several results are printed as `mass=3.2 stress=180`, or as a JSON object.
/// `{name}` in any word stands for that parameter's value. Other braces are left alone. The variable
/// `BO_SEED` holds a 31-bit seed for programs that draw random numbers.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Command {
    words: Vec<String>,
    timeout: Option<Duration>,
    folder: Option<PathBuf>,
}

/// Why a [`Command`] gave no result.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CommandError {
    /// It could not be started.
    #[error("cannot start {}: {source}", quoted(program))]
    Start {
        /// The program's name.
        program: String,
        /// The system's reason.
        source: std::io::Error,
    },
    /// It failed, ran out of time, or printed no number.
    #[error("the command {reason}")]
    Failed {
        /// What it did, such as `ended with exit status: 1`.
        reason: String,
        /// The end of what it wrote to its standard error.
        stderr: String,
    },
    /// It asked to be tried again later, every time.
    #[error("the command ended with exit code 75, which means \"try again later\", {} times", RETRIES + 1)]
    Unavailable,
    /// It was stopped on request.
    #[error("the command was interrupted")]
    Interrupted,
    /// It waited for input from the terminal, which it cannot get.
    #[error(
        "the command waits on the terminal, as for a password, but gets no input. \
         Let it work unattended, such as with a key for ssh"
    )]
    Terminal,
    /// Its own folder could not be prepared or read.
    #[error("cannot use the folder {}: {source}", path.display())]
    Folder {
        /// The folder.
        path: PathBuf,
        /// The system's reason.
        source: std::io::Error,
    },
    /// Slurm did not take the job, or could not be asked about it.
    #[error("Slurm: {0}")]
    Slurm(String),
}

impl CommandError {
    fn folder(path: &Path) -> impl Fn(std::io::Error) -> Self {
        |source| Self::Folder { path: path.into(), source }
    }
}

/// A command with one point filled in.
struct Invocation {
    words: Vec<OsString>,
    /// Where it is started, unless that is our own working folder.
    folder: Option<PathBuf>,
    /// The folder that the command was written for, as an absolute path.
    origin: PathBuf,
    seed: u64,
    timeout: Option<Duration>,
}

impl Invocation {
    fn run(&self, stop: &AtomicBool) -> Result<Output, CommandError> {
        let program = self.words.first().cloned().unwrap_or_default();
        let mut command = std::process::Command::new(&program);
        command.args(self.words.iter().skip(1));
        command.env("BO_SEED", self.seed.to_string()).env("BO_ORIGIN", &self.origin);
        if let Some(folder) = &self.folder {
            command.current_dir(folder).env("PWD", folder);
        }
        let program = program.to_string_lossy().into_owned();
        process::run(command, self.timeout, stop).map_err(|source| CommandError::Start { program, source })
    }
}

impl Command {
    /// A program followed by its arguments.
    pub fn new(words: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { words: words.into_iter().map(Into::into).collect(), timeout: None, folder: None }
    }

    /// Counts a longer evaluation as failed, and ends it. On Unix that ends its whole process group.
    #[must_use]
    pub fn timeout(mut self, timeout: impl Into<Option<Duration>>) -> Self {
        self.timeout = timeout.into();
        self
    }

    /// Runs it in this folder, from which a program such as `./simulate` is then found too.
    #[must_use]
    pub fn current_dir(mut self, folder: impl Into<PathBuf>) -> Self {
        // The parent of a bare file name is the empty path.
        self.folder = Some(folder.into()).filter(|folder| !folder.as_os_str().is_empty());
        self
    }

    /// Whether a parameter's value reaches the program.
    pub fn mentions(&self, parameter: &Parameter) -> bool {
        self.has_placeholder(&parameter.name)
    }

    /// Whether a word holds `{name}`.
    pub fn has_placeholder(&self, name: &str) -> bool {
        self.words.iter().any(|word| placeholders::mentions(word.as_bytes(), name))
    }

    /// The first `{word}` that names none of the space's parameters, which may be a slip of the pen.
    pub fn stray_placeholder(&self, space: &Space) -> Option<String> {
        self.words.iter().find_map(|word| placeholders::stray(word.as_bytes(), space.parameters()))
    }

    /// The first option that would be left without its value where a conditional parameter does not exist.
    pub fn dangling_option<'a>(&'a self, space: &'a Space) -> Option<(&'a str, &'a Parameter)> {
        let conditional = || space.parameters().iter().filter(|parameter| parameter.is_conditional());
        self.words.windows(2).find_map(|pair| {
            let parameter = conditional().find(|parameter| pair[1] == format!("{{{}}}", parameter.name))?;
            let is_option = pair[0].starts_with('-') && pair[0] != "--" && !pair[0].contains('=');
            (is_option && !placeholders::announces(&pair[0], &parameter.name))
                .then_some((&*pair[0], parameter))
        })
    }

    /// Evaluates one point, given in the user's units. Setting `stop` ends the program as a time-out does.
    ///
    /// After exit code 75 it is tried again, up to five times, with pauses that double from a second.
    pub fn run(
        &self,
        experiment: &Experiment,
        point: &[f64],
        seed: Seed,
        stop: &AtomicBool,
    ) -> Result<Outcome, CommandError> {
        retrying(&experiment.outputs, stop, |_| self.invocation(experiment, point, seed).run(stop))
    }

    /// The same in a folder of its own. On Slurm, `stop` ends only the wait, and leaves the job to a later call.
    pub fn run_in(
        &self,
        workplace: Workplace,
        experiment: &Experiment,
        point: &[f64],
        seed: Seed,
        stop: &AtomicBool,
    ) -> Result<Outcome, CommandError> {
        let Workplace { folder, templates, slurm } = workplace;
        let mut invocation = self.invocation(experiment, point, seed);
        if !templates.is_empty() {
            invocation.folder = Some(folder.into());
            for (i, word) in invocation.words.iter_mut().enumerate() {
                *word = workplace.translate(&word.to_string_lossy(), i == 0, &invocation.origin);
            }
        }
        retrying(&experiment.outputs, stop, |is_first| {
            if let Some(slurm) = slurm.filter(|_| is_first)
                && let Some(output) = slurm.resume(folder, stop)?
            {
                return Ok(output);
            }
            workplace
                .prepare(&invocation.origin, &Filling::new(experiment, point))
                .map_err(CommandError::folder(folder))?;
            match slurm {
                Some(slurm) => slurm.run(&invocation, folder, stop),
                None => invocation.run(stop),
            }
        })
    }

    fn invocation(&self, experiment: &Experiment, point: &[f64], seed: Seed) -> Invocation {
        let origin = self.folder.clone().unwrap_or_else(|| ".".into());
        let origin = std::path::absolute(&origin).unwrap_or(origin);
        Invocation {
            words: Filling::new(experiment, point).words(&self.words),
            folder: self.folder.as_ref().map(|_| origin.clone()),
            origin,
            seed: seed.value() >> 33,
            timeout: self.timeout,
        }
    }
}

/// Makes attempts for as long as they ask to be tried later. Each is told whether it is the first.
fn retrying(
    outputs: &Outputs,
    stop: &AtomicBool,
    attempt: impl Fn(bool) -> Result<Output, CommandError>,
) -> Result<Outcome, CommandError> {
    let judge = |output| judge(output, outputs);
    for retry in 0..RETRIES {
        match attempt(retry == 0).and_then(judge) {
            Err(CommandError::Unavailable) => pause(Duration::from_secs(1 << retry), stop)?,
            result => return result,
        }
    }
    attempt(false).and_then(judge)
}

fn judge(output: Output, outputs: &Outputs) -> Result<Outcome, CommandError> {
    let reason = match output.ending {
        Ending::Stopped => return Err(CommandError::Interrupted),
        Ending::Prompted => return Err(CommandError::Terminal),
        Ending::Exited(TRY_LATER) => return Err(CommandError::Unavailable),
        Ending::Exited(0) => match results::outcome(&output.stdout, outputs) {
            Ok(outcome) => return Ok(outcome),
            Err(reason) => reason,
        },
        Ending::Exited(code) => format!("ended with exit status: {code}"),
        Ending::Aborted(how) => how,
        Ending::TimedOut(timeout) => format!("timed out after {timeout:?}"),
        Ending::Endless => "left behind a process that keeps printing to its output".into(),
    };
    Err(CommandError::Failed { reason, stderr: last_lines(&output.stderr) })
}

fn pause(length: Duration, stop: &AtomicBool) -> Result<(), CommandError> {
    let start = Instant::now();
    while start.elapsed() < length {
        if stop.load(Ordering::Relaxed) {
            return Err(CommandError::Interrupted);
        }
        std::thread::sleep(Duration::from_millis(20));
    }
    Ok(())
}

fn last_lines(text: &str) -> String {
    const LINES: usize = 20;
    let lines: Vec<_> = text.trim_end().lines().collect();
    lines[lines.len().saturating_sub(LINES)..].join("\n")
}
