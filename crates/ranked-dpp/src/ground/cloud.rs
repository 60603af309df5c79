use super::{Ground, Members, Rng, Similarity, choose, distinct};
use crate::error::{check_limit, check_magnitudes, check_positive};
use crate::exact::MAX_ITEMS;
use crate::{Error, Result, greedy};
use nalgebra::DMatrix;

/// Listed points, under the kernel exp(−γ |x − y|²). A set is a list of row numbers.
///
/// A ranking counts a repeated point once, under its first row number.
#[derive(Debug, Clone, PartialEq)]
pub struct Cloud {
    /// A column for each point, which keeps its coordinates together.
    points: DMatrix<f64>,
    distinct: Vec<usize>,
}

impl Cloud {
    /// The points are the rows.
    pub fn new(points: &DMatrix<f64>) -> Result<Self> {
        if points.is_empty() {
            return Err(Error::Shape("there must be at least one point, with at least one coordinate"));
        }
        check_magnitudes("a coordinate", points.as_slice())?;
        let points = points.transpose();
        Ok(Self { distinct: distinct(points.as_slice().chunks(points.nrows())), points })
    }

    /// The kernel matrix of all the points, from which a [`Dpp`](crate::Dpp) is made.
    pub fn similarity(&self, gamma: f64) -> Result<Similarity> {
        check_positive("gamma", gamma)?;
        let len = self.points.ncols();
        check_limit("items in a kernel matrix", len, MAX_ITEMS)?;
        let mut matrix = DMatrix::zeros(len, len);
        for (item, column) in matrix.as_mut_slice().chunks_mut(len).enumerate() {
            self.kernel_column(gamma, item, column);
        }
        Similarity::new(matrix)
    }

    /// As [`Similarity::greedy`], without forming the matrix.
    pub fn greedy(&self, k: usize, gamma: f64) -> Result<Vec<usize>> {
        check_positive("gamma", gamma)?;
        greedy::select(vec![1.0; self.points.ncols()], k, |item, column| {
            self.kernel_column(gamma, item, column)
        })
    }

    fn point(&self, item: usize) -> &[f64] {
        let dim = self.points.nrows();
        &self.points.as_slice()[item * dim..][..dim]
    }

    fn kernel_column(&self, gamma: f64, item: usize, column: &mut [f64]) {
        let point = self.point(item);
        for (entry, other) in column.iter_mut().zip(self.points.as_slice().chunks_exact(point.len())) {
            *entry = -gamma * point.iter().zip(other).map(|(a, b)| (a - b) * (a - b)).sum::<f64>();
        }
        bo_simd::exp_in_place(column);
    }
}

impl Ground for Cloud {
    type Set = Vec<usize>;

    fn draw(&self, k: usize, rng: &mut Rng) -> Result<(Vec<usize>, Members)> {
        let (items, dim) = (choose(&self.distinct, k, rng)?, self.points.nrows());
        let mut coordinates = Vec::with_capacity(k * dim);
        items.iter().for_each(|&item| coordinates.extend(self.point(item).iter().copied()));
        Ok((items, Members::points(dim, 0, coordinates)?))
    }
}
