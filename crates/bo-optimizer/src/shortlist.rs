//! The few of a long list of candidates that are worth scoring again and again.

use crate::order::{evenly, sorted_by};
use crate::{Points, Result};
use rayon::prelude::*;

/// So many are kept for their scores, and as many again from all over the list.
pub(crate) const LEADERS: usize = 2000;

/// Whether a list is long enough to gain by it.
pub(crate) fn is_long(candidates: &Points) -> bool {
    candidates.len() > 3 * LEADERS
}

/// The positions, in order, of the highest `scores` and of an even share of all.
pub(crate) fn positions(scores: &[f64]) -> Vec<usize> {
    let mut kept = sorted_by(0..scores.len(), |i| -scores[i].max(f64::NEG_INFINITY));
    let others = kept.split_off(LEADERS.min(scores.len()));
    kept.extend(evenly(&others, LEADERS));
    kept.sort_unstable();
    kept
}

/// Scores many points on all threads.
pub(crate) fn in_parts(
    points: &Points,
    scores: impl Fn(&Points) -> Result<Vec<f64>> + Sync,
) -> Result<Vec<f64>> {
    const PART: usize = 8192;
    let parts = points.as_flat().par_chunks(PART * points.dim());
    let each = parts.map(|part| scores(&Points::from_flat(points.dim(), part.to_vec())?));
    Ok(each.collect::<Result<Vec<_>>>()?.concat())
}
