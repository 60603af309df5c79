//! The GP's hot paths. `fit_predict` is the work that `comparison.speed` gives scikit-learn and GPyTorch.

use bo_gp::acquisition::*;
use bo_gp::{Data, Gp, Hyperparameters, Kernel, Points, Prediction};
use criterion::{BenchmarkId, Criterion, SamplingMode, criterion_group, criterion_main};
use std::hint::black_box;
use std::ops::RangeInclusive;

fn points(indices: RangeInclusive<u32>) -> Points {
    Points::from_rows(
        5,
        indices.map(|i| [2.0, 3.0, 5.0, 7.0, 11.0].map(|p: f64| (f64::from(i) * p.sqrt()).fract())),
    )
    .unwrap()
}

fn observations(n: u32) -> (Points, Vec<f64>) {
    let x = points(1..=n);
    let y = x.iter().zip(1u32..).map(|(x, i)| {
        let noise = 0.2 * ((f64::from(i * i) * 13f64.sqrt()).fract() - 0.5);
        (6.0 * x[0]).sin()
            + (4.0 * x[1]).cos() * x[2]
            + 2.0 * (x[3] - 0.5).powi(2)
            + 0.5 * (3.0 * x[4]).sin()
            + noise
    });
    (x.clone(), y.collect())
}

fn fit_predict(c: &mut Criterion) {
    let (mut group, probes) = (c.benchmark_group("fit_predict"), points(10_001..=11_000));
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    for n in [100, 500, 2000] {
        let ((x, y), mut reached) = (observations(n), None);
        group.bench_function(BenchmarkId::from_parameter(n), |b| {
            b.iter(|| {
                let gp = Gp::fit(x.clone(), y.clone()).unwrap();
                reached = Some(gp.log_likelihood());
                gp.predict(&probes).unwrap()
            });
        });
        reached.inspect(|likelihood| println!("log likelihood at n = {n}: {likelihood:.3}"));
    }
}

fn kernels(c: &mut Criterion) {
    let ((x, y), probes) = (observations(110), points(1001..=1256));
    let materns =
        [0.5, 2.5, 3.7, f64::INFINITY].map(|nu| (format!("matern-{nu}"), Kernel::matern(nu).unwrap()));
    for (name, kernel) in materns.into_iter().chain([("cubic".into(), Kernel::Polynomial { degree: 3 })]) {
        let hyperparameters = Hyperparameters::new(kernel, 1.0, vec![0.5; 5], 0.01);
        let gp = Gp::new(hyperparameters, Data::new(x.clone(), y.clone()).unwrap()).unwrap();
        let mut group = c.benchmark_group(name);
        group.bench_function("likelihood_gradient", |b| b.iter(|| gp.log_likelihood_gradient().unwrap()));
        group.bench_function("predict_256", |b| b.iter(|| gp.predict(&probes).unwrap()));
        group.bench_function("differentiate", |b| {
            b.iter(|| {
                gp.differentiate(&probes[0], &mut [0.0; 5], |p| Improvement::EXPECTED.of(p, 0.0)).unwrap()
            });
        });
    }
}

fn acquisitions(c: &mut Criterion) {
    let acquisitions: [(_, Box<dyn Acquisition>); 4] = [
        ("expected", Box::new(Improvement::EXPECTED)),
        ("squared", Box::new(Improvement { power: 2 })),
        ("log_normal", Box::new(LogNormalImprovement)),
        ("entropy", Box::new(MaxValueEntropy { minima: vec![-0.5; 8] })),
    ];
    for (name, acquisition) in acquisitions {
        let score =
            |i| acquisition.of(Prediction { mean: f64::from(i) / 5.0, variance: 1.0 }, black_box(0.0))[0];
        c.bench_function(&format!("acquisition_100/{name}"), |b| b.iter(|| (0..100).map(score).sum::<f64>()));
    }
}

criterion_group!(benches, fit_predict, kernels, acquisitions);
criterion_main!(benches);
