use crate::{bowl, cube, least, run, run_in_batches};
use bo_core::{Constraint, squared_distance};
use bo_optimizer::{Auto, Design, Goal, Optimizer, Parameter, Seed, Space};
use rand::RngExt;

fn rugged(x: &[f64]) -> f64 {
    bowl(x) + 0.05 * (9.0 * x[0]).sin() * (7.0 * x[1]).cos()
}

fn retold(optimizer: Optimizer, earlier: &Optimizer, count: usize, map: impl Fn(f64) -> f64) -> Optimizer {
    earlier.history().trials[..count].iter().fold(optimizer, |mut optimizer, trial| {
        optimizer
            .tell(
                &trial.point,
                trial.outcome.value().map_or(trial.outcome.clone(), |value| map(value).into()),
            )
            .unwrap();
        optimizer
    })
}

#[test]
fn a_proposal_depends_only_on_space_history_seed_and_budget() {
    let fresh = || Optimizer::new(cube(2)).seed(3).budget(30);
    let mut whole = run(fresh(), 24, |x| if x[0] < 0.3 { f64::NAN } else { rugged(x) });
    whole.ask_batch(6).unwrap();
    let mut rng = Seed::new(1).rng();
    for whole in [whole, run(fresh(), 30, |x| rugged(x) + rng.random_range(-0.1..0.1))] {
        for count in 0..30 {
            assert_eq!(
                retold(fresh(), &whole, count, |y| y).ask().unwrap(),
                whole.history().trials[count].point
            );
        }
    }
}

#[test]
fn units_offset_and_direction_do_not_matter() {
    let earlier = run(Optimizer::new(cube(2)).strategy(Design::Sobol), 16, rugged);
    for count in [13, 14, 15, 16] {
        let plain = retold(Optimizer::new(cube(2)), &earlier, count, |y| y).ask().unwrap();
        for (goal, scale, offset) in
            [(Goal::Minimize, 1e-200, 0.0), (Goal::Minimize, 1e200, 1e203), (Goal::Maximize, -3.0, 7.0)]
        {
            let point = retold(Optimizer::new(cube(2)).goal(goal), &earlier, count, |y| scale * y + offset)
                .ask()
                .unwrap();
            assert!(squared_distance(&point, &plain) < 1e-10, "{scale:e}: {point:?} {plain:?}");
        }
    }
}

#[test]
fn it_descends_a_tilted_narrow_valley() {
    let valley = |x: &[f64]| {
        1e4 * (x[0] + x[1] - x[2] - 0.4).powi(2) + 100.0 * (x[0] - x[1]).powi(2) + (x[2] - 0.3).powi(2)
    };
    assert!(least(&run(Optimizer::new(cube(3)).budget(50), 50, valley)) < 1e-3);
}

#[test]
fn it_reaches_a_corner() {
    assert_eq!(least(&run(Optimizer::new(cube(4)).budget(20), 20, |x| x.iter().sum())), 0.0);
}

#[test]
fn it_leaves_a_converged_optimum_for_a_better_one() {
    let two_wells =
        |x: &[f64]| squared_distance(x, &[0.45, 0.5]).min(20.0 * squared_distance(x, &[0.85, 0.2]) - 0.1);
    let found =
        (0..4).filter(|&seed| least(&run(Optimizer::new(cube(2)).seed(seed), 120, two_wells)) < -0.099);
    assert!(found.count() >= 3);
}

#[test]
fn it_learns_where_trials_fail() {
    let optimizer = run(Optimizer::new(cube(2)).budget(50), 50, |x| {
        if x[0] + x[1] > 1.2 { f64::NAN } else { bowl(x) - x[0] }
    });
    // The optimum, −0.8214, lies on the edge, so failures next to it are the price of finding it. Random points
    // would go well past the edge one time in four.
    let (far, least) =
        (optimizer.history().points().skip(10).filter(|x| x[0] + x[1] > 1.3).count(), least(&optimizer));
    assert!(far <= 4 && least < -0.81, "{far} {least}");
}

#[test]
fn it_handles_mixed_parameters_and_constraints() {
    let parameters = vec![
        Parameter::real("a", 0.0, 1.0),
        Parameter::real("b", 0.0, 1.0),
        Parameter::integer("n", 1, 100).log(),
        Parameter::choice("c", ["w", "x", "y", "z"]),
    ];
    let mixture = Constraint::sum([("a", 1.0), ("b", 1.0)]).equals(1.0);
    let space = Space::new(parameters).unwrap().constrained(vec![mixture]).unwrap();
    let cost = |x: &[f64]| {
        (x[0] - 0.3).powi(2) + (x[2] / 20.0).ln().powi(2) / 10.0 + [0.5, 0.2, 0.0, 0.9][x[3] as usize]
    };
    let optimizer = run(Optimizer::new(space).budget(40), 40, cost);
    assert!(
        optimizer.history().points().all(|x| (x[0] + x[1] - 1.0).abs() < 1e-12) && least(&optimizer) < 1e-3
    );
}

#[test]
fn rugged_ground_is_not_taken_for_noise() {
    let ripples =
        |x: &[f64]| bowl(x) + 0.01 * (2.0 - (150.0 * (x[0] - 0.62)).cos() - (150.0 * (x[1] - 0.35)).cos());
    for seed in 0..4 {
        let optimizer = run(Optimizer::new(cube(2)).seed(seed).budget(100), 100, ripples);
        let (best, least) = optimizer.best().unwrap();
        // It ends at the very bottom of a ripple, which a search for a noisy optimum would not reach.
        let moves = [[1e-3, 0.0], [-1e-3, 0.0], [0.0, 1e-3], [0.0, -1e-3]];
        assert!(moves.iter().all(|[a, b]| ripples(&[best[0] + a, best[1] + b]) > least), "{seed}");
    }
}

#[test]
fn constant_results_and_first_batches_fill_the_space() {
    let mut waiting = Optimizer::new(cube(2));
    waiting.ask_batch(16).unwrap();
    for optimizer in [waiting, run(Optimizer::new(cube(2)), 16, |_| 41.5)] {
        let points: Vec<_> = optimizer.history().points().collect();
        assert!((5..16).all(|i| (0..i).all(|j| squared_distance(points[i], points[j]) > 0.01)));
    }
}

#[test]
fn thousands_of_results_still_inform_it() {
    let earlier = run(Optimizer::new(cube(3)).strategy(Design::Random), 3000, |x| bowl(x) + x[2]);
    let optimizer = run(retold(Optimizer::new(cube(3)), &earlier, 3000, |y| y), 4, |x| bowl(x) + x[2]);
    assert!(least(&optimizer) < 0.1 * least(&earlier));
}

#[test]
fn a_confident_model_does_not_put_a_batch_on_one_spot() {
    let batch = run(Optimizer::new(cube(2)).strategy(Design::Sobol), 14, bowl)
        .strategy(Auto::default())
        .ask_batch(12)
        .unwrap();
    assert!((0..12).all(|i| (0..i).all(|j| squared_distance(&batch[i], &batch[j]) > 1e-5)));
    assert!(batch.iter().filter(|x| squared_distance(x, &[0.62, 0.35]) < 4e-4).count() <= 4);
}

#[test]
fn a_second_plate_holds_the_optimum() {
    let wavy = |x: &[f64]| (x[0] - 0.7).powi(2) + (8.0 * x[1]).cos();
    for seed in 0..4 {
        assert!(
            least(&run_in_batches(Optimizer::new(cube(2)).seed(seed).budget(192), 192, 96, wavy)) < -0.999
        );
    }
}

#[test]
fn idle_parameters_do_not_trap_it_in_a_corner() {
    for seed in 0..12 {
        let optimizer =
            run(Optimizer::new(cube(13)).seed(seed).budget(36), 36, |x| squared_distance(x, &[0.12, 0.88]));
        // The corner gives 0.029.
        assert!(least(&optimizer) < 0.015, "{seed}");
    }
}
