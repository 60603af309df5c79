//! How many of a list's candidates are like a given one.
//!
//! Expected improvement favours isolated extremes, where the model is least sure. A result there teaches nothing about
//! the rest of the list, so each candidate's worth is multiplied by the density of the list around it.

use super::Utility;
use crate::order::quantile;
use crate::{Points, Result, Space};
use bo_core::Features;

/// So many candidates stand for all.
const SAMPLE: usize = 100;
/// The kernel's squared width, as a share of the median squared distance between candidates.
const WIDTH: f64 = 0.6;
/// What a candidate with no neighbour counts as, in neighbours.
const ALONE: f64 = 0.5;

#[derive(Debug, Clone)]
pub(crate) struct CandidateDensity {
    features: Features,
    sample: Points,
    squared_width: f64,
}

impl CandidateDensity {
    /// `None` unless the space is a list.
    pub fn of(space: &Space) -> Option<Self> {
        let rows = space.candidates()?;
        let features = space.features().clone();
        let sample = features.of_all(rows.iter().step_by(rows.len().div_ceil(SAMPLE)));
        let pairs = sample.iter().flat_map(|a| sample.iter().step_by(10).map(move |b| (a, b)));
        let mut squares: Vec<f64> = pairs.map(|(a, b)| features.squared_distance(a, b)).collect();
        let squared_width = (WIDTH * quantile(&mut squares, 0.5)).max(f64::MIN_POSITIVE);
        Some(Self { features, sample, squared_width })
    }
}

impl Utility for CandidateDensity {
    fn scores(&self, points: &Points) -> Result<Vec<f64>> {
        let score = |point: &[f64]| {
            let squares = self.sample.iter().map(|other| self.features.squared_distance(point, other));
            let others = squares.filter(|&square| square > 0.0);
            (ALONE + others.map(|square| (1.0 + square / self.squared_width).powi(-3)).sum::<f64>()).ln()
        };
        Ok(self.features.of_all(points).iter().map(score).collect())
    }

    fn differentiate(&self, _: &[f64], _: &mut [f64]) -> Option<f64> {
        None
    }
}
