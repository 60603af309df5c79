//! Cholesky factors, on faer.
//!
//! Large matrices are cut into blocks of a fixed size, and threads take whole blocks. Every number is therefore
//! computed in the same order on any number of threads.

use crate::vector::{add_scaled_with, dot_with, padded, vectorized};
use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::cholesky::llt;
use faer::linalg::matmul::matmul;
use faer::linalg::triangular_solve::{solve_lower_triangular_in_place, solve_upper_triangular_in_place};
use faer::reborrow::{Reborrow, ReborrowMut};
use faer::{Accum, MatMut, MatRef, Par};
use rayon::prelude::*;

/// Columns per block.
pub(crate) const BLOCK: usize = 128;

/// Maps `items` in order, on several threads if the matrix of size `n` is large enough to repay them.
pub(crate) fn map_blocks<T: Send, R: Send>(
    n: usize,
    items: impl Iterator<Item = T>,
    work: impl Fn(T) -> R + Send + Sync,
) -> Vec<R> {
    if n > 3 * BLOCK {
        items.collect::<Vec<_>>().into_par_iter().with_max_len(1).map(work).collect()
    } else {
        items.map(work).collect()
    }
}

/// A square matrix of which only the lower triangle counts, stored by padded columns.
#[derive(Debug, Clone, Default)]
pub(crate) struct Lower {
    pub n: usize,
    pub values: Vec<f64>,
}

impl Lower {
    pub fn zeros(n: usize) -> Self {
        Self { n, values: vec![0.0; n * padded(n)] }
    }

    pub fn stride(&self) -> usize {
        padded(self.n)
    }

    /// Column `j`, from the diagonal down.
    #[inline(always)]
    pub fn column(&self, j: usize) -> &[f64] {
        &self.values[j * self.stride()..][j..self.n]
    }

    pub fn diagonal(&self) -> impl Iterator<Item = f64> {
        self.values.iter().step_by(self.stride() + 1).copied()
    }

    fn view(&self) -> MatRef<'_, f64> {
        MatRef::from_column_major_slice(&self.values, self.stride(), self.n).subrows(0, self.n)
    }

    /// Replaces a symmetric matrix by its Cholesky factor L, and tells whether it has one.
    pub fn factorize(&mut self) -> bool {
        let (n, stride) = (self.n, self.stride());
        let mut buffer =
            MemBuffer::new(llt::factor::cholesky_in_place_scratch::<f64>(n, Par::Seq, <_>::default()));
        let mut rest = MatMut::from_column_major_slice_mut(&mut self.values, stride, n).subrows_mut(0, n);
        while rest.nrows() > 0 {
            let width = if n > 3 * BLOCK { BLOCK.min(rest.nrows()) } else { n };
            let (mut corner, _, mut panel, mut trailing) = rest.split_at_mut(width, width);
            let stack = MemStack::new(&mut buffer);
            if llt::factor::cholesky_in_place(
                corner.rb_mut(),
                <_>::default(),
                Par::Seq,
                stack,
                <_>::default(),
            )
            .is_err()
            {
                return false;
            }
            map_blocks(n, blocks(panel.rb_mut().transpose_mut()), |(_, rows)| {
                solve_lower_triangular_in_place(corner.rb(), rows, Par::Seq);
            });
            map_blocks(n, blocks(trailing.rb_mut()), |(start, columns)| {
                let below = panel.rb().get(start.., ..);
                let beside = below.subrows(0, columns.ncols()).transpose();
                matmul(columns.get_mut(start.., ..), Accum::Add, below, beside, -1.0, Par::Seq);
            });
            rest = trailing;
        }
        self.diagonal().all(|pivot| pivot > 0.0 && pivot.is_finite())
    }

    /// Sets `out` to (L Lᵀ)⁻¹.
    pub fn invert_into(&self, out: &mut Self) {
        let (n, stride) = (self.n, self.stride());
        let out = MatMut::from_column_major_slice_mut(&mut out.values, stride, n).subrows_mut(0, n);
        if n <= 3 * BLOCK {
            let mut buffer = MemBuffer::new(llt::inverse::inverse_scratch::<f64>(n, Par::Seq));
            return llt::inverse::inverse(out, self.view(), Par::Seq, MemStack::new(&mut buffer));
        }
        // From its diagonal down, a block of the inverse depends only on the factor from that diagonal on.
        map_blocks(n, blocks(out), |(start, columns)| {
            let (factor, mut columns) = (self.view().get(start.., start..), columns.get_mut(start.., ..));
            columns.fill(0.0);
            columns.rb_mut().diagonal_mut().fill(1.0);
            solve_lower_triangular_in_place(factor, columns.rb_mut(), Par::Seq);
            solve_upper_triangular_in_place(factor.transpose(), columns, Par::Seq);
        });
    }

    /// Replaces each row b of `rows`, a matrix with n columns, by L⁻¹ b.
    pub fn solve_rows(&self, rows: &mut [f64]) {
        let count = rows.len() / self.n;
        let rows = MatMut::from_column_major_slice_mut(rows, count, self.n);
        solve_lower_triangular_in_place(self.view(), rows.transpose_mut(), Par::Seq);
    }

    /// Subtracts R Rᵀ, where `rows` holds R by padded columns.
    pub fn subtract_gram(&mut self, rows: &[f64]) {
        let (n, stride) = (self.n, self.stride());
        let rows = MatRef::from_column_major_slice(rows, stride, rows.len() / stride).subrows(0, n);
        let out = MatMut::from_column_major_slice_mut(&mut self.values, stride, n).subrows_mut(0, n);
        map_blocks(n, blocks(out), |(start, columns)| {
            let beside = rows.subrows(start, columns.ncols()).transpose();
            matmul(columns.get_mut(start.., ..), Accum::Add, rows.get(start.., ..), beside, -1.0, Par::Seq);
        });
    }

    /// Adds a last row, of n + 1 numbers.
    pub fn push_row(&mut self, row: &[f64]) {
        let mut grown = Self::zeros(self.n + 1);
        for (j, column) in grown.values.chunks_mut(padded(self.n + 1)).enumerate() {
            if j < self.n {
                column[j..self.n].copy_from_slice(self.column(j));
            }
            column[self.n] = row[j];
        }
        *self = grown;
    }
}

/// The blocks of columns of a matrix, each with the index of its first column.
fn blocks(matrix: MatMut<'_, f64>) -> impl Iterator<Item = (usize, MatMut<'_, f64>)> {
    let mut rest = Some(matrix);
    (0..).step_by(BLOCK).map_while(move |start| {
        let matrix = rest.take().filter(|matrix| matrix.ncols() > 0)?;
        let width = BLOCK.min(matrix.ncols());
        let (block, others) = matrix.split_at_col_mut(width);
        rest = Some(others);
        Some((start, block))
    })
}

// faer's solvers are made for many right-hand sides, and are several times slower than these for one.

vectorized! {
    /// Replaces b by L⁻¹ b.
    pub(crate) fn solve_forward<'a>(simd, factor: &'a Lower, b: &'a mut [f64]) {
        for j in 0..factor.n {
            let column = factor.column(j);
            b[j] *= column[0].recip();
            let x = b[j];
            add_scaled_with(simd, &mut b[j + 1..], -x, &column[1..]);
        }
    }
}

vectorized! {
    /// Replaces b by L⁻ᵀ b.
    pub(crate) fn solve_backward<'a>(simd, factor: &'a Lower, b: &'a mut [f64]) {
        for j in (0..factor.n).rev() {
            let column = factor.column(j);
            b[j] = (b[j] - dot_with(simd, &b[j + 1..], &column[1..])) * column[0].recip();
        }
    }
}
