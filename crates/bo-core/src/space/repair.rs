//! Moves a point to a feasible one nearby.

use super::Space;
use super::checks::{Check, Kind};
use super::sums::Regions;
use crate::formula::Comparison;

impl Space {
    /// Moves a point of the unit cube to a feasible point nearby. A feasible point stays where it is.
    pub fn snap(&self, unit: &mut [f64]) {
        if unit.len() != self.dim() {
            return unit.iter_mut().zip(&self.axes).for_each(|(u, axis)| *u = axis.snap(*u));
        }
        if let Some(table) = &self.table {
            if table.values_at(unit).is_none() {
                self.put_on_axes(unit);
                unit.copy_from_slice(table.nearest(unit, self.features.labels()));
            }
        } else if !self.settles(unit) && !self.projects(unit) {
            let inside = self.borrowed(unit);
            self.approach(unit, inside);
        }
    }

    /// Puts each coordinate on a value that is on offer, and those of absent parameters at rest.
    pub(super) fn put_on_axes(&self, unit: &mut [f64]) {
        for ((u, axis), offer) in unit.iter_mut().zip(&self.axes).zip(&self.offers) {
            *u = offer.nearest(axis.snap(*u));
        }
        if !self.conditions.is_empty() {
            self.absent(&self.values_at(unit)).into_iter().for_each(|j| unit[j] = self.resting_place(j));
        }
    }

    /// Does that, leaves out the ingredients that are too many, and returns the regions that are left for the sums.
    pub(super) fn choose_branch(&self, unit: &mut [f64]) -> Option<Regions> {
        self.put_on_axes(unit);
        if self.checks.is_empty() && self.sums.is_empty() {
            return self.regions(&[]);
        }
        let point = self.values_at(unit);
        let left_out = self.left_out(&self.masked(&point));
        if !left_out.is_empty() {
            left_out.into_iter().for_each(|j| unit[j] = 0.0);
            self.put_on_axes(unit);
        }
        self.regions(&self.held(&point, true))
    }

    /// Moves a point onto the axes and within the sums, and tells whether it is then feasible.
    pub(super) fn settles(&self, unit: &mut [f64]) -> bool {
        let Some(regions) = self.choose_branch(unit) else { return false };
        regions.iter().for_each(|region| region.snap(unit));
        self.broken_check(unit).is_none()
    }

    /// Takes a settled point over the edges of the formulas that it fails, by Newton's method, and tells whether it is
    /// then feasible. If not, it stays where it was.
    ///
    /// Each step aims further inside than the last, so that other edges and rounding to steps cannot undo it for ever.
    pub(super) fn projects(&self, unit: &mut [f64]) -> bool {
        const STEPS: i32 = 14;
        const FIRST_MARGIN: f64 = 1e-9;
        const GROWTH: f64 = 4.5;
        let mut point = unit.to_vec();
        for step in 0..STEPS {
            let Some(Check { kind: Kind::Comparison { comparison, .. }, .. }) = self.broken_check(&point)
            else {
                return false;
            };
            let Some((distance, normal)) = self.edge_of(comparison, &point) else { return false };
            let mut next = point.clone();
            let length = distance + FIRST_MARGIN * GROWTH.powi(step);
            next.iter_mut().zip(normal).for_each(|(u, normal)| *u -= length * normal);
            if self.settles(&mut next) {
                unit.copy_from_slice(&point);
                self.approach(unit, next);
                return true;
            }
            point = next;
        }
        false
    }

    /// How far beyond a comparison's edge a point is, to first order, and the direction that leads further out.
    fn edge_of(&self, comparison: &Comparison, unit: &[f64]) -> Option<(f64, Vec<f64>)> {
        const NUDGE: f64 = 1e-6;
        let mut masked = self.masked(&self.decode(unit)).into_owned();
        let excess = comparison.excess(&masked);
        let sign = if excess < 0.0 { -1.0 } else { 1.0 };
        let left_out = self.left_out(&masked);
        let mut slopes = vec![0.0; self.dim()];
        for j in comparison.variables() {
            if masked[j].is_nan() || self.is_pinned(j) || left_out.contains(&j) {
                continue;
            }
            let nudge = self.levels(j).map_or(NUDGE, |levels| (levels as f64).recip().max(NUDGE));
            let value = masked[j];
            let [(below, low), (above, high)] = [-nudge, nudge].map(|nudge| {
                let moved = self.axes[j].snap(unit[j] + nudge);
                masked[j] = self.value(j, moved);
                (moved, comparison.excess(&masked))
            });
            masked[j] = value;
            let slope = sign * (high - low) / (above - below);
            let is_blocked = unit[j] == if slope > 0.0 { below } else { above };
            slopes[j] = if is_blocked || !slope.is_finite() { 0.0 } else { slope };
        }
        let steepness = slopes.iter().copied().fold(0.0, f64::hypot);
        let distance = excess.abs() / steepness;
        distance.is_finite().then(|| (distance, slopes.iter().map(|slope| slope / steepness).collect()))
    }

    /// A feasible point that is like `unit`, but has an anchor's values for what a rule objects to.
    fn borrowed(&self, unit: &[f64]) -> Vec<f64> {
        const TRIES: usize = 4;
        let all: Vec<usize> = (0..self.dim()).collect();
        let variables = self.broken_check(unit).map_or(&all, |check| &check.variables);
        let distance = |anchor: &[f64]| {
            let part = |&j: &usize| match self.parameters[j].is_categorical() {
                true => f64::from(anchor[j] != unit[j]),
                false => (anchor[j] - unit[j]).powi(2),
            };
            variables.iter().map(part).sum::<f64>()
        };
        let mut anchors: Vec<_> =
            self.anchors.points.iter().map(|anchor| (distance(anchor), anchor)).collect();
        anchors.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mixed = |&(_, anchor): &(f64, &Vec<f64>)| {
            let mut point = unit.to_vec();
            variables.iter().for_each(|&j| point[j] = anchor[j]);
            self.settles(&mut point).then_some(point)
        };
        anchors.iter().take(TRIES).find_map(mixed).unwrap_or_else(|| anchors[0].1.clone())
    }

    /// Replaces an infeasible point by the nearest feasible one on the line to `inside`, found by bisection.
    fn approach(&self, outside: &mut [f64], mut inside: Vec<f64>) {
        const HALVINGS: usize = 20;
        const CLOSE: f64 = 1e-6;
        for j in (0..self.dim()).filter(|&j| self.parameters[j].is_categorical()) {
            outside[j] = inside[j];
        }
        let mut trial = outside.to_vec();
        if self.settles(&mut trial) {
            return outside.copy_from_slice(&trial);
        }
        for _ in 0..HALVINGS {
            if inside.iter().zip(&*outside).all(|(a, b)| (a - b).abs() < CLOSE) {
                break;
            }
            let middle: Vec<f64> = inside.iter().zip(&*outside).map(|(a, b)| a.midpoint(*b)).collect();
            trial.copy_from_slice(&middle);
            if !self.settles(&mut trial) {
                outside.copy_from_slice(&middle);
            } else if trial != inside {
                inside.copy_from_slice(&trial);
            } else {
                break;
            }
        }
        outside.copy_from_slice(&inside);
    }
}
