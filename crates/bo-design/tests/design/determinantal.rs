//! Ranked designs.

use super::*;
use bo_design::{Band, Error, RankedDesigns, Ranker};
use std::collections::HashSet;

#[test]
fn the_closest_pairs_are_as_in_the_thesis() {
    let ranked = RankedDesigns::new(&grid(2, 100), &Points::new(2), Ranker::new(10).gamma(0.1)).unwrap();
    for (low, high, published) in [(2.5, 5.0, 4.5), (92.5, 95.0, 11.1)] {
        let band = Band::new(low, high).unwrap();
        let designs = ranked.draw(band, 250, Seed::new(0)).unwrap();
        assert_eq!(designs.iter().map(|design| format!("{design:?}")).collect::<HashSet<_>>().len(), 250);
        let mean = 100.0 * designs.iter().map(closest_pair).sum::<f64>() / 250.0;
        assert!((mean - published).abs() < 0.7, "{mean}");
        let error = ranked_dpp::Error::BandExhausted { low, high, drawn: 250 };
        assert_eq!(ranked.draw(band, 251, Seed::new(0)), Err(Error::Dpp(error)));
    }
}

#[test]
fn a_fixed_small_gamma_works_for_large_designs() {
    for (dim, count) in [(2, 2), (2, 40), (2, 100), (3, 100), (10, 100)] {
        let design = Design::DppPercentile { low: 50.0, high: 100.0, gamma: Some(0.1), sets: 40 };
        assert_eq!(fresh(design, &grid(dim, 100), count, 0).len(), count);
    }
}

#[test]
fn choices_have_no_order() {
    // Were the labels ordered, the most diverse pair would always be the first and the last.
    let space = Space::new(vec![Parameter::choice("a", ["p", "q", "r", "s", "t"])]).unwrap();
    let design = Design::DppPercentile { low: 95.0, high: 100.0, gamma: None, sets: 100 };
    let neighbours =
        mean_over_seeds(100, |seed| f64::from(closest_pair(&fresh(design, &space, 2, seed)) < 0.3));
    assert!((neighbours - 0.4).abs() < 0.15, "{neighbours}");
}

#[test]
fn a_campaign_that_has_converged_can_be_extended() {
    let existing = Points::from_rows(2, (0..2000).map(|i| [0.3 + 1e-13 * f64::from(i), 0.3])).unwrap();
    for design in [ALL[4], Design::KDpp] {
        assert_eq!(design.generate(&cube(2), 5, &existing, Seed::new(0)).unwrap().len(), 5);
    }
}
