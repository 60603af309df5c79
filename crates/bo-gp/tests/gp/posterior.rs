use crate::{assert_close, assert_slope, data, models, points, truth};
use bo_gp::acquisition::{Acquisition, Improvement};
use bo_gp::{Correlation, Data, Gp, Hyperparameters, Kernel, Points, Seed, Sensitivity};
use std::sync::Arc;

#[test]
fn the_likelihood_gradient_matches_finite_differences() {
    // The larger size takes the blocked, threaded path.
    for (n, model) in
        models().map(|model| (23, model)).chain(models().skip(2).take(1).map(|model| (401, model)))
    {
        let data = data(points(n, 1));
        let gradient = Gp::new(model.clone(), data.clone()).unwrap().log_likelihood_gradient().unwrap();
        assert_eq!(gradient.len(), 8);
        for (i, slope) in gradient.into_iter().enumerate() {
            assert_slope(slope, |step| {
                let mut moved = model.clone();
                let scales = moved
                    .terms
                    .iter_mut()
                    .flat_map(|t| [&mut t.outputscale].into_iter().chain(&mut t.lengthscales));
                match scales.chain([&mut moved.noise]).nth(i) {
                    Some(scale) => *scale *= step.exp(),
                    None => moved.mean += step,
                }
                Gp::new(moved, data.clone()).unwrap().log_likelihood()
            });
        }
    }
}

#[test]
fn the_gradient_of_an_acquisition_matches_finite_differences() {
    let score = |prediction| Improvement::EXPECTED.of(prediction, 0.5);
    for model in models() {
        let gp = Gp::new(model, data(points(18, 2))).unwrap();
        for point in &points(4, 3) {
            let at = |j: usize, step: f64| {
                let mut moved = point.to_vec();
                moved[j] += step;
                score(gp.predict(&Points::from_flat(3, moved).unwrap()).unwrap()[0])[0]
            };
            let mut gradient = [f64::NAN; 3];
            assert_close(gp.differentiate(point, &mut gradient, score).unwrap(), at(0, 0.0), 1e-8);
            (0..2).for_each(|j| assert_slope(gradient[j], |step| at(j, step)));
            assert_eq!(gradient[2], 0.0);
        }
    }
}

#[test]
fn adding_points_equals_starting_over() {
    let (all, probes) = (points(14, 4), points(5, 5));
    let noise: Vec<f64> = (0..14).map(|i| if i < 6 { 0.0 } else { 0.01 * f64::from(i) }).collect();
    for model in models() {
        let mut grown = Gp::new(model.clone(), data(all.select(0..6))).unwrap();
        (6..14).for_each(|i| grown.push(&all[i], truth(&all[i]), noise[i]).unwrap());
        let whole = Gp::new(model, data(all.clone()).with_noise(noise.clone()).unwrap()).unwrap();
        assert_close(grown.log_likelihood(), whole.log_likelihood(), 1e-10);
        for (a, b) in grown.predict(&probes).unwrap().into_iter().zip(whole.predict(&probes).unwrap()) {
            assert_close(a.mean, b.mean, 1e-9);
            assert_close(a.variance, b.variance, 1e-9);
        }
    }
}

#[test]
fn leave_one_out_equals_leaving_one_out() {
    let model = models().nth(2).unwrap();
    for n in [11, 390] {
        let all = points(n, 6);
        let shortcut = Gp::new(model.clone(), data(all.clone())).unwrap().leave_one_out();
        for i in [0, n / 2, n - 1] {
            let others = Gp::new(model.clone(), data(all.select((0..n).filter(|&j| j != i)))).unwrap();
            let direct = others.predict(&all.select([i])).unwrap()[0];
            assert_close(shortcut[i].mean, direct.mean, 1e-8);
            assert_close(shortcut[i].variance, direct.variance + model.noise, 1e-8);
        }
    }
}

#[test]
fn the_joint_posterior_agrees_with_conditioning_and_with_its_samples() {
    let gp = Gp::new(models().nth(1).unwrap(), data(points(9, 7))).unwrap();
    let probes = Points::from_rows(3, [[0.1, 0.9, 1.0], [0.2, 0.8, 1.0], [0.1, 0.9, 1.0]]).unwrap();
    let (mean, covariance) = gp.joint(&probes).unwrap();

    // One more observation, 1 above its mean, moves another mean by covariance / (variance + noise).
    let mut told = gp.clone();
    told.push(&probes[0], mean[0] + 1.0, 0.0).unwrap();
    assert_close(
        told.predict(&probes).unwrap()[1].mean - mean[1],
        covariance[(0, 1)] / (covariance[(0, 0)] + 0.01),
        1e-9,
    );

    let draws = gp.sample(&probes, 40_000, Seed::new(0)).unwrap();
    let centred = |i: usize| draws.row(i).add_scalar(-mean[i]);
    assert!(centred(0).mean().abs() < 0.02 * covariance[(0, 0)].sqrt());
    for (i, j) in [(0, 0), (0, 1), (1, 1), (0, 2)] {
        assert_close(centred(i).dot(&centred(j)) / 40_000.0, covariance[(i, j)], 0.04);
    }
}

#[test]
fn a_custom_kernel_works_like_a_built_in_one() {
    #[derive(Debug)]
    struct Gaussian;
    impl Correlation for Gaussian {
        fn at(&self, s: f64) -> (f64, f64) {
            ((-s / 2.0).exp(), -(-s / 2.0).exp() / 2.0)
        }
    }
    let [custom, built_in] = [Kernel::Custom(Arc::new(Gaussian)), Kernel::Rbf].map(|kernel| {
        let gp = Gp::new(Hyperparameters::new(kernel, 1.0, vec![0.5], 0.1), data(points(10, 8))).unwrap();
        gp.log_likelihood_gradient().unwrap()[1]
    });
    assert_close(custom, built_in, 1e-12);
}

#[test]
fn a_gp_survives_serialisation() {
    for model in models() {
        let gp = Gp::new(model, data(points(7, 9))).unwrap();
        let back: Gp = serde_json::from_str(&serde_json::to_string(&gp).unwrap()).unwrap();
        assert_eq!(back.predict(&points(3, 10)), gp.predict(&points(3, 10)));
    }
}

#[test]
fn sensitivity_to_inputs_and_outputs_matches_finite_differences() {
    for (n, model) in models().map(|model| (14, model)).chain(models().take(1).map(|model| (140, model))) {
        let original = data(points(n, 11));
        let found = Sensitivity::new(&model, &original).unwrap();
        for i in [0, 5, n - 1] {
            let moved = |dx: f64, dy: f64| {
                let (mut x, mut y) = (original.x().clone(), original.y().to_vec());
                x.iter_mut().nth(i).unwrap()[1] += dx;
                y[i] += dy;
                let data = Data::new(x, y).unwrap().with_categorical(vec![false, false, true]).unwrap();
                Sensitivity::new(&model, &data).unwrap().log_likelihood
            };
            assert_slope(found.by_inputs[i][1], |step| moved(step, 0.0));
            assert_slope(found.by_outputs[i], |step| moved(0.0, step));
        }
    }
}
