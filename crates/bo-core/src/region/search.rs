//! Feasible points on the steps, nearest to a goal first: a depth-first branch and bound.

use super::system::{System, roundoff};
use crate::Seed;
use rand::RngExt;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Ending {
    /// Every feasible point was visited.
    Complete,
    /// The visitor had enough, or the work ran out.
    Stopped,
}

/// What lies below some fixed values.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Subtree {
    Fruitful,
    /// No point on the steps.
    Barren,
    /// No point even between the steps.
    Infeasible,
    Stopped,
}

impl System {
    /// Visits one feasible point per combination of the discrete variables, while `visit` returns true.
    pub fn search(&self, goal: &[f64], work: usize, visit: impl FnMut(&[f64]) -> bool) -> Ending {
        let sums = vec![0.0; self.terms.len()];
        let (point, plan) = (goal.to_vec(), goal.to_vec());
        let mut search =
            Search { system: self, goal, point, plan, before: sums.clone(), planned: sums, work, visit };
        search.adopt_plan();
        if search.descend(0) == Subtree::Stopped { Ending::Stopped } else { Ending::Complete }
    }

    pub fn point_near(&self, goal: &[f64], work: usize) -> Result<Vec<f64>, Ending> {
        let mut found = None;
        let ending = self.search(goal, work, |point| found.replace(point.to_vec()).is_some());
        found.ok_or(ending)
    }

    /// Restarts from random goals with ever more work, since a search that starts badly can take very long.
    pub fn any_point(&self) -> Result<Vec<f64>, Ending> {
        let mut rng = Seed::new(0).derive("any point").rng();
        for work in [20_000; 50].into_iter().chain([500_000; 10]).chain([30_000_000]) {
            let goal = self.decode(&self.variables.iter().map(|_| rng.random()).collect::<Vec<_>>());
            let mut relaxed = goal.clone();
            if !self.project(&goal, 0, &mut relaxed) {
                return Err(Ending::Complete);
            }
            match self.point_near(&relaxed, work) {
                Err(Ending::Stopped) => {}
                settled => return settled,
            }
        }
        Err(Ending::Stopped)
    }
}

struct Search<'a, V> {
    system: &'a System,
    goal: &'a [f64],
    /// The values fixed so far.
    point: Vec<f64>,
    /// Values, not yet on steps, for the variables that are still open.
    plan: Vec<f64>,
    /// Per term: the sum of the fixed terms before it in its row.
    before: Vec<f64>,
    /// Per term: the planned sum of it and the terms after it.
    planned: Vec<f64>,
    work: usize,
    visit: V,
}

impl<V: FnMut(&[f64]) -> bool> Search<'_, V> {
    fn descend(&mut self, j: usize) -> Subtree {
        let Some(work) = self.work.checked_sub(1) else { return Subtree::Stopped };
        self.work = work;
        if j == self.system.discrete {
            return self.finish();
        }
        let variable = &self.system.variables[j];
        let (mut first, mut last) = match self.interval(j) {
            Ok((from, to)) => variable.positions(from, to),
            Err(subtree) => return subtree,
        };
        let aim = self.aim(j);
        let mut down = variable.positions(aim, aim).1;
        let (mut up, mut result, mut relaxed) = (down + 1, Subtree::Barren, None);
        loop {
            (down, up) = (down.min(last), up.max(first));
            let i = match (down >= first, up <= last) {
                (false, false) => return result,
                (true, true) if variable.value(up) - aim < aim - variable.value(down) => up,
                (true, _) => down,
                (false, true) => up,
            };
            (down, up) = if i == down { (down - 1, up) } else { (down, up + 1) };
            self.fix(j, variable.value(i));
            let below = self.descend(j + 1);
            match below {
                Subtree::Stopped => return below,
                Subtree::Fruitful => result = below,
                // Intervals judge one row at a time. After a dead end it pays to judge them together.
                _ if self.system.rows.len() > 1 && relaxed.is_none() => match self.replan(j) {
                    true => relaxed = Some(self.plan[j]),
                    false if result == Subtree::Barren => return Subtree::Infeasible,
                    false => {}
                },
                _ => {}
            }
            // Steps aside, the feasible values form an interval, and this one lies past an end of it.
            match relaxed.filter(|_| below == Subtree::Infeasible) {
                Some(inside) if variable.value(i) > inside => last = i - 1,
                Some(_) => first = i + 1,
                None => {}
            }
        }
    }

    fn finish(&mut self) -> Subtree {
        let system = self.system;
        let is_feasible = if system.discrete == self.point.len() {
            system.holds(&self.point)
        } else {
            self.work = self.work.saturating_sub(2 * system.terms.len());
            system.project(self.goal, system.discrete, &mut self.point)
        };
        match is_feasible {
            false => Subtree::Infeasible,
            true if (self.visit)(&self.point) => Subtree::Fruitful,
            true => Subtree::Stopped,
        }
    }

    /// The values of variable `j` with which each of its rows can still be met.
    fn interval(&self, j: usize) -> Result<(f64, f64), Subtree> {
        let (mut from, mut to) = (f64::NEG_INFINITY, f64::INFINITY);
        for &t in &self.system.columns[j] {
            let term = &self.system.terms[t];
            let row = &self.system.rows[term.row];
            let slack = 4.0 * roundoff(row.terms.len(), row.size);
            let (low, high) = (row.low - slack - self.before[t], row.high + slack - self.before[t]);
            if let Some(spacing) = term.spacing
                && term.reach.0 + ((low - term.reach.0) / spacing).ceil() * spacing > high
            {
                return Err(Subtree::Barren);
            }
            let rest = if t + 1 < row.terms.end { self.system.terms[t + 1].reach } else { (0.0, 0.0) };
            let (a, b) = ((low - rest.1) / term.coefficient, (high - rest.0) / term.coefficient);
            (from, to) = (from.max(a.min(b)), to.min(a.max(b)));
        }
        if from <= to { Ok((from, to)) } else { Err(Subtree::Infeasible) }
    }

    /// The planned value of variable `j`, shifted to make up for the rounding of those before it.
    fn aim(&self, j: usize) -> f64 {
        let (mut shift, mut rows) = (0.0, 0.0f64);
        for &t in &self.system.columns[j] {
            let term = &self.system.terms[t];
            let (row, sum) = (&self.system.rows[term.row], self.before[t] + self.planned[t]);
            if !(row.low < sum && sum < row.high) {
                shift += (sum.clamp(row.low, row.high) - sum) / term.coefficient;
                rows += 1.0;
            }
        }
        self.plan[j] + shift / rows.max(1.0)
    }

    fn fix(&mut self, j: usize, value: f64) {
        self.point[j] = value;
        for &t in &self.system.columns[j] {
            let term = &self.system.terms[t];
            if t + 1 < self.system.rows[term.row].terms.end {
                self.before[t + 1] = self.before[t] + term.coefficient * value;
            }
        }
    }

    /// Plans the variables from `j` on afresh, and tells whether the rows can still be met.
    fn replan(&mut self, j: usize) -> bool {
        self.work = self.work.saturating_sub(2 * self.system.terms.len());
        let is_feasible = self.system.project(self.goal, j, &mut self.point);
        if is_feasible {
            self.plan[j..].copy_from_slice(&self.point[j..]);
            self.adopt_plan();
        }
        is_feasible
    }

    fn adopt_plan(&mut self) {
        for row in &self.system.rows {
            row.terms.clone().rfold(0.0, |after, t| {
                let term = &self.system.terms[t];
                self.planned[t] = after + term.coefficient * self.plan[term.variable];
                self.planned[t]
            });
        }
    }
}
