//! Results that are not the objective's, and extreme ones that are.

use crate::{bowl, cube, hill, least, noisy, run, run_in_batches, stepped, surveyed};
use bo_core::squared_distance;
use bo_optimizer::{Goal, Optimizer, Outputs};

/// The same trials, with some results replaced.
fn spoilt(honest: &Optimizer, changes: &[(usize, f64)]) -> Optimizer {
    let mut optimizer = Optimizer::new(honest.space().clone());
    for (i, (point, value)) in honest.history().results().enumerate() {
        optimizer
            .tell(point, changes.iter().find(|change| change.0 == i).map_or(value, |change| change.1))
            .unwrap();
    }
    optimizer
}

#[test]
fn a_stray_is_named_and_misleads_neither_the_model_nor_the_search() {
    // By its rank: a spilt flask among the best, and codes at both ends.
    for (rank, result) in [(2, 0.0), (9, 9999.0), (9, -9999.0)] {
        let is_right = |&seed: &u64| {
            let honest = surveyed(cube(3), 30, seed, noisy(hill, 1.0, seed));
            let stray = Outputs::from(Goal::Minimize).ranked(honest.history())[rank];
            let mut optimizer = spoilt(&honest, &[(stray, result)]);
            let model = optimizer.model().unwrap();
            let batch = optimizer.ask_batch(4).unwrap();
            model.objective().strays() == [stray]
                && hill(&model.optimum().unwrap().0) < -75.0
                && batch.iter().any(|x| hill(x) < -68.0)
        };
        assert!((0..6).filter(is_right).count() >= 5, "{result}");
    }
}

#[test]
fn a_stray_among_replicates_or_thousands_of_rows_is_found() {
    let mut measure = noisy(bowl, 0.02, 0);
    let mut triplicates = Optimizer::new(cube(2));
    for point in surveyed(cube(2), 12, 0, bowl).history().points().flat_map(|point| [point; 3]) {
        triplicates.tell(point, measure(point)).unwrap();
    }
    assert_eq!(spoilt(&triplicates, &[(16, 1.5)]).model().unwrap().objective().strays(), [16]);

    let many = surveyed(cube(2), 1500, 0, noisy(bowl, 0.02, 0));
    assert_eq!(
        spoilt(&many, &[(7, 9999.0), (700, 2.0), (1234, -50.0)]).model().unwrap().objective().strays(),
        [7, 700, 1234]
    );
}

#[test]
fn honest_extremes_stay() {
    let functions: [fn(&[f64]) -> f64; 4] = [
        |x| (12.0 * x[0]).exp() + x[1],
        |x| 1.0 / (0.01 + x[0]) + x[1],
        |x| x[1] + 500.0 * (0.2 - x[0]).max(0.0),
        // A first hit in a screen of duds.
        |x| if squared_distance(x, &[0.4, 0.6]) < 0.013 { -45.0 } else { 0.2 * (1e4 * x[0]).sin() },
    ];
    for (i, function) in functions.into_iter().enumerate() {
        for seed in 0..4 {
            assert!(
                surveyed(cube(2), 25, seed, function).model().unwrap().objective().strays().is_empty(),
                "{i} {seed}"
            );
        }
    }
}

#[test]
fn the_tip_of_a_narrow_well_is_followed_up() {
    let tip = [0.2, 0.8];
    let needle = |x: &[f64]| bowl(x) - 2.0 * (-squared_distance(x, &tip) / 1e-3).exp();
    let mut optimizer = surveyed(cube(2), 25, 0, bowl);
    optimizer.tell(&[0.21, 0.81], needle(&[0.21, 0.81])).unwrap();
    let optimizer = run(optimizer, 25, needle);
    assert!(
        least(&optimizer) < -1.35 && optimizer.model().unwrap().objective().strays().is_empty(),
        "{}",
        least(&optimizer)
    );
}

#[test]
fn a_code_for_failure_keeps_the_search_away() {
    let penalised = |x: &[f64]| if x[0] > 0.85 { 1e9 } else { bowl(&[x[0] - 0.3, x[1]]) };
    let optimizer = run(surveyed(cube(2), 20, 0, penalised), 20, penalised);
    let codes = optimizer.history().results().skip(20).filter(|(_, value)| *value == 1e9).count();
    assert!(codes <= 6 && least(&optimizer) < 0.012, "{codes} {}", least(&optimizer));
}

#[test]
fn several_codes_in_a_large_sheet_or_on_one_setting_are_all_named() {
    let many = surveyed(cube(2), 900, 0, noisy(bowl, 0.02, 0));
    let codes = [(5, -9999.0), (300, -9999.0), (800, -9999.0)];
    assert_eq!(spoilt(&many, &codes).model().unwrap().objective().strays(), [5, 300, 800]);

    let mut few = surveyed(cube(2), 15, 0, noisy(bowl, 0.02, 0));
    (0..2).for_each(|_| few.tell(&[0.5, 0.5], -9999.0).unwrap());
    assert_eq!(few.model().unwrap().objective().strays(), [15, 16]);
}

#[test]
fn the_lone_far_rows_of_an_exact_campaign_are_no_strays() {
    for seed in 0..10 {
        let optimizer = run_in_batches(Optimizer::new(stepped(3)).seed(seed).budget(32), 32, 4, hill);
        assert!(optimizer.model().unwrap().objective().strays().is_empty(), "{seed}");
    }
}
