//! The problems of the thesis, and the two designs that it compares on them.

use crate::{Error, Result};
use bo_core::Seed;
use bo_optimizer::Design;
use bo_testfns::Problem;
use ranked_dpp::Ranker;

/// The smoothnesses, and the amplitudes, of the grid of wildcat families.
pub(super) const STEPS: [f64; 4] = [0.2, 0.4, 0.6, 0.8];

/// The thesis's "5th" and "95th" designs come from the bands just below those percentiles.
pub(super) const ARMS: [(&str, f64); 2] = [("5th percentile", 5.0), ("95th percentile", 95.0)];

/// A family of problems, with the size of its initial design and the length of its runs.
#[derive(Debug, Clone, PartialEq)]
pub struct Case {
    /// Its name in bo-testfns.
    pub(super) problem: String,
    /// Its name in tables and figures.
    pub(super) label: String,
    /// The smoothness and amplitude of wildcat wells.
    pub(super) family: Option<(f64, f64)>,
    pub(super) dim: usize,
    pub(super) size: usize,
    pub(super) iterations: usize,
}

impl Case {
    /// The 4 × 4 families of wildcat wells in 2-D, by smoothness and then amplitude, with designs of 10 points.
    pub fn wildcat_grid() -> Vec<Self> {
        STEPS.iter().flat_map(|&s| STEPS.map(|a| Self::wildcat(2, s, a))).collect()
    }

    pub(super) fn wildcat(dim: usize, smoothness: f64, amplitude: f64) -> Self {
        let size = if dim == 2 { 10 } else { 40 };
        Self {
            label: format!("s = {smoothness}, a = {amplitude}"),
            family: Some((smoothness, amplitude)),
            ..Self::named(&format!("wildcat-s{smoothness}-a{amplitude}"), dim, size)
        }
    }

    /// Wildcat wells of low, medium and high ruggedness.
    pub(super) fn levels(dim: usize) -> [Self; 3] {
        [("low", 0.8, 0.2), ("medium", 0.4, 0.4), ("high", 0.2, 0.8)].map(|(level, s, a)| Self {
            label: format!("wildcat {level}, {dim}-D"),
            ..Self::wildcat(dim, s, a)
        })
    }

    pub(super) fn named(function: &str, dim: usize, size: usize) -> Self {
        let (problem, label) = (format!("{function}-{dim}d"), format!("{function}, {dim}-D"));
        Self { problem, label, family: None, dim, size, iterations: 100 }
    }

    /// Adds one of bo-testfns's suffixes, such as `shift`.
    pub(super) fn with(self, suffix: &str) -> Self {
        Self { problem: format!("{}+{suffix}", self.problem), ..self }
    }

    /// At full scale, runs in three or more dimensions have the thesis's 300 iterations.
    pub(super) fn at_scale(self, full: bool) -> Self {
        if full && self.dim >= 3 { Self { iterations: 300, ..self } } else { self }
    }

    /// The thesis's γ, on the unit square, where it states one. Elsewhere a scan chooses it by the thesis's rule.
    pub(super) fn gamma(&self) -> Option<f64> {
        (self.dim == 2 && self.size == 10).then_some(0.1)
    }

    /// A design from the band of diversity that ends at `percentile`.
    pub(super) fn percentile(&self, percentile: f64) -> Design {
        let (low, high) = band(percentile);
        Design::DppPercentile { low, high, gamma: self.gamma(), sets: Ranker::DEFAULT_SETS }
    }
}

pub(super) fn band(percentile: f64) -> (f64, f64) {
    (percentile - 2.5, percentile)
}

/// The instance that a study's run of this number meets, and its seed.
pub(super) fn instance(problem: &str, number: u64) -> Result<(Problem, Seed)> {
    let seed = Seed::default().derive(problem).index(number);
    Ok((bo_testfns::by_name(problem, seed).map_err(Error::experiment)?, seed))
}
