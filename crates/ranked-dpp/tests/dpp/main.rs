//! The crate as its users call it.

mod degenerate;
mod exact;
mod gamma;
mod ranking;
mod scores;

use nalgebra::DMatrix;
use rand::{RngExt, SeedableRng};
use ranked_dpp::*;

fn rng(seed: u64) -> Rng {
    Rng::seed_from_u64(seed)
}

fn random_points(len: usize, dim: usize, seed: u64) -> DMatrix<f64> {
    let mut rng = rng(seed);
    DMatrix::from_fn(len, dim, |_, _| rng.random())
}

fn kernel(points: &DMatrix<f64>, gamma: f64) -> DMatrix<f64> {
    let entry = |i, j| (-gamma * (points.row(i) - points.row(j)).norm_squared()).exp();
    DMatrix::from_fn(points.nrows(), points.nrows(), entry)
}

/// The determinant of a principal submatrix, by nalgebra's LU factorisation.
fn minor(matrix: &DMatrix<f64>, items: &[usize]) -> f64 {
    matrix.select_rows(items).select_columns(items).determinant()
}

/// Every subset of `len` items, in the order of their bit masks.
fn subsets(len: usize) -> impl Iterator<Item = Vec<usize>> {
    (0..1usize << len).map(move |mask| (0..len).filter(|i| mask >> i & 1 == 1).collect())
}

fn square_grid(dim: usize, side: u32) -> Grid {
    Grid::new(vec![(0..side).map(f64::from).collect(); dim]).unwrap()
}

fn assert_close(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance * expected.abs(), "{found:?} is not {expected:?}");
}
