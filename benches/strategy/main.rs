//! The default strategy on random problems of many kinds, and what each of its parts is worth.
//!
//! `cargo bench --bench strategy -- [ablation] [NAME]... [SEEDS]`, where a name is a suite's or a family's.

mod ablation;
mod problem;
mod random;
mod shapes;
mod suite;
mod tables;

use bo_optimizer::{Auto, Design, Length, ModelStep, Schedule};
use problem::{Family, Problem};
use suite::{Measure, Suite};

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let is_named = |name: &str| arguments.iter().any(|word| word == name);
    let seeds = arguments.iter().find_map(|word| word.parse().ok()).unwrap_or(32);
    let suites = [
        ("shapes", shapes::shapes(), Measure::OnTheWay),
        ("bowls", shapes::bowls(), Measure::Logarithm),
        ("tables", tables::tables(), Measure::OnTheWay),
        ("noisy", shapes::noisy(), Measure::Recommended),
    ];
    let report = |name: &str, families: Vec<Family>, measure: Measure| {
        let suite = Suite::new(families, measure, seeds);
        if is_named("ablation") { ablation::report(name, &suite) } else { compare(name, &suite) }
    };
    let mut names = suites
        .iter()
        .flat_map(|(name, families, _)| families.iter().map(|family| family.name).chain([*name]));
    let are_all = !names.any(is_named);
    for (name, families, measure) in &suites {
        if are_all || is_named(name) {
            report(name, families.clone(), *measure);
        }
        for family in families.iter().filter(|family| is_named(family.name)) {
            report(family.name, vec![*family], *measure);
        }
    }
}

/// Prints the regret on the way of the default and of the textbook loop, over random search's.
fn compare(name: &str, suite: &Suite) {
    let random = suite.means(&suite.scores(|_, _, _| Design::Random), 0);
    let classic = suite.means(&suite.scores(|family, problem, _| classic(family, problem)), 0);
    let default = suite.means(&suite.scores(|_, _, _| Auto::default()), 0);
    println!("{name:16} default  classic");
    let mut products = [1.0; 2];
    for (f, family) in suite.families.iter().enumerate() {
        let ratios = [default[f] / random[f], classic[f] / random[f]];
        println!("{:16} {:7.3}  {:7.3}", family.name, ratios[0], ratios[1]);
        products.iter_mut().zip(ratios).for_each(|(product, ratio)| *product *= ratio);
    }
    let means = products.map(|product| f64::powf(product, 1.0 / suite.families.len() as f64));
    println!("{:16} {:7.3}  {:7.3}", "geometric mean", means[0], means[1]);
}

/// Two Sobol points for each parameter, and then expected improvement.
fn classic(family: &Family, problem: &Problem) -> Schedule {
    let count = (2 * problem.space.dim()).max(5).next_multiple_of(family.batch);
    Schedule::new().stage(Length::Count(count), Design::Sobol).stage(Length::Rest, ModelStep::default())
}
