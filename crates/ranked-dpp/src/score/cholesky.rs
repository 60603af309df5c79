//! Cholesky factorisation of several sets at once, one in each lane of a vector.
//!
//! Rounding moves ln det K by about ε tr K⁻¹. Four random rows z ride along below the matrix and come out as
//! L⁻¹z, whose mean squared length estimates that trace.

use super::arithmetic::{Double, Lanes, Plain};
use super::{Estimate, PROBES, probes};
use crate::ground::{Kind, Members};
use pulp::bytemuck::{cast_slice, cast_slice_mut};
use pulp::{Simd, WithSimd};

/// Rows are factored this many at a time, which lets them share each load of an earlier row.
const HEIGHT: usize = PROBES;

/// Estimates the log determinants of sets that all have the same shape.
pub(super) struct Factorise<'a> {
    pub sets: &'a [&'a Members],
    pub gamma: f64,
    pub double: bool,
}

impl WithSimd for Factorise<'_> {
    type Output = Vec<Estimate>;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Vec<Estimate> {
        if self.double { self.run::<S, Double<S>>(simd) } else { self.run::<S, Plain<S>>(simd) }
    }
}

impl Factorise<'_> {
    #[inline(always)]
    fn run<S: Simd, T: Lanes<S>>(self, simd: S) -> Vec<Estimate> {
        let mut estimates = Vec::with_capacity(self.sets.len());
        let Some(first) = self.sets.first() else { return estimates };
        let mut batch = Batch::<S, T>::new(simd, first);
        for sets in self.sets.chunks(S::F64_LANES) {
            batch.load(sets);
            let trace = batch.factorise(self.gamma);
            for (lane, trace) in cast_slice::<_, f64>(&[trace])[..sets.len()].iter().enumerate() {
                estimates.push(Estimate { value: batch.log_det(lane), error: T::ROUNDING * trace });
            }
        }
        estimates
    }
}

struct Batch<S: Simd, T> {
    simd: S,
    kind: Kind,
    len: usize,
    /// The members' rows, and rows of zeros up to a whole panel.
    input: Vec<S::f64s>,
    /// Panels of `HEIGHT` rows of the factor, each stored column by column. The last is for the probes.
    factor: Vec<[T; HEIGHT]>,
    /// The reciprocals of the factor's diagonal.
    inverses: Vec<T>,
    /// Each pivot, and the same less 1, which keeps its digits when the members are far apart.
    pivots: Vec<[S::f64s; 2]>,
}

impl<S: Simd, T: Lanes<S>> Batch<S, T> {
    #[inline(always)]
    fn new(simd: S, like: &Members) -> Self {
        let (zero, size) = (simd.splat_f64s(0.0), like.len.next_multiple_of(HEIGHT));
        Self {
            simd,
            kind: like.kind,
            len: like.len,
            input: vec![zero; like.rows.len() / like.len * size + size],
            factor: vec![[T::new(simd, zero); HEIGHT]; (size / HEIGHT + 1) * size],
            inverses: vec![T::new(simd, zero); size],
            pivots: vec![[zero; 2]; size],
        }
    }

    #[inline(always)]
    fn load(&mut self, sets: &[&Members]) {
        for lane in 0..S::F64_LANES {
            let vectors = cast_slice_mut::<_, f64>(&mut self.input).chunks_exact_mut(S::F64_LANES);
            for (vector, &value) in vectors.zip(&sets[lane.min(sets.len() - 1)].rows) {
                vector[lane] = value;
            }
        }
    }

    /// Returns the estimate of tr K⁻¹, which is NaN or infinite where a pivot was not positive.
    #[inline(always)]
    fn factorise(&mut self, gamma: f64) -> S::f64s {
        let (simd, size, width) = (self.simd, self.pivots.len(), self.len.next_multiple_of(2));
        for top in (0..size).step_by(HEIGHT) {
            let columns = width.min(top + HEIGHT);
            self.fill(top, columns, gamma);
            self.eliminate(top, columns);
            if cast_slice::<_, f64>(&[self.inverses[columns - 1].rounded()]).iter().all(|x| x.is_nan()) {
                return simd.splat_f64s(f64::NAN);
            }
        }
        let start = size / HEIGHT * size;
        for (column, values) in self.factor[start..][..width].iter_mut().zip(probes()) {
            for (entry, &value) in column.iter_mut().zip(values) {
                *entry = T::new(simd, simd.splat_f64s(value));
            }
        }
        self.eliminate(size, width);
        let mut sum = simd.splat_f64s(0.0);
        for entry in self.factor[start..][..self.len].as_flattened() {
            sum = simd.mul_add_e_f64s(entry.rounded(), entry.rounded(), sum);
        }
        simd.mul_f64s(sum, simd.splat_f64s(1.0 / PROBES as f64))
    }

    /// Writes the panel of K − I whose first row is `top`. Rows past the last member are zero.
    #[inline(always)]
    fn fill(&mut self, top: usize, columns: usize, gamma: f64) {
        let (simd, size) = (self.simd, self.pivots.len());
        let (zero, one) = (T::new(simd, simd.splat_f64s(0.0)), simd.splat_f64s(1.0));
        let panel = &mut self.factor[top / HEIGHT * size..][..columns];
        if let Kind::Points { dim, labels } = self.kind {
            let (rows, gamma) =
                (&self.input[top * dim..][..HEIGHT * dim], T::new(simd, simd.splat_f64s(gamma)));
            for (column, other) in panel.iter_mut().zip(self.input.chunks_exact(dim)) {
                let mut sums = [zero; HEIGHT];
                for (axis, &y) in other.iter().enumerate() {
                    for (row, sum) in sums.iter_mut().enumerate() {
                        let mut gap = T::difference(simd, rows[row * dim + axis], y);
                        if axis >= dim - labels {
                            gap = T::new(simd, simd.min_f64s(simd.abs_f64s(gap.rounded()), one));
                        }
                        *sum = sum.minus_product(simd, gap, gap);
                    }
                }
                for (entry, sum) in column.iter_mut().zip(sums) {
                    *entry = sum.settled(simd).times(simd, gamma);
                }
            }
            for entry in panel.as_flattened_mut() {
                *entry = entry.exp(simd);
            }
        } else {
            for (j, column) in panel.iter_mut().enumerate() {
                for (row, entry) in column.iter_mut().enumerate() {
                    *entry = T::new(simd, self.input[(top + row) * self.len + j]);
                }
            }
        }
        for (row, column) in panel[top..].iter_mut().enumerate() {
            column[..=row].fill(zero);
        }
        if top + HEIGHT > self.len {
            panel.iter_mut().for_each(|column| column[self.len - top..].fill(zero));
        }
    }

    /// Turns a panel into rows of the factor, two columns at a time.
    #[inline(always)]
    fn eliminate(&mut self, top: usize, columns: usize) {
        let (simd, size) = (self.simd, self.pivots.len());
        let panel = top / HEIGHT * size;
        for j in (0..columns).step_by(2) {
            let (other, row) = (j / HEIGHT * size, j & (HEIGHT - 2));
            let (mut left, mut right) = (self.factor[panel + j], self.factor[panel + j + 1]);
            for (ours, theirs) in self.factor[panel..][..j].iter().zip(&self.factor[other..][..j]) {
                for i in 0..HEIGHT {
                    left[i] = left[i].minus_product(simd, ours[i], theirs[row]);
                    right[i] = right[i].minus_product(simd, ours[i], theirs[row + 1]);
                }
            }
            let left = self.finish_column(top, j, left);
            let link = self.factor[other + j][row + 1];
            for i in 0..HEIGHT {
                right[i] = right[i].minus_product(simd, left[i], link);
            }
            self.finish_column(top, j + 1, right);
        }
    }

    /// Divides a column by the factor's diagonal, having found that first if it lies in this panel.
    #[inline(always)]
    fn finish_column(&mut self, top: usize, j: usize, mut column: [T; HEIGHT]) -> [T; HEIGHT] {
        let simd = self.simd;
        let slot = &mut self.factor[top / HEIGHT * self.pivots.len() + j];
        if j >= top {
            *slot = column;
            let (one, minus_one) = (T::new(simd, simd.splat_f64s(1.0)), T::new(simd, simd.splat_f64s(-1.0)));
            let less_one = slot[j - top].settled(simd);
            let pivot = less_one.minus_product(simd, one, minus_one).settled(simd);
            self.pivots[j] = [pivot.rounded(), less_one.rounded()];
            self.inverses[j] = pivot.inverse_root(simd);
        }
        for entry in &mut column {
            *entry = entry.settled(simd).times(simd, self.inverses[j]);
        }
        *slot = column;
        column
    }

    #[inline(always)]
    fn log_det(&self, lane: usize) -> f64 {
        let (mut log, mut product, mut less_one) = (0.0, 1.0, 0.0);
        for pair in
            cast_slice::<_, f64>(self.pivots[..self.len].as_flattened()).chunks_exact(2 * S::F64_LANES)
        {
            less_one += product * pair[S::F64_LANES + lane];
            product *= pair[lane];
            if product < 1e-200 {
                (log, product) = (log + product.ln(), 1.0);
            }
        }
        if log == 0.0 && product > 0.5 { less_one.ln_1p() } else { log + product.ln() }
    }
}
