//! Any input gives a sound result or a typed error.

use super::{DMatrix, rng, square_grid};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use ranked_dpp::{
    Band, Cloud, Cuboid, Dpp, Error, GammaScan, Grid, Ground, Ranker, Similarity, bounds, log_det,
};
use std::collections::HashSet;

fn number() -> impl Strategy<Value = f64> {
    let extreme =
        vec![f64::NAN, f64::INFINITY, 1e300, -1e300, 1e-300, 5e-324, 1e150, 1e-150, -0.0, 1.0 + 2e-16];
    prop_oneof![8 => 0.0..3.0, 6 => (0..3).prop_map(f64::from), 1 => prop::sample::select(extreme)]
}

fn scale() -> impl Strategy<Value = f64> {
    prop_oneof![3 => Just(1.0), 1 => (-320..=308i32).prop_map(|power| 10f64.powf(power.into())), 1 => number()]
}

fn matrix() -> impl Strategy<Value = DMatrix<f64>> {
    (0..8usize, 0..4usize, scale()).prop_flat_map(|(rows, columns, scale)| {
        let values = prop::collection::vec(number(), rows * columns);
        values.prop_map(move |values| DMatrix::from_vec(rows, columns, values) * scale)
    })
}

fn rank(ground: &impl Ground, k: usize, gamma: f64) {
    for ranker in [Ranker::new(k), Ranker::new(k).gamma(gamma)] {
        if let Ok(ranking) = ranker.sets(9).rank(ground) {
            assert!(ranking.iter().all(|set| set.log_det.is_finite() && set.score.abs() <= 3.0));
        }
    }
    if let Ok(scan) = GammaScan::over(ground, k, &[gamma, 1.0], 5, 0) {
        assert!(scan.gamma() > 0.0 && scan.gamma().is_finite());
        assert!(scan.correlations().iter().all(|rho| rho.abs() <= 1.0));
    }
}

fn assert_is_set(items: Result<Vec<usize>, Error>, k: usize) {
    if let Ok(items) = items {
        assert_eq!((items.len(), items.iter().collect::<HashSet<_>>().len()), (k, k));
    }
}

fn sample(dpp: Result<Dpp, Error>, k: usize) {
    if let Ok(dpp) = dpp {
        assert!(dpp.sample(&mut rng(0)).unwrap().len() <= dpp.rank());
        assert_is_set(dpp.of_size(k).map(|sampler| sampler.sample(&mut rng(0))), k);
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn points(points in matrix(), k in 0..6usize, gamma in scale()) {
        prop_assert!(log_det(&points, gamma).ok().is_none_or(|value| value <= 0.0));
        if let Ok(cloud) = Cloud::new(&points) {
            rank(&cloud, k, gamma);
            assert_is_set(cloud.greedy(k, gamma), k);
            sample(cloud.similarity(gamma).and_then(|similarity| Dpp::new(&similarity)), k);
        }
    }

    #[test]
    fn matrices(features in matrix(), k in 0..5usize) {
        let gram = &features * features.transpose();
        for similarity in [features, gram].map(Similarity::new).into_iter().flatten() {
            rank(&similarity, k, 1.0);
            assert_is_set(similarity.greedy(k), k);
            sample(Dpp::new(&similarity), k);
        }
    }

    #[test]
    fn grids_and_boxes(values in matrix(), k in 0..6usize, gamma in scale()) {
        if let Ok(grid) = Grid::new(values.column_iter().map(|axis| axis.iter().copied().collect()).collect()) {
            rank(&grid, k, gamma);
            sample(Dpp::on_grid(&grid, gamma), k);
        }
        if let Ok(cuboid) = Cuboid::new(values.iter().take(2).map(|&high| (high.min(1.0), high)).collect()) {
            rank(&cuboid, k, gamma);
        }
    }

    #[test]
    fn settings(a in scale(), b in scale(), c in scale(), sets in 0..3usize) {
        prop_assert_eq!(Band::new(a, b).is_ok(), 0.0 <= a && a < b && b <= 100.0);
        prop_assert!(bounds::mean_error(sets, a, b).ok().is_none_or(f64::is_finite));
        prop_assert_ne!(bounds::sets_for_mean_error(a, b, c), Ok(0));
    }
}

#[test]
fn work_past_the_limits_is_refused() {
    let grid = square_grid(2, 100);
    for ranker in
        [Ranker::new(usize::MAX), Ranker::new(1001), Ranker::new(900), Ranker::new(2).sets(usize::MAX)]
    {
        assert!(matches!(ranker.rank(&grid), Err(Error::TooLarge { .. })));
    }
    assert!(matches!(Dpp::on_grid(&square_grid(8, 100), 1.0), Err(Error::TooLarge { .. })));
    let cloud = Cloud::new(&DMatrix::zeros(20_000, 1)).unwrap();
    assert!(matches!(cloud.similarity(1.0), Err(Error::TooLarge { .. })));
    assert!(matches!(cloud.greedy(20_000, 1.0), Err(Error::TooLarge { .. })));
}
