use crate::{assert_optimum_is_true, awkward_number, seeded};
use bo_core::{Objective, Seed};
use bo_testfns::{Classic, by_name};
use proptest::prelude::*;

#[test]
fn shifts_and_steps_keep_the_optimum_true() {
    for base in [
        "sphere-3d",
        "rosenbrock-2d",
        "ackley-2d",
        "branin",
        "modified-branin",
        "hartmann-6d",
        "wildcat-high-2d",
    ] {
        for (suffix, seed) in ["+shift", "+shift+steps=0.5"].iter().cycle().zip((0..8).map(Seed::new)) {
            let (plain, varied) =
                (by_name(base, seed).unwrap(), by_name(&format!("{base}{suffix}"), seed).unwrap());
            assert_eq!(plain.optimum(), varied.optimum());
            assert_ne!(plain.optimum_location(), varied.optimum_location());
            assert_optimum_is_true(&varied, 1000);
        }
    }
}

#[test]
fn a_shifted_sphere_is_still_a_sphere() {
    let problem = by_name("sphere-2d+shift", Seed::new(3)).unwrap();
    for corner in [[-10.0, -10.0], [10.0, 10.0]] {
        assert_eq!(
            problem.noiseless(&corner),
            Ok(bo_core::squared_distance(&corner, problem.optimum_location()))
        );
    }
}

#[test]
fn steps_jump_by_their_height() {
    let problem = by_name("sphere-1d+steps=4", Seed::new(0)).unwrap();
    assert_eq!([1.5, 2.0, 3.0].map(|x| problem.noiseless(&[x]).unwrap()), [2.25, 8.0, 17.0]);
}

#[test]
fn noise_has_its_deviation_and_follows_the_seed() {
    let problem = by_name("sphere-1d+noise=0.5", Seed::new(0)).unwrap();
    let error = |seed| problem.evaluate(&[2.0], Seed::new(seed)).unwrap() - 4.0;
    let moment = |power| (0..10_000).map(|seed| error(seed).powi(power)).sum::<f64>() / 1e4;
    assert!(moment(1).abs() < 0.02 && (moment(2).sqrt() - 0.5).abs() < 0.015);
    assert_eq!(error(1), error(1));
    assert_eq!(problem.noiseless(&[2.0]), Ok(4.0));
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn any_height_and_noise_give_finite_values_or_an_error(height in awkward_number(), noise in awkward_number()) {
        if let Ok(problem) = Classic::Branin.build().and_then(|p| p.stepped(height)?.noisy(noise)) {
            prop_assert!(problem.evaluate(&[1.0, 1.0], Seed::new(0)).unwrap().is_finite());
            prop_assert_eq!(problem.gap(problem.optimum_location()), Ok(0.0));
        }
    }
}
