//! A design under construction, which keeps its points feasible and distinct.

use crate::error::check_limit;
use crate::{Error, Result};
use bo_core::{PointSet, Points, Rng, Seed, Space};
use rand::RngExt;
use rand::seq::SliceRandom;

const MAX_POINTS: usize = 2_000_000;
const MAX_COORDINATES: usize = 100_000_000;

pub(crate) struct Selection<'a> {
    pub space: &'a Space,
    pub existing: &'a Points,
    pub rng: Rng,
    count: usize,
    chosen: Points,
    pub taken: PointSet,
}

impl<'a> Selection<'a> {
    pub fn new(space: &'a Space, count: usize, existing: &'a Points, seed: Seed) -> Result<Self> {
        if !existing.is_empty() {
            bo_core::Error::check_dimension(space.dim(), existing.dim())?;
        }
        if let Some(index) = existing.iter().position(|point| point.iter().any(|u| !u.is_finite())) {
            return Err(Error::NotFinite { index });
        }
        let size = space.enumerate(count.min(MAX_POINTS)).map(|all| all.len());
        let count = count.min(size.unwrap_or(count));
        check_limit("points", count, MAX_POINTS)?;
        check_limit("coordinates", count.saturating_mul(space.dim()), MAX_COORDINATES)?;
        // A design that is extended with the same seed must not retrace its steps.
        let rng = seed.derive("design").index(existing.len() as u64).rng();
        let taken = existing.iter().map(|point| on_levels(space, point)).collect();
        Ok(Self { space, existing, rng, count, chosen: Points::new(space.dim()), taken })
    }

    /// How many points are still wanted.
    pub fn missing(&self) -> usize {
        self.count - self.chosen.len()
    }

    /// The existing points that lie in the cube.
    pub fn existing_inside(&self) -> Vec<&'a [f64]> {
        self.existing.iter().filter(|point| point.iter().all(|u| (0.0..=1.0).contains(u))).collect()
    }

    /// Up to `size` uniform points that could be added, all different and in random order.
    pub fn candidates(&mut self, size: usize) -> Points {
        let (rng, chosen) = (Seed::new(self.rng.random()).rng(), Points::new(self.space.dim()));
        Self { rng, chosen, count: size, taken: self.taken.clone(), ..*self }.finish()
    }

    /// Adds a feasible point if it is new and wanted, and tells whether it was.
    pub fn offer(&mut self, point: &[f64]) -> bool {
        let accepted = self.missing() > 0 && self.taken.insert(point);
        if accepted {
            self.chosen.push(point);
        }
        accepted
    }

    /// Makes up the count with uniform points, as far as the space allows.
    pub fn finish(mut self) -> Points {
        if self.missing() == 0 {
            return self.chosen;
        }
        // Once half of a finite space is taken, listing it is quicker than drawing until a point is new.
        if let Some(all) = self.space.enumerate(2 * (self.existing.len() + self.count)) {
            let mut rows: Vec<_> = all.iter().collect();
            rows.shuffle(&mut self.rng);
            rows.into_iter().for_each(|row| _ = self.offer(row));
            return self.chosen;
        }
        while self.missing() > 0
            && let Some(point) = self.space.sample_new(&self.taken, &mut self.rng)
        {
            self.offer(&point);
        }
        self.chosen
    }
}

/// The point, with discrete coordinates that miss a level only by rounding, as 0.1 + 0.2 misses 0.3, put on it.
fn on_levels(space: &Space, point: &[f64]) -> Vec<f64> {
    let (mut point, is_discrete) = (point.to_vec(), |j: &usize| space.levels(*j).is_some());
    if (0..space.dim()).any(|j| is_discrete(&j))
        && let Ok(levels) = space.encode(&space.decode(&point))
    {
        for j in (0..space.dim()).filter(is_discrete) {
            if (levels[j] - point[j]).abs() < 1e-9 {
                point[j] = levels[j];
            }
        }
    }
    point
}
