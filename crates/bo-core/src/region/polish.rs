//! Makes a point on the region's edge meet its constraints to the last digit.
//!
//! The unit cube cannot hold such a point exactly: a limit of 80 may come back as 80.00000000000001. So the
//! values in tight rows are rounded to a dozen digits, and one per row is worked out from the others. That
//! also gives every approach to a corner the same numbers, which lets repeats be seen.

use super::elimination::eliminate;
use super::system::{Row, System};
use super::variable::Variable;

impl System {
    pub fn polished(&self, point: &[f64]) -> Vec<f64> {
        let tight = |row| {
            let (sum, tolerance) = self.sum_with_tolerance(row, point);
            let limit = if sum - row.low < row.high - sum { row.low } else { row.high };
            ((sum - limit).abs() <= tolerance).then_some((row, limit))
        };
        let mut tight: Vec<(&Row, f64)> = self.rows.iter().filter_map(tight).collect();
        // Of rows that depend on each other, the first ones are met best.
        tight.sort_by_key(|(row, _)| row.low != row.high);
        let mut polished = point.to_vec();
        if tight.is_empty() || self.discrete == point.len() {
            return polished;
        }
        for term in tight.iter().flat_map(|(row, _)| self.terms(row)).filter(|t| t.variable >= self.discrete)
        {
            polished[term.variable] = rounded(&self.variables[term.variable], point[term.variable]);
        }
        self.solve(&tight, 0.0, &mut polished);
        let is_exact = |point: &Vec<f64>| tight.iter().all(|(row, _)| self.holds_exactly(row, point));
        if is_exact(&polished) {
            return polished;
        }
        let inside = |margin| {
            let mut inside = polished.clone();
            self.solve(&tight, margin, &mut inside);
            inside
        };
        // Where the rows leave no room for a margin, the smaller error has to do.
        [1.0, 4.0].into_iter().map(inside).find(is_exact).unwrap_or_else(|| {
            if self.excess(&polished) <= self.excess(point) { polished } else { point.to_vec() }
        })
    }

    /// The furthest that a sum lies beyond a limit, in rounding errors.
    fn excess(&self, point: &[f64]) -> f64 {
        let excess = |row: &Row| {
            let (sum, roundoff) = self.sum(row, point);
            (sum - row.high).max(row.low - sum) / roundoff
        };
        self.rows.iter().map(excess).fold(1.0, f64::max)
    }

    /// Puts each row's sum on its limit or, for an inequality, `margin` rounding errors inside it.
    fn solve(&self, tight: &[(&Row, f64)], margin: f64, point: &mut [f64]) {
        let n = point.len();
        let equation = |&(row, limit): &(&Row, f64)| {
            let mut entries = vec![0.0; n + 1];
            self.terms(row).iter().for_each(|term| entries[term.variable] = term.coefficient);
            let (sum, roundoff) = self.sum(row, point);
            let inward = f64::from(limit == row.low) - f64::from(limit == row.high);
            entries[n] = limit - sum + inward * margin * roundoff;
            entries
        };
        let room = |(variable, &x): (&Variable, &f64)| match variable.is_continuous() {
            true => (x - variable.low).min(variable.high - x).max(1e-200),
            false => 0.0,
        };
        let mut equations: Vec<_> = tight.iter().map(equation).collect();
        let solved =
            eliminate(&mut equations, &self.variables.iter().zip(&*point).map(room).collect::<Vec<_>>());
        for (j, entries) in solved.into_iter().zip(equations).filter_map(|(j, entries)| Some((j?, entries))) {
            let variable = &self.variables[j];
            let exact = (point[j] + entries[n]).clamp(variable.low, variable.high);
            let size: f64 = entries.iter().zip(&*point).map(|(entry, x)| (entry * x).abs()).sum();
            let short = rounded(variable, exact);
            point[j] = if margin == 0.0 && (short - exact).abs() <= 2.0 * f64::EPSILON * size {
                short
            } else {
                exact
            };
        }
    }

    /// Whether a row holds in floating point, in whatever order its terms are added. An equality cannot.
    fn holds_exactly(&self, row: &Row, point: &[f64]) -> bool {
        if row.low == row.high {
            let (sum, roundoff) = self.sum(row, point);
            return (sum - row.low).abs() <= roundoff;
        }
        let terms =
            || self.terms(row).iter().map(|t| t.coefficient * point[t.variable]).filter(|&x| x != 0.0);
        let size: f64 = terms().map(f64::abs).sum();
        let last_digit = size.next_up() - size;
        let is_exact = terms().count() <= 2 || terms().all(|term| (term / last_digit).fract() == 0.0);
        let doubt = if is_exact { 0.0 } else { terms().count() as f64 * last_digit / 2.0 };
        (row.low + doubt..=row.high - doubt).contains(&terms().sum())
    }
}

/// A value rounded at the twelfth digit of its range or, on a log scale, of itself.
fn rounded(variable: &Variable, value: f64) -> f64 {
    let Variable { low, high, log, .. } = *variable;
    // In a range far wider than the value, the value's own digits are the ones that matter.
    let size =
        if log { value } else { (high - low).min(1e3 * value.abs().max(low.abs()).max(1e-6 * high.abs())) };
    let decimals = 12 - size.log10().ceil() as i32;
    let power = 10f64.powi(decimals.abs());
    let short = if decimals >= 0 { (value * power).round() / power } else { (value / power).round() * power };
    if value == low || value == high { value } else { (short + 0.0).clamp(low, high) }
}
