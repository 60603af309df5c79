use crate::CATALOG;

/// Why a problem cannot be built.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// No problem has this name.
    #[error("unknown problem `{0}`; the choices are {choices}", choices = choices())]
    UnknownName(String),
    /// A setting is outside its range.
    #[error("the {name} must be {allowed}, not {value:?}")]
    Setting {
        /// What the setting is called.
        name: &'static str,
        /// The values that it can take.
        allowed: &'static str,
        /// The value that it was given.
        value: f64,
    },
    /// The function does not exist in this dimension.
    #[error("{function} has {allowed} dimensions, not {found}")]
    Dimension {
        /// The function's name.
        function: &'static str,
        /// The dimensions in which it exists.
        allowed: String,
        /// The dimension asked for.
        found: usize,
    },
    /// No placement was found that keeps the peaks of wildcat wells apart.
    #[error("cannot place {peaks} peaks at a distance of {distance}; use fewer peaks or a smaller distance")]
    CrowdedPeaks {
        /// The number of peaks.
        peaks: usize,
        /// Their least separation, as a share of the box's side.
        distance: f64,
    },
    /// The problem has discrete parameters or constraints, so its optimum cannot be moved.
    #[error("only a problem with continuous parameters and no constraints can be shifted")]
    NotShiftable,
    /// The problem has limits or several objectives, and so cannot be varied.
    #[error("only a problem with one output has a gap at a point, or takes a shift, steps or noise")]
    SeveralOutputs,
    /// A table does not have one value per row.
    #[error("the table has {rows} rows but {values} values")]
    TableLength {
        /// The number of rows.
        rows: usize,
        /// The number of values.
        values: usize,
    },
    /// The function has no finite value at its optimum.
    #[error("the problem has no finite optimum")]
    NoOptimum,
    /// The stated optimum is not a feasible point.
    #[error("the optimum's location {0:?} is not in the space")]
    Infeasible(Vec<f64>),
    /// The space, or a point in it, is not valid.
    #[error(transparent)]
    Space(#[from] bo_core::Error),
}

/// A result with this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub(crate) fn check(holds: bool, name: &'static str, allowed: &'static str, value: f64) -> Result<()> {
        if holds { Ok(()) } else { Err(Self::Setting { name, allowed, value }) }
    }

    pub(crate) fn check_dimension(
        function: &'static str,
        least: usize,
        most: usize,
        found: usize,
    ) -> Result<()> {
        if (least..=most).contains(&found) {
            return Ok(());
        }
        let allowed = if least == most { least.to_string() } else { format!("{least} to {most}") };
        Err(Self::Dimension { function, allowed, found })
    }
}

fn choices() -> String {
    CATALOG.iter().map(|(pattern, _)| *pattern).collect::<Vec<_>>().join(", ")
}
