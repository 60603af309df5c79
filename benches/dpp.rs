//! The ranked DPP beside the exact k-DPP. Set `RAYON_NUM_THREADS=1` to compare with one-core peers.

use criterion::{BenchmarkId, Criterion, criterion_group, criterion_main};
use ranked_dpp::{Band, Cloud, DMatrix, Dpp, Grid, Ranker, Rng, SeedableRng};
use std::hint::black_box;
use std::time::Duration;

const SIZES: [usize; 6] = [5, 10, 20, 40, 70, 100];

/// Every `step`-th whole number from 0 to 99, along both axes.
fn grid(step: usize) -> Grid {
    Grid::new(vec![(0..100).step_by(step).map(f64::from).collect(); 2]).unwrap()
}

/// 10,000 sets from the 100 × 100 grid.
fn ranked(criterion: &mut Criterion) {
    let (grid, band, mut rng) = (grid(1), Band::new(92.5, 95.0).unwrap(), Rng::seed_from_u64(0));
    let mut group = criterion.benchmark_group("ranked");
    for k in SIZES {
        let rank = || Ranker::new(k).gamma(1e-3).rank(&grid).unwrap();
        group.bench_function(BenchmarkId::new("construct", k), |bencher| bencher.iter(rank));
        let mut ranking = None;
        group.bench_function(BenchmarkId::new("sample", k), |bencher| {
            let ranking = ranking.get_or_insert_with(rank);
            bencher.iter(|| _ = black_box(ranking.draw(black_box(band), &mut rng).unwrap()));
        });
    }
    for k in [10, 40] {
        for (name, ranker) in [("default-gamma", Ranker::new(k)), ("small-gamma", Ranker::new(k).gamma(1e-5))]
        {
            group.bench_function(BenchmarkId::new(name, k), |bencher| {
                bencher.iter(|| ranker.rank(&grid).unwrap())
            });
        }
    }
    group.finish();
}

/// The 50 × 50 grid. Construction includes a first sample of 10.
fn kdpp(criterion: &mut Criterion) {
    const GAMMA: f64 = 1e-2;
    let (grid, mut rng) = (grid(2), Rng::seed_from_u64(0));
    let cloud = Cloud::new(&DMatrix::from_fn(2500, 2, |i, j| grid.point(i).unwrap()[j])).unwrap();
    let mut group = criterion.benchmark_group("kdpp");
    group.bench_function("construct", |bencher| {
        bencher.iter(|| Dpp::on_grid(&grid, GAMMA).unwrap().of_size(10).unwrap().sample(&mut rng));
    });
    let general = || Dpp::new(&cloud.similarity(GAMMA).unwrap()).unwrap();
    group.bench_function("general/construct", |bencher| {
        bencher.iter(|| general().of_size(10).unwrap().sample(&mut rng));
    });
    let (on_grid, mut dense) = (Dpp::on_grid(&grid, GAMMA).unwrap(), None);
    for k in SIZES {
        let sampler = on_grid.of_size(k).unwrap();
        group.bench_function(BenchmarkId::new("sample", k), |bencher| {
            bencher.iter(|| sampler.sample(&mut rng))
        });
        group.bench_function(BenchmarkId::new("general/sample", k), |bencher| {
            let sampler = dense.get_or_insert_with(general).of_size(k).unwrap();
            bencher.iter(|| sampler.sample(&mut rng));
        });
    }
    group.bench_function("greedy/100", |bencher| bencher.iter(|| cloud.greedy(100, GAMMA).unwrap()));
    group.finish();
}

criterion_group! {
    name = benches;
    config = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_secs(1));
    targets = ranked, kdpp
}
criterion_main!(benches);
