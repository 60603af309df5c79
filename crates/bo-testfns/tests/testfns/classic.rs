use crate::assert_optimum_is_true;
use bo_core::Objective;
use bo_testfns::Classic::{self, *};

#[test]
fn optima_are_the_known_ones() {
    let known = [
        (Sphere(1), 0.0),
        (Rosenbrock(4), 0.0),
        (Rastrigin(3), 0.0),
        (Ackley(5), 0.0),
        (Branin, 0.397887357729738),
        (ModifiedBranin, -48.059948106741125),
        (Hartmann3, -3.8627797873326624),
        (Hartmann6, -3.3223680114155147),
    ];
    for (classic, optimum) in known {
        let problem = classic.build().unwrap();
        assert!((problem.optimum().unwrap() - optimum).abs() < 1e-13, "{classic:?}");
        assert_optimum_is_true(&problem, 10_000);
    }
}

#[test]
fn values_match_botorch() {
    let point = [0.3, 0.7, 0.1, 0.9, 0.4, 0.6];
    let expected: [(Classic, f64); 7] = [
        (Rosenbrock(6), 169.56),
        (Rastrigin(6), 68.10033988749895),
        (Ackley(6), 3.9555953461517466),
        (Branin, 42.54236866168575),
        (Hartmann3, -0.01825739990974302),
        (Hartmann6, -0.02635857715239736),
        (ModifiedBranin, 42.54236866168575 - 1.5),
    ];
    for (classic, value) in expected {
        let problem = classic.build().unwrap();
        let found = problem.noiseless(&point[..problem.space().dim()]).unwrap();
        // BoTorch holds Hartmann's constants in single precision.
        let tolerance = if matches!(classic, Hartmann3 | Hartmann6) { 1e-6 } else { 1e-13 };
        assert!((found / value - 1.0).abs() < tolerance, "{classic:?}: {found}");
    }
    assert_eq!(Sphere(2).build().unwrap().noiseless(&[3.0, -4.0]), Ok(25.0));
}
