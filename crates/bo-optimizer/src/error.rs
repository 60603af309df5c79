/// Why the optimiser could not answer.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Every point of a finite space has been tried or is under way.
    #[error("every point of the space has been tried")]
    Exhausted,
    /// A model or a best point was asked for before any trial gave a result.
    #[error("no trial has given a result")]
    NoResults,
    /// Nothing is sure enough to meet the limits, and to have a result for every objective.
    #[error("nothing that has been tried is likely enough to meet every limit")]
    NothingAcceptable,
    /// Every stage of a schedule is over.
    #[error("the schedule has no stage left for trial {trial}: let its last stage take the rest")]
    ScheduleEnded {
        /// The trial that was asked for, counted from 1.
        trial: usize,
    },
    /// No trial with this id is under way.
    #[error("trial {0} is not under way: it was told or cancelled before, or belongs to another optimiser")]
    NotPending(crate::TrialId),
    /// A part is set up in a way that cannot work.
    #[error("{0}")]
    Setting(String),
    /// A space or a point is invalid.
    #[error(transparent)]
    Space(#[from] bo_core::Error),
    /// A design could not be generated.
    #[error(transparent)]
    Design(#[from] bo_design::Error),
    /// A GP could not be fitted or used.
    #[error(transparent)]
    Gp(#[from] bo_gp::Error),
}

/// A result with this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;
