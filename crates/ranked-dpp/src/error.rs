/// Why sets cannot be scored, ranked or drawn.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A number is outside the range in which it makes sense.
    #[error("{name} must be {expected}, not {value:?}")]
    Value {
        /// What the number stands for.
        name: &'static str,
        /// What it may be.
        expected: &'static str,
        /// What it is.
        value: f64,
    },
    /// The input has the wrong form, such as a similarity matrix that is not square.
    #[error("{0}")]
    Shape(&'static str),
    /// The input is past one of the limits.
    #[error("the limit is {limit} {what}, not {found}")]
    TooLarge {
        /// What there is too much of.
        what: &'static str,
        /// How much there is.
        found: usize,
        /// The most that is allowed.
        limit: usize,
    },
    /// A set cannot be larger than its ground set.
    #[error("a set of {k} cannot be drawn from {available} distinct items")]
    TooFewItems {
        /// The size of the set.
        k: usize,
        /// The size of the ground set.
        available: usize,
    },
    /// Every set of this size has determinant zero, as far as `f64` can tell.
    #[error("a set of {k} cannot be drawn from a kernel of rank {rank}")]
    Rank {
        /// The size of the set.
        k: usize,
        /// The kernel's numerical rank.
        rank: usize,
    },
    /// The similarity matrix is not a kernel.
    #[error("the similarity matrix is not positive semi-definite")]
    Indefinite,
    /// No method reaches the promised accuracy on one of the sets.
    #[error(
        "a set of {k} is too near singular to score: use smaller sets, or a larger gamma or a matrix of higher rank"
    )]
    Unscorable {
        /// The size of the set.
        k: usize,
    },
    /// The band has no set left to draw.
    #[error("the band from {low} to {high} has run out after {drawn} sets: widen it or rank more sets")]
    BandExhausted {
        /// The band's lower percentile.
        low: f64,
        /// The band's upper percentile.
        high: f64,
        /// How many different sets it held.
        drawn: usize,
    },
}

/// A result with this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

pub(crate) fn check(holds: bool, name: &'static str, expected: &'static str, value: f64) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::Value { name, expected, value }) }
}

pub(crate) fn check_positive(name: &'static str, value: f64) -> Result<()> {
    check(value > 0.0 && value.is_finite(), name, "positive and finite", value)
}

pub(crate) fn check_limit(what: &'static str, found: usize, limit: usize) -> Result<()> {
    if found <= limit { Ok(()) } else { Err(Error::TooLarge { what, found, limit }) }
}

pub(crate) fn check_available(k: usize, available: usize) -> Result<()> {
    if k <= available { Ok(()) } else { Err(Error::TooFewItems { k, available }) }
}

/// Squares of larger numbers, and sums of them, would overflow.
pub(crate) fn check_magnitudes(name: &'static str, values: &[f64]) -> Result<()> {
    values.iter().try_for_each(|&value| check(value.abs() <= 1e150, name, "a number within ±1e150", value))
}
