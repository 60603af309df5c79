//! The kernel matrices of several sets at once, one in each lane of a vector.

use super::arithmetic::Lanes;
use super::cholesky::HEIGHT;
use crate::ground::{Kind, Members};
use pulp::Simd;
use pulp::bytemuck::{cast, cast_slice, cast_slice_mut};

pub(super) struct Kernel<S: Simd> {
    simd: S,
    kind: Kind,
    len: usize,
    gamma: f64,
    /// The members' rows, and spare rows up to a whole panel.
    input: Vec<S::f64s>,
    /// Where coordinates are small whole numbers: each word of exp(−γ n), for every squared distance n.
    table: Option<[Vec<f64>; 2]>,
}

impl<S: Simd> Kernel<S> {
    /// Prepares for these sets, of which there must be at least one.
    #[inline(always)]
    pub fn new<T: Lanes<S>>(simd: S, sets: &[&Members], gamma: f64) -> Self {
        let Members { kind, len, ref rows, .. } = *sets[0];
        let input = vec![simd.splat_f64s(0.0); rows.len() / len * len.next_multiple_of(HEIGHT)];
        let mut kernel = Self { simd, kind, len, gamma, input, table: None };
        // The table holds the very numbers that would be computed, so it changes nothing but the time.
        if let Some(greatest) = greatest_whole_square(sets, (sets.len() * len * len / 8).min(1 << 15)) {
            let mut table = [Vec::new(), Vec::new()];
            for start in (0..=greatest).step_by(HEIGHT * S::F64_LANES) {
                let mut squares = [simd.splat_f64s(0.0); HEIGHT];
                cast_slice_mut(&mut squares).iter_mut().zip(start..).for_each(|(x, n)| *x = -(n as f64));
                let mut column = [T::new(simd, squares[0]); HEIGHT];
                for (entry, square) in column.iter_mut().zip(squares) {
                    *entry = T::new(simd, square).times(simd, T::new(simd, simd.splat_f64s(gamma)));
                }
                T::exp(simd, &mut column);
                for (word, values) in table.iter_mut().enumerate().take(T::WORDS) {
                    values.extend_from_slice(cast_slice(&column.map(|entry| entry.words()[word])));
                }
            }
            kernel.table = Some(table);
        }
        kernel
    }

    /// Puts a set in each lane. Spare lanes repeat the last.
    #[inline(always)]
    pub fn load(&mut self, sets: &[&Members]) {
        for lane in 0..S::F64_LANES {
            let vectors = cast_slice_mut::<_, f64>(&mut self.input).chunks_exact_mut(S::F64_LANES);
            for (vector, &value) in vectors.zip(&sets[lane.min(sets.len() - 1)].rows) {
                vector[lane] = value;
            }
        }
    }

    /// Writes the first columns of the rows from `top`. Rows past the last member are the identity's.
    #[inline(always)]
    pub fn fill<T: Lanes<S>>(&self, top: usize, panel: &mut [[T; HEIGHT]]) {
        let simd = self.simd;
        if let Kind::Points { dim, labels } = self.kind {
            self.write_squares(top, dim, labels, panel);
            if let Some(table) = &self.table {
                look_up(simd, table, panel.as_flattened_mut());
            } else {
                for column in panel.iter_mut() {
                    for entry in column.iter_mut() {
                        *entry = entry.times(simd, T::new(simd, simd.splat_f64s(self.gamma)));
                    }
                    T::exp(simd, column);
                }
            }
        } else {
            for row in 0..HEIGHT {
                for (column, &entry) in panel.iter_mut().zip(&self.input[(top + row) * self.len..]) {
                    column[row] = T::new(simd, entry);
                }
            }
        }
        for row in self.len - top..HEIGHT {
            for (j, column) in panel.iter_mut().enumerate() {
                column[row] = T::new(simd, simd.splat_f64s(f64::from(j == top + row)));
            }
        }
    }

    /// Writes minus the squared distances.
    #[inline(always)]
    fn write_squares<T: Lanes<S>>(&self, top: usize, dim: usize, labels: usize, panel: &mut [[T; HEIGHT]]) {
        let (simd, rows) = (self.simd, &self.input[top * dim..][..HEIGHT * dim]);
        for (column, other) in panel.iter_mut().zip(self.input.chunks_exact(dim)) {
            let mut sums = [T::new(simd, simd.splat_f64s(0.0)); HEIGHT];
            for (axis, &y) in other.iter().enumerate() {
                for (row, sum) in sums.iter_mut().enumerate() {
                    let mut gap = T::difference(simd, rows[row * dim + axis], y);
                    if axis >= dim - labels {
                        gap = T::new(simd, simd.min_f64s(simd.abs_f64s(gap.rounded()), simd.splat_f64s(1.0)));
                    }
                    *sum = sum.minus_product(simd, gap, gap);
                }
            }
            for (entry, sum) in column.iter_mut().zip(sums) {
                *entry = sum.settled(simd);
            }
        }
    }
}

/// Replaces each −n by the table's entry n.
#[inline(always)]
fn look_up<S: Simd, T: Lanes<S>>(simd: S, table: &[Vec<f64>; 2], entries: &mut [T]) {
    // Added to 2⁵², a whole number stands in the lowest bits.
    let (shift, last) = (simd.splat_f64s((1u64 << 52) as f64), table[0].len() - 1);
    for entry in entries {
        let indices: [S::u64s; 1] = [cast(simd.sub_f64s(shift, entry.rounded()))];
        let mut words = entry.words();
        for (word, values) in words.chunks_mut(1).zip(table).take(T::WORDS) {
            for (lane, &index) in cast_slice_mut(word).iter_mut().zip(cast_slice::<_, u64>(&indices)) {
                // Only the spare rows can lie past the table's end.
                *lane = values[..=last][(index as u32 as usize).min(last)];
            }
        }
        *entry = T::from_words(words);
    }
}

/// A bound on the squared distances within the sets, if all are whole and it is below the limit.
#[inline(always)]
fn greatest_whole_square(sets: &[&Members], limit: usize) -> Option<usize> {
    let Kind::Points { dim, .. } = sets[0].kind else { return None };
    let (mut low, mut high) = (f64::MAX, f64::MIN);
    for set in sets {
        let mut is_whole = true;
        for &x in &set.rows {
            is_whole &= x == x.floor();
            (low, high) = (if x < low { x } else { low }, if x > high { x } else { high });
        }
        if !is_whole || dim as f64 * (high - low).powi(2) >= limit as f64 {
            return None;
        }
    }
    Some(dim * (high - low).powi(2) as usize)
}
