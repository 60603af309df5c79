//! Each design at a usual size and at a large one. Ids end in points × dimensions.

use bo_core::{Points, Seed, Space};
use bo_design::Design;
use criterion::{BenchmarkId, Criterion, criterion_group, criterion_main};
use std::time::Duration;

fn designs(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("design");
    for (name, design, large) in [
        ("random", Design::Random, 100_000),
        ("latin-hypercube", Design::LatinHypercube, 100_000),
        ("sobol", Design::Sobol, 100_000),
        ("maximin", Design::MaximinLatinHypercube, 1000),
        ("clustered", Design::CLUSTERED, 1000),
        ("dpp-percentile", Design::dpp_percentile(95.0), 100),
        ("k-dpp", Design::KDpp, 200),
    ] {
        for (count, dim) in [(12, 5), (large, 20)] {
            let (space, existing) = (Space::from_bounds(&vec![(0.0, 1.0); dim]).unwrap(), Points::new(dim));
            group.bench_function(BenchmarkId::new(name, format!("{count}x{dim}")), |bencher| {
                bencher.iter(|| design.generate(&space, count, &existing, Seed::new(0)).unwrap());
            });
        }
    }
    group.finish();
}

criterion_group! {
    name = benches;
    config = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_secs(1));
    targets = designs
}
criterion_main!(benches);
