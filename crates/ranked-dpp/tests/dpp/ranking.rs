//! Rankings, draws from them, and the bounds on their error.

use super::*;
use std::collections::HashSet;

#[test]
fn the_thesis_setting_has_its_known_statistics() {
    let ranking = Ranker::new(10).gamma(1e-5).rank(&square_grid(2, 100)).unwrap();
    assert_close(ranking.mean(), -84.9, 0.003);
    assert_close(ranking.standard_deviation(), 6.2, 0.03);
    assert_close(ranking.at(5.0).unwrap().log_det, -96.0, 0.006);
    assert_close(ranking.at(95.0).unwrap().log_det, -75.9, 0.006);
    assert_close(ranking.iter().map(|set| set.score * set.score).sum(), 10_000.0, 1e-9);
}

#[test]
fn sets_carry_their_own_determinants() {
    let points = random_points(30, 3, 0);
    let weights = DMatrix::from_diagonal(&random_points(30, 1, 1).column(0));
    let (plain, ranker) = (kernel(&points, 2.0), Ranker::new(7).sets(101).gamma(2.0));
    let weighted = &weights * &plain * &weights;
    let of_points = ranker.rank(&Cloud::new(&points).unwrap()).unwrap();
    let of_matrix = ranker.rank(&Similarity::new(weighted.clone()).unwrap()).unwrap();
    assert_eq!((of_points.gamma(), of_matrix.gamma()), (Some(2.0), None));
    for (ranking, matrix) in [(of_points, plain), (of_matrix, weighted)] {
        ranking.iter().for_each(|set| assert_close(set.log_det, minor(&matrix, set.set).ln(), 1e-9));
    }
    let on_huge_grid = ranker.gamma(1e-5).rank(&square_grid(20, 100)).unwrap();
    for set in on_huge_grid.iter() {
        assert_close(
            set.log_det,
            kernel(&DMatrix::from_row_slice(7, 20, set.set), 1e-5).determinant().ln(),
            1e-9,
        );
    }
}

#[test]
fn bands_hold_exactly_their_share() {
    let ranking = Ranker::new(3).rank(&Cuboid::new(vec![(0.0, 1.0); 2]).unwrap()).unwrap();
    for (low, high, size) in [(2.5, 5.0, 250), (0.07, 0.29, 22), (99.0, 100.0, 100), (0.001, 0.002, 0)] {
        let (band, mut rng) = (Band::new(low, high).unwrap(), rng(0));
        let mut urn = ranking.urn(band);
        assert_eq!(urn.remaining(), size);
        let drawn: Vec<f64> = (0..size).map(|_| urn.draw(&mut rng).unwrap().percentile).collect();
        assert!(drawn.iter().all(|percentile| (low..high).contains(percentile)));
        assert_eq!(drawn.iter().map(|percentile| percentile.to_bits()).collect::<HashSet<_>>().len(), size);
        assert_eq!(urn.draw(&mut rng), Err(Error::BandExhausted { low, high, drawn: size }));
        assert_eq!(ranking.draw(band, &mut rng).is_ok_and(|set| drawn.contains(&set.percentile)), size > 0);
    }
    assert_eq!(ranking.at(0.0).ok(), ranking.iter().next());
    assert_eq!(ranking.at(100.0).ok(), ranking.iter().next_back());
}

#[test]
fn repeated_points_and_repeated_sets_count_once() {
    let cloud = Cloud::new(&DMatrix::from_fn(15, 1, |i, _| (i % 5) as f64)).unwrap();
    let ranking = Ranker::new(2).sets(500).rank(&cloud).unwrap();
    assert_eq!(ranking.urn(Band::new(0.0, 100.0).unwrap()).remaining(), 10);
    assert_eq!(Ranker::new(6).rank(&cloud), Err(Error::TooFewItems { k: 6, available: 5 }));
}

#[test]
fn the_order_holds_where_determinants_round_to_one() {
    let ranking = Ranker::new(2).sets(500).gamma(1e4).rank(&Cuboid::new(vec![(0.0, 1.0)]).unwrap()).unwrap();
    assert_eq!(ranking.at(90.0).unwrap().log_det, 0.0);
    assert!(ranking.iter().map(|pair| (pair.set[0] - pair.set[1]).abs()).is_sorted());
}

#[test]
fn a_matrix_of_too_low_a_rank_is_refused() {
    let features = random_points(20, 3, 0);
    let similarity = Similarity::new(&features * features.transpose()).unwrap();
    assert_eq!(Ranker::new(5).rank(&similarity), Err(Error::Unscorable { k: 5 }));
}

#[test]
fn the_number_of_threads_does_not_matter() {
    let rank = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| Ranker::new(12).sets(1500).rank(&square_grid(2, 100)).unwrap())
    };
    assert_eq!(rank(1), rank(3));
}

#[test]
fn a_stored_ranking_is_the_same_and_a_damaged_one_is_refused() {
    let ranker: Ranker = serde_json::from_str(r#"{"k": 4, "sets": 50, "seed": 3}"#).unwrap();
    let grid = serde_json::to_string(&square_grid(2, 9)).unwrap();
    let ranking = ranker.rank(&serde_json::from_str::<Grid>(&grid).unwrap()).unwrap();
    let read = |text: &str| serde_json::from_str::<Ranking<Vec<f64>>>(text);
    assert_eq!(read(&serde_json::to_string(&ranking).unwrap()).unwrap(), ranking);
    assert!(read(r#"{"entries": []}"#).is_err());
    assert!(serde_json::from_str::<Band>("[5, 2]").is_err() && serde_json::from_str::<Grid>("[[]]").is_err());
}

#[test]
fn the_bounds_cover_the_enumerated_truth() {
    let (points, delta, sets, trials) = (random_points(14, 2, 0), 0.2, 150, 400);
    let (matrix, cloud) = (kernel(&points, 3.0), Cloud::new(&points).unwrap());
    let mut all: Vec<f64> =
        subsets(14).filter(|set| set.len() == 4).map(|set| minor(&matrix, &set).ln()).collect();
    all.sort_by(f64::total_cmp);
    let mean = all.iter().sum::<f64>() / all.len() as f64;
    let below = |value: f64| 100.0 * all.partition_point(|&other| other < value) as f64 / all.len() as f64;

    let mean_bound = bounds::mean_error(sets, -all[0], delta).unwrap();
    let percentile_bound = bounds::percentile_error(sets, delta).unwrap();
    let (mut mean_misses, mut percentile_misses) = (0.0, 0.0);
    for seed in 0..trials {
        let ranking = Ranker::new(4).sets(sets).gamma(3.0).seed(seed).rank(&cloud).unwrap();
        let is_off = |set: RankedSet<_>| {
            let (low, high) = (below(set.log_det - 1e-9), below(set.log_det + 1e-9));
            !(low - percentile_bound..=high + percentile_bound).contains(&set.percentile)
        };
        mean_misses += f64::from((ranking.mean() - mean).abs() > mean_bound) / trials as f64;
        percentile_misses += f64::from(ranking.iter().any(is_off)) / trials as f64;
    }
    assert!(mean_misses <= delta);
    // The DKW bound is nearly tight, so too few misses would be as wrong as too many.
    assert!((delta / 3.0..=delta).contains(&percentile_misses), "{percentile_misses}");
}

#[test]
fn the_number_of_sets_is_the_least_that_meets_the_bound() {
    let sets = bounds::sets_for_mean_error(0.5, 40.0, 0.01).unwrap();
    assert_eq!(sets, (3200.0 * 200f64.ln()).ceil() as usize);
    assert!(bounds::mean_error(sets, 40.0, 0.01).unwrap() <= 0.5);
    assert!(bounds::mean_error(sets - 1, 40.0, 0.01).unwrap() > 0.5);
}
