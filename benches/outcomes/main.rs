//! Regret with limits and with several objectives, over random search's.
//!
//! `cargo bench --bench outcomes -- [limits|fronts|noise|speed] [SEEDS]`

mod noise;
mod problems;
mod regret;
mod speed;

use bo_core::Outcome;
use bo_optimizer::{Auto, Design, Optimizer, Strategy};
use problems::Problem;
use rayon::prelude::*;
use regret::Reference;
use std::time::Instant;

/// Precision beyond this share of random search's regret earns nothing.
const FLOOR: f64 = 0.01;

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    let seeds = arguments.iter().find_map(|word| word.parse().ok()).unwrap_or(20);
    let suites = [("limits", problems::limits()), ("fronts", problems::fronts())];
    let is_named = |name: &str| arguments.iter().any(|word| word == name);
    let are_all = !["limits", "fronts", "noise", "speed"].into_iter().any(is_named);
    if are_all || is_named("speed") {
        speed::report();
    }
    if are_all || is_named("noise") {
        noise::report(&suites[0].1, seeds);
    }
    for (name, problems) in suites.iter().filter(|(name, _)| are_all || is_named(name)) {
        println!("{name:20} on the way  at the end  ms a run");
        let rows: Vec<[f64; 3]> = problems.par_iter().map(|problem| measure(problem, seeds)).collect();
        let mean = std::array::from_fn(|i| {
            (rows.iter().map(|row| row[i].ln()).sum::<f64>() / rows.len() as f64).exp()
        });
        let names = problems.iter().map(|problem| &*problem.name).chain(["geometric mean"]);
        for (name, [way, end, time]) in names.zip(rows.into_iter().chain([mean])) {
            println!("{name:20} {way:10.3}  {end:10.3}  {time:8.0}");
        }
    }
}

fn measure(problem: &Problem, seeds: u64) -> [f64; 3] {
    let reference = Reference::new(problem);
    let random = mean_regrets(problem, &reference, 200, || Design::Random);
    let start = Instant::now();
    let ours = mean_regrets(problem, &reference, seeds, Auto::default);
    let milliseconds = 1e3 * start.elapsed().as_secs_f64() / seeds as f64;
    [(ours[0] / random[0]).max(FLOOR), (ours[1] / random[1]).max(FLOOR), milliseconds]
}

/// The mean regret at 20%, 30%, … 100% of the budget, and that at its end.
fn mean_regrets<S: Strategy + 'static>(
    problem: &Problem,
    reference: &Reference,
    seeds: u64,
    strategy: fn() -> S,
) -> [f64; 2] {
    let mut sums = [0.0; 2];
    for seed in 0..seeds {
        let outcomes = run(problem, strategy(), seed);
        let regret = |tenths: usize| reference.regret(problem, &outcomes[..problem.budget * tenths / 10]);
        sums[0] += (2..=10).map(regret).sum::<f64>() / 9.0;
        sums[1] += regret(10);
    }
    sums.map(|sum| sum / seeds as f64)
}

fn run(problem: &Problem, strategy: impl Strategy + 'static, seed: u64) -> Vec<Outcome> {
    let optimizer = Optimizer::new(problem.space.clone()).outputs(problem.outputs.clone());
    let mut optimizer = optimizer.seed(seed).budget(problem.budget).strategy(strategy);
    while optimizer.history().len() < problem.budget {
        for trial in optimizer.ask_trials(problem.batch).unwrap() {
            optimizer.tell_trial(trial.id, (problem.function)(&trial.point)).unwrap();
        }
    }
    optimizer.history().trials.iter().map(|trial| trial.outcome.clone()).collect()
}
