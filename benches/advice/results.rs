//! When a replicate is asked for, and which results are taken for strays.

use crate::functions::{self, Function};
use crate::{on_seeds, percent};
use bo_core::PointSet;
use bo_optimizer::{Optimizer, Seed};

pub fn replicates() {
    println!("Percent of campaigns of 30 rows with a replicate, one by one and in batches of 4.");
    println!("{:16}{:>16}{:>16}{:>16}", "noise", 0, 0.03, 0.15);
    for function in &functions::all() {
        let cell = |noise: f64| {
            let [single, batch] = [1, 4].map(|batch| {
                percent(on_seeds(function.name, 20, |seed| {
                    let mut seen = PointSet::default();
                    !function
                        .campaign(30, batch, noise, seed)
                        .history()
                        .points()
                        .all(|point| seen.insert(point))
                }))
            });
            format!("{single:>10.0}{batch:>6.0}")
        };
        let kind = if function.is_smooth { "  smooth" } else { "" };
        println!("{:16}{}{kind}", function.name, [0.0, 0.03, 0.15].map(cell).concat());
    }
}

/// The trial that is spoilt, by its share of the way down the ranking, and its result from the least and the span.
type Spoiler = (&'static str, f64, fn(f64, f64) -> f64);

pub fn strays() {
    let spoilers: [Spoiler; 4] = [
        ("spilt", 0.1, |least, span| least + 1.1 * span),
        ("9999", 0.5, |least, span| least + 100.0 * span),
        ("too good", 0.8, |least, span| least - 0.3 * span),
        ("-9999", 0.5, |least, span| least - 100.0 * span),
    ];
    println!(
        "Percent of sheets of 30 rows whose stray is named, and no other row; then of honest sheets with a row named."
    );
    let titles = spoilers.map(|(name, ..)| name).into_iter().chain(["screen", "campaign"]);
    println!("{:16}{}", "", titles.map(|title| format!("{title:>10}")).collect::<String>());
    for function in &functions::all() {
        let share = |holds: &(dyn Fn(f64, Seed) -> bool + Sync)| {
            let cases = [0.0, 0.03].map(|noise| on_seeds(function.name, 15, |seed| holds(noise, seed)));
            format!("{:>10.0}", percent(cases.concat()))
        };
        let names_any = |optimizer: Optimizer| !optimizer.model().unwrap().objective().strays().is_empty();
        println!(
            "{:16}{}{}{}",
            function.name,
            spoilers.map(|spoiler| share(&|noise, seed| is_named(function, spoiler, noise, seed))).concat(),
            share(&|noise, seed| names_any(function.screen(30, noise, seed))),
            share(&|noise, seed| names_any(function.campaign(30, 2, noise, seed))),
        );
    }
}

fn is_named(function: &Function, (_, rank, result): Spoiler, noise: f64, seed: Seed) -> bool {
    let honest = function.screen(30, noise, seed);
    let history = honest.history();
    let ranked = bo_core::Outputs::from(bo_core::Goal::Minimize).ranked(history);
    let spoilt = ranked[(rank * history.len() as f64) as usize];
    let mut optimizer = Optimizer::new(function.space.clone());
    for (i, (point, value)) in history.results().enumerate() {
        optimizer
            .tell(point, if i == spoilt { result(function.least, function.span) } else { value })
            .unwrap();
    }
    optimizer.model().unwrap().objective().strays() == [spoilt]
}
