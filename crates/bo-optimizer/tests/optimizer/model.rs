use crate::{bowl, cube, hill, noisy, run, surveyed};
use bo_core::squared_distance;
use bo_optimizer::{Design, Goal, Optimizer, Parameter, Points, Seed, Space};
use rand::RngExt;
use rand_distr::StandardNormal;

#[test]
fn the_model_speaks_the_users_units_and_is_calibrated() {
    let (mut rng, truth) = (Seed::new(0).rng(), |x: &[f64]| 5000.0 - 1000.0 * bowl(x));
    let optimizer = Optimizer::new(cube(2)).goal(Goal::Maximize).strategy(Design::Sobol);
    let optimizer = run(optimizer, 120, |x| truth(x) + 20.0 * rng.sample::<f64, _>(StandardNormal));
    let model = optimizer.model().unwrap();

    assert!((model.noise() / 20.0 - 1.0).abs() < 0.2);
    let (point, belief) = model.optimum().unwrap();
    assert!(
        squared_distance(&point, &[0.62, 0.35]) < 0.002 && (belief.mean - 5000.0).abs() < 3.0 * belief.std
    );
    let again = model.predict(&Points::from_rows(2, [&point]).unwrap()).unwrap()[0];
    assert!((again.mean - belief.mean).abs() < 1e-6);
    assert!((0.1..20.0).contains(&model.expected_gain().unwrap()));
    let errors = model.leave_one_out().into_iter().map(|(i, belief)| {
        ((optimizer.history().trials[i].outcome.value().unwrap() - belief.mean) / belief.std).powi(2)
    });
    assert!((errors.sum::<f64>() / 120.0 - 1.0).abs() < 0.25);
}

#[test]
fn a_lucky_result_is_not_recommended() {
    let mut optimizer = run(Optimizer::new(cube(2)).strategy(Design::Sobol), 40, bowl);
    for noise in [-0.3, 0.1, 0.1, 0.1] {
        optimizer.tell(&[0.2, 0.4], bowl(&[0.2, 0.4]) + noise).unwrap();
    }
    assert_eq!(optimizer.best().unwrap().0, [0.2, 0.4]);
    assert!(bowl(&optimizer.recommend().unwrap()) < 0.02);
}

#[test]
fn a_penalty_value_does_not_ruin_the_model() {
    let mut optimizer = run(Optimizer::new(cube(2)).strategy(Design::Sobol), 25, bowl);
    optimizer.tell(&[0.0, 1.0], 1e9).unwrap();
    let (point, belief) = optimizer.model().unwrap().optimum().unwrap();
    assert!(bowl(&point) < 0.02 && belief.mean.abs() < 0.05);
}

#[test]
fn a_result_outside_the_bounds_is_not_recommended() {
    let mut optimizer = run(Optimizer::new(cube(2)).strategy(Design::Sobol), 12, |x| -x[0]);
    optimizer.tell(&[1.5, 0.5], -1.5).unwrap();
    assert!(
        optimizer.recommend().unwrap()[0] <= 1.0
            && optimizer.model().unwrap().expected_gain().unwrap() > 1e-3
    );
}

#[test]
fn intervals_hold_the_truth_at_random_points() {
    for noise in [0.0, 2.0, 10.0] {
        let mut held = 0;
        for seed in 0..8 {
            let model = surveyed(cube(3), 30, seed, noisy(hill, noise, seed)).model().unwrap();
            let mut rng = Seed::new(seed).rng();
            let points = Points::from_rows(3, (0..100).map(|_| cube(3).sample(&mut rng))).unwrap();
            let beliefs = model.predict(&points).unwrap();
            held += points.iter().zip(beliefs).filter(|(x, belief)| belief.holds(hill(x))).count();
        }
        assert!((720..798).contains(&held), "{noise}: {held} of 800");
    }
}

#[test]
fn a_steep_wall_promises_no_impossible_mass() {
    let rows = [
        (0.0, 900.0),
        (1.5, 350.0),
        (3.0, 20.0),
        (4.0, 21.5),
        (6.0, 24.5),
        (8.0, 27.5),
        (10.0, 30.5),
        (12.0, 33.5),
    ];
    // So few rows leave the hyper-parameters open, and each seed draws others.
    let promise = |seed: u64| {
        let mut optimizer = Optimizer::new(Space::from_bounds(&[(0.0, 12.0)]).unwrap()).seed(seed);
        rows.iter().for_each(|&(x, mass)| optimizer.tell(&[x], mass).unwrap());
        let model = optimizer.model().unwrap();
        assert!(model.objective().strays().is_empty());
        model.optimum().unwrap().1.mean
    };
    let mut promises: Vec<f64> = (0..8).map(promise).collect();
    promises.sort_by(f64::total_cmp);
    assert!(promises[0] > 10.0 && promises[6] < 21.6, "{promises:?}");
}

#[test]
fn a_few_of_many_parameters_are_singled_out() {
    for dim in [30, 120] {
        let model = surveyed(cube(dim), 150, 0, |x| x[3] - 2.0 * x[7]).model().unwrap();
        let (optimum, belief) = model.optimum().unwrap();
        let importance = model.effects(&optimum).unwrap()[7].importance;
        assert!(
            (belief.mean + 2.0).abs() < 0.01 && (importance - 0.8).abs() < 0.05,
            "{dim}: {belief:?} {importance}"
        );
    }
}

#[test]
fn thousands_of_noisy_results_give_no_bias() {
    let truth = |x: &[f64]| 3.0 + 5.0 * (x[0] - 0.4).powi(2);
    let model = surveyed(cube(1), 4000, 0, noisy(truth, 1.0, 0)).model().unwrap();
    let (_, belief) = model.optimum().unwrap();
    assert!(
        (belief.mean - 3.0).abs() < 0.12 && (model.noise() - 1.0).abs() < 0.1,
        "{belief:?} {}",
        model.noise()
    );
}

#[test]
fn rows_far_outside_narrowed_or_fixed_bounds_still_count() {
    let truth = |x: &[f64]| x[0] / 300.0 + (x[1] - 2.0).powi(2);
    let earlier = surveyed(Space::from_bounds(&[(300.0, 900.0), (0.0, 5.0)]).unwrap(), 25, 0, truth);
    for bounds in [(600.0, 600.01), (0.0, 0.0), (450.0, 450.0)] {
        let mut optimizer = Optimizer::new(Space::from_bounds(&[bounds, (0.0, 5.0)]).unwrap());
        earlier.history().results().for_each(|(point, value)| optimizer.tell(point, value).unwrap());
        let (point, belief) = optimizer.model().unwrap().optimum().unwrap();
        assert!((point[1] - 2.0).abs() < 0.2 && (belief.mean - bounds.0 / 300.0).abs() < 0.2, "{bounds:?}");
        assert!((optimizer.ask().unwrap()[1] - 2.0).abs() < 0.5, "{bounds:?}");
    }
}

#[test]
fn a_list_of_numbers_keeps_its_spacing() {
    // A straight line on each list's own scale, with its last but one value left to predict.
    type List = (&'static [f64], fn(f64) -> f64);
    let lists: [List; 2] = [
        (&[0.0, 10.0, 20.0, 25.0, 30.0, 35.0, 80.0, 90.0], |x| x / 10.0),
        (&[0.1, 1.0, 2.0, 4.0, 8.0, 500.0, 1000.0], f64::ln),
    ];
    for (values, line) in lists {
        let hidden = values[values.len() - 2];
        let mut optimizer =
            Optimizer::new(Space::new(vec![Parameter::levels("x", values.iter().copied())]).unwrap());
        values.iter().filter(|&&x| x != hidden).for_each(|&x| optimizer.tell(&[x], line(x)).unwrap());
        let belief =
            optimizer.model().unwrap().predict(&Points::from_rows(1, [[hidden]]).unwrap()).unwrap()[0];
        assert!((belief.mean - line(hidden)).abs() < 0.2, "{belief:?}");
    }
}

#[test]
fn the_luckiest_of_results_that_are_only_noise_is_not_believed() {
    let is_right = |&seed: &u64| {
        let optimizer = surveyed(cube(3), 24, seed, noisy(|_| 50.0, 5.0, seed));
        let model = optimizer.model().unwrap();
        let row = Points::from_rows(3, [&optimizer.history().trials[model.best_trial()].point]).unwrap();
        model.predict(&row).unwrap()[0].holds(50.0) && (3.0..7.0).contains(&model.noise())
    };
    assert!((0..12).filter(is_right).count() >= 10);
}

#[test]
fn a_yield_is_not_predicted_below_zero() {
    let corners =
        Points::from_flat(3, (0..24).map(|i| f64::from(((i / 3) >> (i % 3)) & 1)).collect()).unwrap();
    for seed in 0..6 {
        let optimizer =
            run(Optimizer::new(cube(3)).goal(Goal::Maximize).seed(seed).budget(24), 24, |x| -hill(x));
        let beliefs = optimizer.model().unwrap().predict(&corners).unwrap();
        assert!(beliefs.iter().all(|belief| belief.low >= 0.0), "{beliefs:?}");
    }
}

#[test]
fn an_exact_trend_goes_on_through_zero() {
    for goal in [Goal::Minimize, Goal::Maximize] {
        let optimizer = surveyed(cube(2), 15, 0, |x| 1.0 + x[0] + 2.0 * x[1]).goal(goal);
        let belief =
            optimizer.model().unwrap().predict(&Points::from_rows(2, [[-1.0, -0.5]]).unwrap()).unwrap()[0];
        assert!((belief.mean + 1.0).abs() < 0.01 && belief.std < 0.05, "{belief:?}");
    }
}
