//! How often 95% intervals hold the truth, and whether a small expected gain means that a run may stop.

use crate::functions::{self, Function, extend};
use crate::{mean, median, on_seeds, percent, quantile};
use bo_optimizer::{Belief, Design, Optimizer, Points, Seed};

const NOISES: [f64; 3] = [0.0, 0.03, 0.15];
/// Rows, the size of a batch, and seeds.
const SIZES: [(usize, usize, u64); 4] = [(15, 1, 10), (30, 3, 10), (60, 4, 6), (200, 10, 3)];

/// A belief beside the truth.
#[derive(Clone, Copy)]
struct Check {
    belief: Belief,
    truth: f64,
}

impl Check {
    fn holds(&self) -> bool {
        self.belief.holds(self.truth)
    }

    /// The factor on the interval's arm at which it would just hold.
    fn needs(&self) -> f64 {
        let Belief { mean, low, high, .. } = self.belief;
        let arm = if self.truth > mean { high - mean } else { mean - low };
        if self.truth == mean { 0.0 } else { (self.truth - mean).abs() / arm }
    }
}

struct Case {
    name: &'static str,
    noise: f64,
    rows: usize,
    /// After a campaign.
    recommended: Check,
    predicted_best: Check,
    random: Vec<Check>,
    /// After a Latin hypercube.
    screened_best: Check,
    screened_random: Vec<Check>,
    /// The stated noise, as a share of the span.
    stated_noise: f64,
    regret: f64,
    width: f64,
}

fn case(function: &Function, noise: f64, rows: usize, batch: usize, seed: Seed) -> Case {
    let asked = function.design(Design::Random, 40, seed.derive("asked"));
    let checks = |optimizer: &Optimizer| {
        let model = optimizer.model().unwrap();
        let leaders = [&optimizer.history().trials[model.best_trial()].point, &model.optimum().unwrap().0];
        let mut points = Points::from_rows(asked.dim(), leaders).unwrap();
        points.extend(&asked);
        let beliefs = model.predict(&points).unwrap();
        let check = |(point, belief)| Check { belief, truth: (function.truth)(point) };
        (points.iter().zip(beliefs).map(check).collect::<Vec<_>>(), model.noise())
    };
    let (campaign, stated_noise) = checks(&function.campaign(rows, batch, noise, seed));
    let (screen, _) = checks(&function.screen(rows, noise, seed));
    Case {
        name: function.name,
        noise,
        rows,
        recommended: campaign[0],
        predicted_best: campaign[1],
        random: campaign[2..].to_vec(),
        screened_best: screen[1],
        screened_random: screen[2..].to_vec(),
        stated_noise: stated_noise / function.span,
        regret: (campaign[1].truth - function.least).max(0.0) / function.span,
        width: (campaign[1].belief.high - campaign[1].belief.low) / function.span,
    }
}

pub fn coverage() {
    let functions = functions::all();
    let mut cases = Vec::new();
    for function in &functions {
        for noise in NOISES {
            for (rows, batch, seeds) in SIZES {
                let purpose = format!("{} {noise} {rows}", function.name);
                cases.extend(on_seeds(&purpose, seeds, |seed| case(function, noise, rows, batch, seed)));
            }
        }
    }
    println!("Percent held, and in brackets the factor on the widths that would hold 95%.");
    println!("{:22}{:^42}|{:^28}|", "", "after a campaign", "after a Latin hypercube");
    let columns =
        ["row to use", "best", "random", "best", "random"].map(|title| format!("{title:>14}")).concat();
    println!("{:22}{columns}  too hopeful  noise  regret  width", "");
    let line = |label: String, is_in: &dyn Fn(&Case) -> bool| {
        print_line(&label, &cases.iter().filter(|case| is_in(case)).collect::<Vec<_>>());
    };
    for noise in NOISES {
        for (rows, ..) in SIZES {
            line(format!("noise {noise}, {rows} rows"), &|case| case.noise == noise && case.rows == rows);
        }
    }
    functions.iter().for_each(|function| line(function.name.into(), &|case| case.name == function.name));
    NOISES.into_iter().for_each(|noise| line(format!("noise {noise}"), &|case| case.noise == noise));
    SIZES.into_iter().for_each(|(rows, ..)| line(format!("{rows} rows"), &|case| case.rows == rows));
    line("all".into(), &|_| true);
}

fn print_line(label: &str, cases: &[&Case]) {
    let cell = |checks: &dyn Fn(&Case) -> &[Check]| {
        let checks: Vec<_> = cases.iter().flat_map(|case| checks(case)).collect();
        let needed = quantile(checks.iter().map(|check| check.needs()), 0.95);
        format!("{:>7.1} ({:4.2})", percent(checks.iter().map(|check| check.holds())), needed)
    };
    println!(
        "{label:22}{}{}{}{}{}{:>13.1}{:>7.3}{:>8.4}{:>7.3}",
        cell(&|case| std::slice::from_ref(&case.recommended)),
        cell(&|case| std::slice::from_ref(&case.predicted_best)),
        cell(&|case| &case.random),
        cell(&|case| std::slice::from_ref(&case.screened_best)),
        cell(&|case| &case.screened_random),
        percent(cases.iter().map(|case| case.predicted_best.truth > case.predicted_best.belief.high)),
        median(cases.iter().map(|case| case.stated_noise)),
        mean(cases.iter().map(|case| case.regret)),
        median(cases.iter().map(|case| case.width)),
    );
}

/// Campaigns of 20 rows go on to 60, whatever their expected gain.
pub fn stopping() {
    let run = |function: &Function, noise: f64, seed: Seed| {
        let mut optimizer = function.campaign(20, 2, noise, seed).budget(60);
        let gain = optimizer.model().unwrap().expected_gain().unwrap();
        let before = (function.truth)(&optimizer.recommend().unwrap());
        extend(&mut optimizer, 60, 2, function.measurer(noise, seed.derive("later")));
        let after = (function.truth)(&optimizer.recommend().unwrap());
        (gain / function.span, (before - after) / function.span)
    };
    let mut gains = Vec::new();
    for function in &functions::all() {
        for noise in NOISES {
            gains.extend(on_seeds(function.name, 10, |seed| run(function, noise, seed)));
        }
    }
    for limit in [0.001, 0.01, 0.02] {
        let told: Vec<f64> =
            gains.iter().filter(|(expected, _)| *expected < limit).map(|(_, real)| *real).collect();
        let wrong = told.iter().filter(|&&real| real > 0.05).count();
        println!("Expected gain under {limit} of the span: {wrong} of {} then gained over 0.05.", told.len());
    }
}
