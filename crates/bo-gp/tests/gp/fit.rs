use crate::{assert_close, data, points, truth};
use bo_gp::{Coordinates, Data, Estimate, Fit, Gp, Hyperparameters, Kernel, Points, Prior, Seed, Units};
use rand::RngExt;
use rand_distr::StandardNormal;

fn noisy(n: usize, scale: f64) -> Data {
    let (x, mut rng) = (points(n, 1), Seed::new(2).rng());
    let y = x.iter().map(|x| scale * (truth(x) + 0.1 * rng.sample::<f64, _>(StandardNormal))).collect();
    Data::new(Points::from_flat(3, x.as_flat().iter().map(|x| x * scale).collect()).unwrap(), y).unwrap()
}

#[test]
fn a_fit_recovers_the_process_that_made_the_data() {
    let mut rng = Seed::new(3).rng();
    let x = Points::from_flat(2, (0..1000).map(|_| rng.random()).collect()).unwrap();
    let far = Data::new(Points::from_flat(2, vec![1e6, 1e6]).unwrap(), vec![0.0]).unwrap();
    let prior = Gp::new(Hyperparameters::new(Kernel::default(), 2.0, vec![0.1, 0.4], 0.0), far).unwrap();
    let draw = prior.sample(&x, 1, Seed::new(4)).unwrap();
    let gp =
        Gp::fit(x, draw.iter().map(|f| f + 0.05 * rng.sample::<f64, _>(StandardNormal)).collect()).unwrap();
    assert_close(gp.hyperparameters().terms[0].lengthscales[0], 0.1, 0.25);
    assert_close(gp.hyperparameters().terms[0].lengthscales[1], 0.4, 0.25);
    assert_close(gp.hyperparameters().noise, 0.0025, 0.25);
}

#[test]
fn a_fit_ends_where_the_likelihood_balances_the_priors() {
    for coordinates in [Coordinates::Log, Coordinates::Softplus] {
        let mut fit = Fit { units: Units::Raw, coordinates, ..Fit::default() };
        fit.descent.tolerance = 1e-12;
        fit.noise.prior = Prior::Gamma { shape: 3.0, rate: 20.0 };
        fit.terms[0].lengthscale = Estimate::free(0.5, 1e-3, 1e3).log_normal(1.0);
        fit.terms[0].pooling = Some(0.5);
        let gp = fit.run(noisy(40, 1.0)).unwrap();
        let logs: Vec<f64> =
            gp.hyperparameters().terms[0].lengthscales.iter().map(|l| (l / 0.5).ln()).collect();
        let centre = logs.iter().sum::<f64>() / 3.0;
        let pull = |log: f64| centre / 3.0 + (log - centre) / 0.25;
        let expected =
            [0.0, pull(logs[0]), pull(logs[1]), pull(logs[2]), 20.0 * gp.hyperparameters().noise - 2.0, 0.0];
        for (found, expected) in gp.log_likelihood_gradient().unwrap().into_iter().zip(expected) {
            assert!((found - expected).abs() < 1e-4, "{coordinates:?}: {found} is not {expected}");
        }
    }
}

#[test]
fn units_do_not_matter() {
    let plain = Fit::default().run(noisy(30, 1.0)).unwrap();
    for scale in [1e-40, 1e40] {
        let scaled = Fit::default().run(noisy(30, scale)).unwrap();
        assert_close(scaled.log_likelihood() + 30.0 * scale.ln(), plain.log_likelihood(), 1e-6);
    }
}

#[test]
fn warm_and_continued_fits_reach_the_cold_one() {
    let mut warm = Fit::default().warm(100);
    let last = (25..=40).map(|n| warm.run(noisy(n, 1.0)).unwrap()).last().unwrap();
    let continued = Fit::default().run_from(noisy(45, 1.0), last.hyperparameters()).unwrap();
    for (gp, n) in [(last, 40), (continued, 45)] {
        assert!(
            (gp.log_likelihood() - Fit::default().run(noisy(n, 1.0)).unwrap().log_likelihood()).abs() < 0.01
        );
    }
}

#[test]
fn fixed_estimates_stay_fixed() {
    let fit = Fit { noise: Estimate::fixed(0.3), mean: Some(7.0), units: Units::Raw, ..Fit::default() };
    let gp = fit.run(data(points(12, 5))).unwrap();
    assert_eq!((gp.hyperparameters().noise, gp.hyperparameters().mean), (0.3, 7.0));
}

#[test]
fn the_number_of_threads_does_not_matter() {
    let [one, three] = [1, 3].map(|threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            let gp = Fit::default().run(noisy(450, 1.0)).unwrap();
            (gp.log_likelihood(), gp.predict(&points(600, 6)).unwrap())
        })
    });
    assert_eq!(one, three);
}

#[test]
fn exact_polynomials_are_interpolated_closely() {
    let (x, probes, polynomial) = (points(60, 7), points(20, 8), |x: &[f64]| x[0] * x[0] + 2.0 * x[1] - x[2]);
    let gp = Gp::fit(x.clone(), x.iter().map(polynomial).collect()).unwrap();
    for (point, prediction) in probes.iter().zip(gp.predict(&probes).unwrap()) {
        assert!((prediction.mean - polynomial(point)).abs() < 2e-3, "{prediction:?}");
    }
}
