//! The nearest point that meets the constraints, steps aside.
//!
//! Each row gets a slack, bounded by the row's limits, that must equal its sum. For given multipliers of
//! the rows, the nearest point is a shifted point clamped to the bounds. Newton's method with an exact line
//! search finds the multipliers, and a line with no maximum proves that there is no feasible point.

use super::system::System;

/// A variable or a slack.
struct Coordinate {
    unclamped: f64,
    low: f64,
    high: f64,
    /// The square of the change that counts as one unit of distance.
    mobility: f64,
}

impl Coordinate {
    fn value(&self) -> f64 {
        self.moved(0.0)
    }

    fn moved(&self, push: f64) -> f64 {
        (self.unclamped + self.mobility * push).max(self.low).min(self.high)
    }

    /// A coordinate on a bound counts as free, or steps could bounce it from bound to bound for ever.
    fn is_free(&self) -> bool {
        let margin = 1e-9 * (self.high - self.low);
        self.low - margin < self.unclamped && self.unclamped < self.high + margin
    }
}

/// A slack moves so much more easily than its row's variables that it hardly counts in the distance.
const SLACK_MOBILITY: f64 = 1e4;
/// The share of its own diagonal below which a row counts as dependent on others.
const DEPENDENT: f64 = 1e-13;

impl System {
    /// Keeps the first `fixed` values of `point`, and sets the others as near to `goal` as the rows allow.
    /// Returns whether that is possible.
    pub fn project(&self, goal: &[f64], fixed: usize, point: &mut [f64]) -> bool {
        let (n, m) = (self.variables.len(), self.rows.len());
        let mut coordinates = Vec::with_capacity(n + m);
        for (j, variable) in self.variables.iter().enumerate() {
            let (low, high) = if j < fixed { (point[j], point[j]) } else { (variable.low, variable.high) };
            point[j] = goal[j].clamp(low, high);
            coordinates.push(Coordinate {
                unclamped: point[j],
                low,
                high,
                mobility: variable.scale(point[j]).powi(2),
            });
        }
        for row in &self.rows {
            let terms = self.terms(row).iter();
            let mobility: f64 = terms.map(|t| t.coefficient.powi(2) * coordinates[t.variable].mobility).sum();
            let (low, high) = (row.low.max(-2.0 * row.size), row.high.min(2.0 * row.size));
            let unclamped = self.sum(row, point).0.max(low).min(high);
            coordinates.push(Coordinate {
                unclamped,
                low,
                high,
                mobility: SLACK_MOBILITY * mobility.max(1e-250),
            });
        }

        let (mut residuals, mut noise) = (vec![0.0; m], vec![0.0; m]);
        for _ in 0..100 + 4 * m {
            for (i, row) in self.rows.iter().enumerate() {
                let (sum, roundoff) = self.sum(row, point);
                (residuals[i], noise[i]) = (coordinates[n + i].value() - sum, roundoff);
            }
            if residuals.iter().zip(&noise).all(|(residual, noise)| residual.abs() <= *noise) {
                return true;
            }
            let direction = self.newton_direction(&coordinates, &residuals, &noise);
            let push = |j| self.column(j).map(|term| term.coefficient * direction[term.row]).sum();
            let pushes: Vec<f64> = (0..n).map(push).chain(direction.iter().map(|d| -d)).collect();
            let slope = direction.iter().zip(&residuals).map(|(d, residual)| d * residual).sum();
            let flat = direction.iter().zip(&noise).map(|(d, noise)| d.abs() * noise).sum();
            let Some(length) = line_search(&coordinates, &pushes, slope, flat) else { break };
            coordinates
                .iter_mut()
                .zip(&pushes)
                .for_each(|(c, push)| c.unclamped += c.mobility * push * length);
            point.iter_mut().zip(&coordinates).for_each(|(x, coordinate)| *x = coordinate.value());
        }
        self.holds(point)
    }

    /// Solves for the change of multipliers that would clear the residuals if no coordinate met a bound.
    fn newton_direction(&self, coordinates: &[Coordinate], residuals: &[f64], noise: &[f64]) -> Vec<f64> {
        let (n, m) = (self.variables.len(), self.rows.len());
        let mut lower = vec![0.0; m * m];
        for (j, coordinate) in coordinates[..n].iter().enumerate().filter(|(_, c)| c.is_free()) {
            for (k, a) in self.column(j).enumerate() {
                for b in self.column(j).take(k + 1) {
                    lower[a.row * m + b.row] += a.coefficient * b.coefficient * coordinate.mobility;
                }
            }
        }
        // L D Lᵀ in place, skipping each row's leading zeros, so that a chain of rows costs little.
        let (mut direction, mut noise) = (residuals.to_vec(), noise.to_vec());
        let (mut pivots, mut starts) = (vec![0.0; m], vec![0; m]);
        for (i, slack) in coordinates[n..].iter().enumerate() {
            let (above, row) = lower.split_at_mut(i * m);
            let diagonal = row[i] + if slack.is_free() { slack.mobility } else { 0.0 };
            let (start, mut pivot) = (row[..i].iter().position(|&x| x != 0.0).unwrap_or(i), diagonal);
            for k in start..i {
                let known: f64 =
                    (start.max(starts[k])..k).map(|l| row[l] * pivots[l] * above[k * m + l]).sum();
                row[k] = (row[k] - known) / pivots[k];
                pivot -= row[k] * row[k] * pivots[k];
                direction[i] -= row[k] * direction[k];
                noise[i] += row[k].abs() * noise[k];
            }
            let floor = DEPENDENT * if diagonal > 0.0 { diagonal } else { slack.mobility / SLACK_MOBILITY };
            if pivot < floor && direction[i].abs() <= noise[i] {
                direction[i] = 0.0;
            }
            (pivots[i], starts[i]) = (pivot.max(floor), start);
        }
        direction.iter_mut().zip(&pivots).for_each(|(d, pivot)| *d /= pivot);
        for i in (0..m).rev() {
            (starts[i]..i).for_each(|k| direction[k] -= lower[i * m + k] * direction[i]);
        }
        direction
    }
}

/// The step at which the dual's slope, which falls piecewise linearly, is used up. Below `flat` it is noise.
fn line_search(coordinates: &[Coordinate], pushes: &[f64], slope: f64, flat: f64) -> Option<f64> {
    let moving = || coordinates.iter().zip(pushes).filter(|(c, push)| c.low < c.high && **push != 0.0);
    let slope_at =
        |t: f64| slope - moving().map(|(c, push)| push * (c.moved(push * t) - c.value())).sum::<f64>();
    let arrivals =
        moving().flat_map(|(c, push)| [c.low, c.high].map(|end| (end - c.unclamped) / (c.mobility * push)));
    let mut kinks: Vec<f64> = arrivals.filter(|t| *t > 0.0 && t.is_finite()).collect();
    kinks.sort_unstable_by(f64::total_cmp);
    // A slope that nearly vanishes may do so exactly. The next step, from closer by, can tell.
    let flat = flat.max(1e-6 * slope).min(slope / 2.0);
    let piece = kinks.partition_point(|&t| slope_at(t) > flat);
    let (from, to) = (piece.checked_sub(1).map_or(0.0, |i| kinks[i]), *kinks.get(piece)?);
    let (before, after) = (slope_at(from), slope_at(to));
    (slope > 0.0).then(|| from + (to - from) * (before / (before - after)).min(1.0))
}
