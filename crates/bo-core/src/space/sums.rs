//! Linear constraints, of which some parameters may be held: fixed, absent, or left out of a mixture.
//!
//! Each way to hold parameters is a branch, with the [`Region`]s that are left for the others.

use super::Space;
use crate::digits::tidied;
use crate::parameter::position_of_number;
use crate::region::Region;
use crate::{Constraint, Error, Parameter, Result, last_digit};
use std::collections::HashMap;
use std::sync::{Arc, Mutex};

/// Parameters by position, each with the value that it adds to a sum.
pub(super) type Held = Vec<(usize, f64)>;
pub(super) type Regions = Arc<[Region]>;
/// The branches met so far, by the bits of what they hold. `None` stands for one with no point.
type Branches = HashMap<Vec<(usize, u64)>, Option<Regions>>;

#[derive(Debug, Default)]
pub(super) struct Sums {
    rows: Vec<Row>,
    /// The parameters in any of them, in order.
    members: Vec<usize>,
    branches: Mutex<Branches>,
}

#[derive(Debug)]
struct Row {
    terms: Vec<(usize, f64)>,
    at_least: Option<f64>,
    at_most: Option<f64>,
}

impl Sums {
    pub fn new(constraints: &[Constraint], parameters: &[Parameter]) -> Result<Self> {
        let row = |(index, constraint): (usize, &Constraint)| {
            let mut terms: Vec<(usize, f64)> = Vec::new();
            for (name, coefficient) in &constraint.terms {
                let j = position_of_number(name, parameters)
                    .map_err(|reason| Error::Constraint { index, reason })?;
                match terms.iter_mut().find(|term| term.0 == j) {
                    Some(term) => term.1 += coefficient,
                    None => terms.push((j, *coefficient)),
                }
            }
            terms.retain(|&(_, coefficient)| coefficient != 0.0);
            Ok(Row { terms, at_least: constraint.at_least, at_most: constraint.at_most })
        };
        let rows: Vec<Row> = constraints.iter().enumerate().map(row).collect::<Result<_>>()?;
        let mut members: Vec<usize> = rows.iter().flat_map(|row| &row.terms).map(|&(j, _)| j).collect();
        members.sort_unstable();
        members.dedup();
        Ok(Self { rows, members, branches: Mutex::default() })
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    pub fn has(&self, j: usize) -> bool {
        self.members.binary_search(&j).is_ok()
    }

    /// Whether a masked point may have met them before it was rounded, as 33.33 three times.
    pub fn admit(&self, masked: &[f64]) -> bool {
        self.rows.iter().all(|row| row.admits(masked))
    }

    /// The first that a masked candidate misses. Only an equality may be missed by rounding.
    pub fn missed(&self, masked: &[f64]) -> Option<usize> {
        let is_met =
            |row: &Row| if row.is_equality() { row.admits(masked) } else { row.holds(masked, 1e-14) };
        self.rows.iter().position(|row| !is_met(row))
    }
}

impl Row {
    fn is_equality(&self) -> bool {
        self.at_least == self.at_most
    }

    fn present<'a>(&'a self, masked: &'a [f64]) -> impl Iterator<Item = (f64, f64)> + Clone {
        self.terms
            .iter()
            .map(|&(j, coefficient)| (coefficient, masked[j]))
            .filter(|(_, value)| !value.is_nan())
    }

    fn size(&self, masked: &[f64]) -> f64 {
        self.present(masked).map(|(coefficient, value)| (coefficient * value).abs()).sum()
    }

    /// Whether the sum is within its limits, give or take this `share` of its terms' size.
    fn holds(&self, masked: &[f64], share: f64) -> bool {
        let sum: f64 = self.present(masked).map(|(coefficient, value)| coefficient * value).sum();
        let slack = share * self.size(masked);
        self.at_least.is_none_or(|low| sum >= low - slack)
            && self.at_most.is_none_or(|high| sum <= high + slack)
    }

    fn admits(&self, masked: &[f64]) -> bool {
        if self.holds(masked, 1e-6) {
            return true;
        }
        // A column shows all its numbers to one precision, so 50 beside 16.67 stands for 50.00.
        let digit = self.present(masked).map(|(_, value)| last_digit(value)).fold(1.0, f64::min);
        let rounding: f64 =
            self.present(masked).map(|(coefficient, _)| 0.5 * digit * coefficient.abs()).sum();
        // An equality often has no short decimals, as with thirds. A limit can be kept with room to spare.
        let most = if self.is_equality() { 0.015 } else { 2e-4 };
        self.holds(masked, (rounding / self.size(masked)).min(most))
    }

    /// What is left for the parameters that are not held.
    fn rest(&self, held: &[(usize, f64)], parameters: &[Parameter]) -> Constraint {
        let mut terms = Vec::new();
        let mut taken = 0.0;
        let mut size = 0.0;
        for &(j, coefficient) in &self.terms {
            match held.iter().find(|(other, _)| *other == j) {
                Some((_, value)) => {
                    taken += coefficient * value;
                    size += (coefficient * value).abs();
                }
                None => terms.push((parameters[j].name.clone(), coefficient)),
            }
        }
        let left =
            |limit: f64| if size == 0.0 { limit } else { tidied(limit - taken, limit.abs().max(size)) };
        Constraint { terms, at_least: self.at_least.map(left), at_most: self.at_most.map(left) }
    }
}

impl Space {
    /// The members of sums that a region must not move at a point. With `has_ingredients`, those include the ones that
    /// a limit on ingredients leaves out.
    pub(super) fn held(&self, point: &[f64], has_ingredients: bool) -> Held {
        let masked = self.masked(point);
        let left_out = if has_ingredients { self.left_out(&masked) } else { Vec::new() };
        let held = |&j: &usize| match masked[j] {
            value if value.is_nan() || left_out.contains(&j) => Some((j, 0.0)),
            value => self.is_never_solved_for(j).then_some((j, value)),
        };
        self.sums.members.iter().filter_map(held).collect()
    }

    /// A region that moved a parent would change which parameters exist, and it knows nothing of unavailable values.
    pub(super) fn is_never_solved_for(&self, j: usize) -> bool {
        self.offers[j] != super::Offer::All || self.conditions.is_parent(j)
    }

    /// The regions of a branch, unless it has no point.
    pub(super) fn regions(&self, held: &[(usize, f64)]) -> Option<Regions> {
        /// More are forgotten, to bound the memory.
        const MOST_BRANCHES: usize = 20_000;
        if self.sums.is_empty() {
            return Some(Regions::default());
        }
        let key: Vec<_> = held.iter().map(|&(j, value)| (j, value.to_bits())).collect();
        let branches = || self.sums.branches.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        if let Some(known) = branches().get(&key) {
            return known.clone();
        }
        let regions = self.solve(held).ok();
        let mut branches = branches();
        if branches.len() >= MOST_BRANCHES {
            branches.clear();
        }
        branches.insert(key, regions.clone());
        regions
    }

    /// The same, with the cause. An error's index is among all the sums.
    pub(super) fn solve(&self, held: &[(usize, f64)]) -> Result<Regions> {
        let mut constraints = Vec::new();
        let mut indices = Vec::new();
        for (index, row) in self.sums.rows.iter().enumerate() {
            let rest = row.rest(held, &self.parameters);
            if !rest.terms.is_empty() || row.terms.is_empty() {
                constraints.push(rest);
                indices.push(index);
            } else if rest.at_least.is_some_and(|low| low > 0.0)
                || rest.at_most.is_some_and(|high| high < 0.0)
            {
                return Err(Error::Constraint { index, reason: "no point meets it".into() });
            }
        }
        match Region::all(&self.parameters, &self.axes, &constraints) {
            Err(Error::Constraint { index, reason }) => {
                Err(Error::Constraint { index: indices[index], reason })
            }
            regions => Ok(regions?.into()),
        }
    }
}
