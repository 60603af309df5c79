use crate::{Error, Problem, Result};
use bo_core::{Goal, Space};
use serde::{Deserialize, Serialize};
use std::f64::consts::{E, PI, TAU};

const MAX_DIMENSION: usize = 10_000;

/// The classic test functions, all minimised. A variant's number is its dimension d.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Classic {
    /// Σ xᵢ² on [−10, 10]ᵈ. The minimum is 0, at the origin.
    Sphere(usize),
    /// Σ 100 (xᵢ₊₁ − xᵢ²)² + (1 − xᵢ)² on [−10, 10]ᵈ, for d ≥ 2. The minimum is 0, at (1, …, 1).
    Rosenbrock(usize),
    /// 10 d + Σ xᵢ² − 10 cos 2πxᵢ on [−5.12, 5.12]ᵈ. The minimum is 0, at the origin.
    Rastrigin(usize),
    /// 20 + e − 20 exp(−0.2 √(Σ xᵢ² / d)) − exp(Σ cos 2πxᵢ / d) on [−32.768, 32.768]ᵈ.
    /// The minimum is 0, at the origin.
    Ackley(usize),
    /// (y − 5.1 x² / 4π² + 5 x / π − 6)² + 10 (1 − 1 / 8π) cos x + 10 on [−5, 10] × [0, 15].
    /// The minimum is 0.397887, at (π, 2.275) and two other points.
    Branin,
    /// Branin − 5 x. Its one global minimum is −48.0599, at (9.97247, 2.97574).
    ModifiedBranin,
    /// −Σᵢ αᵢ exp(−Σⱼ Aᵢⱼ (xⱼ − Pᵢⱼ)²) on [0, 1]³, with four wells. The minimum is −3.86278.
    Hartmann3,
    /// The same form on [0, 1]⁶. The minimum is −3.32237.
    Hartmann6,
}

impl Classic {
    /// The function with its bounds and optimum.
    pub fn build(self) -> Result<Problem> {
        self.check()?;
        let cube = |half: f64, dim| vec![(-half, half); dim];
        let branin_box = [(-5.0, 10.0), (0.0, 15.0)];
        let minimize = |bounds: &[(f64, f64)], location, function: fn(&[f64]) -> f64| {
            Problem::new(Space::from_bounds(bounds)?, Goal::Minimize, location, function)
        };
        match self {
            Self::Sphere(dim) => minimize(&cube(10.0, dim), vec![0.0; dim], sphere),
            Self::Rosenbrock(dim) => minimize(&cube(10.0, dim), vec![1.0; dim], rosenbrock),
            Self::Rastrigin(dim) => minimize(&cube(5.12, dim), vec![0.0; dim], rastrigin),
            Self::Ackley(dim) => minimize(&cube(32.768, dim), vec![0.0; dim], ackley),
            Self::Branin => minimize(&branin_box, vec![PI, 2.275], branin),
            Self::ModifiedBranin => {
                let x = 3.0 * PI + (5.0 / BRANIN_RIPPLE).asin();
                // Unlike the others, it has lower values outside its box.
                minimize(&branin_box, vec![x, branin_valley(x)], |p| branin(p) - 5.0 * p[0])
                    .map(Problem::confined)
            }
            Self::Hartmann3 => {
                minimize(&[(0.0, 1.0); 3], HARTMANN_3.location.to_vec(), |p| HARTMANN_3.value(p))
            }
            Self::Hartmann6 => {
                minimize(&[(0.0, 1.0); 6], HARTMANN_6.location.to_vec(), |p| HARTMANN_6.value(p))
            }
        }
    }

    pub(crate) fn check(self) -> Result<()> {
        match self {
            Self::Sphere(dim) => Error::check_dimension("sphere", 1, MAX_DIMENSION, dim),
            Self::Rosenbrock(dim) => Error::check_dimension("rosenbrock", 2, MAX_DIMENSION, dim),
            Self::Rastrigin(dim) => Error::check_dimension("rastrigin", 1, MAX_DIMENSION, dim),
            Self::Ackley(dim) => Error::check_dimension("ackley", 1, MAX_DIMENSION, dim),
            _ => Ok(()),
        }
    }
}

fn sphere(point: &[f64]) -> f64 {
    point.iter().map(|x| x * x).sum()
}

fn rosenbrock(point: &[f64]) -> f64 {
    point.windows(2).map(|x| 100.0 * (x[1] - x[0] * x[0]).powi(2) + (1.0 - x[0]).powi(2)).sum()
}

/// Σ 1 − cos 2πxᵢ, written with sines so that small gaps keep their digits.
fn ripples(point: &[f64]) -> f64 {
    point.iter().map(|x| 2.0 * (PI * x).sin().powi(2)).sum()
}

fn rastrigin(point: &[f64]) -> f64 {
    sphere(point) + 10.0 * ripples(point)
}

fn ackley(point: &[f64]) -> f64 {
    let dim = point.len() as f64;
    -20.0 * (-0.2 * (sphere(point) / dim).sqrt()).exp_m1() - E * (-ripples(point) / dim).exp_m1()
}

const BRANIN_RIPPLE: f64 = 10.0 * (1.0 - 1.0 / (8.0 * PI));

fn branin_valley(x: f64) -> f64 {
    5.1 * (x / TAU).powi(2) - 5.0 * x / PI + 6.0
}

fn branin(point: &[f64]) -> f64 {
    (point[1] - branin_valley(point[0])).powi(2) + BRANIN_RIPPLE * point[0].cos() + 10.0
}

struct Hartmann<const D: usize> {
    steepness: [[f64; D]; 4],
    centres: [[f64; D]; 4],
    /// The root of the gradient, found in 30-digit arithmetic.
    location: [f64; D],
}

impl<const D: usize> Hartmann<D> {
    fn value(&self, point: &[f64]) -> f64 {
        let wells = [1.0, 1.2, 3.0, 3.2].iter().zip(&self.steepness).zip(&self.centres);
        let depths = wells.map(|((depth, steepness), centre)| {
            depth * (0..D).map(|j| -steepness[j] * (point[j] - centre[j]).powi(2)).sum::<f64>().exp()
        });
        -depths.sum::<f64>()
    }
}

const HARTMANN_3: Hartmann<3> = Hartmann {
    steepness: [[3.0, 10.0, 30.0], [0.1, 10.0, 35.0], [3.0, 10.0, 30.0], [0.1, 10.0, 35.0]],
    centres: [
        [0.3689, 0.1170, 0.2673],
        [0.4699, 0.4387, 0.7470],
        [0.1091, 0.8732, 0.5547],
        [0.0381, 0.5743, 0.8828],
    ],
    location: [0.114588876655, 0.555648894617, 0.852546984687],
};

const HARTMANN_6: Hartmann<6> = Hartmann {
    steepness: [
        [10.0, 3.0, 17.0, 3.5, 1.7, 8.0],
        [0.05, 10.0, 17.0, 0.1, 8.0, 14.0],
        [3.0, 3.5, 1.7, 10.0, 17.0, 8.0],
        [17.0, 8.0, 0.05, 10.0, 0.1, 14.0],
    ],
    centres: [
        [0.1312, 0.1696, 0.5569, 0.0124, 0.8283, 0.5886],
        [0.2329, 0.4135, 0.8307, 0.3736, 0.1004, 0.9991],
        [0.2348, 0.1451, 0.3522, 0.2883, 0.3047, 0.6650],
        [0.4047, 0.8828, 0.8732, 0.5743, 0.1091, 0.0381],
    ],
    location: [
        0.201689511007,
        0.150010691823,
        0.476873974222,
        0.275332430494,
        0.311651616600,
        0.657300534066,
    ],
};
