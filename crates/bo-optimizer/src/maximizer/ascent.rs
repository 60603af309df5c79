//! Following a utility's gradient.

use super::Search;
use bo_gp::descent::{Descent, Position};

impl Search<'_> {
    /// The feasible point reached by following the gradient from `start`, if the model has gradients.
    ///
    /// Ordered discrete parameters move as if continuous and are then rounded; the continuous ones adapt after.
    pub fn ascend(&self, start: &[f64], descent: &Descent) -> Option<Vec<f64>> {
        let space = self.space;
        let parameters = space.parameters();
        let is_active = space.active_in_cube(start);
        let is_ordered = |j: usize| is_active[j] && !space.is_pinned(j) && !parameters[j].is_categorical();
        let is_continuous = |j: usize| is_ordered(j) && parameters[j].is_continuous();
        let mut end = self.ascend_along(start, descent, is_ordered)?;
        if !(0..start.len()).any(is_continuous) {
            return Some(end);
        }
        if (0..start.len()).any(|j| is_ordered(j) && !is_continuous(j)) {
            end = self.ascend_along(&end, descent, is_continuous)?;
        }
        if space.constraints().is_empty() && space.rules().is_empty() {
            return Some(end);
        }
        self.slide([start, &end], is_continuous)
    }

    fn ascend_along(
        &self,
        start: &[f64],
        descent: &Descent,
        moves: impl Fn(usize) -> bool,
    ) -> Option<Vec<f64>> {
        let mut point = start.to_vec();
        let cost = |z: &[f64], gradient: &mut [f64]| {
            point.copy_from_slice(z);
            self.region.frame.leave(&mut point);
            let inside: Vec<f64> =
                (0..z.len()).map(|j| if moves(j) { point[j].clamp(0.0, 1.0) } else { start[j] }).collect();
            let score = self.utility.differentiate(&inside, gradient);
            (0..z.len())
                .for_each(|j| gradient[j] *= if moves(j) && inside[j] == point[j] { -1.0 } else { 0.0 });
            self.region.frame.enter_gradient(gradient);
            -score.unwrap_or(f64::NAN)
        };
        let mut end =
            descent.minimize(Position::at(self.region.frame.enter(start)), &self.region.bounds, cost);
        self.region.frame.leave(&mut end.point);
        (0..start.len()).filter(|&j| !moves(j)).for_each(|j| end.point[j] = start[j]);
        self.space.snap(&mut end.point);
        end.value.is_finite().then_some(end.point)
    }

    /// Projected gradient ascent from the better of two points. A free ascent knows of no edges, and the feasible point
    /// nearest to its peak is seldom the best one on an edge.
    fn slide(&self, starts: [&[f64]; 2], moves: impl Fn(usize) -> bool) -> Option<Vec<f64>> {
        const STEPS: usize = 24;
        let judged = |point: Vec<f64>| {
            let mut gradient = vec![0.0; point.len()];
            let score = self.utility.differentiate(&point, &mut gradient)?;
            (0..point.len()).filter(|&j| !moves(j)).for_each(|j| gradient[j] = 0.0);
            Some(Foothold { point, score, gradient })
        };
        let [first, second] = starts.map(|start| judged(start.to_vec()));
        let mut best = std::cmp::max_by(first?, second?, |a, b| a.score.total_cmp(&b.score));
        let mut length = 0.05;
        for _ in 0..STEPS {
            let steepness = best.gradient.iter().copied().fold(0.0, f64::hypot);
            if !steepness.is_normal() || length < 1e-6 {
                break;
            }
            let moved =
                best.point.iter().zip(&best.gradient).map(|(x, slope)| x + length * slope / steepness);
            let mut z = self.region.frame.enter(&moved.collect::<Vec<_>>());
            z.iter_mut().zip(&self.region.bounds).for_each(|(z, &(low, high))| *z = z.max(low).min(high));
            self.place(&mut z);
            let next = judged(z)?;
            if next.score > best.score {
                best = next;
                length *= 2.0;
            } else {
                length /= 3.0;
            }
        }
        Some(best.point)
    }
}

struct Foothold {
    point: Vec<f64>,
    score: f64,
    gradient: Vec<f64>,
}
