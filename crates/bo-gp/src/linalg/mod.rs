//! Cholesky factors. Large matrices go to faer, and small ones to vector loops with no set-up cost.

mod large;
mod small;

pub(crate) use small::{solve_backward, solve_forward};

use crate::vector::padded;
use rayon::prelude::*;

/// Columns per block. Threads take whole blocks, so that every number is computed in the same order on any
/// number of them.
pub(crate) const BLOCK: usize = 128;

/// Whether a matrix of size `n` repays faer's packing, and threads.
fn is_large(n: usize) -> bool {
    n > 3 * BLOCK
}

/// Maps `items` in order, on several threads if the matrix of size `n` is large.
pub(crate) fn map_blocks<T: Send, R: Send>(
    n: usize,
    items: impl Iterator<Item = T>,
    work: impl Fn(T) -> R + Send + Sync,
) -> Vec<R> {
    if is_large(n) {
        items.collect::<Vec<_>>().into_par_iter().with_max_len(1).map(work).collect()
    } else {
        items.map(work).collect()
    }
}

/// A square matrix of which only the lower triangle counts, stored by columns and padded on both sides.
/// A factor's padding is that of the identity matrix.
#[derive(Debug, Clone, Default)]
pub(crate) struct Lower {
    pub n: usize,
    pub values: Vec<f64>,
}

impl Lower {
    pub fn zeros(n: usize) -> Self {
        Self { n, values: vec![0.0; padded(n) * padded(n)] }
    }

    pub fn stride(&self) -> usize {
        padded(self.n)
    }

    /// Column `j`, from the diagonal down.
    pub fn column(&self, j: usize) -> &[f64] {
        &self.values[j * self.stride()..][j..self.n]
    }

    pub fn diagonal(&self) -> impl Iterator<Item = f64> {
        self.values.iter().step_by(self.stride() + 1).copied().take(self.n)
    }

    fn reset_padding(&mut self) {
        let (n, stride) = (self.n, self.stride());
        for i in n..stride {
            (0..=i).for_each(|j| self.values[j * stride + i] = f64::from(i == j));
        }
    }

    /// Replaces a symmetric matrix by its Cholesky factor L, and tells whether it has one.
    pub fn factorize(&mut self) -> bool {
        self.reset_padding();
        let finished = if is_large(self.n) { large::factorize(self) } else { small::factorize(self) };
        finished && self.diagonal().all(|pivot| pivot > 0.0 && pivot.is_finite())
    }

    /// Sets `out` to (L Lᵀ)⁻¹.
    pub fn invert_into(&self, out: &mut Self) {
        if is_large(self.n) { large::invert(self, out) } else { small::invert(self, out) }
    }

    /// Replaces each row b of a matrix by L⁻¹ b. The matrix is stored by columns and padded on both sides.
    pub fn solve_rows(&self, rows: &mut [f64]) {
        if is_large(self.n) { large::solve_rows(self, rows) } else { small::solve_rows(self, rows) }
    }

    /// Subtracts R Rᵀ, where `rows` holds R by padded columns.
    pub fn subtract_gram(&mut self, rows: &[f64]) {
        large::subtract_gram(self, rows);
    }

    /// Adds a last row, of n + 1 numbers, to a factor.
    pub fn push_row(&mut self, row: &[f64]) {
        let mut grown = Self::zeros(self.n + 1);
        for ((j, column), &last) in grown.values.chunks_mut(padded(self.n + 1)).enumerate().zip(row) {
            if j < self.n {
                column[j..self.n].copy_from_slice(self.column(j));
            }
            column[self.n] = last;
        }
        grown.reset_padding();
        *self = grown;
    }
}
