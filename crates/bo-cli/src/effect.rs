use crate::{Estimate, Result};
use bo_core::{History, Points, Seed, Space};
use bo_optimizer::Model;

/// What one parameter does to the predicted result.
#[derive(Debug, Clone, PartialEq)]
pub struct Effect {
    /// Its share, from 0 to 1, of all parameters' total effects (Sobol's, which count interactions),
    /// over the ranges that the results cover. It is 0 for a parameter that they never vary.
    pub importance: f64,
    /// Its values in order, each with the result predicted when the others stay at the predicted best.
    /// Parameters that share a constraint with it give way as little as they must.
    pub curve: Vec<(f64, Estimate)>,
}

pub(crate) fn all(
    model: &Model,
    space: &Space,
    history: &History,
    optimum: &[f64],
    seed: Seed,
) -> Result<Vec<Effect>> {
    let (totals, centre) = (total_effects(model, space, history, seed)?, space.encode(optimum)?);
    let whole = totals.iter().copied().fold(f64::MIN_POSITIVE, f64::hypot);
    let effect = |j: usize| {
        Ok(Effect { importance: (totals[j] / whole).powi(2), curve: curve(model, space, &centre, j)? })
    };
    (0..space.dim()).map(effect).collect()
}

/// Jansen's estimator, as a root: how much the prediction changes when one parameter is drawn afresh.
fn total_effects(model: &Model, space: &Space, history: &History, seed: Seed) -> Result<Vec<f64>> {
    let count = (16_384 / space.dim()).clamp(128, 2048);
    let mut rng = seed.rng();
    // Beyond the results the model only falls back to its prior, which is no effect of the parameter.
    let tried = history.results().map(|(point, _)| space.encode(point)).collect::<Result<Vec<_>, _>>()?;
    let column = |j: usize| tried.iter().map(move |unit| unit[j].clamp(0.0, 1.0));
    let covered: Vec<_> =
        (0..space.dim()).map(|j| (column(j).fold(1.0, f64::min), column(j).fold(0.0, f64::max))).collect();
    let draw = |_| {
        let mut unit: Vec<_> = space
            .sample(&mut rng)
            .iter()
            .zip(&covered)
            .map(|(u, &(low, high))| fold_into(*u, low, high))
            .collect();
        space.snap(&mut unit);
        unit
    };
    let units: Vec<_> = (0..count).map(draw).collect();
    let predict = |units: &mut dyn Iterator<Item = Vec<f64>>| -> Result<_> {
        Ok(model.predict(&Points::from_rows(space.dim(), units.map(|unit| space.decode(&unit)))?)?)
    };
    let before = predict(&mut units.iter().cloned())?;
    let total = |j: usize| {
        let after = predict(&mut (0..count).map(|i| moved(space, &units[i], j, units[(i + 1) % count][j])))?;
        Ok(before.iter().zip(after).map(|(a, b)| a.mean - b.mean).fold(0.0, f64::hypot))
    };
    (0..space.dim()).map(total).collect()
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

fn curve(model: &Model, space: &Space, centre: &[f64], j: usize) -> Result<Vec<(f64, Estimate)>> {
    const STEPS: u64 = 48;
    let steps = space.levels(j).filter(|_| space.parameters()[j].is_categorical()).unwrap_or(STEPS);
    let places = (0..=steps).map(|i| i as f64 / steps as f64).chain([centre[j]]);
    let cells = (0..steps).map(|i| (i as f64 + 0.5) / steps as f64);
    let mut points: Vec<_> = places.chain(cells).map(|u| space.decode(&moved(space, centre, j, u))).collect();
    points.sort_by(|a, b| a[j].total_cmp(&b[j]));
    points.dedup_by_key(|point| point[j]);
    let beliefs = model.predict(&Points::from_rows(space.dim(), &points)?)?;
    Ok(points.iter().zip(beliefs).map(|(point, belief)| (point[j], belief.into())).collect())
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
