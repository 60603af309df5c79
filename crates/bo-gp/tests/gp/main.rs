//! The GP and the acquisitions against reference values, finite differences and invariants.

mod acquisition;
mod degenerate;
mod descent;
mod fit;
mod posterior;
mod reference;

use bo_gp::{Data, Hyperparameters, Kernel, Points, Seed, Term};
use rand::RngExt;

#[track_caller]
fn assert_close(found: f64, expected: f64, tolerance: f64) {
    assert!(
        (found - expected).abs() <= tolerance * expected.abs().max(1e-300),
        "{found:e} is not {expected:e}"
    );
}

/// Compares a derivative with a central difference of `function` around zero.
#[track_caller]
fn assert_slope(found: f64, function: impl Fn(f64) -> f64) {
    let expected = (function(1e-5) - function(-1e-5)) / 2e-5;
    assert!((found - expected).abs() <= 2e-5 * expected.abs().max(1.0), "{found:e} is not {expected:e}");
}

/// Points with two real inputs and a third that takes three values.
fn points(count: usize, seed: u64) -> Points {
    let mut rng = Seed::new(seed).rng();
    Points::from_rows(3, (0..count).map(|_| [rng.random(), rng.random(), f64::from(rng.random_range(0..3))]))
        .unwrap()
}

fn truth(x: &[f64]) -> f64 {
    (5.0 * x[0]).sin() + x[1] * x[1] + 0.3 * x[2]
}

fn data(x: Points) -> Data {
    let y = x.iter().map(truth).collect();
    Data::new(x, y).unwrap().with_categorical(vec![false, false, true]).unwrap()
}

/// Every kind of kernel, each in a sum with a quadratic one.
fn models() -> impl Iterator<Item = Hyperparameters> {
    let materns = [0.5, 1.5, 2.5, 3.7, f64::INFINITY].map(|nu| Kernel::matern(nu).unwrap());
    materns.into_iter().chain([Kernel::Polynomial { degree: 3 }]).map(|kernel| Hyperparameters {
        terms: vec![
            Term { kernel, outputscale: 1.3, lengthscales: vec![0.6, 0.9, 2.0] },
            Term { kernel: Kernel::Quadratic, outputscale: 0.2, lengthscales: vec![1.5] },
        ],
        noise: 0.01,
        mean: 0.4,
    })
}
