use crate::error::check_magnitudes;
use crate::{Error, Result};
use nalgebra::DMatrix;

/// The members of one set, in the form in which they are scored.
#[derive(Debug, Clone)]
pub struct Members {
    pub(crate) len: usize,
    /// A hash of the members that ignores their order.
    pub(crate) fingerprint: u64,
    pub(crate) kind: Kind,
    /// One row for each member: its coordinates, or its similarities scaled to a unit diagonal.
    pub(crate) rows: Vec<f64>,
    /// What that scaling took from the log determinant.
    pub(crate) log_scale: f64,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Points { dim: usize, labels: usize },
    Similarities,
}

impl Members {
    /// Points of `dim` coordinates each, laid out one after another.
    ///
    /// The last `labels` coordinates of each are whole numbers that name unordered categories. Each adds 1 to
    /// the squared distance between two points where it differs.
    pub fn points(dim: usize, labels: usize, coordinates: Vec<f64>) -> Result<Self> {
        if dim == 0 || labels > dim || !coordinates.len().is_multiple_of(dim) {
            return Err(Error::Shape("the coordinates do not make whole points of the stated dimension"));
        }
        check_magnitudes("a coordinate", &coordinates)?;
        let hash = |point: &[f64]| point.iter().fold(1, |hash, x| mix(hash ^ (x + 0.0).to_bits()));
        Ok(Self {
            len: coordinates.len() / dim,
            fingerprint: coordinates.chunks_exact(dim).map(hash).fold(0, u64::wrapping_add),
            kind: Kind::Points { dim, labels },
            rows: coordinates,
            log_scale: 0.0,
        })
    }

    /// The given items of a symmetric matrix.
    pub(crate) fn similarities(matrix: &DMatrix<f64>, items: &[usize]) -> Self {
        let scales: Vec<f64> = items.iter().map(|&i| matrix[(i, i)].sqrt().recip()).collect();
        let mut rows = Vec::with_capacity(items.len() * items.len());
        for (&i, scale) in items.iter().zip(&scales) {
            rows.extend(items.iter().zip(&scales).map(|(&j, other)| matrix[(j, i)] * scale * other));
        }
        Self {
            len: items.len(),
            fingerprint: items.iter().map(|&i| mix(i as u64)).fold(0, u64::wrapping_add),
            kind: Kind::Similarities,
            rows,
            log_scale: items.iter().map(|&i| matrix[(i, i)].ln()).sum(),
        }
    }

    /// The squared distance between every two members, with their positions. A similarity matrix has none.
    pub(crate) fn squared_distances(&self) -> impl Iterator<Item = (usize, usize, f64)> {
        let (len, dim, labels) = match self.kind {
            Kind::Points { dim, labels } => (self.len, dim, labels),
            Kind::Similarities => (0, 0, 0),
        };
        (0..len).flat_map(|i| (0..i).map(move |j| (i, j))).map(move |(i, j)| {
            let pairs = self.rows[i * dim..][..dim].iter().zip(&self.rows[j * dim..]);
            let squares = pairs.map(|(a, b)| (a - b) * (a - b)).enumerate();
            (
                i,
                j,
                squares
                    .map(|(axis, square)| if axis < dim - labels { square } else { square.min(1.0) })
                    .sum(),
            )
        })
    }

    /// Whether two of the points are the same.
    pub(crate) fn has_repeat(&self) -> bool {
        matches!(self.kind, Kind::Points { dim, .. } if super::distinct(self.rows.chunks(dim)).len() < self.len)
    }
}

/// SplitMix64's step, which spreads every bit of its input over the whole output.
fn mix(state: u64) -> u64 {
    let z = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ (z >> 31)
}
