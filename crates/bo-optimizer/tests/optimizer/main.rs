//! The optimiser through its public interface.

mod ask_tell;
mod auto;
mod degenerate;
mod failures;
mod model;
mod noise;
mod outcomes;
mod schedule;
mod spaces;
mod steps;
mod strays;

use bo_optimizer::{Design, Optimizer, Parameter, Points, Seed, Space};
use rand::RngExt;
use rand_distr::StandardNormal;

fn cube(dim: usize) -> Space {
    Space::from_bounds(&vec![(0.0, 1.0); dim]).unwrap()
}

fn grid(side: i64) -> Space {
    Space::new(vec![Parameter::integer("a", 1, side), Parameter::integer("b", 1, side)]).unwrap()
}

fn bowl(x: &[f64]) -> f64 {
    (x[0] - 0.62).powi(2) + 2.0 * (x[1] - 0.35).powi(2)
}

fn run(optimizer: Optimizer, count: usize, function: impl FnMut(&[f64]) -> f64) -> Optimizer {
    run_in_batches(optimizer, count, 1, function)
}

fn least(optimizer: &Optimizer) -> f64 {
    optimizer.best().unwrap().1
}

fn stepped(dim: usize) -> Space {
    Space::new((0..dim).map(|j| Parameter::real(format!("x{j}"), 0.0, 1.0).step(0.01)).collect()).unwrap()
}

/// Minus a yield that peaks at 80.
fn hill(x: &[f64]) -> f64 {
    -80.0 * (-2.5 * bo_core::squared_distance(x, &[0.4, 0.66, 0.58])).exp()
}

fn noisy(function: impl Fn(&[f64]) -> f64, std: f64, seed: u64) -> impl FnMut(&[f64]) -> f64 {
    let mut rng = Seed::new(seed).derive("noise").rng();
    move |x| function(x) + std * rng.sample::<f64, _>(StandardNormal)
}

fn run_in_batches(
    mut optimizer: Optimizer,
    count: usize,
    batch: usize,
    mut function: impl FnMut(&[f64]) -> f64,
) -> Optimizer {
    for _ in 0..count / batch {
        for trial in optimizer.ask_trials(batch).unwrap() {
            optimizer.tell_trial(trial.id, function(&trial.point)).unwrap();
        }
    }
    optimizer
}

/// The default strategy, told the results of a Latin hypercube.
fn surveyed(space: Space, count: usize, seed: u64, mut function: impl FnMut(&[f64]) -> f64) -> Optimizer {
    let design =
        Design::LatinHypercube.generate(&space, count, &Points::new(space.dim()), Seed::new(seed)).unwrap();
    let mut optimizer = Optimizer::new(space.clone());
    for point in design.iter().map(|unit| space.decode(unit)) {
        optimizer.tell(&point, function(&point)).unwrap();
    }
    optimizer
}
