//! External programs as the source of results.

mod objective;
mod process;
mod signals;
mod tail;

pub use objective::CommandObjective;
pub use signals::stop_on_signals;

use crate::error::quoted;
use crate::format_value;
use crate::names::trim;
use crate::number::means_failure;
use anstream::adapter::strip_str;
use bo_core::{Parameter, Seed, Space};
use process::Ending;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// The exit code `EX_TEMPFAIL` of `sysexits.h`.
const TRY_LATER: i32 = 75;
const RETRIES: u32 = 5;

/// A program that is started once per point, with no shell, and prints its result on its last line.
///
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
        self.words.iter().any(|word| word.contains(&format!("{{{}}}", parameter.name)))
    }

    /// The first `{word}` that names none of the space's parameters, which may be a slip of the pen.
    pub fn stray_placeholder(&self, space: &Space) -> Option<String> {
        let inside = self
            .words
            .iter()
            .flat_map(|word| word.split('{').skip(1))
            .filter_map(|rest| Some(rest.split_once('}')?.0));
        let mut words =
            inside.filter(|word| !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || c == '_'));
        words
            .find(|word| space.parameters().iter().all(|parameter| parameter.name != *word))
            .map(|word| format!("{{{word}}}"))
    }

    /// Evaluates one point, given in the user's units. Setting `stop` ends the program as a time-out does.
    ///
    /// After exit code 75 it is tried again, up to five times, with pauses that double from a second.
    pub fn run(
        &self,
        space: &Space,
        point: &[f64],
        seed: Seed,
        stop: &AtomicBool,
    ) -> Result<f64, CommandError> {
        for retry in 0..RETRIES {
            match self.run_once(space, point, seed, stop) {
                Err(CommandError::Unavailable) => pause(Duration::from_secs(1 << retry), stop)?,
                result => return result,
            }
        }
        self.run_once(space, point, seed, stop)
    }

    fn run_once(
        &self,
        space: &Space,
        point: &[f64],
        seed: Seed,
        stop: &AtomicBool,
    ) -> Result<f64, CommandError> {
        let mut words = self.words.iter().map(|word| filled(word, space.parameters(), point));
        let program = words.next().unwrap_or_default();
        let mut command = std::process::Command::new(&program);
        command.args(words).env("BO_SEED", (seed.value() >> 33).to_string());
        if let Some(folder) = &self.folder {
            command.current_dir(folder);
        }
        let output = process::run(command, self.timeout, stop)
            .map_err(|source| CommandError::Start { program, source })?;
        let reason = match output.ending {
            Ending::Stopped => return Err(CommandError::Interrupted),
            Ending::TimedOut => format!("timed out after {:?}", self.timeout.unwrap_or_default()),
            Ending::Exited(status) if status.code() == Some(TRY_LATER) => {
                return Err(CommandError::Unavailable);
            }
            Ending::Exited(status) if !status.success() => format!("ended with {status}"),
            Ending::Endless => "left behind a process that keeps printing to its output".into(),
            Ending::Exited(_) => match result(&output.stdout) {
                Ok(value) => return Ok(value),
                Err(reason) => reason,
            },
        };
        Err(CommandError::Failed { reason, stderr: last_lines(&output.stderr) })
    }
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

/// The number on the last line that is not blank, or what was printed instead.
fn result(stdout: &str) -> Result<f64, String> {
    let mut lines = stdout.rsplit(['\n', '\r']).map(|line| trim(&strip_str(line).to_string()).to_owned());
    let line = lines.find(|line| !line.is_empty()).ok_or("printed nothing")?;
    // Fortran writes D before the exponent of a double.
    match line.replace(['D', 'd'], "e").parse::<f64>() {
        Ok(value) if value.is_finite() => Ok(value),
        _ if means_failure(&line) => Err(format!("printed {}", quoted(&line))),
        _ => Err(format!("printed {} as its last line, which should be a number alone", quoted(&line))),
    }
}

/// Fills in one pass, so that braces in a label stay text.
fn filled(word: &str, parameters: &[Parameter], point: &[f64]) -> String {
    let mut pieces = word.split('{');
    let start = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(start, |text, piece| {
        let value = parameters.iter().zip(point).find_map(|(parameter, &value)| {
            let rest = piece.strip_prefix(&parameter.name)?.strip_prefix('}')?;
            Some(format_value(parameter, value) + rest)
        });
        text + &value.unwrap_or_else(|| format!("{{{piece}"))
    })
}

fn last_lines(text: &str) -> String {
    const LINES: usize = 20;
    let lines: Vec<_> = text.trim_end().lines().collect();
    lines[lines.len().saturating_sub(LINES)..].join("\n")
}
