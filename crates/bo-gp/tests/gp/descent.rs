use bo_gp::descent::{Descent, Position};

const DESCENT: Descent = Descent { tolerance: 1e-14, max_evaluations: 200, first_step: 0.1, max_step: 1.0 };

fn rosenbrock(x: &[f64], gradient: &mut [f64]) -> f64 {
    let valley = x[1] - x[0] * x[0];
    gradient.copy_from_slice(&[-400.0 * valley * x[0] - 2.0 * (1.0 - x[0]), 200.0 * valley]);
    100.0 * valley * valley + (1.0 - x[0]).powi(2)
}

#[test]
fn it_finds_minima_inside_and_on_the_bounds() {
    for (high, expected) in [(2.0, [1.0, 1.0]), (0.5, [0.5, 0.25])] {
        let end = DESCENT.minimize(Position::at(vec![-1.2, 1.0]), &[(-2.0, high), (-2.0, 2.0)], rosenbrock);
        assert!(bo_core::squared_distance(&end.point, &expected) < 1e-10, "{end:?}");
    }
}

#[test]
fn it_ends_on_flat_unbounded_and_undefined_functions() {
    for (slope, limit) in [(0.0, 9.0), (-1.0, f64::INFINITY), (-1.0, 0.5), (f64::NAN, 9.0)] {
        let mut calls = 0;
        let end = DESCENT.minimize(Position::at(vec![0.0]), &[], |x, gradient| {
            (calls, gradient[0]) = (calls + 1, slope);
            if x[0] < limit { slope * x[0] } else { f64::NAN }
        });
        assert!(calls <= DESCENT.max_evaluations && end.point[0] < limit && !end.value.is_nan());
    }
}
