//! A design under construction, which keeps its points feasible and distinct.

use crate::error::check_limit;
use crate::{Error, Result};
use bo_core::{PointSet, Points, Rng, Seed, Space};
use rand::seq::SliceRandom;

const MAX_POINTS: usize = 2_000_000;
const MAX_COORDINATES: usize = 100_000_000;

pub(crate) struct Selection<'a> {
    pub space: &'a Space,
    pub existing: &'a Points,
    pub rng: Rng,
    count: usize,
    chosen: Points,
    taken: PointSet,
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
        let taken = existing.iter().collect();
        Ok(Self { space, existing, rng, count, chosen: Points::new(space.dim()), taken })
    }

    /// How many points are still wanted.
    pub fn missing(&self) -> usize {
        self.count - self.chosen.len()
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
