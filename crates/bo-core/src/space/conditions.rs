//! Parameters that exist only for some values of others.

use super::Space;
use crate::clause::Test;
use crate::{Error, Parameter, Result};
use std::borrow::Cow;

#[derive(Debug, Clone)]
pub(super) struct Conditions {
    /// For each parameter, what must hold for it to exist.
    tests: Vec<Vec<Test>>,
    /// The conditional parameters, each after those that it depends on.
    pub order: Vec<usize>,
}

impl Conditions {
    pub fn new(parameters: &[Parameter]) -> Result<Self> {
        let fault = |j: usize, reason: String| Error::Parameter { name: parameters[j].name.clone(), reason };
        let tests = |j: usize| Test::all(&parameters[j].when, parameters).map_err(|reason| fault(j, reason));
        let tests: Vec<_> = (0..parameters.len()).map(tests).collect::<Result<_>>()?;
        let mut waiting: Vec<usize> = (0..tests.len()).filter(|&j| !tests[j].is_empty()).collect();
        let mut order = Vec::new();
        while !waiting.is_empty() {
            let is_ready = |&j: &usize| tests[j].iter().all(|test| !waiting.contains(&test.index));
            let Some(ready) = waiting.iter().position(is_ready) else {
                return Err(fault(waiting[0], "its conditions lead round in a circle".into()));
            };
            order.push(waiting.remove(ready));
        }
        Ok(Self { tests, order })
    }

    pub fn is_empty(&self) -> bool {
        self.order.is_empty()
    }

    /// Whether parameter `j` exists at a [masked](Space::masked) point.
    pub fn holds(&self, j: usize, masked: &[f64]) -> bool {
        self.tests[j].iter().all(|test| test.holds(masked[test.index]))
    }

    /// The parameters on which the existence of parameter `j` depends, however far back.
    pub fn ancestors(&self, j: usize) -> Vec<usize> {
        let mut found = vec![j];
        for &child in self.order.iter().rev() {
            if found.contains(&child) {
                found.extend(self.tests[child].iter().map(|test| test.index));
            }
        }
        found.split_off(1)
    }

    /// Whether another parameter depends on parameter `j`.
    pub fn is_parent(&self, j: usize) -> bool {
        self.order.iter().any(|&child| self.tests[child].iter().any(|test| test.index == j))
    }
}

impl Space {
    /// For each parameter, whether it exists at a point in the user's units.
    ///
    /// # Panics
    /// If the point has too few coordinates.
    pub fn active(&self, point: &[f64]) -> Vec<bool> {
        let masked = self.masked(point);
        (0..self.dim()).map(|j| self.conditions.holds(j, &masked)).collect()
    }

    /// The same at a point of the unit cube.
    pub fn active_in_cube(&self, unit: &[f64]) -> Vec<bool> {
        if self.conditions.is_empty() { vec![true; self.dim()] } else { self.active(&self.values_at(unit)) }
    }

    /// Gives each parameter that does not exist at a point its one fixed value, so that equal settings are equal points.
    /// A point of another dimension stays as it is.
    pub fn canonicalize(&self, point: &mut [f64]) {
        if point.len() == self.dim() {
            for j in self.absent(point) {
                point[j] = self.axes[j].decode(self.resting_place(j));
            }
        }
    }

    /// The parameters that do not exist at a point.
    pub(super) fn absent(&self, point: &[f64]) -> Vec<usize> {
        let masked = self.masked(point);
        self.conditions.order.iter().copied().filter(|&j| !self.conditions.holds(j, &masked)).collect()
    }

    /// The point with NaN for each parameter that does not exist there.
    pub(super) fn masked<'a>(&self, point: &'a [f64]) -> Cow<'a, [f64]> {
        let mut masked = Cow::Borrowed(point);
        for &j in &self.conditions.order {
            if !self.conditions.holds(j, &masked) {
                masked.to_mut()[j] = f64::NAN;
            }
        }
        masked
    }

    /// The coordinate of a parameter that does not exist. The middle is the least far from any other value.
    pub(super) fn resting_place(&self, j: usize) -> f64 {
        self.axes[j].snap(0.5)
    }
}
