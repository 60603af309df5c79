use std::path::{Path, PathBuf};

/// What can stop a study or its analysis. A single run that fails does not: it is recorded as failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A study, a shard or a statistic was asked for with settings that make no sense.
    #[error("{0}")]
    Invalid(String),
    /// A file or folder could not be read or written.
    #[error("{}: {source}", path.display())]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        source: std::io::Error,
    },
    /// A result folder holds something that this release cannot read.
    #[error("{}: {reason}", path.display())]
    Format {
        /// The file or folder.
        path: PathBuf,
        /// What is wrong with it.
        reason: String,
    },
    /// Runs that were asked for have not been made. The text names them.
    #[error("{0}")]
    Missing(String),
    /// A run failed where all were required to finish.
    #[error("problem `{problem}`, arm `{arm}`, seed {seed} failed: {reason}")]
    Failed {
        /// The run's problem.
        problem: String,
        /// The run's arm.
        arm: String,
        /// The number of the run's seed.
        seed: u64,
        /// Why it failed.
        reason: String,
    },
    /// An [external](crate::External) problem ended the study.
    #[error("problem `{problem}`: {reason}")]
    Halted {
        /// The problem's name.
        problem: String,
        /// Why it cannot be evaluated any more.
        reason: String,
    },
    /// The runner was [told to stop](crate::Runner::stop).
    #[error("the study was interrupted")]
    Interrupted,
    /// The worker threads could not be started.
    #[error("cannot start threads: {0}")]
    Threads(String),
}

/// A result with this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub(crate) fn io(path: &Path) -> impl FnOnce(std::io::Error) -> Self {
        move |source| Self::Io { path: path.to_owned(), source }
    }

    pub(crate) fn unless(holds: bool, reason: impl FnOnce() -> String) -> Result<()> {
        if holds { Ok(()) } else { Err(Self::Invalid(reason())) }
    }
}
