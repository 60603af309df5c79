//! Runs each feature once on small and on large inputs, to show gaps that the criterion benchmarks do not cover.
//!
//! Each case has a process of its own, so that its peak memory is its own. An argument selects cases by name.

use bo_core::Trial;
use bo_gp::{Data, Fit, Kernel};
use bo_optimizer::acquisition::*;
use bo_optimizer::*;
use rand::RngExt;
use std::process::Command;
use std::time::{Duration, Instant};

/// A name, and a function that prepares its input and times its work.
type Case = (String, Box<dyn Fn() -> Duration>);

fn timed<T>(work: impl FnOnce() -> T) -> Duration {
    let start = Instant::now();
    std::hint::black_box(work());
    start.elapsed()
}

fn reals(dim: usize) -> Vec<Parameter> {
    (0..dim).map(|j| Parameter::real(format!("x{j}"), 0.0, 1.0)).collect()
}

fn space(kind: &str, dim: usize) -> Space {
    let mut parameters = reals(dim);
    for (j, parameter) in parameters.iter_mut().enumerate() {
        match kind {
            "choices" if j % 2 == 0 => {
                *parameter = Parameter::choice(format!("x{j}"), (0..200).map(|label| label.to_string()));
            }
            "integers" => *parameter = Parameter::integer(format!("x{j}"), 0, 15),
            _ => (),
        }
    }
    let sum = Constraint::sum((0..dim).map(|j| (format!("x{j}"), 1.0))).equals(1.0);
    Space::new(parameters).unwrap().constrained(Vec::from_iter((kind == "mixture").then_some(sum))).unwrap()
}

fn response(unit: &[f64]) -> f64 {
    let waves = unit.iter().zip(1..).map(|(x, j)| ((x - 0.3).powi(2) + 0.1 * (7.0 * x).sin()) / f64::from(j));
    waves.sum::<f64>() + unit[0] * unit[unit.len() - 1]
}

/// An optimiser that has been told `rows` random trials.
fn told(kind: &str, rows: usize, dim: usize) -> Optimizer {
    let (space, mut rng) = (space(kind, dim), Seed::new(7).rng());
    let (mut optimizer, first) = (Optimizer::new(space.clone()), space.sample(&mut rng));
    for row in 0..rows {
        let unit = if kind == "noise" && row < 2 { first.clone() } else { space.sample(&mut rng) };
        let value = match kind {
            "failures" if unit[0] > 0.6 => f64::NAN,
            "noise" => response(&unit) + 0.2 * rng.random::<f64>(),
            _ => response(&unit),
        };
        optimizer.add(&space.decode(&unit), value).unwrap();
    }
    optimizer
}

fn defaults(cases: &mut Vec<Case>) {
    for kind in ["reals", "noise", "failures", "integers", "choices", "mixture"] {
        for (rows, dim) in [(5, 1), (10_000, 1), (50, 5), (200, 12), (1000, 20), (200, 100), (10_000, 100)] {
            for count in [1, 50].into_iter().filter(|_| dim > 1 || ["reals", "noise"].contains(&kind)) {
                let work = move || {
                    let mut optimizer = told(kind, rows, dim);
                    timed(|| optimizer.ask_batch(count).unwrap())
                };
                cases.push((format!("default/{kind}/{rows}x{dim}/batch-{count}"), Box::new(work)));
            }
        }
        for (rows, dim) in [(50, 5), (1000, 20), (10_000, 100)] {
            let work = move || {
                let optimizer = told(kind, rows, dim);
                timed(|| optimizer.model().unwrap().optimum().unwrap())
            };
            cases.push((format!("model/{kind}/{rows}x{dim}"), Box::new(work)));
        }
    }
}

fn steps(cases: &mut Vec<Case>) {
    fn with(acquisition: impl Acquisition + 'static) -> ModelStep {
        ModelStep::new(GpSurrogate::default(), acquisition, MultiStart::default())
    }
    let steps: [(_, fn() -> ModelStep); 9] = [
        ("expected", ModelStep::default),
        ("squared", || with(Improvement { power: 2 })),
        ("log-normal", || with(LogNormalImprovement)),
        ("bound", || with(ConfidenceBound { width: 2.0 })),
        ("variance", || with(Variance)),
        ("entropy", || with(MaxValueEntropy::default())),
        ("published", || Protocol::Published.step()),
        ("evolution", || ModelStep::new(GpSurrogate::default(), Improvement::EXPECTED, Evolution::default())),
        ("forest", || ModelStep::new(Forest::default(), Improvement::EXPECTED, MultiStart::default())),
    ];
    for (name, step) in steps {
        let many = (name == "forest").then_some((10_000, 100, 1));
        for (rows, dim, count) in
            [(5, 1, 1), (50, 5, 50), (200, 100, 1), (1000, 20, 1)].into_iter().chain(many)
        {
            let work = move || {
                let mut optimizer = told("reals", rows, dim).strategy(step());
                timed(|| optimizer.ask_batch(count).unwrap())
            };
            cases.push((format!("step/{name}/{rows}x{dim}/batch-{count}"), Box::new(work)));
        }
    }
    let exhaustive = || {
        let step = ModelStep::new(GpSurrogate::default(), Improvement::EXPECTED, Exhaustive);
        let mut optimizer = told("integers", 100, 4).strategy(step);
        timed(|| optimizer.ask().unwrap())
    };
    cases.push(("step/exhaustive/100x4/65536-points".into(), Box::new(exhaustive)));
}

fn kernels(cases: &mut Vec<Case>) {
    let materns =
        [0.5, 2.5, 3.7, f64::INFINITY].map(|nu| (format!("matern-{nu}"), Kernel::matern(nu).unwrap()));
    for (name, kernel) in materns.into_iter().chain([("cubic".into(), Kernel::Polynomial { degree: 3 })]) {
        for (rows, dim) in [(5, 1), (1000, 1), (200, 100), (1000, 20)] {
            let kernel = kernel.clone();
            let work = move || {
                let optimizer = told("noise", rows, dim);
                let trials: &[Trial] = &optimizer.history().trials;
                let x = Points::from_rows(dim, trials.iter().map(|trial| &trial.point)).unwrap();
                let y = trials.iter().filter_map(|trial| trial.outcome.value()).collect();
                let data = Data::new(x.clone(), y).unwrap();
                timed(|| Fit::new([kernel.clone()]).run(data).unwrap().predict(&x).unwrap())
            };
            cases.push((format!("fit/{name}/{rows}x{dim}"), Box::new(work)));
        }
    }
}

fn designs(cases: &mut Vec<Case>) {
    for (name, design, large) in [
        ("random", Design::Random, 100_000),
        ("latin-hypercube", Design::LatinHypercube, 100_000),
        ("sobol", Design::Sobol, 100_000),
        ("maximin", Design::MaximinLatinHypercube, 2000),
        ("clustered", Design::CLUSTERED, 100_000),
        ("dpp-percentile", Design::dpp_percentile(95.0), 100),
        ("k-dpp", Design::KDpp, 200),
    ] {
        for (kind, count, dim) in [
            ("reals", 10, 2),
            ("reals", large, 1),
            ("reals", large, 100),
            ("choices", large, 6),
            ("mixture", large, 20),
        ] {
            let work = move || {
                let space = space(kind, dim);
                timed(|| design.generate(&space, count, &Points::new(dim), Seed::new(7)).unwrap())
            };
            cases.push((format!("design/{name}/{kind}/{count}x{dim}"), Box::new(work)));
        }
    }
}

/// Linux reports it.
fn peak_megabytes() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kilobytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"))?;
    Some(kilobytes.trim().parse::<u64>().ok()? / 1024)
}

fn main() {
    let mut cases = Vec::new();
    [defaults, steps, kernels, designs].iter().for_each(|add| add(&mut cases));
    let wanted = std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    if let Some((name, work)) = cases.iter().find(|(name, _)| *name == wanted) {
        let milliseconds = 1e3 * work().as_secs_f64();
        let memory = peak_megabytes().map_or(String::new(), |peak| format!("{peak:6} MB"));
        return println!("{name:48}{milliseconds:10.1} ms{memory}");
    }
    for (name, _) in cases.iter().filter(|(name, _)| name.contains(&wanted)) {
        let status = Command::new(std::env::current_exe().unwrap()).arg(name).status().unwrap();
        if !status.success() {
            println!("{name:48}{status}");
        }
    }
}
