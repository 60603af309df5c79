//! Exact sampling: choose eigenvectors at random, then draw from the projection onto them.

mod projection;
mod spectrum;

use crate::error::{check_available, check_limit};
use crate::{Cloud, Error, Grid, Result, Similarity};
use nalgebra::DMatrix;
use rand::{Rng, RngExt};
use spectrum::Spectrum;

/// The most rows in a matrix that is decomposed.
pub(crate) const MAX_ITEMS: usize = 10_000;
/// The most items in a sample, or for a sample of random size, in an average one.
const MAX_SIZE: usize = 5000;
/// The most numbers in the list of eigenvalues or in a k-DPP's table.
const MAX_TABLE: usize = 100_000_000;

/// The determinantal point process P(Y) = det L_Y / det(L + I).
///
/// Eigenvalues below N ε times the greatest, for a matrix of N rows, are rounding error and count as zero.
#[derive(Debug, Clone)]
pub struct Dpp {
    /// L is their Kronecker product.
    factors: Vec<Spectrum>,
    eigenvalues: Vec<f64>,
    size: usize,
}

impl Dpp {
    /// Decomposes a matrix, in O(N³) time. Samples are lists of row numbers.
    pub fn new(similarity: &Similarity) -> Result<Self> {
        let size = similarity.matrix.nrows();
        check_limit("items in a kernel matrix", size, MAX_ITEMS)?;
        Self::from_factors(vec![Spectrum::new(similarity)?], size)
    }

    /// The kernel exp(−γ |x − y|²) on a grid. Samples are lists of numbers for [`Grid::point`].
    ///
    /// It is the Kronecker product of one small matrix for each axis, and only those are decomposed.
    pub fn on_grid(grid: &Grid, gamma: f64) -> Result<Self> {
        let size = grid.size().ok_or(Error::Shape("the grid has too many points to number them"))?;
        let factor = |axis: &Vec<f64>| {
            Spectrum::new(&Cloud::new(&DMatrix::from_column_slice(axis.len(), 1, axis))?.similarity(gamma)?)
        };
        Self::from_factors(grid.0.iter().map(factor).collect::<Result<_>>()?, size)
    }

    fn from_factors(factors: Vec<Spectrum>, size: usize) -> Result<Self> {
        check_limit("eigenvalues above zero", factors.iter().map(|f| f.values.len()).product(), MAX_TABLE)?;
        let eigenvalues = factors.iter().fold(vec![1.0], |products, factor| {
            products.iter().flat_map(|a| factor.values.iter().map(move |b| a * b)).collect()
        });
        Ok(Self { factors, eigenvalues, size })
    }

    /// The rank of L, which is the size of the largest set that can be drawn.
    pub fn rank(&self) -> usize {
        self.eigenvalues.len()
    }

    /// The mean size of a sample, Σ λ / (1 + λ).
    pub fn expected_size(&self) -> f64 {
        self.eigenvalues.iter().map(|value| value / (1.0 + value)).sum()
    }

    /// A set of random size.
    pub fn sample(&self, rng: &mut impl Rng) -> Result<Vec<usize>> {
        check_limit("items in an average sample", self.expected_size() as usize, MAX_SIZE)?;
        let is_kept = |value: f64| rng.random::<f64>() * (1.0 + value) < value;
        let kept = self.eigenvalues.iter().copied().map(is_kept).enumerate();
        let modes: Vec<usize> = kept.filter_map(|(mode, is_kept)| is_kept.then_some(mode)).collect();
        Ok(projection::sample(&self.factors, &modes, rng))
    }

    /// The process given that a set has `k` items. It takes O(k × rank) time and memory to prepare.
    pub fn of_size(&self, k: usize) -> Result<KDpp<'_>> {
        let rank = self.rank();
        check_available(k, self.size)?;
        if k > rank {
            return Err(Error::Rank { k, rank });
        }
        check_limit("items in a sample", k, MAX_SIZE.min(MAX_TABLE / rank.max(1)))?;

        // With e_l the elementary symmetric polynomials of the earlier eigenvalues, ratios[l] is e_(l+1) / e_l.
        // The ratios stay near the eigenvalues' own size, where the polynomials would overflow.
        let (mut ratios, mut chances) = (vec![0.0; k], Vec::with_capacity(k * rank));
        for &value in &self.eigenvalues {
            chances.extend(ratios.iter().map(|ratio| value / (value + ratio)));
            let mut passed_over = 1.0;
            for ratio in &mut ratios {
                let sum = *ratio + value;
                (*ratio, passed_over) = (sum * passed_over, *ratio / sum);
            }
        }
        Ok(KDpp { dpp: self, k, chances })
    }
}

/// The k-DPP, P(Y) = det L_Y / e_k(λ) over sets of exactly k items. [`Dpp::of_size`] makes one.
#[derive(Debug, Clone)]
pub struct KDpp<'a> {
    dpp: &'a Dpp,
    k: usize,
    /// For each eigenvector, the chance of taking it when 1 to k are still wanted and only earlier ones remain.
    chances: Vec<f64>,
}

impl KDpp<'_> {
    /// A set of k items, in O(rank + k³) time besides reading about k ln k eigenvectors.
    pub fn sample(&self, rng: &mut impl Rng) -> Vec<usize> {
        let mut modes = Vec::with_capacity(self.k);
        for mode in (0..self.dpp.rank()).rev() {
            let Some(column) = (self.k - modes.len()).checked_sub(1) else { break };
            if rng.random::<f64>() < self.chances[mode * self.k + column] {
                modes.push(mode);
            }
        }
        projection::sample(&self.dpp.factors, &modes, rng)
    }
}
