use bo_core::Seed;
use bo_study::stats::{Bootstrap, Curves, holm, ranks, sign_flip_test};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::RngExt;

/// Values with mean 0 and variance 1, close to normal.
fn noise(count: usize, seed: u64) -> Vec<f64> {
    let mut rng = Seed::new(seed).rng();
    (0..count).map(|_| (0..12).map(|_| rng.random::<f64>()).sum::<f64>() - 6.0).collect()
}

#[test]
fn intervals_cover_the_true_mean_even_for_few_runs() {
    for runs in [2, 3, 5, 10] {
        let covered =
            (0..1000).filter(|&i| !Bootstrap::new(i).mean(&noise(runs, i + 5000)).unwrap().excludes_zero());
        let covered = covered.count();
        assert!((930..=970).contains(&covered), "{runs}: {covered}");
    }
}

#[test]
fn widths_follow_the_standard_error() {
    let half_width = |interval: bo_study::stats::Interval| (interval.high - interval.low) / 2.0;
    let close = |found: f64, expected: f64| assert!((found / expected - 1.0).abs() < 0.15, "{found}");
    // Enough values to be batched.
    let (bootstrap, values) = (Bootstrap::new(1), noise(10_000, 2));
    let mean = bootstrap.mean(&values).unwrap();
    assert!((mean.value - values.iter().sum::<f64>() / 1e4).abs() < 1e-14);
    close(half_width(mean), 1.96 / 100.0);
    close(half_width(bootstrap.comparisons(50).mean(&values).unwrap()), 3.29 / 100.0);
    // Differences between problems are no part of the error.
    let problems: Vec<Vec<f64>> =
        (0..4).map(|i| noise(100, i).iter().map(|x| x + 100.0 * i as f64).collect()).collect();
    let pooled = bootstrap.pooled(&problems).unwrap();
    assert!((pooled.value - 150.0).abs() < 0.2);
    close(half_width(pooled), 1.96 / 20.0);
}

#[test]
fn pairing_removes_what_the_arms_share() {
    let b: Vec<f64> = noise(20, 3).iter().map(|x| 100.0 + 20.0 * x).collect();
    let plus: Vec<f64> = b.iter().map(|x| x + 0.5).collect();
    let times: Vec<f64> = b.iter().map(|x| x * 1.25).collect();
    assert_eq!(Bootstrap::new(0).difference(&plus, &b).unwrap().to_string(), "0.50 [0.50, 0.50]");
    let percent = Bootstrap::new(0).percent_difference(&times, &b).unwrap();
    assert_eq!(format!("{percent:.1}"), "25.0 [25.0, 25.0]");
}

#[test]
fn a_curves_band_is_the_interval_at_each_position() {
    let rows: Vec<Vec<f64>> =
        (0..12).map(|i| noise(300, i).into_iter().flat_map(|x| [x, x]).collect()).collect();
    let band = Bootstrap::new(4).curve(&rows.iter().collect()).unwrap();
    assert_eq!(band.len(), 600);
    for position in [0, 1, 255, 256, 599] {
        let column: Vec<f64> = rows.iter().map(|row| row[position]).collect();
        assert_eq!(band[position], Bootstrap::new(4).mean(&column).unwrap());
    }
}

#[test]
fn degenerate_samples_get_an_error_or_no_interval() {
    let bootstrap = Bootstrap::new(0);
    assert!(bootstrap.mean(&[]).is_err());
    assert!(bootstrap.mean(&[1.0, f64::NAN]).is_err());
    assert!(bootstrap.difference(&[1.0], &[1.0, 2.0]).is_err());
    assert!(bootstrap.curve(&[vec![1.0], vec![1.0, 2.0]].iter().collect::<Curves>()).is_err());
    assert!(sign_flip_test(&[f64::NAN], 0).is_err());
    assert!(!bootstrap.mean(&[3.0]).unwrap().excludes_zero());
}

#[test]
fn the_sign_flip_test_matches_exact_values() {
    // Darwin's 15 pairs of maize plants, for which Fisher counted 1,726 of 32,768.
    let darwin = [49, -67, 8, 16, 6, 23, 28, 41, 14, 29, 56, 24, 75, 60, -48].map(f64::from);
    assert_eq!(sign_flip_test(&darwin, 0).unwrap(), 1726.0 / 32768.0);
    assert_eq!(sign_flip_test(&[0.1, 0.0, 0.2, 0.3], 0).unwrap(), 0.25);
    assert_eq!(sign_flip_test(&[0.0, 0.0], 0).unwrap(), 1.0);
    // Equal sizes make it the binomial test: 20 heads in 30 tosses.
    let tosses: Vec<f64> = (0..30).map(|i| if i < 20 { 1.0 } else { -1.0 }).collect();
    assert!((sign_flip_test(&tosses, 0).unwrap() - 0.09874).abs() < 0.004);
}

#[test]
fn holm_and_ranks_match_worked_examples() {
    assert_eq!(holm(&[0.01, 0.04, 0.03, 0.005]), [0.03, 0.06, 0.06, 0.02]);
    assert_eq!(holm(&[0.7, 0.6]), [1.0, 1.0]);
    assert_eq!(ranks(&[5.0, 0.0, 5.0, -0.0, f64::INFINITY]), [3.5, 1.5, 3.5, 1.5, 5.0]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_values_give_an_ordered_interval_or_an_error(values in prop::collection::vec(prop::num::f64::ANY, 0..12)) {
        if let Ok(interval) = Bootstrap::new(0).mean(&values) {
            prop_assert!(interval.low <= interval.value && interval.value <= interval.high);
        }
        if let Ok(p) = sign_flip_test(&values, 0) {
            prop_assert!(p > 0.0 && p <= 1.0);
        }
        let n = values.len() as f64;
        prop_assert_eq!(ranks(&values).iter().sum::<f64>(), n * (n + 1.0) / 2.0);
    }
}
