//! Turns a choice's raw descriptors into a few coordinates for each label.

use crate::{Points, Seed};
use nalgebra::{DMatrix, DVector};
use rand::RngExt;

/// The mean squared distance between two labels' coordinates. Their identity adds 1, which is then 30% of the whole.
const MEAN_SQUARED_DISTANCE: f64 = 7.0 / 3.0;
/// Up to so many different columns stay as they are, so that a model can tell which of them matter.
const MOST_COLUMNS: usize = 24;
/// More are replaced by at most so many principal components.
const MOST_COMPONENTS: usize = 16;
/// A column that is correlated so closely with an earlier one says nothing new.
const REDUNDANT: f64 = 0.97;

/// One point for each row, centred on the origin. It has no coordinates if no column varies.
pub(crate) fn embed(rows: &[Vec<Option<f64>>]) -> Points {
    let column = |k: usize| standardised(&rows.iter().map(|row| row[k]).collect::<Vec<_>>());
    let columns: Vec<_> = (0..rows[0].len()).filter_map(column).collect();
    if columns.is_empty() {
        return Points::new(0);
    }
    let mut matrix = distinct(DMatrix::from_columns(&columns));
    if matrix.ncols() > MOST_COLUMNS.min(rows.len() - 1) {
        matrix = principal_components(&matrix);
    }
    // The mean squared distance between two different rows is twice their variance.
    let variance = matrix.norm_squared() / (rows.len() - 1) as f64;
    matrix *= (MEAN_SQUARED_DISTANCE / (2.0 * variance)).sqrt();
    Points::from_flat(matrix.ncols(), matrix.transpose().data.into()).expect("a matrix has whole rows")
}

/// A column with mean 0 and length 1, unless it is constant. Unknown numbers get the mean.
///
/// One that spans decades is taken on a log scale if that evens it out, or a single label would own it.
fn standardised(column: &[Option<f64>]) -> Option<DVector<f64>> {
    let plain = centred(column)?;
    let least = column.iter().flatten().copied().fold(f64::INFINITY, f64::min);
    let spans_decades = least > 0.0 && column.iter().flatten().any(|&x| x > 100.0 * least);
    if !spans_decades {
        return Some(plain);
    }
    let logarithmic = centred(&column.iter().map(|x| x.map(f64::ln)).collect::<Vec<_>>())?;
    let skew = |column: &DVector<f64>| column.iter().map(|x| x.powi(3)).sum::<f64>().abs();
    Some(if skew(&logarithmic) < skew(&plain) { logarithmic } else { plain })
}

fn centred(column: &[Option<f64>]) -> Option<DVector<f64>> {
    let known = || column.iter().flatten();
    // Dividing by the largest first keeps the squares finite.
    let size = known().fold(f64::MIN_POSITIVE, |size, x| size.max(x.abs()));
    let mean = known().map(|x| x / size).sum::<f64>() / known().count() as f64;
    let offsets = column.iter().map(|x| x.map_or(0.0, |x| x / size - mean));
    DVector::from_iterator(column.len(), offsets).try_normalize(1e-14 * column.len() as f64)
}

/// The columns that repeat no earlier one. Copies would otherwise outweigh the rest.
fn distinct(matrix: DMatrix<f64>) -> DMatrix<f64> {
    /// Columns are compared by at most this many random sums of their rows.
    const SKETCH: usize = 256;
    /// Of more different columns than this, the later ones are compared only with these.
    const COMPARED: usize = 1000;
    let mut sketch = matrix.clone();
    if matrix.nrows() > SKETCH {
        sketch = DMatrix::zeros(SKETCH, matrix.ncols());
        let signs = random_signs(matrix.nrows(), 1);
        for (mut sums, column) in sketch.column_iter_mut().zip(matrix.column_iter()) {
            (0..column.len()).for_each(|i| sums[i % SKETCH] += signs[i] * column[i]);
            sums.normalize_mut();
        }
    }
    let mut kept: Vec<usize> = Vec::new();
    for (k, column) in sketch.column_iter().enumerate() {
        if !kept.iter().take(COMPARED).any(|&earlier| sketch.column(earlier).dot(&column).abs() > REDUNDANT) {
            kept.push(k);
        }
    }
    matrix.select_columns(&kept)
}

/// The rows' scores on the leading components, by randomised subspace iteration (Halko, Martinsson and Tropp).
fn principal_components(matrix: &DMatrix<f64>) -> DMatrix<f64> {
    const ITERATIONS: usize = 3;
    let width = (2 * MOST_COMPONENTS).min(matrix.nrows()).min(matrix.ncols());
    let transposed = matrix.transpose();
    let mut basis = (matrix * random_signs(matrix.ncols(), width)).qr().q();
    for _ in 0..ITERATIONS {
        basis = (matrix * (&transposed * basis)).qr().q();
    }
    let projected = transposed * &basis;
    let eigen = projected.tr_mul(&projected).symmetric_eigen();
    let variances = &eigen.eigenvalues;
    let mut order: Vec<usize> = (0..width).filter(|&k| variances[k] > 1e-3 * variances.max()).collect();
    order.sort_by(|&a, &b| variances[b].total_cmp(&variances[a]));
    let scores = |&k: &usize| &basis * eigen.eigenvectors.column(k) * variances[k].sqrt();
    DMatrix::from_columns(&order.iter().take(MOST_COMPONENTS).map(scores).collect::<Vec<_>>())
}

/// Entries of either sign and about unit size, the same at every call.
fn random_signs(rows: usize, columns: usize) -> DMatrix<f64> {
    let mut rng = Seed::new(0).derive("descriptors").rng();
    DMatrix::from_fn(rows, columns, |_, _| rng.random_range(0.9..1.1) * if rng.random() { 1.0 } else { -1.0 })
}
