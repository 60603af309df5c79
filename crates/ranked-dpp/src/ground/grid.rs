//! Ground sets that are never listed.

use super::{Ground, Members, Rng, distinct};
use crate::error::{check, check_available, check_magnitudes};
use crate::{Error, Result};
use rand::RngExt;
use serde::{Deserialize, Serialize};

/// Every combination of the axes' values, under the kernel exp(−γ |x − y|²).
///
/// A ranked set is its coordinates, point after point, since a grid may have more points than can be numbered.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<Vec<f64>>")]
pub struct Grid(pub(crate) Vec<Vec<f64>>);

impl Grid {
    /// A grid from the values along each axis.
    pub fn new(axes: Vec<Vec<f64>>) -> Result<Self> {
        if axes.is_empty() || axes.iter().any(Vec::is_empty) {
            return Err(Error::Shape("a grid needs at least one axis, and at least one value on each"));
        }
        for axis in &axes {
            check_magnitudes("a coordinate", axis)?;
            if distinct(axis.chunks(1)).len() < axis.len() {
                return Err(Error::Shape("an axis of the grid lists a value twice"));
            }
        }
        Ok(Self(axes))
    }

    /// The number of points, if a `usize` can hold it.
    pub fn size(&self) -> Option<usize> {
        self.0.iter().try_fold(1usize, |size, axis| size.checked_mul(axis.len()))
    }

    /// The point with this number, if there is one. The last axis varies fastest.
    pub fn point(&self, index: usize) -> Option<Vec<f64>> {
        let mut point = vec![0.0; self.0.len()];
        self.write_point(index, &mut point);
        self.size().is_none_or(|size| index < size).then_some(point)
    }

    fn write_point(&self, mut index: usize, point: &mut [f64]) {
        for (x, axis) in point.iter_mut().zip(&self.0).rev() {
            *x = axis[index % axis.len()];
            index /= axis.len();
        }
    }
}

impl TryFrom<Vec<Vec<f64>>> for Grid {
    type Error = Error;

    fn try_from(axes: Vec<Vec<f64>>) -> Result<Self> {
        Self::new(axes)
    }
}

impl Ground for Grid {
    type Set = Vec<f64>;

    fn draw(&self, k: usize, rng: &mut Rng) -> Result<(Vec<f64>, Members)> {
        let dim = self.0.len();
        let mut coordinates = vec![0.0; k * dim];
        if let Some(size) = self.size() {
            check_available(k, size)?;
            let indices = rand::seq::index::sample(rng, size, k);
            coordinates
                .chunks_mut(dim)
                .zip(indices)
                .for_each(|(point, index)| self.write_point(index, point));
        } else {
            // Among so many points, independent draws do not repeat.
            for (x, axis) in coordinates.iter_mut().zip(self.0.iter().cycle()) {
                *x = axis[rng.random_range(0..axis.len())];
            }
        }
        Ok((coordinates.clone(), Members::points(dim, 0, coordinates)?))
    }
}

/// A box of real numbers, under the kernel exp(−γ |x − y|²). A set is its coordinates, point after point.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<(f64, f64)>")]
pub struct Cuboid(Vec<(f64, f64)>);

impl Cuboid {
    /// A box from the least and greatest value along each axis.
    pub fn new(bounds: Vec<(f64, f64)>) -> Result<Self> {
        if bounds.is_empty() {
            return Err(Error::Shape("a box needs at least one axis"));
        }
        for &(low, high) in &bounds {
            check_magnitudes("a bound", &[low, high])?;
            check(low <= high, "an upper bound", "at least the lower bound", high)?;
        }
        Ok(Self(bounds))
    }
}

impl TryFrom<Vec<(f64, f64)>> for Cuboid {
    type Error = Error;

    fn try_from(bounds: Vec<(f64, f64)>) -> Result<Self> {
        Self::new(bounds)
    }
}

impl Ground for Cuboid {
    type Set = Vec<f64>;

    fn draw(&self, k: usize, rng: &mut Rng) -> Result<(Vec<f64>, Members)> {
        if self.0.iter().all(|(low, high)| low == high) {
            check_available(k, 1)?;
        }
        let bounds = self.0.iter().cycle().take(k * self.0.len());
        let coordinates: Vec<f64> = bounds.map(|&(low, high)| rng.random_range(low..=high)).collect();
        Ok((coordinates.clone(), Members::points(self.0.len(), 0, coordinates)?))
    }
}
