use bo_io::CommandError;
use std::path::{Path, PathBuf};

/// Why a campaign cannot go on.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A space file or a data file is unreadable or at fault.
    #[error(transparent)]
    Input(#[from] bo_io::Error),
    /// A file could not be written. A data file is then as it was before.
    #[error("cannot write {}: {source}", path.display())]
    Write {
        /// The file.
        path: PathBuf,
        /// The system's reason.
        source: std::io::Error,
    },
    /// A setting is out of range.
    #[error("{0}")]
    Setting(String),
    /// Another run holds the data file.
    #[error("another `bo run` is working on {}", .0.display())]
    Busy(PathBuf),
    /// Another process holds a lock on the data file.
    #[error("another `bo` is working on {}. If there is none, delete {}", path.display(), lock.display())]
    Locked {
        /// The data file.
        path: PathBuf,
        /// The file that stands for the lock.
        lock: PathBuf,
    },
    /// A spreadsheet has the data file open, and would save its own copy over any new rows.
    #[error("{} is open in another program: close it there. If it is not, delete {}", path.display(), lock.display())]
    OpenElsewhere {
        /// The data file.
        path: PathBuf,
        /// The file by which the spreadsheet shows that.
        lock: PathBuf,
    },
    /// The command cannot be started.
    #[error(transparent)]
    Command(CommandError),
    /// The command failed from the first, so often that it is probably broken.
    #[error("the first {count} evaluations all failed, so their rows are left to be tried again")]
    KeepsFailing {
        /// How many failed.
        count: usize,
    },
    /// The command has stopped working: it failed on settings with which it had given a result.
    #[error(
        "settings that worked before have failed too, so the rows of the last {count} failures are left to be tried again"
    )]
    Outage {
        /// How many rows are left empty.
        count: usize,
    },
    /// The data file could not be brought up to date. Results that reached the journal return with the next run.
    #[error("{cause}\nThe results that it lacks are in {}; the next `bo run` puts them in", journal.display())]
    Unsaved {
        /// What is wrong with the data file.
        cause: Box<Error>,
        /// The journal.
        journal: PathBuf,
    },
    /// There is too little for a model to learn from.
    #[error(
        "predictions need at least {} results that differ in their settings and their values",
        crate::Analysis::MIN_RESULTS
    )]
    TooFewResults,
    /// The optimiser could not answer.
    #[error(transparent)]
    Optimizer(#[from] bo_optimizer::Error),
    /// A design could not be generated.
    #[error(transparent)]
    Design(#[from] bo_design::Error),
}

/// A result with this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub(crate) fn writing(path: &Path) -> impl Fn(std::io::Error) -> Self {
        |source| Self::Write { path: path.into(), source }
    }
}

impl From<bo_core::Error> for Error {
    fn from(error: bo_core::Error) -> Self {
        Self::Optimizer(error.into())
    }
}
