//! Settings as a person would write them.

use super::Row;
use crate::{Experiment, Result};
use bo_core::{Domain, Parameter, Points, Space, to_place};
use bo_optimizer::Model;

/// The power of ten of the last digit that tells about a hundred of a continuous parameter's values apart.
fn last_place(parameter: &Parameter, value: f64) -> Option<i32> {
    let Domain::Range { low, high, log, step: None } = parameter.domain else { return None };
    let width = if log { value * (high / low).ln().min(1.0) } else { high - low };
    width.is_normal().then(|| (width / 100.0).log10().floor() as i32)
}

/// A value with `extra` digits beyond its [`last_place`]. One on a bound, a step or a list stays as it is.
pub(super) fn setting(parameter: &Parameter, value: f64, extra: i32) -> f64 {
    match (last_place(parameter, value), &parameter.domain) {
        (Some(place), &Domain::Range { low, high, .. }) if low < value && value < high => {
            to_place(value, place - extra).clamp(low, high)
        }
        _ => value,
    }
}

/// The model's optimum with as few digits as leave it feasible, as safe, and as good by the model's account.
/// It is `None` with several objectives, or if no point is likely enough to meet the limits.
pub(super) fn optimum(
    model: &Model,
    experiment: &Experiment,
    best: Option<&Row>,
) -> Result<Option<Vec<f64>>> {
    /// Rounding may cost this share of the prediction's standard deviation, and of the chance of success.
    const SLACK: f64 = 0.05;
    let Experiment { space, outputs, .. } = experiment;
    if outputs.has_front() {
        return Ok(None);
    }
    let (exact, belief) = match model.optimum() {
        Err(bo_optimizer::Error::NothingAcceptable) => return Ok(None),
        found => found?,
    };
    if space.candidates().is_some() || best.is_some_and(|best| best.point == exact) {
        return Ok(Some(exact));
    }
    let mut points = Points::new(space.dim());
    points.extend((0..8).filter_map(|extra| feasible(space, &exact, extra)));
    points.push(&exact);
    let beliefs = model.predict(&points)?;
    let successes = model.chances_of_success(&points)?.unwrap_or_else(|| vec![1.0; points.len()]);
    let chances = model.chances_of_limits(&points)?;

    let (index, aim) = outputs.first_objective();
    let of_row = best.filter(|best| best.is_inside).and_then(|best| best.estimates.belief(index));
    let limit =
        of_row.map_or(f64::INFINITY, |belief| belief.loss(aim)).min(belief.loss(aim) + SLACK * belief.std);
    let last = points.len() - 1;
    let will_do = |&i: &usize| {
        beliefs[i].loss(aim) <= limit && successes[i] >= successes[last] - SLACK && chances[i] >= Model::SURE
    };
    Ok(Some(points[(0..last).find(will_do).unwrap_or(last)].to_vec()))
}

/// `exact` rounded, with one setting moved by a few last digits if the constraints need it, as a mixture's do.
fn feasible(space: &Space, exact: &[f64], extra: i32) -> Option<Vec<f64>> {
    const MOVES: [f64; 7] = [0.0, 1.0, -1.0, 2.0, -2.0, 3.0, -3.0];
    let parameters = space.parameters();
    let rounded =
        |j: usize| if space.is_pinned(j) { exact[j] } else { setting(&parameters[j], exact[j], extra) };
    let rounded: Vec<f64> = (0..space.dim()).map(rounded).collect();
    let moved = |(digits, j): (f64, usize)| {
        let mut point = rounded.clone();
        if digits != 0.0 {
            let place = last_place(&parameters[j], exact[j])? - extra;
            point[j] = to_place(point[j] + digits * 10f64.powi(place), place);
        }
        space.canonicalize(&mut point);
        let is_feasible =
            space.admits(&point) && space.encode(&point).is_ok_and(|unit| space.contains(&unit));
        is_feasible.then_some(point)
    };
    MOVES.into_iter().flat_map(|digits| (0..space.dim()).map(move |j| (digits, j))).find_map(moved)
}
