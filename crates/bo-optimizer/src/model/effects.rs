//! What each parameter does to the predicted result.

use super::{Belief, OutputModel};
use crate::{Points, Result, Space};
use rayon::prelude::*;

/// What one parameter does to the predicted result.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Effect {
    /// Its share, from 0 to 1, of all parameters' total effects (Sobol's, which count interactions).
    /// It is 0 for a parameter that the results never vary.
    pub importance: f64,
    /// The least and the greatest of its values that the importance covers: those tried, within its bounds.
    pub range: (f64, f64),
    /// Its values in order, each with the result predicted when the others stay at the centre.
    /// Parameters that share a constraint with it give way as little as they must. If it does not exist at the
    /// centre, the best trial that has it stands in.
    pub curve: Vec<(f64, Belief)>,
    /// The whole point at each place on the curve.
    pub points: Points,
}

impl OutputModel {
    /// Each parameter's effect, with its curve through `centre`.
    pub fn effects(&self, centre: &[f64]) -> Result<Vec<Effect>> {
        let space = &self.space.relaxed();
        let centre = space.encode(centre)?;
        // Beyond the results the model only falls back to its prior, which is no effect of the parameter.
        let mut lows = vec![1.0; self.space.dim()];
        let mut highs = vec![0.0; self.space.dim()];
        let tried = self.encode(&self.points)?;
        for unit in &tried {
            let is_active = space.active_in_cube(unit);
            for (j, u) in unit.iter().map(|u| u.clamp(0.0, 1.0)).enumerate().filter(|&(j, _)| is_active[j]) {
                lows[j] = u.min(lows[j]);
                highs[j] = u.max(highs[j]);
            }
        }
        for j in (0..space.dim()).filter(|&j| space.parameters()[j].is_conditional()) {
            if lows[j] > highs[j] {
                (lows[j], highs[j]) = (tried[0][j], tried[0][j]);
            }
        }
        let totals = self.total_effects(space, &lows, &highs)?;
        // A parameter that does not exist at the centre is shown at the best trial that has it.
        let centre_for = |j: usize| {
            let ranked = self.observations.ranked().into_iter().map(|i| &tried[i]);
            [&centre[..]]
                .into_iter()
                .chain(ranked)
                .find(|unit| space.active_in_cube(unit)[j])
                .unwrap_or(&centre)
        };
        let whole = totals.iter().copied().fold(f64::MIN_POSITIVE, f64::hypot);
        let effect = |j: usize| {
            let value = |u: f64| self.space.value(j, u);
            let range = (value(lows[j]), value(highs[j]));
            let points = path(space, centre_for(j), j)?;
            let curve = points.iter().map(|point| point[j]).zip(self.predict(&points)?).collect();
            Ok(Effect { importance: (totals[j] / whole).powi(2), range, curve, points })
        };
        (0..self.space.dim()).into_par_iter().map(effect).collect()
    }

    /// Jansen's estimator, as a root: how much the prediction changes when one parameter is drawn afresh.
    fn total_effects(&self, space: &Space, lows: &[f64], highs: &[f64]) -> Result<Vec<f64>> {
        /// The draws that share the work.
        const MEMBERS: usize = 4;
        let count = (16_384 / space.dim()).clamp(256, 2048);
        let mut rng = self.seed.derive("effects").rng();
        let mut units = Points::new(space.dim());
        for _ in 0..count {
            // The model says most about where the candidates are.
            let mut unit = self.space.candidates().map_or(space, |_| &self.space).sample(&mut rng);
            (0..unit.len()).for_each(|j| unit[j] = fold_into(unit[j], lows[j], highs[j]));
            space.snap(&mut unit);
            units.push(&unit);
        }
        let members = &self.ensemble.members;
        let worst = members[0].scale.apply(self.observations.range().1);
        let predict = |units: &Points| -> Result<Vec<f64>> {
            let mut sums = vec![0.0; units.len()];
            for gp in members.iter().step_by(members.len().div_ceil(MEMBERS)) {
                // The far end of a skewed model's guesses must not outweigh what it has seen.
                let scaled = gp.means(units)?.into_iter().map(|mean| gp.warp.undo(mean).min(2.0 * worst));
                sums.iter_mut().zip(scaled).for_each(|(sum, scaled)| *sum += scaled);
            }
            Ok(sums)
        };
        let before = predict(&units)?;
        let total = |j: usize| {
            let mut changed = Points::new(space.dim());
            changed.extend((0..count).map(|i| moved(space, &units[i], j, units[(i + 1) % count][j])));
            Ok(before.iter().zip(predict(&changed)?).map(|(a, b)| a - b).fold(0.0, f64::hypot))
        };
        (0..space.dim()).into_par_iter().map(total).collect()
    }
}

/// Points through `centre` that differ in parameter `j`, in the user's units.
fn path(space: &Space, centre: &[f64], j: usize) -> Result<Points> {
    let steps = match space.levels(j) {
        Some(levels) if space.parameters()[j].is_categorical() => levels,
        // Many parameters get coarser curves.
        _ => (1000 / space.dim() as u64).clamp(6, 48),
    };
    let ends = (0..=steps).map(|i| i as f64 / steps as f64);
    let middles = (0..steps).map(|i| (i as f64 + 0.5) / steps as f64);
    let places = ends.chain([centre[j]]).chain(middles);
    let mut points: Vec<_> = places.map(|u| space.decode(&moved(space, centre, j, u))).collect();
    points.sort_by(|a, b| a[j].total_cmp(&b[j]));
    points.dedup_by_key(|point| point[j]);
    Ok(Points::from_rows(space.dim(), &points)?)
}

/// Leaves a coordinate within the range as it is, and spreads the others evenly over it.
fn fold_into(u: f64, low: f64, high: f64) -> f64 {
    if (low..=high).contains(&u) {
        u
    } else if u < low {
        low + (high - low) * u / low
    } else {
        low + (high - low) * (u - high) / (1.0 - high)
    }
}

/// A feasible point near `unit` whose coordinate `j` is as near to `target` as the constraints allow.
fn moved(space: &Space, unit: &[f64], j: usize, target: f64) -> Vec<f64> {
    let mut unit = unit.to_vec();
    // Each snap takes part of the move back, and shifts the other parameters instead.
    for _ in 0..if space.is_product() { 1 } else { 12 } {
        let earlier = std::mem::replace(&mut unit[j], target);
        space.snap(&mut unit);
        if (unit[j] - target).abs() < 1e-3 || unit[j] == earlier {
            break;
        }
    }
    unit
}
