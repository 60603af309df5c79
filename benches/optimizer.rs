//! Whole runs and single suggestions. `run/standard` is the work that `comparison.speed` gives egobox.

use bo_core::Objective;
use bo_optimizer::acquisition::Improvement;
use bo_optimizer::*;
use criterion::{Criterion, SamplingMode, criterion_group, criterion_main};

fn run(mut optimizer: Optimizer, problem: &dyn Objective, count: usize) -> Optimizer {
    for _ in 0..count {
        let point = optimizer.ask().unwrap();
        optimizer.tell(&point, problem.evaluate(&point, Seed::default())).unwrap();
    }
    optimizer
}

/// 10 random points and 100 model-based ones on 2-D Rastrigin, with another seed at each iteration.
fn runs(c: &mut Criterion) {
    let problem = bo_testfns::by_name("rastrigin-2d", Seed::default()).unwrap();
    let steps: [(_, fn() -> ModelStep); 4] = [
        ("standard", || Protocol::Standard.step()),
        ("published", || Protocol::Published.step()),
        ("evolution", || ModelStep::new(GpSurrogate::default(), Improvement::EXPECTED, Evolution::default())),
        ("forest", || ModelStep::new(Forest::default(), Improvement::EXPECTED, MultiStart::default())),
    ];
    let mut seeds = 0..;
    let mut fresh = || Optimizer::new(problem.space().clone()).seed(seeds.next().unwrap()).budget(110);
    let mut group = c.benchmark_group("run");
    group.sample_size(20).sampling_mode(SamplingMode::Flat);
    for (name, step) in steps {
        let schedule =
            || Schedule::new().stage(Length::Count(10), Design::Random).stage(Length::Rest, step());
        group.bench_function(name, |b| b.iter(|| run(fresh().strategy(schedule()), &problem, 110)));
    }
    group.bench_function("default", |b| b.iter(|| run(fresh(), &problem, 110)));
}

/// The default strategy, starting from a history that it has not seen.
fn suggestions(c: &mut Criterion) {
    let mut group = c.benchmark_group("suggest");
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    for (rows, dim, count) in [(50, 5, 1), (50, 5, 50), (1000, 20, 1), (10_000, 100, 1)] {
        let problem = bo_testfns::by_name(&format!("rosenbrock-{dim}d"), Seed::default()).unwrap();
        let earlier = run(Optimizer::new(problem.space().clone()).strategy(Design::Random), &problem, rows);
        group.bench_function(format!("{rows}_rows/{dim}d/batch_{count}"), |b| {
            b.iter(|| {
                let mut optimizer = Optimizer::new(problem.space().clone());
                earlier.history().results().for_each(|(point, value)| optimizer.tell(point, value).unwrap());
                optimizer.ask_batch(count).unwrap()
            });
        });
    }
}

criterion_group!(benches, runs, suggestions);
criterion_main!(benches);
