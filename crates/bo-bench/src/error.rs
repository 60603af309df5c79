use std::path::Path;

/// What can stop a study or an experiment.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting or a name makes no sense.
    #[error("{0}")]
    Invalid(String),
    /// A space or a point is wrong.
    #[error(transparent)]
    Core(#[from] bo_core::Error),
    /// A space file or a table is wrong.
    #[error(transparent)]
    File(#[from] bo_io::Error),
    /// A test function cannot be built.
    #[error(transparent)]
    Problem(#[from] bo_testfns::Error),
    /// Slurm did not take a job.
    #[error("{0}")]
    Slurm(String),
    /// A file, the runner, the store or a statistic failed.
    #[error(transparent)]
    Study(#[from] bo_study::Error),
    /// A table could not be written.
    #[error(transparent)]
    Csv(#[from] csv::Error),
    /// A step of a paper's experiment failed.
    #[error(transparent)]
    Experiment(Box<dyn std::error::Error + Send + Sync>),
}

/// A result with this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// Wraps any other error, or a message.
    pub fn experiment(error: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Self {
        Self::Experiment(error.into())
    }

    pub(crate) fn io(path: &Path) -> impl FnOnce(std::io::Error) -> Self {
        move |source| bo_study::Error::Io { path: path.to_owned(), source }.into()
    }

    pub(crate) fn unknown<'a>(kind: &str, name: &str, choices: impl IntoIterator<Item = &'a str>) -> Self {
        let choices: Vec<&str> = choices.into_iter().collect();
        Self::Invalid(format!("unknown {kind} `{name}`, expected one of: {}", choices.join(", ")))
    }
}
