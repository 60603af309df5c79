/// Why a GP could not be built or used.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There are no observations, or they have no coordinates.
    #[error("a GP needs at least one observation with at least one coordinate")]
    Empty,
    /// There are more points than an exact GP can hold.
    #[error("{found} points are too many for an exact GP: the limit is {}", crate::Data::MAX_POINTS)]
    TooManyPoints {
        /// How many there are.
        found: usize,
    },
    /// Two counts that must agree do not.
    #[error("expected {expected} {what}, found {found}")]
    Mismatch {
        /// What was counted.
        what: &'static str,
        /// How many there should be.
        expected: usize,
        /// How many there are.
        found: usize,
    },
    /// A number is outside its range.
    #[error("{what} must be {allowed}, not {value:?}")]
    Invalid {
        /// What the number stands for.
        what: &'static str,
        /// Its range.
        allowed: &'static str,
        /// The number.
        value: f64,
    },
    /// The covariance matrix overflows, or is not positive definite even with jitter.
    #[error("the covariance matrix overflows or is not positive definite: check the kernel and its scales")]
    Singular,
}

/// A result with this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

pub(crate) fn check_count(what: &'static str, expected: usize, found: usize) -> Result<()> {
    if expected == found { Ok(()) } else { Err(Error::Mismatch { what, expected, found }) }
}

pub(crate) fn check(holds: bool, what: &'static str, allowed: &'static str, value: f64) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::Invalid { what, allowed, value }) }
}

/// The bound leaves room to square the numbers and add them up.
pub(crate) fn check_moderate(what: &'static str, values: &[f64]) -> Result<()> {
    values.iter().try_for_each(|&value| check(value.abs() <= 1e100, what, "between -1e100 and 1e100", value))
}

pub(crate) fn check_variance(what: &'static str, value: f64) -> Result<()> {
    check(value >= 0.0 && value.is_finite(), what, "finite and not negative", value)
}
