//! What each part of the default strategy is worth, by a folded two-level factorial design.
//!
//! Each problem is run twice: without half of the parts, and without the other half. The halves follow the rows of a
//! Hadamard matrix, so every run informs on every part, and the other parts' effects cancel.

use crate::problem::Family;
use crate::suite::{Measure, Score, Suite};
use bo_core::Seed;
use bo_optimizer::{Auto, Part};

/// Whether the first run of a problem lacks the part at `index`.
fn is_omitted(index: usize, family: &Family, seed: u64) -> bool {
    let rows = Part::ALL.len().next_power_of_two() as u64;
    // Each pass through the matrix, and each family, has other signs for its columns.
    let sign = Seed::new(seed / rows).derive(family.name).index(index as u64).value();
    (u64::from((seed & index as u64).count_ones()) + sign % 2).is_multiple_of(2)
}

/// Prints by how much the regret rises without each part. The seeds should be a multiple of 16.
pub fn report(name: &str, suite: &Suite) {
    let [first, second] = [true, false].map(|side| {
        suite.scores(|family, _, seed| {
            let omitted = (0..Part::ALL.len()).filter(|&index| is_omitted(index, family, seed) == side);
            omitted.map(|index| Part::ALL[index]).fold(Auto::default(), Auto::without)
        })
    });
    println!("{name:20} on the way  at the end");
    for (index, part) in Part::ALL.iter().enumerate() {
        let [way, end] = [0, 1].map(|which| rise(suite, [&first, &second], index, which));
        println!("{:20} {way:>10}  {end:>10}", format!("{part:?}"));
    }
}

/// In per cent, with its standard error.
fn rise(suite: &Suite, [first, second]: [&[Vec<Score>]; 2], index: usize, which: usize) -> String {
    let levels = [first, second].map(|scores| suite.means(scores, which));
    let mut rises = Vec::new();
    for (f, family) in suite.families.iter().enumerate() {
        let unit = if suite.measure == Measure::Logarithm {
            1.0
        } else {
            levels[0][f].midpoint(levels[1][f]).max(1e-9)
        };
        for (seed, (a, b)) in (0..).zip(first[f].iter().zip(&second[f])) {
            let sign = if is_omitted(index, family, seed) { 100.0 } else { -100.0 };
            rises.push(sign * (a[which] - b[which]) / unit);
        }
    }
    let count = rises.len() as f64;
    let mean = rises.iter().sum::<f64>() / count;
    let error = rises.iter().map(|rise| (rise - mean).powi(2)).sum::<f64>().sqrt() / count;
    format!("{mean:+.0} ± {error:.0}")
}
