//! How far a ranking of M sets can be from the ranking of all sets.
//!
//! Both bounds hold with probability at least 1 − δ, for sets drawn independently, as a
//! [`Ranker`](crate::Ranker) draws them.
//!
//! ```
//! use ranked_dpp::bounds::{percentile_error, sets_for_percentile_error};
//!
//! assert!(percentile_error(10_000, 0.05)? < 1.36);
//! assert_eq!(sets_for_percentile_error(1.0, 0.05)?, 18_445);
//! # Ok::<(), ranked_dpp::Error>(())
//! ```

use crate::Result;
use crate::error::{check, check_positive};

/// Hoeffding's bound on the error of the mean log determinant: ε = R √(ln(2/δ) / 2M).
///
/// It is rigorous when `range`, R, is known beforehand to span the log determinants of *all* sets. None
/// exceeds 0 where the kernel's diagonal is 1, so minus the least possible one will do. On a
/// [`Cuboid`](crate::Cuboid) there is no least, and so no rigorous bound.
/// [`Ranking::observed_range`](crate::Ranking::observed_range) may be too small, and gives an estimate only.
pub fn mean_error(sets: usize, range: f64, delta: f64) -> Result<f64> {
    check(sets > 0, "the number of sets", "at least 1", 0.0)?;
    Ok(error_of_one_set(range, delta)? / (sets as f64).sqrt())
}

/// The least M for which [`mean_error`] is at most `epsilon`: ⌈R² ln(2/δ) / 2ε²⌉.
pub fn sets_for_mean_error(epsilon: f64, range: f64, delta: f64) -> Result<usize> {
    check_positive("epsilon", epsilon)?;
    let sets = (error_of_one_set(range, delta)? / epsilon).powi(2).ceil();
    check(sets < usize::MAX as f64, "epsilon", "large enough for the sets to be counted", epsilon)?;
    Ok((sets as usize).max(1))
}

/// The Dvoretzky–Kiefer–Wolfowitz bound, in percentage points: ε = 100 √(ln(2/δ) / 2M).
///
/// Every ranked set at once lies within ε of its stated percentile among all sets. Sets of equal score
/// share a stretch of percentiles, and the bound is on the distance to that stretch. It needs no range,
/// and is always rigorous.
pub fn percentile_error(sets: usize, delta: f64) -> Result<f64> {
    mean_error(sets, 100.0, delta)
}

/// The least M for which [`percentile_error`] is at most `epsilon` percentage points.
pub fn sets_for_percentile_error(epsilon: f64, delta: f64) -> Result<usize> {
    sets_for_mean_error(epsilon, 100.0, delta)
}

fn error_of_one_set(range: f64, delta: f64) -> Result<f64> {
    check((0.0..=1e300).contains(&range), "the range", "from 0 to 1e300", range)?;
    check(delta > 0.0 && delta < 1.0, "delta", "between 0 and 1", delta)?;
    Ok(range * ((2f64.ln() - delta.ln()) / 2.0).sqrt())
}
