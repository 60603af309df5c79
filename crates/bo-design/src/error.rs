/// Why a design cannot be made.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The existing points do not fit the space.
    #[error(transparent)]
    Space(#[from] bo_core::Error),
    /// A determinantal design has a bad setting, or its sets cannot be scored.
    #[error(transparent)]
    Dpp(#[from] ranked_dpp::Error),
    /// A clustered design has a bad setting.
    #[error("the {name} of a clustered design must be from 0 to 1, not {value:?}")]
    Setting {
        /// The setting's name.
        name: &'static str,
        /// Its value.
        value: f64,
    },
    /// An existing point has a coordinate that is NaN or infinite.
    #[error("existing point {index} has a coordinate that is not finite")]
    NotFinite {
        /// The point's position among the existing ones, from 0.
        index: usize,
    },
    /// The design is past one of the limits.
    #[error("this design allows at most {limit} {what}, not {found}")]
    TooLarge {
        /// What there is too much of.
        what: &'static str,
        /// How much was asked for.
        found: usize,
        /// The most that is allowed.
        limit: usize,
    },
}

/// A result with this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

pub(crate) fn check_limit(what: &'static str, found: usize, limit: usize) -> Result<()> {
    if found <= limit { Ok(()) } else { Err(Error::TooLarge { what, found, limit }) }
}
