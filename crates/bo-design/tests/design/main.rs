//! Designs as their users call them.

mod determinantal;
mod every_design;
mod spread;

use bo_core::{Constraint, Parameter, Points, Seed, Space, squared_distance};
use bo_design::Design;

const ALL: [Design; 7] = [
    Design::Random,
    Design::LatinHypercube,
    Design::MaximinLatinHypercube,
    Design::Sobol,
    Design::DppPercentile { low: 90.0, high: 100.0, gamma: None, sets: 100 },
    Design::KDpp,
    Design::CLUSTERED,
];

fn cube(dim: usize) -> Space {
    Space::from_bounds(&vec![(0.0, 1.0); dim]).unwrap()
}

fn grid(dim: usize, levels: i64) -> Space {
    Space::new((0..dim).map(|j| Parameter::integer(format!("x{j}"), 0, levels - 1)).collect()).unwrap()
}

/// The half of a square grid that lies below its diagonal.
fn triangle(side: u32) -> Space {
    let rows = (0..side).flat_map(|x| (0..=x).map(move |y| [f64::from(x), f64::from(y)]));
    Space::from_table(&["x", "y"], &Points::from_rows(2, rows).unwrap()).unwrap()
}

/// Three shares that add up to 1, in steps if there is a step.
fn mixture(step: Option<f64>) -> Space {
    let share = |name| step.into_iter().fold(Parameter::real(name, 0.0, 1.0), Parameter::step);
    let total = Constraint::sum(["a", "b", "c"].map(|name| (name, 1.0))).equals(1.0);
    Space::new(["a", "b", "c"].map(share).into()).unwrap().constrained(vec![total]).unwrap()
}

fn fresh(design: Design, space: &Space, count: usize, seed: u64) -> Points {
    design.generate(space, count, &Points::new(space.dim()), Seed::new(seed)).unwrap()
}

/// Each point's distance to its nearest fellow.
fn gaps(points: &Points) -> Vec<f64> {
    let others = |i: usize| (0..points.len()).filter(move |&j| j != i);
    let gap = |i: usize| others(i).map(|j| squared_distance(&points[i], &points[j])).fold(f64::MAX, f64::min);
    (0..points.len()).map(|i| gap(i).sqrt()).collect()
}

fn closest_pair(points: &Points) -> f64 {
    gaps(points).into_iter().fold(f64::MAX, f64::min)
}

fn mean_over_seeds(seeds: u64, value: impl Fn(u64) -> f64) -> f64 {
    (0..seeds).map(value).sum::<f64>() / seeds as f64
}
