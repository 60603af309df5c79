use crate::{assert_optimum_is_true, awkward_number, seeded};
use bo_core::{Objective, Seed};
use bo_testfns::{Error, Problem, Wildcat};
use proptest::prelude::*;

fn grid(problem: &Problem) -> Vec<Vec<f64>> {
    let row = |i| (0..=100).map(|j| problem.noiseless(&[f64::from(i), f64::from(j)]).unwrap()).collect();
    (0..=100).map(row).collect()
}

fn local_maxima(grid: &[Vec<f64>]) -> f64 {
    let around = |i: usize| i.saturating_sub(1)..=(i + 1).min(100);
    let is_top = |i: usize, j: usize| around(i).all(|k| around(j).all(|l| grid[k][l] <= grid[i][j]));
    (0..101 * 101).filter(|n| is_top(n / 101, n % 101)).count() as f64
}

fn mean_and_deviation(values: &[f64]) -> (f64, f64) {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    (mean, (values.iter().map(|v| (v - mean).powi(2)).sum::<f64>() / count).sqrt())
}

#[test]
fn statistics_match_the_published_landscapes() {
    let families = [
        (0.8, 0.2, 14.0..=28.0, 44.0, 18.0),
        (0.4, 0.4, 40.0..=60.0, 48.0, 18.0),
        (0.2, 0.8, 131.0..=154.0, 53.0, 20.0),
    ];
    for (smoothness, amplitude, maxima, mean, deviation) in families {
        let mut found = [0.0; 3];
        for seed in 0..50 {
            let grid = grid(&Wildcat::new(2, smoothness, amplitude).build(Seed::new(seed)).unwrap());
            let values = grid.concat();
            assert!((values.iter().copied().fold(0.0, f64::max) - 100.0).abs() < 1e-12);
            let (mean, deviation) = mean_and_deviation(&values);
            for (sum, value) in found.iter_mut().zip([local_maxima(&grid), mean, deviation]) {
                *sum += value / 50.0;
            }
        }
        println!("s = {smoothness}: maxima, mean and deviation are {found:.1?}");
        assert!(maxima.contains(&found[0]));
        assert!((found[1] / mean - 1.0).abs() < 0.1 && (found[2] / deviation - 1.0).abs() < 0.1);
    }
}

#[test]
fn no_search_beats_the_optimum() {
    for (dim, seeds) in [(2, 12), (3, 2)] {
        for (smoothness, amplitude) in [(0.0, 1.0), (0.2, 0.8), (0.8, 0.2), (1.0, 0.0)] {
            for seed in 0..seeds {
                let problem = Wildcat::new(dim, smoothness, amplitude).build(Seed::new(seed)).unwrap();
                assert!(problem.optimum().unwrap() >= 100.0 - 1e-12);
                assert_optimum_is_true(&problem, 10_000);
            }
        }
    }
}

#[test]
fn the_slope_is_continuous_across_cells() {
    for dim in [2, 3] {
        let problem = Wildcat::new(dim, 0.2, 0.8).build(Seed::new(1)).unwrap();
        for axis in 0..dim {
            let at = |x: f64| {
                let mut point = vec![33.3; dim];
                point[axis] = x;
                problem.noiseless(&point).unwrap()
            };
            for x in (1..100).map(f64::from) {
                assert!((at(x + 1e-6) - 2.0 * at(x) + at(x - 1e-6)).abs() < 1e-9);
            }
        }
    }
}

#[test]
fn a_seed_decides_the_landscape() {
    let value = |seed| Wildcat::default().build(Seed::new(seed)).unwrap().noiseless(&[0.0, 0.0]).unwrap();
    assert_eq!(value(1), value(1));
    assert_ne!(value(1), value(2));
}

#[test]
fn peaks_keep_their_distance_or_are_refused() {
    let crowded = Wildcat { peaks: 6, distance: 0.9, ..Wildcat::default() };
    assert_eq!(crowded.build(Seed::new(0)).unwrap_err(), Error::CrowdedPeaks { peaks: 6, distance: 0.9 });
    // Four peaks this far apart lie toward the corners, which raises those above the middle.
    let spread = Wildcat { peaks: 4, distance: 0.8, ..Wildcat::new(2, 0.2, 0.0) };
    let rise = |seed| {
        let grid = grid(&spread.build(Seed::new(seed)).unwrap());
        (grid[5][5] + grid[5][95] + grid[95][5] + grid[95][95]) / 4.0 - grid[50][50]
    };
    assert!((0..10).map(rise).sum::<f64>() / 10.0 > 30.0);
}

#[test]
fn a_family_is_read_with_defaults_and_no_stray_keys() {
    let read = serde_json::from_str::<Wildcat>;
    assert_eq!(read(r#"{"smoothness": 0.8, "amplitude": 0.2}"#).unwrap(), Wildcat::new(2, 0.8, 0.2));
    assert!(read(r#"{"smooth": 0.8}"#).is_err());
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn any_settings_give_a_landscape_or_an_error(
        dim in 0..5usize, peaks in 0..4usize, seed: u64,
        [smoothness, amplitude, distance] in [awkward_number(), awkward_number(), awkward_number()],
    ) {
        if let Ok(problem) = (Wildcat { dim, smoothness, amplitude, peaks, distance }).build(Seed::new(seed)) {
            prop_assert!(problem.gap(&vec![50.5; dim]).unwrap() >= 0.0);
        }
    }
}
