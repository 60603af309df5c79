use super::{Ground, Members, Rng, choose, distinct};
use crate::error::check_magnitudes;
use crate::{Error, Result, greedy};
use nalgebra::DMatrix;
use std::sync::OnceLock;

/// Items known only by a symmetric, positive semi-definite matrix L. A set is a list of row numbers.
///
/// A ranking counts equal rows once, under the first one's number, and leaves out rows of zeros.
#[derive(Debug, Clone)]
pub struct Similarity {
    pub(crate) matrix: DMatrix<f64>,
    distinct: OnceLock<Vec<usize>>,
}

impl Similarity {
    /// The relative error that a matrix may have, enough for one that was computed in single precision.
    pub(crate) const ROUNDING: f64 = 1e-6;

    /// Checks the matrix as far as is quick: a negative eigenvalue may show only when it is used.
    pub fn new(mut matrix: DMatrix<f64>) -> Result<Self> {
        if matrix.is_empty() || !matrix.is_square() {
            return Err(Error::Shape("a similarity matrix must be square, with at least one row"));
        }
        check_magnitudes("a similarity", matrix.as_slice())?;
        if matrix.diagonal().min() < 0.0 {
            return Err(Error::Indefinite);
        }
        let norms = matrix.map_diagonal(f64::sqrt);
        for (i, j) in (0..matrix.nrows()).flat_map(|j| (0..j).map(move |i| (i, j))) {
            let (entry, greatest) = (matrix[(i, j)], norms[i] * norms[j]);
            if (entry - matrix[(j, i)]).abs() > Self::ROUNDING * greatest {
                return Err(Error::Shape("a similarity matrix must be symmetric"));
            }
            if entry.abs() > (1.0 + Self::ROUNDING) * greatest {
                return Err(Error::Indefinite);
            }
            matrix[(j, i)] = entry;
        }
        Ok(Self { matrix, distinct: OnceLock::new() })
    }

    /// Greedy maximum-a-posteriori selection: `k` times, adds the item that raises det L_Y most.
    ///
    /// It takes O(N k²) time for N items. Ties go to the first row.
    pub fn greedy(&self, k: usize) -> Result<Vec<usize>> {
        let diagonal = self.matrix.diagonal().data.into();
        greedy::select(diagonal, k, |item, column| {
            column.copy_from_slice(self.matrix.column(item).as_slice())
        })
    }
}

impl Ground for Similarity {
    type Set = Vec<usize>;

    fn draw(&self, k: usize, rng: &mut Rng) -> Result<(Vec<usize>, Members)> {
        let candidates = self.distinct.get_or_init(|| {
            let mut items = distinct(self.matrix.as_slice().chunks(self.matrix.nrows()));
            items.retain(|&i| self.matrix[(i, i)] > 0.0);
            items
        });
        let items = choose(candidates, k, rng)?;
        let members = Members::similarities(&self.matrix, &items);
        Ok((items, members))
    }
}
