use crate::{Error, Problem, Result};
use bo_core::{Output, Outputs, Space};
use serde::{Deserialize, Serialize};
use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, PI, SQRT_2, TAU};

/// Problems with limits or with two objectives. Objectives are minimised, and every limit is "at most 0".
///
/// With one objective, the optimum is the best acceptable value. With two, it is the whole front's hypervolume. Either
/// is stated with the problem's [reference point](bo_core::Objective::reference).
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Tradeoff {
    /// x + y on [0, 1]², with a wavy limit and a round one (Gramacy et al., 2016). The minimum is 0.599788, and
    /// the reference 2.
    Gramacy,
    /// sin x + y on [0, 6]², with sin x sin y ≤ −0.95: two small islands (Gardner et al., 2014). The minimum is
    /// 0.253236, and the reference 7.
    Gardner,
    /// The volume of a three-bar truss under three limits on stress. The minimum is 263.896, and the reference 400.
    ThreeBarTruss,
    /// The weight of a cantilever of five hollow blocks, with a limit on its bend. The minimum is 1.339956, and
    /// the reference 5.
    Cantilever,
    /// A convex front in d ≥ 2 dimensions (Zitzler, Deb and Thiele, 2000). The reference point is (11, 11).
    Zdt1(usize),
    /// The same with a concave front.
    Zdt2(usize),
    /// A quarter circle, in d ≥ 2 dimensions (Deb et al., 2002). The reference point is (1.1, 1.1).
    Dtlz2(usize),
    /// Two bowls and two limits on [0, 5] × [0, 3] (Binh and Korn, 1997). The reference point is (140, 50).
    BinhKorn,
}

impl Tradeoff {
    /// The problem, with its bounds, reference point and optimum.
    pub fn build(self) -> Result<Problem> {
        self.check()?;
        let cube = |dim| vec![(0.0, 1.0); dim];
        let axis = |dim: usize, rest: f64| [vec![0.5], vec![rest; dim - 1]].concat();
        match self {
            Self::Gramacy => limited(&cube(2), 2.0, vec![0.195_122_683_5, 0.404_665_368_6], gramacy),
            Self::Gardner => limited(&[(0.0, 6.0); 2], 7.0, vec![1.5 * PI, 0.95f64.asin() + SLACK], gardner),
            Self::ThreeBarTruss => {
                let location = vec![0.5 + 12f64.sqrt().recip() + SLACK, 6f64.sqrt().recip()];
                limited(&[(0.01, 1.0); 2], 400.0, location, three_bar_truss)
            }
            Self::Cantilever => {
                let roots = LOADS.map(|load| load.powf(0.25));
                let size = roots.iter().sum::<f64>().cbrt() + SLACK;
                limited(&[(1.0, 15.0); 5], 5.0, roots.map(|root| root * size).into(), cantilever)
            }
            Self::Zdt1(dim) => problem(&cube(dim), &[11.0; 2], axis(dim, 0.0), Some(121.0 - 1.0 / 3.0), zdt1),
            Self::Zdt2(dim) => problem(&cube(dim), &[11.0; 2], axis(dim, 0.0), Some(121.0 - 2.0 / 3.0), zdt2),
            Self::Dtlz2(dim) => problem(&cube(dim), &[1.1; 2], axis(dim, 0.5), Some(1.21 - FRAC_PI_4), dtlz2),
            Self::BinhKorn => problem(
                &[(0.0, 5.0), (0.0, 3.0)],
                &[140.0, 50.0],
                vec![2.0; 2],
                Some(15_856.0 / 3.0),
                binh_korn,
            ),
        }
    }

    pub(crate) fn check(self) -> Result<()> {
        match self {
            Self::Zdt1(found) | Self::Zdt2(found) | Self::Dtlz2(found) if !(2..=1000).contains(&found) => {
                Err(Error::Dimension {
                    function: "a problem with a front",
                    allowed: "2 to 1000".into(),
                    found,
                })
            }
            _ => Ok(()),
        }
    }
}

/// Keeps an optimum that lies on a limit within it, despite rounding.
const SLACK: f64 = 1e-13;
const LOADS: [f64; 5] = [61.0, 37.0, 19.0, 7.0, 1.0];

type Function = fn(&[f64]) -> Vec<f64>;

fn limited(bounds: &[(f64, f64)], reference: f64, location: Vec<f64>, function: Function) -> Result<Problem> {
    problem(bounds, &[reference], location, None, function)
}

/// `function` gives an objective for each coordinate of `reference`, and then the limited values.
fn problem(
    bounds: &[(f64, f64)],
    reference: &[f64],
    location: Vec<f64>,
    volume: Option<f64>,
    function: Function,
) -> Result<Problem> {
    let output = |i: usize| match i.checked_sub(reference.len()) {
        None => Output::minimize(format!("f{}", i + 1)),
        Some(limit) => Output::measured(format!("g{}", limit + 1)).at_most(0.0),
    };
    let outputs = Outputs::new((0..function(&location).len()).map(output).collect())?;
    Problem::with_outputs(Space::from_bounds(bounds)?, location, outputs, reference.into(), volume, function)
}

fn gramacy(x: &[f64]) -> Vec<f64> {
    let wave = 1.5 - x[0] - 2.0 * x[1] - 0.5 * (TAU * (x[0] * x[0] - 2.0 * x[1])).sin();
    vec![x[0] + x[1], wave, x[0] * x[0] + x[1] * x[1] - 1.5]
}

fn gardner(x: &[f64]) -> Vec<f64> {
    vec![x[0].sin() + x[1], x[0].sin() * x[1].sin() + 0.95]
}

fn three_bar_truss(x: &[f64]) -> Vec<f64> {
    let stiffness = SQRT_2 * x[0] * x[0] + 2.0 * x[0] * x[1];
    let stresses = [(SQRT_2 * x[0] + x[1]) / stiffness, x[1] / stiffness, 1.0 / (SQRT_2 * x[1] + x[0])];
    let mut values = vec![100.0 * (2.0 * SQRT_2 * x[0] + x[1])];
    values.extend(stresses.map(|stress| 2.0 * stress - 2.0));
    values
}

fn cantilever(x: &[f64]) -> Vec<f64> {
    let bend: f64 = LOADS.iter().zip(x).map(|(load, side)| load / side.powi(3)).sum();
    vec![0.0624 * x.iter().sum::<f64>(), bend - 1.0]
}

/// ZDT's g, which is 1 on the front.
fn zdt_distance(x: &[f64]) -> f64 {
    1.0 + 9.0 * x[1..].iter().sum::<f64>() / (x.len() - 1) as f64
}

fn zdt1(x: &[f64]) -> Vec<f64> {
    let g = zdt_distance(x);
    vec![x[0], g - (x[0] * g).sqrt()]
}

fn zdt2(x: &[f64]) -> Vec<f64> {
    let g = zdt_distance(x);
    vec![x[0], g - x[0] * x[0] / g]
}

fn dtlz2(x: &[f64]) -> Vec<f64> {
    let radius = 1.0 + x[1..].iter().map(|x| (x - 0.5).powi(2)).sum::<f64>();
    let (sine, cosine) = (x[0] * FRAC_PI_2).sin_cos();
    vec![radius * cosine, radius * sine]
}

fn binh_korn(x: &[f64]) -> Vec<f64> {
    let squared = |a: f64, b: f64| (x[0] - a).powi(2) + (x[1] - b).powi(2);
    vec![4.0 * squared(0.0, 0.0), squared(5.0, 5.0), squared(5.0, 0.0) - 25.0, 7.7 - squared(8.0, -3.0)]
}
