use crate::selection::Selection;
use crate::{Band, RankedDesigns, Ranker, Result, among, clustered, kdpp, latin, maximin, sobol};
use bo_core::{Points, Seed, Space};
use serde::{Deserialize, Serialize};

/// A way to choose points before there is a model.
///
/// Distances are Euclidean in the unit cube, except that a choice adds 1 to the squared distance where its
/// labels differ, and more where their descriptors do. Among candidates, or under conditions, constraints or rules,
/// designs choose among uniform feasible points.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Design {
    /// Uniform points.
    Random,
    /// One point in each of n equal slices of every parameter's range, where n counts the existing points.
    ///
    /// A discrete parameter's levels are used equally often, as far as the points can stay distinct.
    LatinHypercube,
    /// A Latin hypercube whose points trade coordinates to lower Σ |x − y|⁻¹⁶, which parts the closest pairs.
    MaximinLatinHypercube,
    /// An Owen-scrambled Sobol sequence. With the same seed, it goes on from the number of existing points.
    Sobol,
    /// A set from a band of diversity, among uniform sets ranked by ln det exp(−γ |x − y|²).
    ///
    /// The existing points count as part of every set. [`RankedDesigns`] draws many from one ranking.
    DppPercentile {
        /// The least percentile of the band.
        low: f64,
        /// The percentile below which the band ends.
        high: f64,
        /// γ in the unit cube, or `None` to choose it by rank correlation.
        gamma: Option<f64>,
        /// How many sets are ranked.
        sets: usize,
    },
    /// Uniform candidates, of which a set is drawn with probability proportional to det exp(−γ |x − y|²).
    ///
    /// The existing points count as part of the set, and γ follows from the points' spacing.
    KDpp,
    /// Well-spread points, then small clusters around some of them, from which a model learns its lengthscales.
    Clustered {
        /// The share of the points that are placed beside another.
        share: f64,
        /// How far those may be from it along each axis of the unit cube, if there is room so near.
        radius: f64,
    },
}

impl Design {
    /// A clustered design with 30% of its points within 0.05 of another.
    pub const CLUSTERED: Self = Self::Clustered { share: 0.3, radius: 0.05 };

    /// The band of width 2.5 just below a percentile, or the lowest such band, among 10,000 sets.
    pub fn dpp_percentile(percentile: f64) -> Self {
        let high = if (0.0..2.5).contains(&percentile) { 2.5 } else { percentile };
        let low = if (2.5..=100.0).contains(&high) { high - 2.5 } else { high };
        Self::DppPercentile { low, high, gamma: None, sets: Ranker::DEFAULT_SETS }
    }

    /// Chooses `count` feasible points of the unit cube, distinct and not among the `existing` ones.
    ///
    /// There are fewer only when the space runs out. The existing points are in unit coordinates too, but
    /// need not be feasible.
    pub fn generate(&self, space: &Space, count: usize, existing: &Points, seed: Seed) -> Result<Points> {
        let mut selection = Selection::new(space, count, existing, seed)?;
        match *self {
            Self::Random => {}
            Self::LatinHypercube if space.is_product() => {
                let columns = latin::hypercube(&mut selection);
                latin::offer(&mut selection, columns);
            }
            Self::LatinHypercube => among::even_margins(&mut selection),
            Self::MaximinLatinHypercube => maximin::fill(&mut selection)?,
            Self::Sobol if space.is_product() => sobol::fill(&mut selection, seed),
            Self::Sobol => among::equal_cells(&mut selection),
            Self::DppPercentile { low, high, gamma, sets } => {
                let band = Band::new(low, high)?;
                let mut ranker = Ranker::new(count).sets(sets).seed(seed.derive("ranking").value());
                ranker.gamma = gamma;
                return Ok(RankedDesigns::new(space, existing, ranker)?.draw(band, 1, seed)?.remove(0));
            }
            Self::KDpp => kdpp::fill(&mut selection)?,
            Self::Clustered { share, radius } => clustered::fill(&mut selection, share, radius)?,
        }
        Ok(selection.finish())
    }
}
