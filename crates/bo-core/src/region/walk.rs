//! Near-uniform draws from a thin region, by Gibbs sampling.
//!
//! The state holds the variables, then each row's sum. One coordinate per row is solved for, and the others
//! are redrawn in turn. Solving for the coordinates that vary most keeps the moves long, however thin the
//! region is, and even where inequalities together pin something down.

use super::elimination::eliminate;
use super::system::System;
use crate::{Points, Rng};
use rand::RngExt;

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Walk {
    bounds: Vec<(f64, f64)>,
    log: Vec<bool>,
    moves: Vec<Move>,
    /// Well-mixed states. A draw is a short walk from one of them.
    starts: Points,
}

/// A coordinate to redraw, and the rate at which each solved coordinate follows it.
#[derive(Debug, Clone, PartialEq)]
struct Move {
    leader: usize,
    followers: Vec<(usize, f64)>,
}

impl Walk {
    const STARTS: usize = 64;
    const SWEEPS: usize = 5;

    pub fn new(system: &System, feasible: &[f64], rng: &mut Rng) -> Self {
        let variables = system.variables.iter().map(|variable| (variable.cell_bounds(), variable.log));
        let (bounds, log): (Vec<_>, _) =
            variables.chain(system.rows.iter().map(|r| ((r.low, r.high), false))).unzip();
        let mut walk = Self { starts: Points::new(bounds.len()), bounds, log, moves: Vec::new() };
        for _ in 0..Self::STARTS / 2 {
            let goal = system.decode(&feasible.iter().map(|_| rng.random()).collect::<Vec<_>>());
            let mut point = goal.clone();
            let point = if system.project(&goal, 0, &mut point) { &point } else { feasible };
            let sums = system.rows.iter().map(|row| system.sum(row, point).0.clamp(row.low, row.high));
            walk.starts.push(&point.iter().copied().chain(sums).collect::<Vec<_>>());
        }
        let mut state: Vec<_> = (0..walk.bounds.len()).map(|j| walk.mean(|start| start[j])).collect();
        // The first round measures how far each coordinate really varies.
        for _ in 0..2 {
            walk.moves = walk.choose_moves(system);
            walk.starts = Points::new(state.len());
            for _ in 0..Self::STARTS {
                walk.advance(&mut state, 2 * Self::SWEEPS, rng);
                walk.starts.push(&state);
            }
        }
        walk
    }

    fn mean(&self, value: impl Fn(&[f64]) -> f64) -> f64 {
        self.starts.iter().map(value).sum::<f64>() / self.starts.len() as f64
    }

    fn choose_moves(&self, system: &System) -> Vec<Move> {
        let (n, width) = (system.variables.len(), self.bounds.len());
        let spread = |j: usize| {
            let mean = self.mean(|start| start[j]);
            // A follower on a log scale would have most moves refused, so it is the last resort.
            self.mean(|start| (start[j] - mean).abs()).max(1e-200) * if self.log[j] { 0.1 } else { 1.0 }
        };
        let mut rows = vec![vec![0.0; width]; system.rows.len()];
        system.terms.iter().for_each(|term| rows[term.row][term.variable] = term.coefficient);
        rows.iter_mut().enumerate().for_each(|(i, row)| row[n + i] = -1.0);
        let solved = eliminate(&mut rows, &(0..width).map(spread).collect::<Vec<_>>());
        let leaders =
            (0..width).filter(|&j| self.bounds[j].0 < self.bounds[j].1 && !solved.contains(&Some(j)));
        let followers = |leader: usize| {
            let tied = rows.iter().zip(&solved).filter(|(row, _)| row[leader] != 0.0);
            tied.filter_map(|(row, &column)| Some((column?, -row[leader]))).collect()
        };
        leaders.map(|leader| Move { leader, followers: followers(leader) }).collect()
    }

    /// A state whose discrete variables are not yet on their steps.
    pub fn sample(&self, rng: &mut Rng) -> Vec<f64> {
        let mut state = self.starts[rng.random_range(0..self.starts.len())].to_vec();
        self.advance(&mut state, Self::SWEEPS, rng);
        state
    }

    fn advance(&self, state: &mut [f64], sweeps: usize, rng: &mut Rng) {
        for Move { leader, followers } in (0..sweeps).flat_map(|_| &self.moves) {
            let (value, (low, high)) = (state[*leader], self.bounds[*leader]);
            let (mut from, mut to) = (low, high);
            for &(j, rate) in followers {
                let (a, b) = ((self.bounds[j].0 - state[j]) / rate, (self.bounds[j].1 - state[j]) / rate);
                (from, to) = (from.max(value + a.min(b)), to.min(value + a.max(b)));
            }
            if !(from < to && (to - from).is_finite()) {
                continue;
            }
            let share: f64 = rng.random();
            let drawn =
                if self.log[*leader] { from * (to / from).powf(share) } else { from + share * (to - from) };
            let shift = drawn - value;
            // Metropolis's rule gives followers on a log scale their density of 1/x.
            let on_log_scale = followers.iter().filter(|(j, _)| self.log[*j]);
            let odds: f64 = on_log_scale.map(|&(j, rate)| state[j] / (state[j] + rate * shift)).product();
            if odds >= 1.0 || rng.random::<f64>() < odds {
                state[*leader] = drawn;
                followers.iter().for_each(|&(j, rate)| state[j] += rate * shift);
            }
        }
    }
}
