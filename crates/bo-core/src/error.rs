/// What can be wrong with a space or with a point in it.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The space has no parameters, or its table no rows.
    #[error("the space is empty")]
    EmptySpace,
    /// A parameter's definition makes no sense.
    #[error("parameter `{name}`: {reason}")]
    Parameter {
        /// The parameter's name.
        name: String,
        /// What is wrong with it.
        reason: String,
    },
    /// A constraint makes no sense, or cannot be met.
    #[error("constraint {}: {reason}", index + 1)]
    Constraint {
        /// Its position among the constraints, from 0.
        index: usize,
        /// What is wrong with it.
        reason: String,
    },
    /// A rule makes no sense, or leaves no point.
    #[error("rule {}: {reason}", index + 1)]
    Rule {
        /// Its position among the rules, from 0.
        index: usize,
        /// What is wrong with it.
        reason: String,
    },
    /// A parameter cannot be fixed as was asked.
    #[error("cannot fix `{name}`: {reason}")]
    Fixed {
        /// The parameter's name.
        name: String,
        /// Why not.
        reason: String,
    },
    /// A parameter cannot take this value.
    #[error("parameter `{name}` cannot be {value}: {reason}")]
    Value {
        /// The parameter's name.
        name: String,
        /// The value that it was given.
        value: f64,
        /// Why it cannot take it.
        reason: &'static str,
    },
    /// A point has the wrong number of coordinates.
    #[error("expected {expected} coordinates, found {found}")]
    Dimension {
        /// How many there should be.
        expected: usize,
        /// How many there are.
        found: usize,
    },
    /// What is wanted of an output makes no sense.
    #[error("outcome `{name}`: {reason}")]
    Output {
        /// The output's name.
        name: String,
        /// What is wrong with it.
        reason: String,
    },
    /// There are too few or too many objectives or limits.
    #[error("{0}")]
    Outputs(String),
}

/// A result with this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// Fails with [`Error::Dimension`] unless the two counts agree.
    pub fn check_dimension(expected: usize, found: usize) -> Result<()> {
        if expected == found { Ok(()) } else { Err(Self::Dimension { expected, found }) }
    }
}
