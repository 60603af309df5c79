//! Whether the recommended trial truly meets the limits, when every output has noise.

use crate::problems::Problem;
use crate::regret::Reference;
use bo_core::{Outcome, Seed};
use bo_optimizer::Optimizer;
use rand::RngExt;
use rand_distr::StandardNormal;
use rayon::prelude::*;

/// The noise's standard deviation, as a share of the range between an output's quartiles.
const NOISE: f64 = 0.05;
const BATCH: usize = 2;

pub fn report(problems: &[Problem], seeds: u64) {
    println!("{:20} recommended  acceptable  regret", "noise");
    let rows: Vec<[f64; 3]> = problems.par_iter().map(|problem| measure(problem, seeds)).collect();
    let mean = std::array::from_fn(|i| rows.iter().map(|row| row[i]).sum::<f64>() / rows.len() as f64);
    let names = problems.iter().map(|problem| &*problem.name).chain(["mean"]);
    for (name, [recommended, acceptable, regret]) in names.zip(rows.into_iter().chain([mean])) {
        println!("{name:20} {recommended:11.3}  {acceptable:10.3}  {regret:6.3}");
    }
}

/// The shares of runs that recommend a trial, and one that truly meets the limits, and its mean regret.
fn measure(problem: &Problem, seeds: u64) -> [f64; 3] {
    let reference = Reference::new(problem);
    let deviations = deviations(problem);
    let mut sums = [0.0; 3];
    for seed in 0..seeds {
        let truth =
            recommend(problem, &deviations, seed).map(|point| Outcome::from((problem.function)(&point)));
        sums[0] += f64::from(truth.is_some());
        sums[1] += f64::from(truth.as_ref().is_some_and(|truth| problem.outputs.is_acceptable(truth)));
        sums[2] += reference.regret(problem, &[truth.unwrap_or(Outcome::Failed)]);
    }
    sums.map(|sum| sum / seeds as f64)
}

fn deviations(problem: &Problem) -> Vec<f64> {
    let mut rng = Seed::new(0).rng();
    let mut draw = |_| (problem.function)(&problem.space.decode(&problem.space.sample(&mut rng)));
    let mut sample: Vec<Vec<f64>> = (0..400).map(&mut draw).collect();
    let deviation = |i: usize| {
        sample.sort_by(|a, b| a[i].total_cmp(&b[i]));
        NOISE * (sample[300][i] - sample[100][i])
    };
    (0..problem.outputs.as_slice().len()).map(deviation).collect()
}

fn recommend(problem: &Problem, deviations: &[f64], seed: u64) -> Option<Vec<f64>> {
    let optimizer = Optimizer::new(problem.space.clone()).outputs(problem.outputs.clone());
    let mut optimizer = optimizer.seed(seed).budget(problem.budget);
    let mut rng = Seed::new(seed).derive("noise").rng();
    while optimizer.history().len() < problem.budget {
        for trial in optimizer.ask_trials(BATCH).unwrap() {
            let noisy =
                |(value, deviation): (f64, &f64)| value + deviation * rng.sample::<f64, _>(StandardNormal);
            let values: Vec<f64> =
                (problem.function)(&trial.point).into_iter().zip(deviations).map(noisy).collect();
            optimizer.tell_trial(trial.id, values).unwrap();
        }
    }
    optimizer.recommend().ok()
}
