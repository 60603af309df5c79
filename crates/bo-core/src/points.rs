use crate::{Error, Result};
use serde::{Deserialize, Serialize};
use std::collections::HashSet;
use std::ops::Index;

/// A batch of points of one dimension, stored row after row.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Flat")]
pub struct Points {
    dim: usize,
    values: Vec<f64>,
}

#[derive(Deserialize)]
struct Flat {
    dim: usize,
    values: Vec<f64>,
}

impl TryFrom<Flat> for Points {
    type Error = Error;

    fn try_from(flat: Flat) -> Result<Self> {
        Self::from_flat(flat.dim, flat.values)
    }
}

impl Points {
    /// An empty batch.
    pub fn new(dim: usize) -> Self {
        Self { dim, values: Vec::new() }
    }

    /// A batch from coordinates laid out point after point.
    pub fn from_flat(dim: usize, values: Vec<f64>) -> Result<Self> {
        match values.len().checked_rem(dim).unwrap_or(values.len()) {
            0 => Ok(Self { dim, values }),
            found => Err(Error::Dimension { expected: dim, found }),
        }
    }

    /// A batch from rows of `dim` coordinates each.
    pub fn from_rows<R: AsRef<[f64]>>(dim: usize, rows: impl IntoIterator<Item = R>) -> Result<Self> {
        let mut points = Self::new(dim);
        for row in rows {
            Error::check_dimension(dim, row.as_ref().len())?;
            points.push(row.as_ref());
        }
        Ok(points)
    }

    /// Coordinates per point.
    pub fn dim(&self) -> usize {
        self.dim
    }

    /// The number of points.
    pub fn len(&self) -> usize {
        self.values.len().checked_div(self.dim).unwrap_or(0)
    }

    /// Whether there are no points.
    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    /// Adds a point.
    ///
    /// # Panics
    /// If its dimension differs from the batch's. [`Points::from_rows`] returns an error instead.
    pub fn push(&mut self, point: &[f64]) {
        assert_eq!(point.len(), self.dim, "a point's dimension differs from its batch's");
        self.values.extend_from_slice(point);
    }

    /// The points in order.
    pub fn iter(&self) -> std::slice::ChunksExact<'_, f64> {
        self.values.chunks_exact(self.dim.max(1))
    }

    /// The points in order, to change in place.
    pub fn iter_mut(&mut self) -> std::slice::ChunksExactMut<'_, f64> {
        self.values.chunks_exact_mut(self.dim.max(1))
    }

    /// All coordinates, point after point.
    pub fn as_flat(&self) -> &[f64] {
        &self.values
    }

    /// The points at the given positions.
    #[must_use]
    pub fn select(&self, indices: impl IntoIterator<Item = usize>) -> Self {
        let mut selected = Self::new(self.dim);
        selected.extend(indices.into_iter().map(|i| &self[i]));
        selected
    }
}

impl Index<usize> for Points {
    type Output = [f64];

    fn index(&self, i: usize) -> &[f64] {
        &self.values[i * self.dim..][..self.dim]
    }
}

impl<R: AsRef<[f64]>> Extend<R> for Points {
    fn extend<I: IntoIterator<Item = R>>(&mut self, rows: I) {
        rows.into_iter().for_each(|row| self.push(row.as_ref()));
    }
}

impl<'a> IntoIterator for &'a Points {
    type Item = &'a [f64];
    type IntoIter = std::slice::ChunksExact<'a, f64>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

/// The squared Euclidean distance between two points.
#[inline]
pub fn squared_distance(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a - b) * (a - b)).sum()
}

/// A set of points under exact equality, to keep designs and suggestions free of repeats.
#[derive(Debug, Clone, Default)]
pub struct PointSet(HashSet<Vec<u64>>);

impl PointSet {
    /// Adds a point, and tells whether it is new.
    pub fn insert(&mut self, point: &[f64]) -> bool {
        self.0.insert(Self::key(point))
    }

    /// Takes a point out.
    pub fn remove(&mut self, point: &[f64]) {
        self.0.remove(&Self::key(point));
    }

    /// Whether the point is in the set.
    pub fn contains(&self, point: &[f64]) -> bool {
        self.0.contains(&Self::key(point))
    }

    fn key(point: &[f64]) -> Vec<u64> {
        // Adding zero turns -0.0 into 0.0.
        point.iter().map(|x| (x + 0.0).to_bits()).collect()
    }
}

impl<R: AsRef<[f64]>> FromIterator<R> for PointSet {
    fn from_iter<I: IntoIterator<Item = R>>(points: I) -> Self {
        Self(points.into_iter().map(|point| Self::key(point.as_ref())).collect())
    }
}
