use crate::{assert_close, assert_slope};
use bo_gp::acquisition::*;
use bo_gp::{Prediction, Seed};

/// (z, σ, ln value) with best = 0, from mpmath at 400 digits.
const LOG_NORMAL: [(f64, f64, f64); 15] = [
    (-300.0, 1e-07, -45028.44463246585),
    (-300.0, 0.3, -45013.53150908593),
    (-300.0, 25.0, -45009.18770119919),
    (-20.0, 1e-07, -223.03593416534656),
    (-20.0, 0.3, -208.1365914987791),
    (-20.0, 25.0, -204.50653797235353),
    (-1.0, 1e-07, -18.60321672188452),
    (-1.0, 0.3, -3.817897823928395),
    (-1.0, 25.0, -1.9013797510582482),
    (0.5, 1e-07, -16.477923409249517),
    (0.5, 0.3, -1.7723054914101375),
    (0.5, 25.0, -0.3899122788383654),
    (40.0, 1e-07, -12.429218198093714),
    (40.0, 0.3, -6.427037952140784e-06),
    (40.0, 25.0, -2.645718849726011e-299),
];

/// (γ, ln value), from mpmath at 400 digits.
#[allow(clippy::approx_constant)]
const ENTROPY: [(f64, f64); 9] = [
    (-10000.0, 2.2648083450398575),
    (-30.0, 1.3408651406662893),
    (-3.5, 0.588414575970873),
    (-1.0, 0.07552854053093902),
    (0.0, -0.36651292058166435),
    (2.0, -2.547708797592847),
    (7.5, -27.687825233769896),
    (9.0, -39.89075681986846),
    (300.0, -44995.90828101738),
];

#[test]
fn log_normal_improvement_is_accurate_in_the_tails() {
    for (z, std, expected) in LOG_NORMAL {
        let found = LogNormalImprovement.score(-z * std, std, 0.0).value;
        assert!(
            (found - expected).abs() < 1e-9 * expected.abs().max(1e-3),
            "{z} {std}: {found} is not {expected}"
        );
    }
}

#[test]
fn entropy_is_accurate_in_the_tails() {
    for (gamma, expected) in ENTROPY {
        assert_close(MaxValueEntropy::default().score(gamma, 1.0, 0.0).value, expected, 1e-10);
    }
}

#[test]
fn entropy_draws_lie_below_the_best_result_and_follow_the_survey() {
    let mut entropy = MaxValueEntropy::default();
    entropy.prepare(&|| vec![Prediction { mean: 0.0, variance: 1.0 }; 1000], 0.0, Seed::new(0));
    // The least of 1,000 standard normal draws has mean −3.24 and standard deviation 0.35.
    assert_close(entropy.minima.iter().sum::<f64>() / entropy.minima.len() as f64, -3.24, 0.12);
    entropy.prepare(&|| vec![Prediction { mean: 9.0, variance: 1.0 }], 0.0, Seed::new(0));
    assert!(entropy.minima.iter().all(|&minimum| minimum < 0.0));
}

fn all() -> Vec<Box<dyn Acquisition>> {
    let mut all: Vec<Box<dyn Acquisition>> = vec![
        Box::new(LogNormalImprovement),
        Box::new(ConfidenceBound::default()),
        Box::new(Variance),
        Box::new(MaxValueEntropy { minima: vec![-0.1, -0.5, -2.0] }),
    ];
    all.extend([0, 1, 2, 7, 60].map(|power| Box::new(Improvement { power }) as _));
    all
}

#[test]
fn derivatives_match_finite_differences() {
    for acquisition in all() {
        for mean in [-40.0, -4.0, -0.3, 0.0, 1.0, 5.0, 13.0, 200.0] {
            for std in [0.05, 0.7, 6.0] {
                let score = acquisition.score(mean, std, 0.0);
                assert_slope(score.by_mean, |step| acquisition.score(mean + step, std, 0.0).value);
                assert_slope(score.by_std, |step| acquisition.score(mean, std + step, 0.0).value);
            }
        }
    }
}

#[test]
fn no_finite_prediction_gives_nan() {
    for (i, acquisition) in all().into_iter().enumerate() {
        for mean in [-1e100, -1.0, -1e-300, 0.0, 1e-300, 1.0, 1e100] {
            for variance in [0.0, 1e-300, 1e-20, 1.0, 1e200] {
                let found = acquisition.of(Prediction { mean, variance }, 0.0);
                assert!(!found.iter().any(|x| x.is_nan()), "{i} at {mean:e}, {variance:e}: {found:?}");
            }
        }
    }
}

#[test]
fn the_chance_of_an_interval_is_exact_on_both_sides_and_has_its_slopes() {
    // ln(Φ(2) − Φ(−1)), and ln Φ(−30), beside which Φ(−33) is nothing.
    let cases = [(0.0, -0.200_166_294_324_463), (64.0, -454.321_243_956_343), (-62.0, -454.321_243_956_343)];
    let within = Within { low: -2.0, high: 4.0 };
    for (mean, expected) in cases {
        let score = within.score(mean, 2.0, 0.0);
        assert!((score.value - expected).abs() < 1e-9, "{mean}: {}", score.value);
        let slope = |by_mean: f64, by_std: f64| {
            let moved = |step: f64| within.score(mean + step * by_mean, 2.0 + step * by_std, 0.0).value;
            (moved(1e-6) - moved(-1e-6)) / 2e-6
        };
        assert!(
            (score.by_mean / slope(1.0, 0.0) - 1.0).abs() < 1e-6
                && (score.by_std / slope(0.0, 1.0) - 1.0).abs() < 1e-6
        );
    }
    let half = Within { low: 1.0, high: f64::INFINITY }.score(1.0, 3.0, 0.0);
    assert!((half.value - 0.5f64.ln()).abs() < 1e-15 && half.by_mean > 0.0);
}
