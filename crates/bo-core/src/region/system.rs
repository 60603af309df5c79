//! One group of constraints, laid out for searching.

use super::check::Checked;
use super::variable::{Values, Variable};
use crate::Parameter;
use crate::axis::Axis;
use std::collections::BTreeMap;
use std::ops::Range;

/// Rows `low ≤ Σ coefficient × variable ≤ high`. Its points hold one value per variable, in the user's units.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct System {
    /// From coarse to fine, so that later ones can make up for the rounding of earlier ones.
    pub variables: Vec<Variable>,
    /// How many variables come before the continuous ones.
    pub discrete: usize,
    pub rows: Vec<Row>,
    /// Row after row, each in the order of the variables.
    pub terms: Vec<Term>,
    /// The positions of each variable's terms.
    pub columns: Vec<Vec<usize>>,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Row {
    pub terms: Range<usize>,
    pub low: f64,
    pub high: f64,
    /// The most that its terms' absolute values can add up to.
    pub size: f64,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Term {
    pub row: usize,
    pub variable: usize,
    pub coefficient: f64,
    /// The least and the most that this term and the later ones in its row can add up to.
    pub reach: (f64, f64),
    /// The spacing of those sums, where they are known to lie on a grid.
    pub spacing: Option<f64>,
}

/// A bound on the rounding error in a sum whose terms' absolute values add up to `size`.
pub(super) fn roundoff(terms: usize, size: f64) -> f64 {
    (terms + 4) as f64 * f64::EPSILON * size
}

impl System {
    /// The relative error allowed in a continuous value. Spreadsheets save about nine digits.
    const PRECISION: f64 = 5e-9;

    pub fn new(parameters: &[Parameter], axes: &[Axis], group: &[Checked]) -> Self {
        let weights: BTreeMap<_, _> = group.iter().flat_map(|row| &row.terms).collect();
        let mut variables: Vec<_> =
            weights.keys().map(|&&j| Variable::new(j, &parameters[j], &axes[j])).collect();
        let coarseness = |variable: &Variable| match variable.values {
            Values::Listed(_) => f64::INFINITY,
            Values::Stepped(step) => step * weights[&variable.index].abs(),
            Values::Continuous => -1.0,
        };
        variables.sort_by(|a, b| coarseness(b).total_cmp(&coarseness(a)));
        let discrete = variables.partition_point(|variable| !variable.is_continuous());
        let columns = vec![Vec::new(); variables.len()];
        let mut system = Self { variables, discrete, rows: Vec::new(), terms: Vec::new(), columns };
        group.iter().for_each(|row| system.add_row(row));
        system
    }

    fn add_row(&mut self, checked: &Checked) {
        let (row, start) = (self.rows.len(), self.terms.len());
        let (mut reach, mut spacing, mut size) = ((0.0, 0.0), Some(0.0), 0.0);
        for (j, variable) in self.variables.iter().enumerate().rev() {
            let Some(&coefficient) = checked.terms.get(&variable.index) else { continue };
            let (least, most) = variable.reach(coefficient);
            reach = (reach.0 + least, reach.1 + most);
            size += least.abs().max(most.abs());
            let mut with =
                |gap: f64| spacing = spacing.and_then(|s| common_divisor(s, (coefficient * gap).abs()));
            match &variable.values {
                Values::Stepped(step) => with(*step),
                Values::Listed(list) => list[1..].iter().for_each(|value| with(value - variable.low)),
                Values::Continuous => spacing = None,
            }
            self.terms.push(Term {
                row,
                variable: j,
                coefficient,
                reach,
                spacing: spacing.filter(|&s| s > 0.0),
            });
        }
        self.terms[start..].reverse();
        (start..self.terms.len()).for_each(|t| self.columns[self.terms[t].variable].push(t));
        self.rows.push(Row { terms: start..self.terms.len(), low: checked.low, high: checked.high, size });
    }

    pub fn terms(&self, row: &Row) -> &[Term] {
        &self.terms[row.terms.clone()]
    }

    pub fn column(&self, variable: usize) -> impl Iterator<Item = &Term> {
        self.columns[variable].iter().map(|&t| &self.terms[t])
    }

    /// A row's sum at a point, and a bound on its rounding error.
    pub fn sum(&self, row: &Row, point: &[f64]) -> (f64, f64) {
        // The floor lets a sum that shrinks towards zero count as having arrived.
        let (mut sum, mut size) = (0.0, 1e-6 * row.size);
        for term in self.terms(row) {
            let (value, variable) = (point[term.variable], &self.variables[term.variable]);
            sum += term.coefficient * value;
            // Values are counted up from the lower bound, and carry its rounding.
            size += term.coefficient.abs() * value.abs().max(variable.low.abs());
        }
        (sum, roundoff(row.terms.len(), size))
    }

    /// A row's sum at a point, and how far it may lie beyond a limit and still count as on it.
    pub fn sum_with_tolerance(&self, row: &Row, point: &[f64]) -> (f64, f64) {
        let (sum, roundoff) = self.sum(row, point);
        let continuous = self.terms(row).iter().filter(|term| term.variable >= self.discrete).map(|term| {
            let Variable { low, high, .. } = self.variables[term.variable];
            term.coefficient.abs() * point[term.variable].abs().min(high - low)
        });
        (sum, 4.0 * roundoff + Self::PRECISION * continuous.sum::<f64>())
    }

    pub fn holds(&self, point: &[f64]) -> bool {
        self.rows.iter().all(|row| {
            let (sum, tolerance) = self.sum_with_tolerance(row, point);
            row.low - tolerance <= sum && sum <= row.high + tolerance
        })
    }

    pub fn decode(&self, unit: &[f64]) -> Vec<f64> {
        self.variables.iter().zip(unit).map(|(variable, &u)| variable.axis.decode(u)).collect()
    }

    pub fn encode(&self, point: &[f64]) -> Vec<f64> {
        let encode = |(Variable { axis, .. }, &x): (&Variable, _)| axis.snap(axis.encode(x).unwrap_or(0.0));
        self.variables.iter().zip(point).map(encode).collect()
    }
}

/// The greatest common divisor of two numbers that have few decimals.
fn common_divisor(a: f64, b: f64) -> Option<f64> {
    let is_whole = |x: f64| x < 1e12 && (x - x.round()).abs() <= 4.0 * f64::EPSILON * x;
    let power = (0..13).map(|k| 10f64.powi(k)).find(|power| is_whole(a * power) && is_whole(b * power))?;
    let (mut a, mut b) = ((a * power).round() as u64, (b * power).round() as u64);
    while b > 0 {
        (a, b) = (b, a % b);
    }
    Some(a as f64 / power)
}
