//! The knowledge gradient: how much lower one more noisy result is expected to bring the model's least mean.
//!
//! Expected improvement measures near the optimum, where slopes are lost in the noise. This measures on its flanks,
//! which locates it better.

use crate::model::{Success, WarpedGp};
use crate::order::sorted_by;
use crate::{Points, Result, Search, Seed};

/// The positive nodes of the eight-point Gauss–Hermite rule for a standard normal variable, and their weights.
const QUADRATURE: [(f64, f64); 4] = [
    (0.539_079_8, 0.373_012_3),
    (1.636_519_0, 0.117_239_9),
    (2.802_485_9, 0.009_635_2),
    (4.144_547_2, 0.000_112_6),
];

/// How many candidates are uniform, and how many lie around the predicted optimum.
const UNIFORM: usize = 24;
const NEARBY: u32 = 96;
/// The longest and the shortest distance of the latter, in sides of the cube.
const REACH: [f64; 2] = [0.2, 0.005];

/// The best point to measure next, among `points`, of which the first is the predicted optimum, and random ones.
///
/// The same candidates stand for the places where the optimum may turn out to be.
pub(super) fn most_informative(
    model: &WarpedGp,
    success: Option<&Success>,
    search: &Search,
    mut points: Points,
    seed: Seed,
) -> Result<Option<Vec<f64>>> {
    let (optimum, mut rng, [far, near]) = (points[0].to_vec(), seed.rng(), REACH);
    points.extend(&search.sample(UNIFORM, &mut rng));
    let scales = (0..NEARBY).map(|i| far * (near / far).powf(f64::from(i) / f64::from(NEARBY)));
    points.extend(scales.map(|scale| search.perturb(&optimum, scale, &mut rng)));
    if let Some(success) = success {
        // The optimum cannot lie where trials fail, and nothing can be measured there.
        let are_safe = success.are_safe(&points)?;
        points = points.select((0..points.len()).filter(|&i| i == 0 || are_safe[i]));
    }
    let (means, covariance) = model.joint(&points)?;
    let gradient = |i: usize| {
        let spread = (covariance[(i, i)].max(0.0) + model.noise().powi(2)).sqrt();
        expected_drop(means.as_slice(), covariance.column(i).as_slice(), spread)
    };
    let ranked = sorted_by(0..points.len(), |i| -gradient(i));
    Ok(ranked
        .into_iter()
        .map(|i| &points[i])
        .find(|point| search.is_worth_trying(point))
        .map(<[f64]>::to_vec))
}

/// How far the least of `means` is expected to fall, after a result with these `covariances` and this `spread`.
fn expected_drop(means: &[f64], covariances: &[f64], spread: f64) -> f64 {
    let least_after = |surprise: f64| {
        let moved = means.iter().zip(covariances).map(|(mean, covariance)| mean + surprise * covariance);
        moved.fold(f64::INFINITY, |least, mean| if mean < least { mean } else { least })
    };
    let least = least_after(0.0);
    let drop = |node: f64| 2.0 * least - least_after(node / spread) - least_after(-node / spread);
    QUADRATURE.iter().map(|&(node, weight)| weight * drop(node)).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_is_exact_for_a_bowl_of_uncertain_tilt() {
        // The least of x² + t x is −t² / 4, and the tilt t has a standard deviation of 6 / 3.
        let places = || (-5000..=5000).map(|i| f64::from(i) / 1000.0);
        let (means, covariances): (Vec<_>, Vec<_>) = places().map(|x| (x * x, 6.0 * x)).unzip();
        assert!((expected_drop(&means, &covariances, 3.0) - 1.0).abs() < 1e-5);
        // A result that moves all means alike teaches nothing about which is least.
        assert!(expected_drop(&[0.0, 1.0], &[4.0, 4.0], 3.0).abs() < 1e-12);
    }
}
