//! The choice of γ.

use super::*;

#[test]
fn correlations_are_spearmans() {
    let (ground, sets) = (Cuboid::new(vec![(0.0, 100.0); 2]).unwrap(), 300);
    let scan = GammaScan::over(&ground, 10, &[1e-2, 1e-5], sets, 4).unwrap();
    let [a, b] =
        [1e-5, 1e-2].map(|gamma| Ranker::new(10).sets(sets).gamma(gamma).seed(4).rank(&ground).unwrap());
    let shift = |(i, set): (usize, RankedSet<_>)| {
        i.abs_diff(b.iter().position(|other| other.set == set.set).unwrap())
    };
    let squares: usize = a.iter().enumerate().map(|pair| shift(pair).pow(2)).sum();
    let expected = 1.0 - 6.0 * squares as f64 / (sets * (sets * sets - 1)) as f64;
    assert_close(scan.correlations()[(0, 1)], expected, 1e-12);
    // The two disagree, which leaves the spacing to decide.
    assert_close(scan.gamma(), spacing(&ground, 10, 4).unwrap().powi(-2), 1e-12);
}

#[test]
fn the_thesis_scan_gives_the_thesis_gamma() {
    let scan =
        GammaScan::over(&square_grid(2, 100), 10, &[1e-7, 1e-6, 1e-5, 1e-4, 1e-3, 1e-2], 2000, 0).unwrap();
    assert!((3e-6..=1.1e-5).contains(&scan.gamma()), "{scan:?}");
    assert_eq!(serde_json::from_str::<GammaScan>(&serde_json::to_string(&scan).unwrap()).unwrap(), scan);
}

#[test]
fn the_default_follows_the_scale() {
    let gamma =
        |side: f64| GammaScan::new(&Cuboid::new(vec![(0.0, side); 3]).unwrap(), 12, 0).unwrap().gamma();
    for side in [1e-100, 1e-3, 1e100] {
        assert_close(gamma(side) * side * side, gamma(1.0), 1e-9);
    }
}

#[test]
fn the_default_tells_sets_apart_at_every_size_and_dimension() {
    for (k, dim) in [2, 3, 10, 50, 200].into_iter().flat_map(|k| [1, 2, 5, 20].map(|dim| (k, dim))) {
        let ranking = Ranker::new(k).sets(100).rank(&Cuboid::new(vec![(-3.0, 8.0); dim]).unwrap()).unwrap();
        assert!(ranking.iter().map(|set| set.log_det).is_sorted_by(|a, b| a < b), "k = {k}, d = {dim}");
    }
}
