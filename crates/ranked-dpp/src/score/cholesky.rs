//! Cholesky factorisation of several sets at once, one in each lane of a vector.
//!
//! Rounding moves ln det K by about ε |K⁻¹|, in the Frobenius norm. Four random rows z ride along below the
//! matrix and come out as y = L⁻¹z. A back substitution then gives w = K⁻¹z, from which that norm is estimated.

use super::arithmetic::{Lanes, Plain};
use super::double::Double;
use super::kernel::Kernel;
use super::{Estimate, PROBES, probes};
use crate::ground::Members;
use pulp::bytemuck::cast_slice;
use pulp::{Simd, WithSimd};

/// Rows are factored this many at a time, which lets them share each load of an earlier row.
pub(super) const HEIGHT: usize = PROBES;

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
        let mut kernel = Kernel::new::<T>(simd, self.sets, self.gamma);
        let mut batch = Batch::<S, T>::new(simd, first.len);
        for sets in self.sets.chunks(S::F64_LANES) {
            kernel.load(sets);
            let norms = batch.factorise(&kernel);
            for (lane, norm) in cast_slice::<_, f64>(&[norms])[..sets.len()].iter().enumerate() {
                estimates.push(Estimate { value: batch.log_det(lane), error: T::ROUNDING * norm });
            }
        }
        estimates
    }
}

struct Batch<S: Simd, T> {
    simd: S,
    len: usize,
    /// Panels of `HEIGHT` rows of the factor, each stored column by column. The last is for the probes.
    factor: Vec<[T; HEIGHT]>,
    /// The reciprocals of the factor's diagonal.
    inverses: Vec<T>,
}

impl<S: Simd, T: Lanes<S>> Batch<S, T> {
    #[inline(always)]
    fn new(simd: S, len: usize) -> Self {
        let (zero, size) = (T::new(simd, simd.splat_f64s(0.0)), len.next_multiple_of(HEIGHT));
        Self {
            simd,
            len,
            factor: vec![[zero; HEIGHT]; (size / HEIGHT + 1) * size],
            inverses: vec![zero; size],
        }
    }

    /// Returns the estimate of |K⁻¹|, which is NaN or infinite where a pivot was not positive.
    #[inline(always)]
    fn factorise(&mut self, kernel: &Kernel<S>) -> S::f64s {
        let (simd, size, width) = (self.simd, self.inverses.len(), self.len.next_multiple_of(2));
        for top in (0..size).step_by(HEIGHT) {
            let columns = width.min(top + HEIGHT);
            kernel.fill(top, &mut self.factor[top / HEIGHT * size..][..columns]);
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
        self.inverse_norm()
    }

    /// The root mean square of |w|, or |w|² / |y|², a lower bound that is sharp when one eigenvalue is to blame.
    #[inline(always)]
    fn inverse_norm(&mut self) -> S::f64s {
        let (simd, size) = (self.simd, self.inverses.len());
        let (panels, probes) = self.factor.split_at_mut(size / HEIGHT * size);
        let (mut before, mut after) = (simd.splat_f64s(0.0), simd.splat_f64s(0.0));
        let (blocks, _) = probes.as_chunks_mut::<HEIGHT>();
        blocks.as_flattened_mut()[self.len..].fill([T::new(simd, after); PROBES]);
        for j in (0..self.len).rev() {
            let (block, row) = (j / HEIGHT, j % HEIGHT);
            // Two sets of sums halve the chains of dependent additions.
            let mut sums = [[simd.splat_f64s(0.0); PROBES]; 2];
            for (panel, solved) in panels.chunks_exact(size).zip(&*blocks).skip(block + 1) {
                for (i, (entry, solved)) in panel[j].iter().zip(solved).enumerate() {
                    for (sum, w) in sums[i % 2].iter_mut().zip(solved) {
                        *sum = simd.mul_add_e_f64s(entry.rounded(), w.rounded(), *sum);
                    }
                }
            }
            for (entry, solved) in panels[block * size + j].iter().zip(&blocks[block]).skip(row + 1) {
                for (sum, w) in sums[0].iter_mut().zip(solved) {
                    *sum = simd.mul_add_e_f64s(entry.rounded(), w.rounded(), *sum);
                }
            }
            for (probe, slot) in blocks[block][row].iter_mut().enumerate() {
                let (y, sum) = (slot.rounded(), simd.add_f64s(sums[0][probe], sums[1][probe]));
                let w = simd.mul_f64s(simd.sub_f64s(y, sum), self.inverses[j].rounded());
                (before, after) = (simd.mul_add_e_f64s(y, y, before), simd.mul_add_e_f64s(w, w, after));
                *slot = T::new(simd, w);
            }
        }
        let mean_square = simd.mul_f64s(after, simd.splat_f64s(1.0 / PROBES as f64));
        simd.max_f64s(simd.sqrt_f64s(mean_square), simd.div_f64s(after, before))
    }

    /// Turns a panel into rows of the factor, two columns at a time.
    #[inline(always)]
    fn eliminate(&mut self, top: usize, columns: usize) {
        let (simd, size) = (self.simd, self.inverses.len());
        let panel = top / HEIGHT * size;
        for j in (0..columns).step_by(2) {
            let (other, row) = (j / HEIGHT * size, j & (HEIGHT - 2));
            let (mut left, mut right) = (self.factor[panel + j], self.factor[panel + j + 1]);
            for i in 0..HEIGHT {
                (left[i], right[i]) = (left[i].shifted(simd), right[i].shifted(simd));
            }
            let earlier = self.factor[panel..][..j].iter().zip(&self.factor[other..][..j]);
            // Registers hold two columns of plain numbers, but only one of double ones.
            for (ours, theirs) in earlier.clone() {
                subtract(simd, &mut left, ours, theirs[row]);
                if T::WORDS == 1 {
                    subtract(simd, &mut right, ours, theirs[row + 1]);
                }
            }
            if T::WORDS > 1 {
                for (ours, theirs) in earlier {
                    subtract(simd, &mut right, ours, theirs[row + 1]);
                }
            }
            let left = self.finish_column(top, j, left);
            subtract(simd, &mut right, &left, self.factor[other + j][row + 1]);
            self.finish_column(top, j + 1, right);
        }
    }

    /// Divides a column by the factor's diagonal, having found that first if it lies in this panel.
    #[inline(always)]
    fn finish_column(&mut self, top: usize, j: usize, mut column: [T; HEIGHT]) -> [T; HEIGHT] {
        let simd = self.simd;
        let slot = &mut self.factor[top / HEIGHT * self.inverses.len() + j];
        if j >= top {
            *slot = column;
            self.inverses[j] = slot[j - top].unshifted(simd).inverse_root(simd);
        }
        for entry in &mut column {
            *entry = entry.unshifted(simd).times(simd, self.inverses[j]);
        }
        *slot = column;
        column
    }

    #[inline(always)]
    fn log_det(&self, lane: usize) -> f64 {
        let value = |entry: T| cast_slice::<_, f64>(&[entry.rounded()])[lane];
        let (mut log, mut product) = (0.0, 1.0);
        for &inverse in &self.inverses[..self.len] {
            product *= value(inverse);
            if product > 1e200 {
                (log, product) = (log + product.ln(), 1.0);
            }
        }
        let log_det = -2.0 * (log + product.ln());
        if log_det.is_nan() || log_det < -1e-3 {
            return log_det;
        }
        // When the members are far apart the pivots round to 1, but what they lack of it keeps its digits.
        let lack = |i: usize| {
            let row = &self.factor[i / HEIGHT * self.inverses.len()..][..i];
            row.iter().map(|column| value(column[i % HEIGHT]).powi(2)).sum::<f64>()
        };
        (0..self.len).map(|i| (-lack(i)).ln_1p()).sum()
    }
}

#[inline(always)]
fn subtract<S: Simd, T: Lanes<S>>(simd: S, sums: &mut [T; HEIGHT], column: &[T; HEIGHT], multiple: T) {
    for (sum, &entry) in sums.iter_mut().zip(column) {
        *sum = sum.minus_small_product(simd, entry, multiple);
    }
}
