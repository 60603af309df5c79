//! The part of a space that linear constraints leave.
//!
//! Constraints that share no parameter are solved apart, each group as one [`Region`]. A point is moved
//! into a region by `projection` and put on its steps by `search`; `walk` draws from regions that are too
//! thin to hit by chance; `polish` removes the last rounding errors.

mod check;
mod elimination;
mod polish;
mod projection;
mod search;
mod system;
mod variable;
mod walk;

use crate::axis::Axis;
use crate::{Constraint, Error, Parameter, Points, Result, Rng, Seed, squared_distance};
use rand::RngExt;
use search::Ending;
use std::sync::OnceLock;
use system::System;
use walk::Walk;

/// The feasible values of a group of parameters. Its methods read and write only their coordinates.
#[derive(Debug)]
pub(crate) struct Region {
    system: System,
    /// A feasible point, in the user's units and in the order of the system's variables.
    start: Vec<f64>,
    /// It is made when it is first needed, since most snaps do without.
    survey: OnceLock<Survey>,
}

#[derive(Debug)]
struct Survey {
    /// At least one feasible point, in the unit cube.
    known: Points,
    sampler: Sampler,
}

#[derive(Debug, Clone, PartialEq)]
enum Sampler {
    /// Every point is known.
    List,
    /// Enough of the box is feasible to draw from it until a point fits.
    Rejection,
    Walk(Walk),
}

impl Region {
    /// The most points that are listed in advance.
    const LISTED: usize = 2000;
    /// The steps of search that one [`Region::snap`] may take, beyond a few for each variable.
    const SNAP_WORK: usize = 20_000;

    pub fn all(parameters: &[Parameter], axes: &[Axis], constraints: &[Constraint]) -> Result<Vec<Self>> {
        let region = |group: &Vec<check::Checked>| {
            let system = System::new(parameters, axes, group);
            let ending = match system.any_point() {
                Ok(point) => return Ok(Self { system, start: point, survey: OnceLock::new() }),
                Err(ending) => ending,
            };
            let is_impossible = |count: &usize| {
                System::new(parameters, axes, &group[..*count]).any_point() == Err(Ending::Complete)
            };
            let (count, reason) = match ending {
                Ending::Complete => match (1..group.len()).find(is_impossible).unwrap_or(group.len()) {
                    1 => (1, "no combination of its parameters' steps and values meets it"),
                    count => (count, "no point meets it together with the constraints before it"),
                },
                _ => {
                    (group.len(), "a long search found no point that meets it: loosen it, or use finer steps")
                }
            };
            Err(Error::Constraint { index: group[count - 1].index, reason: reason.into() })
        };
        check::groups(parameters, axes, constraints)?.iter().map(region).collect()
    }

    fn survey(&self) -> &Survey {
        self.survey.get_or_init(|| {
            if let Some(known) = self.list(Self::LISTED) {
                return Survey { known, sampler: Sampler::List };
            }
            let mut rng = Seed::new(0).derive("region").rng();
            let mut known = Points::new(self.start.len());
            known.push(&self.system.encode(&self.start));
            if (0..200).filter_map(|_| self.draw_from_box(&mut rng)).take(20).count() == 20 {
                return Survey { known, sampler: Sampler::Rejection };
            }
            let sampler = Sampler::Walk(Walk::new(&self.system, &self.start, &mut rng));
            known.extend((0..32).filter_map(|_| self.draw(&sampler, &mut rng)));
            Survey { known, sampler }
        })
    }

    /// The positions of its parameters in the space, in the order of [`Region::enumerate`]'s coordinates.
    pub fn indices(&self) -> impl Iterator<Item = usize> {
        self.system.variables.iter().map(|variable| variable.index)
    }

    fn gather(&self, point: &[f64]) -> Vec<f64> {
        self.indices().map(|i| point[i]).collect()
    }

    pub fn scatter(&self, own: &[f64], point: &mut [f64]) {
        self.indices().zip(own).for_each(|(i, &value)| point[i] = value);
    }

    pub fn contains(&self, unit: &[f64]) -> bool {
        self.system.holds(&self.system.decode(&self.gather(unit)))
    }

    /// Makes a feasible point, in the user's units, meet its constraints to the last digit.
    pub fn polish(&self, point: &mut [f64]) {
        let own = self.gather(point);
        if self.system.holds(&own) {
            self.scatter(&self.system.polished(&own), point);
        }
    }

    pub fn snap(&self, unit: &mut [f64]) {
        let own = self.gather(unit);
        let goal = self.system.decode(&own);
        if self.system.holds(&goal) {
            return;
        }
        let mut relaxed = goal.clone();
        let near = self.system.project(&goal, 0, &mut relaxed).then(|| self.settle(&relaxed)).flatten();
        let distance = |known: &&[f64]| squared_distance(known, &own);
        let nearest_known = || self.survey().known.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)));
        self.scatter(near.as_deref().or_else(nearest_known).unwrap_or(&own), unit);
    }

    /// Puts a point that nearly meets the constraints on its steps, and into the unit cube.
    fn settle(&self, point: &[f64]) -> Option<Vec<f64>> {
        let point = self.system.point_near(point, Self::SNAP_WORK + 20 * point.len()).ok()?;
        let unit = self.system.encode(&self.system.polished(&point));
        self.system.holds(&self.system.decode(&unit)).then_some(unit)
    }

    pub fn sample(&self, rng: &mut Rng, unit: &mut [f64]) {
        let Survey { known, sampler } = self.survey();
        match self.draw(sampler, rng) {
            Some(own) => self.scatter(&own, unit),
            None => self.scatter(&known[rng.random_range(0..known.len())], unit),
        }
    }

    fn draw(&self, sampler: &Sampler, rng: &mut Rng) -> Option<Vec<f64>> {
        match sampler {
            Sampler::List => None,
            Sampler::Rejection => (0..1000).find_map(|_| self.draw_from_box(rng)),
            Sampler::Walk(walk) => (0..3).find_map(|_| self.settle(&walk.sample(rng)[..self.start.len()])),
        }
    }

    fn draw_from_box(&self, rng: &mut Rng) -> Option<Vec<f64>> {
        let unit: Vec<_> = self.system.variables.iter().map(|v| v.axis.snap(rng.random())).collect();
        self.system.holds(&self.system.decode(&unit)).then_some(unit)
    }

    /// Every feasible point, unless there are more than `limit` or they are too hard to find.
    pub fn enumerate(&self, limit: usize) -> Option<Points> {
        if self.system.discrete < self.start.len() {
            return None;
        }
        match self.survey() {
            Survey { known, sampler: Sampler::List } => (known.len() <= limit).then(|| known.clone()),
            _ => self.list(limit),
        }
    }

    fn list(&self, limit: usize) -> Option<Points> {
        if self.system.discrete < self.start.len() {
            return None;
        }
        let start = self.system.decode(&self.system.encode(&self.start));
        let work = limit.saturating_add(1000).saturating_mul(200 + start.len());
        // Counting first saves the memory of a list that would be thrown away.
        let mut count = 0;
        let within_limit = |_: &[f64]| {
            count += 1;
            count <= limit
        };
        (self.system.search(&start, work, within_limit) == Ending::Complete).then(|| {
            let mut all = Points::new(start.len());
            self.system.search(&start, work, |point| {
                all.push(&self.system.encode(point));
                true
            });
            all
        })
    }
}
