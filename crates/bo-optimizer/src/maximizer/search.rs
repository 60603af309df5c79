use super::Region;
use crate::utility::Utility;
use crate::{Points, Result, Space};
use bo_core::{PointSet, Rng};
use rand::RngExt;
use rand_distr::StandardNormal;
use std::borrow::Cow;

/// What a [`Maximizer`](crate::Maximizer) works on: scores over a region of the unit cube, and ways to move in it.
pub struct Search<'a> {
    pub(crate) space: &'a Space,
    pub(crate) region: &'a Region,
    pub(crate) taken: &'a PointSet,
    /// The trials under way, in the region's coordinates.
    pub(crate) pending: &'a Points,
    pub(crate) utility: &'a dyn Utility,
    pub(crate) incumbent: &'a [f64],
    pub(crate) observations: usize,
}

impl Search<'_> {
    /// The space that the region is part of.
    pub fn space(&self) -> &Space {
        self.space
    }

    /// Every point of a finite space, if all of it is searched and it has at most `limit`.
    pub fn enumerate(&self, limit: usize) -> Option<Points> {
        if self.region.is_whole { self.space.enumerate(limit) } else { None }
    }

    /// The same, or else every candidate, however many there are.
    pub(crate) fn listed(&self, limit: usize) -> Option<Cow<'_, Points>> {
        self.space.candidates().map(Cow::Borrowed).or_else(|| self.enumerate(limit).map(Cow::Owned))
    }

    /// `point` with each value, in turn, of every choice that has too many for chance to find the best.
    pub(crate) fn with_other_labels(&self, point: &[f64]) -> Points {
        const MANY: u64 = 16;
        const MOST: u64 = 10_000;
        let mut points = Points::new(point.len());
        let is_active = self.space.active_in_cube(point);
        for j in (0..point.len()).filter(|&j| self.space.parameters()[j].is_categorical() && is_active[j]) {
            if self.space.levels(j) < Some(MANY) || self.region.bounds[j].0 == self.region.bounds[j].1 {
                continue;
            }
            for label in self.space.coordinates(j, MOST).unwrap_or_default() {
                let mut other = point.to_vec();
                other[j] = label;
                self.space.snap(&mut other);
                points.push(&other);
            }
        }
        points
    }

    /// The best point so far.
    pub fn incumbent(&self) -> &[f64] {
        self.incumbent
    }

    /// The acquisition at each point. NaN becomes minus infinity.
    pub fn scores(&self, points: &Points) -> Result<Vec<f64>> {
        Ok(self.utility.scores(points)?.into_iter().map(|score| score.max(f64::NEG_INFINITY)).collect())
    }

    /// Up to `count` different points worth trying, with their scores, best first.
    ///
    /// Left out are those that have been tried, or lie next to a trial under way.
    pub fn best_new(&self, points: &Points, count: usize) -> Result<Vec<(Vec<f64>, f64)>> {
        let mut best: Vec<(Vec<f64>, f64)> = Vec::new();
        for (point, score) in points.iter().zip(self.scores(points)?) {
            let place = best.partition_point(|(_, better)| *better >= score);
            if place < count && best.iter().all(|(other, _)| other != point) && self.is_worth_trying(point) {
                best.insert(place, (point.to_vec(), score));
                best.truncate(count);
            }
        }
        Ok(best)
    }

    pub(crate) fn is_worth_trying(&self, point: &[f64]) -> bool {
        /// A trial under way claims this share of the region's sides around it. A confident model would otherwise
        /// put a whole batch on one spot.
        const SPACING: f64 = 0.04;
        let is_crowded = !self.pending.is_empty() && {
            let (z, parameters) = (self.region.frame.enter(point), self.space.parameters());
            let reach = |j: usize| {
                if parameters[j].is_categorical() {
                    0.0
                } else {
                    SPACING * (self.region.bounds[j].1 - self.region.bounds[j].0)
                }
            };
            self.pending.iter().any(|other| (0..z.len()).all(|j| (z[j] - other[j]).abs() <= reach(j)))
        };
        !(is_crowded || self.taken.contains(point))
    }

    /// `count` random feasible points of the region.
    pub fn sample(&self, count: usize, rng: &mut Rng) -> Points {
        let (mut points, mut point) = (Points::new(self.space.dim()), vec![0.0; self.space.dim()]);
        for _ in 0..count {
            if self.region.is_whole && !self.space.is_product() {
                point = self.space.sample(rng);
            } else {
                point
                    .iter_mut()
                    .zip(&self.region.bounds)
                    .for_each(|(z, (low, high))| *z = low + (high - low) * rng.random::<f64>());
                self.place(&mut point);
            }
            points.push(&point);
        }
        points
    }

    /// A feasible point near `point`, moved by about `scale` of the region's sides.
    ///
    /// In many dimensions only some coordinates move. Now and then a discrete one takes another value, however
    /// small the scale.
    pub fn perturb(&self, point: &[f64], scale: f64, rng: &mut Rng) -> Vec<f64> {
        const MOVING_COORDINATES: f64 = 8.0;
        let (mut z, dim) = (self.region.frame.enter(point), point.len());
        for (z, &(low, high)) in z.iter_mut().zip(&self.region.bounds) {
            if dim as f64 <= MOVING_COORDINATES || rng.random_bool(MOVING_COORDINATES / dim as f64) {
                *z += scale * (high - low) * rng.sample::<f64, _>(StandardNormal);
            }
            *z = z.max(low).min(high);
        }
        self.region.frame.leave(&mut z);
        for (j, parameter) in self.space.parameters().iter().enumerate() {
            let Some(levels) = self.space.levels(j) else { continue };
            let jumps = rng.random_bool(0.5f64.min(1.0 / dim as f64));
            z[j] = match (parameter.is_categorical(), jumps) {
                (true, true) if self.region.bounds[j].0 < self.region.bounds[j].1 => rng.random(),
                (true, _) => point[j],
                (false, true) => z[j] + if rng.random() { 1.0 } else { -1.0 } / levels as f64,
                (false, false) => z[j],
            };
        }
        self.space.snap(&mut z);
        z
    }

    /// A feasible point from 0.001 to 0.3 of the region's sides away from `point`, each ratio as likely as another.
    pub(crate) fn nearby(&self, point: &[f64], rng: &mut Rng) -> Vec<f64> {
        let scale = 0.3 * 0.003f64.powf(rng.random());
        self.perturb(point, scale, rng)
    }

    pub(super) fn place(&self, z: &mut [f64]) {
        self.region.frame.leave(z);
        self.space.snap(z);
    }
}
