//! Factorising, solving and inverting in panels of four columns, for matrices that stay in the cache.
//!
//! An optimiser spends most of its time at sizes below 200, where a general library's recursion and packing
//! cost more than the arithmetic.

#![allow(
    clippy::needless_range_loop,
    clippy::manual_memcpy,
    reason = "indices into register tiles read like the formulas"
)]

use super::Lower;
use crate::vector::{LANES as PANEL, lanes, lanes_mut, vectorized};
use pulp::Simd;
use std::ops::Range;

/// A factor's diagonal block by rows, with reciprocals on the diagonal.
type Corner = [[f64; PANEL]; PANEL];

const IDENTITY: Corner =
    [[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0], [0.0, 0.0, 0.0, 1.0]];

/// Whole columns of a matrix, and the length of each.
#[derive(Clone, Copy)]
struct Columns<'a>(&'a [f64], usize);

impl Columns<'_> {
    #[inline(always)]
    fn range(self, columns: Range<usize>) -> Self {
        Self(&self.0[columns.start * self.1..columns.end * self.1], self.1)
    }
}

#[inline(always)]
fn corner(panel: &[f64], stride: usize, j: usize) -> Corner {
    let mut corner = IDENTITY;
    for r in 0..PANEL {
        (0..r).for_each(|c| corner[r][c] = panel[c * stride + j + r]);
        corner[r][r] = panel[r * stride + j + r].recip();
    }
    corner
}

/// The one operation behind everything here. For the given `rows`, a panel P becomes (P − A Bᵀ) C⁻ᵀ, where B is
/// rows `j` to `j` + 4 of `b`, and C is `corner`.
#[inline(always)]
fn update<S: Simd>(
    simd: S,
    panel: &mut [f64],
    rows: Range<usize>,
    a: Columns,
    b: Columns,
    j: usize,
    corner: &Corner,
) {
    let mut row = rows.start;
    while row < rows.end {
        let vectors = ((rows.end - row) / S::F64_LANES).min(3);
        match vectors {
            3 => update_tile::<S, 3>(simd, panel, row, a, b, j, corner),
            2 => update_tile::<S, 2>(simd, panel, row, a, b, j, corner),
            _ => update_tile::<S, 1>(simd, panel, row, a, b, j, corner),
        }
        row += vectors * S::F64_LANES;
    }
}

/// [`update`] for `V` vectors of rows, which stay in registers throughout.
#[inline(always)]
fn update_tile<S: Simd, const V: usize>(
    simd: S,
    panel: &mut [f64],
    row: usize,
    Columns(mut a, stride): Columns,
    Columns(mut b, b_stride): Columns,
    j: usize,
    corner: &Corner,
) {
    let height = V * S::F64_LANES;
    let mut tile = [[simd.splat_f64s(0.0); V]; PANEL];
    for c in 0..PANEL {
        let column = lanes::<S>(&panel[c * stride + row..][..height]);
        for v in 0..V {
            tile[c][v] = column[v];
        }
    }
    while let (Some((a_column, a_rest)), Some((b_column, b_rest))) =
        (a.split_at_checked(stride), b.split_at_checked(b_stride))
    {
        let (column, factors) = (lanes::<S>(&a_column[row..][..height]), &b_column[j..][..PANEL]);
        for c in 0..PANEL {
            for v in 0..V {
                tile[c][v] = simd.negate_mul_add_e_f64s(column[v], simd.splat_f64s(factors[c]), tile[c][v]);
            }
        }
        (a, b) = (a_rest, b_rest);
    }
    // Written out, because the tile stays in registers only if every index is a constant.
    for v in 0..V {
        let mut x = [tile[0][v], tile[1][v], tile[2][v], tile[3][v]];
        x[0] = simd.mul_f64s(x[0], simd.splat_f64s(corner[0][0]));
        x[1] = substitute(simd, x[1], [x[0]], &corner[1]);
        x[2] = substitute(simd, x[2], [x[0], x[1]], &corner[2]);
        x[3] = substitute(simd, x[3], [x[0], x[1], x[2]], &corner[3]);
        for c in 0..PANEL {
            lanes_mut::<S>(&mut panel[c * stride + row..][..height])[v] = x[c];
        }
    }
}

#[inline(always)]
fn substitute<S: Simd, const K: usize>(
    simd: S,
    mut x: S::f64s,
    known: [S::f64s; K],
    row: &[f64; PANEL],
) -> S::f64s {
    for k in 0..K {
        x = simd.negate_mul_add_e_f64s(known[k], simd.splat_f64s(row[k]), x);
    }
    simd.mul_f64s(x, simd.splat_f64s(row[K]))
}

vectorized! {
    pub(super) fn factorize<'a>(simd, matrix: &'a mut Lower) -> bool {
        let size = matrix.stride();
        for j in (0..size).step_by(PANEL) {
            let (done, panel) = matrix.values.split_at_mut(j * size);
            let done = Columns(done, size);
            update(simd, panel, j..j + PANEL, done, done, j, &IDENTITY);
            let mut corner = IDENTITY;
            for c in 0..PANEL {
                for r in c..PANEL {
                    let rest = (0..c).fold(panel[c * size + j + r], |rest, k| rest - corner[r][k] * corner[c][k]);
                    let entry = if r == c { rest.sqrt() } else { rest * corner[c][c] };
                    panel[c * size + j + r] = entry;
                    corner[r][c] = if r == c { entry.recip() } else { entry };
                }
            }
            if !corner[PANEL - 1][PANEL - 1].is_finite() {
                return false;
            }
            update(simd, panel, j + PANEL..size, done, done, j, &corner);
        }
        true
    }
}

vectorized! {
    pub(super) fn solve_rows<'a>(simd, factor: &'a Lower, rows: &'a mut [f64]) {
        let (size, count) = (factor.stride(), rows.len() / factor.stride());
        for j in (0..size).step_by(PANEL) {
            let (done, panel) = rows.split_at_mut(j * count);
            let corner = corner(&factor.values[j * size..], size, j);
            update(simd, panel, 0..count, Columns(done, count), Columns(&factor.values, size), j, &corner);
        }
    }
}

vectorized! {
    /// Solves U Lᵀ = I and then forms U Uᵀ, both without the zeros below U's diagonal.
    pub(super) fn invert<'a>(simd, factor: &'a Lower, out: &'a mut Lower) {
        let (size, height) = (factor.stride(), 3 * PANEL);
        let mut upper = vec![0.0; size * size];
        upper.iter_mut().step_by(size + 1).for_each(|entry| *entry = 1.0);
        for j in (0..size).step_by(PANEL) {
            let (done, panel) = upper.split_at_mut(j * size);
            let corner = corner(&factor.values[j * size..], size, j);
            for i in (0..=j).step_by(height) {
                let (a, b) = (Columns(done, size).range(i..j), Columns(&factor.values, size).range(i..j));
                update(simd, panel, i..(i + height).min(j + PANEL), a, b, j, &corner);
            }
        }
        let negation = IDENTITY.map(|row| row.map(|entry| -entry));
        out.values.fill(0.0);
        for (j, panel) in (0..size).step_by(PANEL).zip(out.values.chunks_mut(PANEL * size)) {
            for i in (j..size).step_by(height) {
                let columns = Columns(&upper, size).range(i..size);
                update(simd, panel, i..(i + height).min(size), columns, columns, j, &negation);
            }
        }
    }
}

/// A panel's four columns below its corner, which ends before row `start`.
#[inline(always)]
fn below<S: Simd>(panel: &[f64], size: usize, start: usize) -> [&[S::f64s]; PANEL] {
    let (first, second) = (&panel[start..size], &panel[size..][start..size]);
    let (third, fourth) = (&panel[2 * size..][start..size], &panel[3 * size..][start..size]);
    [lanes::<S>(first), lanes::<S>(second), lanes::<S>(third), lanes::<S>(fourth)]
}

vectorized! {
    /// Replaces a padded b by L⁻¹ b, at any size.
    pub(crate) fn solve_forward<'a>(simd, factor: &'a Lower, b: &'a mut [f64]) {
        let size = factor.stride();
        for j in (0..size).step_by(PANEL) {
            let (panel, (x, rest)) = (&factor.values[j * size..], b[j..size].split_at_mut(PANEL));
            let (corner, columns) = (corner(panel, size, j), below::<S>(panel, size, j + PANEL));
            for r in 0..PANEL {
                x[r] = (0..r).fold(x[r], |sum, c| sum - corner[r][c] * x[c]) * corner[r][r];
            }
            for (i, entry) in lanes_mut::<S>(rest).iter_mut().enumerate() {
                for c in 0..PANEL {
                    *entry = simd.negate_mul_add_e_f64s(columns[c][i], simd.splat_f64s(x[c]), *entry);
                }
            }
        }
    }
}

vectorized! {
    /// Replaces a padded b by L⁻ᵀ b, at any size.
    pub(crate) fn solve_backward<'a>(simd, factor: &'a Lower, b: &'a mut [f64]) {
        let size = factor.stride();
        for j in (0..size / PANEL).rev().map(|panel| panel * PANEL) {
            let (panel, (x, rest)) = (&factor.values[j * size..], b[j..size].split_at_mut(PANEL));
            let (corner, columns) = (corner(panel, size, j), below::<S>(panel, size, j + PANEL));
            let mut sums = [simd.splat_f64s(0.0); PANEL];
            // The newest entries come last, so that the sums need not wait for them.
            for (i, &entry) in lanes::<S>(rest).iter().enumerate().rev() {
                for c in 0..PANEL {
                    sums[c] = simd.mul_add_e_f64s(columns[c][i], entry, sums[c]);
                }
            }
            for c in (0..PANEL).rev() {
                let rest = x[c] - simd.reduce_sum_f64s(sums[c]);
                x[c] = (c + 1..PANEL).fold(rest, |sum, r| sum - corner[r][c] * x[r]) * corner[c][c];
            }
        }
    }
}
