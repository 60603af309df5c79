//! Building and evaluating test problems.

use bo_core::{Objective, Seed};
use bo_testfns::by_name;
use criterion::{Criterion, criterion_group, criterion_main};
use std::hint::black_box;

fn build(criterion: &mut Criterion) {
    for name in ["wildcat-low-2d", "wildcat-high-2d", "wildcat-low-3d", "wildcat-high-3d"] {
        let mut seed = Seed::new(0);
        criterion.bench_function(&format!("testfns/build/{name}"), |bencher| {
            bencher.iter(|| {
                seed = seed.index(1);
                by_name(name, seed).unwrap()
            });
        });
    }
}

fn evaluate(criterion: &mut Criterion) {
    let seed = Seed::new(0);
    for name in ["wildcat-high-2d", "wildcat-high-3d", "hartmann-6d", "rastrigin-100d+shift+noise=1"] {
        let problem = by_name(name, seed).unwrap();
        let point = problem.space().decode(&problem.space().sample(&mut seed.rng()));
        criterion.bench_function(&format!("testfns/evaluate/{name}"), |bencher| {
            bencher.iter(|| problem.evaluate(black_box(&point), seed));
        });
    }
}

criterion_group!(benches, build, evaluate);
criterion_main!(benches);
