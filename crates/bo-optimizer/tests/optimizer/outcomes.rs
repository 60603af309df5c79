//! Limits, targets and several objectives, on functions whose answers are known.

use crate::cube;
use bo_core::hypervolume;
use bo_optimizer::{
    Constraint, Error, Model, ModelStep, Optimizer, Outcome, Output, Outputs, Parameter, Points, Seed, Space,
};
use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_distr::StandardNormal;

fn optimizer(space: Space, outputs: Vec<Output>) -> Optimizer {
    Optimizer::new(space).outputs(Outputs::new(outputs).unwrap())
}

fn run<T: Into<Outcome>>(
    mut optimizer: Optimizer,
    count: usize,
    batch: usize,
    mut f: impl FnMut(&[f64]) -> T,
) -> Optimizer {
    for _ in 0..count / batch {
        for trial in optimizer.ask_trials(batch).unwrap() {
            optimizer.tell_trial(trial.id, f(&trial.point)).unwrap();
        }
    }
    optimizer
}

/// The least mass is 1, at (0.5, 0.5).
fn beam() -> Optimizer {
    optimizer(cube(2), vec![Output::minimize("mass"), Output::measured("stress").at_most(1.0 / 0.26)])
}

fn mass_and_stress(x: &[f64]) -> [f64; 2] {
    [x[0] + x[1], 1.0 / (0.01 + x[0] * x[1])]
}

#[test]
fn the_optimum_on_a_limit_is_found_and_recommended() {
    for batch in [1, 4] {
        let optimizer = run(beam(), 24, batch, mass_and_stress);
        let (point, mass) = optimizer.best().unwrap();
        assert!((1.0..1.01).contains(&mass), "{mass}");
        assert!(mass_and_stress(&optimizer.recommend().unwrap())[0] < 1.02, "{point:?}");
        let (predicted, _) = optimizer.model().unwrap().optimum().unwrap();
        assert!(predicted[0] * predicted[1] >= 0.25 && predicted[0] + predicted[1] < 1.02, "{predicted:?}");
    }
}

#[test]
fn the_sign_of_an_output_changes_no_point() {
    let outputs = vec![Output::maximize("lightness"), Output::measured("safety").at_least(-1.0 / 0.26)];
    let negated = run(optimizer(cube(2), outputs), 10, 1, |x| mass_and_stress(x).map(|value| -value));
    assert!(negated.history().points().eq(run(beam(), 10, 1, mass_and_stress).history().points()));
}

#[test]
fn a_narrow_window_is_found_from_a_start_with_nothing_acceptable() {
    let outputs = vec![Output::minimize("y"), Output::measured("z").at_least(2.5).at_most(2.52)];
    let f = |x: &[f64]| [x[1], x[0].exp() * (1.0 + 0.1 * x[2]) - 0.3 * x[1]];
    let early = run(optimizer(cube(3), outputs), 4, 1, f);
    assert_eq!((early.best(), early.recommend()), (None, Err(Error::NothingAcceptable)));
    assert!(run(early, 12, 1, f).best().unwrap().1 < 0.01);
}

#[test]
fn a_target_is_matched_within_a_limit() {
    let outputs = vec![Output::matching("ph", 7.4), Output::measured("cost").at_most(0.3)];
    let f = |x: &[f64]| [3.0 + 8.0 * x[0] * x[0] + x[1], x[1]];
    let optimizer = run(optimizer(cube(2), outputs), 14, 1, f);
    for point in [optimizer.recommend().unwrap(), optimizer.model().unwrap().optimum().unwrap().0] {
        assert!((f(&point)[0] - 7.4).abs() < 0.01 && point[1] <= 0.3, "{point:?}");
    }
}

#[test]
fn a_front_is_covered() {
    // The front is f₂ = (1 − √f₁)², and a sixth of the unit square lies below it.
    let f = |x: &[f64]| [x[0] * x[0] + x[1], (1.0 - x[0]).powi(2) + x[1]];
    let optimizer = run(optimizer(cube(3), vec![Output::minimize("f"), Output::minimize("g")]), 24, 3, f);
    let front = Points::from_rows(2, optimizer.front().iter().map(|trial| f(&trial.point))).unwrap();
    assert!(hypervolume(&front, &[1.0, 1.0]) > 0.96 * 5.0 / 6.0);
    assert_eq!(optimizer.model().unwrap().best_trials().len(), front.len());
}

#[test]
fn under_noise_the_recommendation_truly_meets_the_limit() {
    let is_sound = |&seed: &u64| {
        let mut rng = Seed::new(seed).rng();
        let mut noise = move || rng.sample::<f64, _>(StandardNormal);
        let outputs = vec![Output::maximize("yield"), Output::measured("impurity").at_most(1.0)];
        let f = |x: &[f64]| {
            [100.0 * x[0] - 40.0 * (x[1] - 0.3).powi(2) + 2.0 * noise(), 3.0 * x[0] * x[0] + 0.05 * noise()]
        };
        let point = run(optimizer(cube(2), outputs).seed(seed), 24, 4, f).recommend().unwrap();
        (0.48..=3f64.powf(-0.5)).contains(&point[0])
    };
    assert!((0..12).filter(is_sound).count() >= 11);
}

#[test]
fn failures_codes_and_missing_values_do_not_stop_the_search() {
    let spoilers: [fn(&[f64]) -> Outcome; 3] =
        [|_| Outcome::Failed, |x| [x[0] + x[1], 9999.0].into(), |x| [x[0] + x[1], f64::NAN].into()];
    for (i, spoil) in spoilers.into_iter().enumerate() {
        let f = |x: &[f64]| if x[0] < 0.4 { spoil(x) } else { mass_and_stress(x).into() };
        let mass = run(beam(), 30, 1, f).best().unwrap().1;
        assert!(mass < 1.03, "{i}: {mass}");
    }
}

#[test]
fn a_classic_step_refuses_what_it_would_ignore() {
    assert!(
        beam().strategy(ModelStep::default()).ask().unwrap_err().to_string().contains("default strategy")
    );
}

#[test]
fn any_results_give_feasible_new_points_and_a_sound_model() {
    let parameters = vec![
        Parameter::real("a", 0.0, 1.0).step(0.05),
        Parameter::real("b", 0.01, 1.0).log(),
        Parameter::choice("c", ["x", "y", "z"]),
    ];
    let mixture = Constraint::sum([("a", 1.0), ("b", 1.0)]).at_most(1.2);
    let space = Space::new(parameters).unwrap().constrained(vec![mixture]).unwrap();
    let palettes: [&[f64]; 5] = [
        &[1.0],
        &[0.0, 1.0, f64::NAN],
        &[f64::NAN],
        &[-1e308, 1e308, 0.0],
        &[1e-300, 0.0, 3.0, 9999.0, 2.5, 0.5],
    ];
    for seed in 0..60 {
        let mut rng = Seed::new(seed).rng();
        let kinds = [
            Output::minimize("p"),
            Output::matching("q", 1.0).at_most(2.0),
            Output::maximize("r").at_least(1.0),
            Output::measured("s").at_least(0.5).at_most(2.5),
            Output::measured("t").at_most(-1e30),
        ];
        let mut outputs: Vec<Output> = kinds.iter().filter(|_| rng.random()).cloned().collect();
        outputs.push(Output::maximize("y"));
        let chosen: Vec<&[f64]> = outputs.iter().map(|_| *palettes.choose(&mut rng).unwrap()).collect();
        let f =
            |_: &[f64]| chosen.iter().map(|palette| *palette.choose(&mut rng).unwrap()).collect::<Vec<_>>();
        let optimizer = run(optimizer(space.clone(), outputs).seed(seed), 12, 2, f);
        let mut seen = bo_core::PointSet::default();
        assert!(optimizer.history().points().all(|point| space.admits(point)), "{seed}");
        assert!(optimizer.history().points().filter(|point| !seen.insert(point)).count() <= 1, "{seed}");
        let model = match optimizer.model() {
            Err(Error::NoResults) => continue,
            model => model.unwrap(),
        };
        let points = Points::from_rows(3, optimizer.history().points()).unwrap();
        let chances = model.chances_of_limits(&points).unwrap();
        assert!(chances.iter().all(|chance| (0.0..=1.0).contains(chance)), "{seed}: {chances:?}");
        assert!(model.best_trials().iter().all(|&trial| chances[trial] >= Model::SURE), "{seed}");
        assert!(
            matches!(model.optimum(), Ok(_) | Err(Error::NothingAcceptable | Error::Setting(_))),
            "{seed}"
        );
    }
}

#[test]
fn an_exact_optimum_on_its_limit_is_the_one_recommended() {
    for seed in 0..6 {
        let optimizer = run(beam().seed(seed).budget(24), 24, 1, mass_and_stress);
        assert_eq!(optimizer.recommend().unwrap(), optimizer.best().unwrap().0, "{seed}");
    }
}
