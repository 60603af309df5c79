//! Random feasible points.

use super::checks::Kind;
use super::{Offer, Space};
use crate::{PointSet, Rng, Seed};
use rand::RngExt;
use rand::seq::{IndexedRandom, IteratorRandom, SliceRandom};

/// Feasible points, found when a space is made. They show that it is not empty, and repairs fall back on them.
#[derive(Debug, Default)]
pub(super) struct Anchors {
    /// There are none where every draw is feasible.
    pub points: Vec<Vec<f64>>,
    /// Whether too few draws are feasible to wait for one.
    is_thin: bool,
}

const ANCHORS: usize = 128;
/// So many draws are made to find them, and to wait for a feasible point.
const DRAWS: usize = 2000;

impl Space {
    /// A random feasible point of the unit cube, uniform on each parameter's own scale, or among the candidates.
    /// Where constraints or rules leave only a thin region, such as a mixture, it is close to uniform.
    pub fn sample(&self, rng: &mut Rng) -> Vec<f64> {
        if let Some(units) = self.candidates() {
            return units[rng.random_range(0..units.len())].to_vec();
        }
        let draws = if self.anchors.is_thin { 0 } else { DRAWS };
        (0..draws).find_map(|_| self.draw(rng)).unwrap_or_else(|| self.wander(rng))
    }

    /// A random feasible point of the unit cube that is not in `taken`, or `None` if none is left.
    pub fn sample_new(&self, taken: &PointSet, rng: &mut Rng) -> Option<Vec<f64>> {
        /// The most points that are listed to find the last ones.
        const LISTED: usize = 2_000_000;
        (0..1000).map(|_| self.sample(rng)).find(|point| !taken.contains(point)).or_else(|| {
            let all = self.enumerate(LISTED)?;
            all.iter().filter(|point| !taken.contains(point)).choose(rng).map(<[f64]>::to_vec)
        })
    }

    /// Each parameter drawn on its own.
    pub(super) fn draw_axes(&self, rng: &mut Rng) -> Vec<f64> {
        (0..self.dim()).map(|j| self.draw_axis(j, rng)).collect()
    }

    fn draw_axis(&self, j: usize, rng: &mut Rng) -> f64 {
        match &self.offers[j] {
            Offer::Available(units) => units[rng.random_range(0..units.len())],
            offer => offer.nearest(self.axes[j].snap(rng.random())),
        }
    }

    /// A point within the sums, unless its branch has none. It may fail a check.
    fn draw_within_sums(&self, rng: &mut Rng) -> Option<Vec<f64>> {
        let mut unit = self.draw_axes(rng);
        for check in &self.checks {
            // Keeping the largest few would favour large amounts.
            if let Kind::Nonzero { members, at_most } = &check.kind
                && check.applies(&self.masked(&self.values_at(&unit)))
            {
                let mut members = members.clone();
                members.shuffle(rng);
                members.sort_by_key(|&j| !(self.is_pinned(j) && self.value(j, unit[j]) > 0.0));
                members.into_iter().skip(*at_most).for_each(|j| unit[j] = 0.0);
            }
        }
        self.choose_branch(&mut unit)?.iter().for_each(|region| region.sample(rng, &mut unit));
        Some(unit)
    }

    fn draw(&self, rng: &mut Rng) -> Option<Vec<f64>> {
        self.draw_within_sums(rng).filter(|unit| self.broken_check(unit).is_none())
    }

    /// Where a short random walk from an anchor ends, by Metropolis's rule.
    fn wander(&self, rng: &mut Rng) -> Vec<f64> {
        const SWEEPS: usize = 4;
        let mut unit = self.anchors.points.choose(rng).expect("where draws fail, there are anchors").clone();
        for j in (0..SWEEPS).flat_map(|_| 0..self.dim()) {
            let mut moved = unit.clone();
            let target = self.draw_axis(j, rng);
            let is_checked = self.checks.iter().any(|check| check.variables.contains(&j));
            let is_short = is_checked && !self.parameters[j].is_categorical() && rng.random();
            moved[j] = if is_short { unit[j] + (target - 0.5) * 1e-3f64.powf(rng.random()) } else { target };
            if (0.0..=1.0).contains(&moved[j]) && self.settles(&mut moved) {
                unit = moved;
            }
        }
        unit
    }

    /// `None` if no feasible point is found.
    pub(super) fn find_anchors(&self) -> Option<Anchors> {
        /// With fewer feasible draws than this, the space counts as thin.
        const ENOUGH: usize = 24;
        let has_branches = (0..self.dim()).any(|j| {
            self.sums.has(j) && (self.is_never_solved_for(j) || self.parameters[j].is_conditional())
        });
        if self.checks.is_empty() && !has_branches {
            return Some(Anchors::default());
        }
        let mut rng = Seed::new(0).derive("anchors").rng();
        let mut points: Vec<_> = (0..DRAWS).filter_map(|_| self.draw(&mut rng)).take(ANCHORS).collect();
        let is_thin = points.len() < ENOUGH;
        if is_thin {
            match self.enumerate(Self::QUICKLY_LISTED) {
                Some(all) => points = all.iter().map(<[f64]>::to_vec).collect(),
                None => points.extend((0..ANCHORS).filter_map(|_| self.seek(&mut rng))),
            }
            points.shuffle(&mut rng);
            points.truncate(4 * ANCHORS);
        }
        (!points.is_empty()).then_some(Anchors { points, is_thin })
    }

    /// A feasible point, by mending one failed check after another: a formula by projection, and any other by drawing
    /// one of its parameters again.
    fn seek(&self, rng: &mut Rng) -> Option<Vec<f64>> {
        let mut unit = self.draw_within_sums(rng)?;
        for attempt in 0..20 + 4 * self.checks.len() {
            if self.settles(&mut unit) || (attempt % 8 == 0 && self.projects(&mut unit)) {
                return Some(unit);
            }
            let &j = self.broken_check(&unit)?.variables.choose(rng)?;
            unit[j] = self.draw_axis(j, rng);
        }
        None
    }
}
