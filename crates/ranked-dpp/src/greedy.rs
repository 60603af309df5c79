//! Greedy selection, which is a Cholesky factorisation that always takes the largest pivot.

use crate::error::{check_available, check_limit};
use crate::vector::{add_multiple, vectorised};
use crate::{Error, Result, Similarity};

/// `gains` starts as the kernel's diagonal, and `fill` writes one item's column of the kernel.
pub(crate) fn select(mut gains: Vec<f64>, k: usize, fill: impl Fn(usize, &mut [f64])) -> Result<Vec<usize>> {
    let len = gains.len();
    check_available(k, len)?;
    check_limit("items times k in a greedy selection", len.saturating_mul(k), 100_000_000)?;
    let diagonal = gains.clone();
    let (mut chosen, mut factor) = (Vec::with_capacity(k), vec![0.0; len * k]);
    for rank in 0..k {
        let noise = 16.0 * (rank + 1) as f64 * f64::EPSILON;
        let usable = (0..len).rev().filter(|&i| gains[i] > noise * diagonal[i]);
        let item = usable.max_by(|&a, &b| gains[a].total_cmp(&gains[b])).ok_or(Error::Rank { k, rank })?;

        let (earlier, column) = factor[..(rank + 1) * len].split_at_mut(rank * len);
        fill(item, column);
        vectorised!(for other in earlier.chunks_exact(len) {
            add_multiple(column, -other[item], other);
        });
        let scale = gains[item].sqrt().recip();
        for (entry, gain) in column.iter_mut().zip(&mut gains) {
            *entry *= scale;
            *gain -= *entry * *entry;
        }
        gains[item] = 0.0;
        chosen.push(item);
        if gains.iter().zip(&diagonal).any(|(gain, start)| *gain < -Similarity::ROUNDING.sqrt() * start) {
            return Err(Error::Indefinite);
        }
    }
    Ok(chosen)
}
