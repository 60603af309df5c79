//! Checks each constraint on its own, and groups those that share parameters.

use super::variable::Variable;
use crate::axis::Axis;
use crate::parameter::position_of_number;
use crate::{Constraint, Error, Parameter, Result};
use std::collections::BTreeMap;

/// Squares of numbers of these sizes, and their products, stay finite and above zero.
const SIZES: std::ops::RangeInclusive<f64> = 1e-60..=1e60;

pub(super) struct Checked {
    /// Its position among the space's constraints.
    pub index: usize,
    /// Coefficients by the parameter's position. None is zero.
    pub terms: BTreeMap<usize, f64>,
    pub low: f64,
    pub high: f64,
}

pub(super) fn groups(
    parameters: &[Parameter],
    axes: &[Axis],
    all: &[Constraint],
) -> Result<Vec<Vec<Checked>>> {
    let mut groups: Vec<Vec<Checked>> = Vec::new();
    for (index, constraint) in all.iter().enumerate() {
        let new = check(index, constraint, parameters, axes)
            .map_err(|reason| Error::Constraint { index, reason })?;
        let overlaps = |old: &Checked| old.terms.keys().any(|j| new.terms.contains_key(j));
        let mut merged: Vec<_> =
            groups.extract_if(.., |group| group.iter().any(overlaps)).flatten().collect();
        merged.push(new);
        merged.sort_by_key(|checked| checked.index);
        groups.push(merged);
    }
    Ok(groups)
}

fn check(
    index: usize,
    constraint: &Constraint,
    parameters: &[Parameter],
    axes: &[Axis],
) -> Result<Checked, String> {
    let mut terms = BTreeMap::new();
    for (name, coefficient) in &constraint.terms {
        let j = position_of_number(name, parameters)?;
        *terms.entry(j).or_insert(0.0) += coefficient;
    }
    terms.retain(|_, coefficient| *coefficient != 0.0);
    if terms.is_empty() {
        return Err("it has no terms".into());
    }

    let (mut least, mut most, mut size) = (0.0, 0.0, 0.0);
    for (&j, &coefficient) in &terms {
        let variable = Variable::new(j, &parameters[j], &axes[j]);
        let extent = variable.low.abs().max(variable.high.abs());
        if !SIZES.contains(&coefficient.abs()) || (extent > 0.0 && !SIZES.contains(&extent)) {
            let name = &parameters[j].name;
            return Err(format!("the coefficient and bounds of `{name}` must be numbers of sizes {SIZES:?}"));
        }
        let (from, to) = variable.reach(coefficient);
        (least, most, size) = (least + from, most + to, size + coefficient.abs() * extent);
    }

    let limits = [constraint.at_least, constraint.at_most];
    let (low, high) = (limits[0].unwrap_or(f64::NEG_INFINITY), limits[1].unwrap_or(f64::INFINITY));
    let roundoff = super::system::roundoff(terms.len(), size);
    if limits == [None, None] {
        Err("it sets no limit".into())
    } else if let Some(limit) = limits.iter().flatten().find(|limit| !limit.is_finite()) {
        Err(format!("its limit, {limit}, is not a finite number"))
    } else if low > high {
        Err(format!("no sum is at least {low} and at most {high}"))
    } else if low > most + roundoff || high < least - roundoff {
        let short = |x: f64| format!("{x:.11e}").parse().unwrap_or(x);
        Err(format!(
            "no point meets it: the bounds keep its sum between {} and {}",
            short(least),
            short(most)
        ))
    } else {
        Ok(Checked { index, terms, low, high })
    }
}
