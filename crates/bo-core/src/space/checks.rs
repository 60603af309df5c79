//! Rules in the form in which points are tested against them.

use super::Space;
use crate::clause::Test;
use crate::formula::{self, Comparison, Relation};
use crate::parameter::position_of_number;
use crate::rule::{Demand, Predicate};
use crate::{Constraint, Rule, last_digit};

/// A rule, or one comparison of its formula.
#[derive(Debug, Clone)]
pub(super) struct Check {
    /// The rule's position. What a fixed value demands has none.
    pub rule: Option<usize>,
    when: Vec<Test>,
    pub kind: Kind,
    /// The parameters that decide whether it holds.
    pub variables: Vec<usize>,
}

#[derive(Debug, Clone)]
pub(super) enum Kind {
    Never,
    /// Sides that differ by the `slack`, as a share of their size, count as equal.
    Comparison {
        comparison: Comparison,
        slack: f64,
    },
    Nonzero {
        members: Vec<usize>,
        at_most: usize,
    },
    Predicate(Predicate),
    /// A conditional parameter exists.
    Exists(usize),
}

impl Check {
    /// `masked` is the point with NaN for each parameter that does not exist.
    pub fn holds(&self, point: &[f64], masked: &[f64]) -> bool {
        !self.applies(masked)
            || match &self.kind {
                Kind::Never => false,
                Kind::Comparison { comparison, slack } => comparison.holds(masked, *slack),
                Kind::Nonzero { members, at_most } => {
                    members.iter().filter(|&&j| masked[j] > 0.0).count() <= *at_most
                }
                Kind::Predicate(is_allowed) => is_allowed.0(point),
                &Kind::Exists(j) => !masked[j].is_nan(),
            }
    }

    pub fn applies(&self, masked: &[f64]) -> bool {
        self.when.iter().all(|test| test.holds(masked[test.index]))
    }

    /// Whether it may have held before the point was rounded.
    pub fn admits(&self, point: &[f64], masked: &[f64]) -> bool {
        /// The most that a number is taken to have been rounded by, as a share of it.
        const ROUNDING: f64 = 2e-4;
        if self.holds(point, masked) {
            return true;
        }
        let Kind::Comparison { comparison, slack: 0.0 } = &self.kind else { return false };
        let excess = comparison.excess(masked);
        let doubt = |j: usize| {
            let mut moved = masked.to_vec();
            moved[j] += (0.5 * last_digit(masked[j])).min(ROUNDING * masked[j].abs());
            (comparison.excess(&moved) - excess).abs()
        };
        excess.abs() <= comparison.variables().into_iter().map(doubt).sum()
    }
}

impl Space {
    /// The first check that a point of the unit cube fails.
    pub(super) fn broken_check(&self, unit: &[f64]) -> Option<&Check> {
        if self.checks.is_empty() {
            return None;
        }
        let point = self.decode(unit);
        let masked = self.masked(&point);
        self.checks.iter().find(|check| !check.holds(&point, &masked))
    }

    /// The ingredients that are to be 0 at a masked point: all but the largest few of each limited set.
    pub(super) fn left_out(&self, masked: &[f64]) -> Vec<usize> {
        let mut left_out = Vec::new();
        for check in self.checks.iter().filter(|check| check.applies(masked)) {
            let Kind::Nonzero { members, at_most } = &check.kind else { continue };
            let share = |j: usize| match self.is_pinned(j) && masked[j] > 0.0 {
                true => f64::INFINITY,
                false => masked[j] / self.axes[j].decode(1.0),
            };
            let can_be_present = |j: usize| share(j) > 0.0 || (masked[j] == 0.0 && !self.is_pinned(j));
            let mut present: Vec<usize> =
                members.iter().copied().filter(|&j| can_be_present(j) && !left_out.contains(&j)).collect();
            present.sort_by(|&a, &b| share(b).total_cmp(&share(a)));
            left_out.extend(present.into_iter().skip(*at_most).filter(|&j| !self.is_pinned(j)));
        }
        left_out
    }

    /// The check that a fixed, conditional parameter exists.
    pub(super) fn existence_check(&self, j: usize) -> Check {
        Check { rule: None, when: Vec::new(), kind: Kind::Exists(j), variables: self.conditions.ancestors(j) }
    }

    /// A rule's checks, and those of its comparisons that are limits on weighted sums. As constraints, these are met
    /// by projection, which also serves an equation or a thin region.
    pub(super) fn compile(&self, index: usize, rule: &Rule) -> Result<(Vec<Check>, Vec<Constraint>), String> {
        let when = Test::all(&rule.when, &self.parameters)?;
        let check = |kind: Kind, mut variables: Vec<usize>| {
            variables.extend(when.iter().map(|test| test.index));
            variables
                .extend(variables.iter().flat_map(|&j| self.conditions.ancestors(j)).collect::<Vec<_>>());
            variables.sort_unstable();
            variables.dedup();
            Check { rule: Some(index), when: when.clone(), kind, variables }
        };
        let mut checks = Vec::new();
        let mut constraints = Vec::new();
        match &rule.demand {
            Demand::Never if when.is_empty() => return Err("it names no parameter".into()),
            Demand::Never => checks.push(check(Kind::Never, Vec::new())),
            Demand::Predicate(is_allowed) => {
                checks.push(check(Kind::Predicate(is_allowed.clone()), (0..self.dim()).collect()));
            }
            Demand::Nonzero { names, at_most } => {
                let members = self.ingredients(names)?;
                checks.push(check(Kind::Nonzero { members: members.clone(), at_most: *at_most }, members));
            }
            Demand::Formula(text) => {
                for comparison in formula::parse(text, &self.parameters)? {
                    let variables = comparison.variables();
                    let constraint = comparison.as_constraint(&self.parameters).filter(|_| when.is_empty());
                    let is_solved = constraint.is_some() && comparison.relation == Relation::Equal;
                    constraints.extend(constraint);
                    if !is_solved {
                        checks.push(check(self.comparison(comparison)?, variables));
                    }
                }
            }
        }
        Ok((checks, constraints))
    }

    fn comparison(&self, comparison: Comparison) -> Result<Kind, String> {
        let variables = comparison.variables();
        let continuous =
            variables.iter().map(|&j| &self.parameters[j]).find(|parameter| parameter.is_continuous());
        match continuous {
            _ if variables.is_empty() => Err("the formula names no parameter".into()),
            Some(parameter) if comparison.relation == Relation::Equal => Err(format!(
                "only a plain weighted sum can be met exactly while `{}` has no step: allow a band, as in \
                 39.9 <= a * b <= 40.1",
                parameter.name
            )),
            Some(_) => Ok(Kind::Comparison { comparison, slack: 0.0 }),
            // Stepped values compare as decimals do: 0.1 + 0.2 is at most 0.3.
            None => Ok(Kind::Comparison { comparison, slack: 1e-13 }),
        }
    }

    fn ingredients(&self, names: &[String]) -> Result<Vec<usize>, String> {
        let mut members = Vec::new();
        for name in names {
            let j = position_of_number(name, &self.parameters)?;
            if self.axes[j].decode(0.0) != 0.0 {
                return Err(format!("`{name}` cannot be left out, because its least value is not 0"));
            }
            if members.contains(&j) {
                return Err(format!("`{name}` is listed twice"));
            }
            members.push(j);
        }
        if members.is_empty() { Err("it names no parameter".into()) } else { Ok(members) }
    }
}
