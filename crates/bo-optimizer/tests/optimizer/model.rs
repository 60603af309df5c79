use crate::{bowl, cube, run};
use bo_core::squared_distance;
use bo_optimizer::{Design, Goal, Optimizer, Points, Seed};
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
