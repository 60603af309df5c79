//! The optimiser through its public interface.

mod ask_tell;
mod auto;
mod degenerate;
mod model;
mod schedule;
mod steps;

use bo_optimizer::{Optimizer, Parameter, Space};

fn cube(dim: usize) -> Space {
    Space::from_bounds(&vec![(0.0, 1.0); dim]).unwrap()
}

fn grid(side: i64) -> Space {
    Space::new(vec![Parameter::integer("a", 1, side), Parameter::integer("b", 1, side)]).unwrap()
}

fn bowl(x: &[f64]) -> f64 {
    (x[0] - 0.62).powi(2) + 2.0 * (x[1] - 0.35).powi(2)
}

fn run(mut optimizer: Optimizer, count: usize, mut function: impl FnMut(&[f64]) -> f64) -> Optimizer {
    for _ in 0..count {
        let point = optimizer.ask().unwrap();
        optimizer.tell(&point, function(&point)).unwrap();
    }
    optimizer
}

fn least(optimizer: &Optimizer) -> f64 {
    optimizer.best().unwrap().1
}
