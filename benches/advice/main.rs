//! Whether what the model says is true, on functions whose truth is known.
//!
//! `cargo bench --bench advice` runs every part; `-- intervals` runs one.

mod failures;
mod functions;
mod intervals;
mod results;

use bo_optimizer::Seed;
use rayon::prelude::*;

fn main() {
    let parts: [(&str, fn()); 5] = [
        ("intervals", intervals::coverage),
        ("stopping", intervals::stopping),
        ("replicates", results::replicates),
        ("strays", results::strays),
        ("failures", failures::run),
    ];
    let chosen: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    for (name, part) in
        parts.into_iter().filter(|(name, _)| chosen.is_empty() || chosen.iter().any(|c| c == name))
    {
        println!("\n# {name}");
        part();
    }
}

/// The results of `run` on `count` seeds that are special to `purpose`.
fn on_seeds<T: Send>(purpose: &str, count: u64, run: impl Fn(Seed) -> T + Sync + Send) -> Vec<T> {
    (0..count).into_par_iter().map(|index| run(Seed::new(1).derive(purpose).index(index))).collect()
}

fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let values: Vec<f64> = values.into_iter().collect();
    values.iter().sum::<f64>() / values.len() as f64
}

fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    quantile(values, 0.5)
}

fn quantile(values: impl IntoIterator<Item = f64>, share: f64) -> f64 {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values.get((share * values.len() as f64) as usize).copied().unwrap_or(f64::NAN)
}

fn percent(cases: impl IntoIterator<Item = bool>) -> f64 {
    100.0 * mean(cases.into_iter().map(f64::from))
}
