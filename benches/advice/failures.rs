//! How many trials fail, and how near the search comes to an optimum on the failing edge.

use crate::functions::{cube, extend, to};
use crate::{mean, median, on_seeds, percent, quantile};
use bo_optimizer::{Optimizer, Parameter, Seed, Space};
use rand::RngExt;
use rand_distr::StandardNormal;

struct Problem {
    name: &'static str,
    space: Space,
    loss: fn(&[f64]) -> f64,
    fails: fn(&[f64]) -> bool,
    least: f64,
    accident_rate: f64,
}

fn problems() -> Vec<Problem> {
    let new = |name, space, loss: fn(&[f64]) -> f64, fails: fn(&[f64]) -> bool, least| Problem {
        name,
        space,
        loss,
        fails,
        least,
        accident_rate: 0.0,
    };
    let mixed = [cube(2).parameters(), &[Parameter::choice("c", ["a", "b", "c", "d"])]].concat();
    vec![
        new("flat edge", cube(2), |x| (x[1] - 0.4).powi(2) - x[0], |x| x[0] > 0.7, -0.7),
        new("arc", cube(2), |x| -x[0] - x[1], |x| to(x, &[0.0; 2]) > 0.81, -0.9 * 2f64.sqrt()),
        new("hyperbola", cube(2), |x| x[0] + x[1], |x| x[0] * x[1] < 0.12, 2.0 * 0.12f64.sqrt()),
        new("hole", cube(2), |x| to(x, &[0.6, 0.6]), |x| to(x, &[0.65, 0.6]) < 0.0625, 0.04),
        new("wavy edge", cube(2), |x| -x[1], |x| x[1] > 0.6 + 0.15 * (7.0 * x[0]).sin(), -0.75),
        new("ball", cube(4), |x| -x.iter().sum::<f64>() / 2.0, |x| to(x, &[0.4; 4]) > 0.25, -1.3),
        new("two of six", cube(6), |x| to(x, &[0.8, 0.8, 0.3, 0.6, 0.4, 0.5]), |x| x[0] * x[1] > 0.36, 0.08),
        new(
            "bad choice",
            Space::new(mixed).unwrap(),
            |x| to(x, &[0.3, 0.7]) + 0.1 * x[2],
            |x| x[2] == 0.0,
            0.1,
        ),
        Problem {
            accident_rate: 0.2,
            ..new("20% by chance", cube(3), |x| to(x, &[0.3, 0.7, 0.6]), |_| false, 0.0)
        },
        Problem {
            accident_rate: 0.1,
            ..new(
                "arc, 10% chance",
                cube(2),
                |x| -x[0] - x[1],
                |x| to(x, &[0.0; 2]) > 0.81,
                -0.9 * 2f64.sqrt(),
            )
        },
    ]
}

pub fn run() {
    println!(
        "Campaigns of 40 rows: percent failed, the median and the ninth decile of the regret of the row to use, percent of predicted bests that fail."
    );
    println!("{:18}{:>28}{:>28}{:>28}", "", "one by one", "batches of 4", "with noise of 0.02");
    for problem in problems() {
        let cell = |(batch, noise)| {
            let runs = on_seeds(problem.name, 30, |seed| campaign(&problem, batch, noise, seed));
            format!(
                "{:>8.0}{:>8.4}{:>8.4}{:>4.0}",
                mean(runs.iter().map(|run| run.failed)),
                median(runs.iter().map(|run| run.regret)),
                quantile(runs.iter().map(|run| run.regret), 0.9),
                percent(runs.iter().map(|run| run.does_best_fail))
            )
        };
        println!("{:18}{}", problem.name, [(1, 0.0), (4, 0.0), (1, 0.02)].map(cell).concat());
    }
}

struct Run {
    failed: f64,
    regret: f64,
    does_best_fail: bool,
}

fn campaign(problem: &Problem, batch: usize, noise: f64, seed: Seed) -> Run {
    let mut optimizer = Optimizer::new(problem.space.clone()).seed(seed).budget(40);
    let mut rng = seed.derive("accidents").rng();
    extend(&mut optimizer, 40, batch, |x| {
        match (problem.fails)(x) || rng.random_bool(problem.accident_rate) {
            true => f64::NAN,
            false => (problem.loss)(x) + noise * rng.sample::<f64, _>(StandardNormal),
        }
    });
    let model = optimizer.model().unwrap();
    let trials = &optimizer.history().trials;
    Run {
        failed: percent(trials.iter().map(|trial| trial.outcome.value().is_none())),
        regret: (problem.loss)(&trials[model.best_trial()].point) - problem.least,
        does_best_fail: (problem.fails)(&model.optimum().unwrap().0),
    }
}
