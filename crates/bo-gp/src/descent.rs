//! BFGS within box bounds, as an argmin solver. Fits use it, and so can searches of an acquisition.
//!
//! argmin's own quasi-Newton solvers have no bounds, and their line searches do not end on NaN.

use argmin::core::{Executor, IterState, KV, Problem, Solver, State, TerminationReason};
use serde::{Deserialize, Serialize};

/// When a descent stops, and how far it steps.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Descent {
    /// It stops when the last step gained, or the next promises, less than this.
    pub tolerance: f64,
    /// It stops after this many evaluations.
    pub max_evaluations: usize,
    /// The length of a step taken with no knowledge of the curvature.
    pub first_step: f64,
    /// The most that one step moves one coordinate.
    pub max_step: f64,
}

/// Where a descent starts or has ended.
#[derive(Debug, Clone, PartialEq)]
pub struct Position {
    /// The point.
    pub point: Vec<f64>,
    /// The function's value there. It is infinite at the start, and if no finite value was found.
    pub value: f64,
    /// The estimate of the inverse Hessian, by rows; empty until one is learnt.
    curvature: Vec<f64>,
}

impl Position {
    /// A start with no knowledge of the curvature.
    pub fn at(point: Vec<f64>) -> Self {
        Self { point, value: f64::INFINITY, curvature: Vec::new() }
    }

    /// The same place, on a function that curves `factor` times as much.
    pub(crate) fn sharpened(mut self, factor: f64) -> Self {
        self.curvature.iter_mut().for_each(|entry| *entry /= factor);
        self
    }
}

impl Descent {
    /// Descends from `start`, within one `(low, high)` pair of `bounds` per coordinate.
    ///
    /// `function` returns its value and writes its gradient. Starting where a descent on a similar function
    /// ended reuses its curvature, which saves most of the steps.
    pub fn minimize(
        &self,
        mut start: Position,
        bounds: &[(f64, f64)],
        mut function: impl FnMut(&[f64], &mut [f64]) -> f64,
    ) -> Position {
        start.point.iter_mut().zip(bounds).for_each(|(x, &(low, high))| *x = x.max(low).min(high));
        if start.curvature.len() != start.point.len().pow(2) {
            start.curvature.clear();
        }
        let mut gradient = vec![0.0; start.point.len()];
        start.value = finite_or_infinity(function(&start.point, &mut gradient), &gradient);
        let solver = Bfgs {
            settings: *self,
            bounds,
            function: &mut function,
            at: &mut start,
            gradient,
            evaluations: 1,
        };
        // The solver works on `start` in place and has no way to fail, so the result holds nothing more.
        drop(Executor::new((), solver).run());
        start
    }
}

fn finite_or_infinity(value: f64, gradient: &[f64]) -> f64 {
    if value.is_finite() && gradient.iter().all(|g| g.is_finite()) { value } else { f64::INFINITY }
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn difference(a: &[f64], b: &[f64]) -> Vec<f64> {
    a.iter().zip(b).map(|(a, b)| a - b).collect()
}

struct Bfgs<'a> {
    settings: Descent,
    bounds: &'a [(f64, f64)],
    function: &'a mut dyn FnMut(&[f64], &mut [f64]) -> f64,
    at: &'a mut Position,
    gradient: Vec<f64>,
    evaluations: usize,
}

struct Probe {
    point: Vec<f64>,
    value: f64,
    gradient: Vec<f64>,
}

type Progress = IterState<(), (), (), (), (), f64>;

impl Solver<(), Progress> for Bfgs<'_> {
    fn name(&self) -> &str {
        "bounded BFGS"
    }

    fn next_iter(
        &mut self,
        _: &mut Problem<()>,
        state: Progress,
    ) -> Result<(Progress, Option<KV>), argmin::core::Error> {
        Ok((if self.step() { state } else { state.terminate_with(TerminationReason::SolverConverged) }, None))
    }
}

impl Bfgs<'_> {
    /// Takes one step, and tells whether another is worth taking.
    fn step(&mut self) -> bool {
        let (direction, is_informed) = (self.direction(), !self.at.curvature.is_empty());
        let promise = -dot(&direction, &self.gradient);
        let threshold = if is_informed { 2.0 * self.settings.tolerance } else { 0.0 };
        if !(self.at.value.is_finite() && promise > threshold) {
            return false;
        }
        let Some(next) = self.search_line(&direction) else {
            // A poor estimate of the curvature can point the wrong way: try once more without it.
            self.at.curvature.clear();
            return is_informed;
        };
        let gain = self.at.value - next.value;
        self.learn(&difference(&next.point, &self.at.point), difference(&next.gradient, &self.gradient));
        (self.at.point, self.at.value, self.gradient) = (next.point, next.value, next.gradient);
        gain > self.settings.tolerance
    }

    /// The Newton direction among the coordinates that are not held at a bound.
    fn direction(&self) -> Vec<f64> {
        let n = self.gradient.len();
        let is_held = |i: usize, movement: f64| {
            let x = self.at.point[i];
            self.bounds
                .get(i)
                .is_some_and(|&(low, high)| x <= low && movement <= 0.0 || x >= high && movement >= 0.0)
        };
        let mut held: Vec<bool> = (0..n).map(|i| is_held(i, -self.gradient[i])).collect();
        let downhill: Vec<f64> = (0..n).map(|i| if held[i] { 0.0 } else { -self.gradient[i] }).collect();
        if self.at.curvature.is_empty() {
            let scale = self.settings.first_step / dot(&downhill, &downhill).sqrt();
            return downhill.iter().map(|slope| slope * scale).collect();
        }
        let mut inverse = self.at.curvature.clone();
        let mut newly_held: Vec<usize> = (0..n).filter(|&i| held[i]).collect();
        loop {
            // The inverse of the free coordinates' Hessian is a Schur complement of the whole inverse.
            for &i in &newly_held {
                held[i] = true;
                let pivot_row = inverse[i * n..][..n].to_vec();
                for row in inverse.chunks_mut(n).filter(|row| row[i] != 0.0) {
                    let factor = row[i] / pivot_row[i];
                    row.iter_mut().zip(&pivot_row).for_each(|(entry, pivot)| *entry -= factor * pivot);
                }
            }
            let rows = inverse.chunks(n).zip(&held);
            let direction: Vec<f64> =
                rows.map(|(row, &held)| if held { 0.0 } else { dot(row, &downhill) }).collect();
            newly_held = (0..n).filter(|&i| !held[i] && is_held(i, direction[i])).collect();
            if newly_held.is_empty() {
                return direction;
            }
        }
    }

    /// A point along the projected ray that gains enough, and where the slope has eased if that can be had.
    fn search_line(&mut self, direction: &[f64]) -> Option<Probe> {
        let longest = self.settings.max_step / direction.iter().fold(0.0, |most: f64, d| most.max(d.abs()));
        let (mut length, mut has_shrunk, mut best) = (longest.min(1.0), false, None::<Probe>);
        for _ in 0..12.min(self.settings.max_evaluations.saturating_sub(self.evaluations)) {
            let probe = self.probe(direction, length);
            let step = difference(&probe.point, &self.at.point);
            let (slope, change) = (dot(&self.gradient, &step), probe.value - self.at.value);
            if change < 1e-4 * slope.min(0.0) && best.as_ref().is_none_or(|best| probe.value < best.value) {
                if has_shrunk || length >= longest || dot(&probe.gradient, &step) >= 0.9 * slope {
                    return Some(probe);
                }
                (length, best) = (longest.min(4.0 * length), Some(probe));
            } else if best.is_some() || slope.abs() < 0.1 * self.settings.tolerance {
                break;
            } else {
                let parabola = -0.5 * slope / (change - slope);
                length *= if parabola > 0.1 { parabola.min(0.5) } else { 0.1 };
                has_shrunk = true;
            }
        }
        best
    }

    fn probe(&mut self, direction: &[f64], length: f64) -> Probe {
        let mut point: Vec<f64> = self.at.point.iter().zip(direction).map(|(x, d)| x + length * d).collect();
        point.iter_mut().zip(self.bounds).for_each(|(x, &(low, high))| *x = x.max(low).min(high));
        let mut gradient = vec![0.0; point.len()];
        self.evaluations += 1;
        Probe {
            value: finite_or_infinity((self.function)(&point, &mut gradient), &gradient),
            point,
            gradient,
        }
    }

    /// The BFGS update for a `step` over which the gradient changed by `change`.
    fn learn(&mut self, step: &[f64], mut change: Vec<f64>) {
        // Coordinates that stood still say nothing about the curvature among the others.
        change.iter_mut().zip(step).filter(|(_, step)| **step == 0.0).for_each(|(change, _)| *change = 0.0);
        let (n, bend, inverse) = (step.len(), dot(step, &change), &mut self.at.curvature);
        if bend <= 1e-10 * (dot(step, step) * dot(&change, &change)).sqrt() {
            return;
        }
        if inverse.is_empty() {
            inverse.resize(n * n, 0.0);
            inverse.iter_mut().step_by(n + 1).for_each(|entry| *entry = bend / dot(&change, &change));
        }
        let mut image: Vec<f64> = inverse.chunks(n).map(|row| dot(row, &change) / bend).collect();
        // BFGS soon corrects an inverse that is too large, but is slow to grow one: do that at once (Al-Baali).
        let growth = dot(&image, &change).recip().clamp(1.0, 10.0);
        inverse.iter_mut().chain(&mut image).for_each(|entry| *entry *= growth);
        let weight = (1.0 + dot(&image, &change)) / bend;
        for (i, row) in inverse.chunks_mut(n).enumerate() {
            let along_step = weight * step[i] - image[i];
            for ((entry, step_j), image_j) in row.iter_mut().zip(step).zip(&image) {
                *entry += along_step * step_j - step[i] * image_j;
            }
        }
    }
}
