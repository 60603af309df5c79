//! Fronts and hypervolumes against enumeration. Whole coordinates make ties common.

use bo_core::{Cells, History, Output, Outputs, Points, Seed, hypervolume, non_dominated};
use rand::RngExt;

const SIDE: usize = 4;

fn samples() -> impl Iterator<Item = Points> {
    (0..300).map(|seed: usize| {
        let mut rng = Seed::new(seed as u64).rng();
        let dim = 1 + seed % 6;
        let coordinates = (0..dim * (seed % 23)).map(|_| rng.random_range(0..=SIDE + 1) as f64);
        Points::from_flat(dim, coordinates.collect()).unwrap()
    })
}

/// The centre of each unit cube from −1 up to the reference point.
fn centres(dim: usize) -> impl Iterator<Item = Vec<f64>> {
    let count = SIDE + 1;
    (0..count.pow(dim as u32))
        .map(move |i| (0..dim as u32).map(|k| (i / count.pow(k) % count) as f64 - 0.5).collect())
}

fn covers(a: &[f64], b: &[f64]) -> bool {
    a.iter().zip(b).all(|(a, b)| a <= b)
}

#[test]
fn the_front_is_what_nothing_beats() {
    for losses in samples() {
        let is_unbeaten =
            |&i: &usize| !losses.iter().any(|other| other != &losses[i] && covers(other, &losses[i]));
        assert_eq!(non_dominated(&losses), (0..losses.len()).filter(is_unbeaten).collect::<Vec<_>>());
    }
}

#[test]
fn each_cube_is_dominated_or_in_exactly_one_cell() {
    for losses in samples() {
        let reference = vec![SIDE as f64; losses.dim()];
        let cells = Cells::new(&losses, &reference);
        let mut dominated = 0.0;
        for centre in centres(losses.dim()) {
            let holds = |cell: &&[(usize, usize)]| {
                (0..centre.len())
                    .all(|k| (cells.knots[k][cell[k].0]..cells.knots[k][cell[k].1]).contains(&centre[k]))
            };
            let is_dominated = losses.iter().any(|point| covers(point, &centre));
            assert_eq!(
                cells.iter().filter(holds).count(),
                usize::from(!is_dominated),
                "{losses:?} {centre:?}"
            );
            dominated += f64::from(is_dominated);
        }
        assert_eq!(hypervolume(&losses, &reference), dominated, "{losses:?}");
    }
}

#[test]
fn only_trials_measured_within_the_limits_count() {
    let outputs =
        Outputs::new(vec![Output::matching("ph", 7.0), Output::measured("waste").at_most(1.0)]).unwrap();
    let mut history = History::default();
    for results in [[7.0, 3.0], [7.0, f64::NAN], [6.5, 1.0], [7.25, 0.0], [7.0, 1.5], [f64::NAN; 2]] {
        history.push(vec![0.0], results);
    }
    assert_eq!(outputs.ranked(&history), [3, 2]);
    assert_eq!(outputs.nearest(&history), [2, 3, 4, 0, 1]);
}

#[test]
fn senseless_outputs_are_named() {
    let y = || Output::minimize("y");
    let cases = [
        (vec![], "1 to 6 objectives"),
        (vec![y(), y()], "used twice"),
        (vec![y(), Output::measured("z")], "no limit"),
        (vec![y().at_least(2.0).at_most(1.0)], "no value is at least 2"),
        (vec![y().at_least(2.0).at_most(2.0)], "target"),
        (vec![y().at_most(f64::NAN)], "finite"),
        (vec![Output::matching("y", 3.0).at_most(2.0)], "beyond its limit"),
    ];
    for (outputs, cause) in cases {
        assert!(Outputs::new(outputs).unwrap_err().to_string().contains(cause), "{cause}");
    }
}
