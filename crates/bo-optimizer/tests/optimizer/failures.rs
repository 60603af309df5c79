//! Learning where trials fail.

use crate::{bowl, cube, least, run, run_in_batches, surveyed};
use bo_optimizer::{Optimizer, Outcome, Parameter, Points, Seed, Space};
use rand::RngExt;

fn failures(optimizer: &Optimizer) -> usize {
    optimizer.history().trials.iter().filter(|trial| trial.outcome == Outcome::Failed).count()
}

#[test]
fn with_the_optimum_on_an_edge_at_most_a_quarter_fail() {
    type Edge = (fn(&[f64]) -> f64, f64);
    let edges: [Edge; 3] = [
        (|x| if x[0] > 0.7 { f64::NAN } else { -x[0] - x[1] / 3.0 }, -0.7 - 1.0 / 3.0),
        (|x| if x[0].hypot(x[1]) > 0.85 { f64::NAN } else { -0.6 * x[0] - 0.8 * x[1] }, -0.85),
        (|x| if x[0] * x[1] < 0.09 { f64::NAN } else { x[0] + x[1] }, 0.6),
    ];
    for (function, optimum) in edges {
        for batch in [1, 4] {
            let campaign =
                |seed| run_in_batches(Optimizer::new(cube(2)).seed(seed).budget(40), 40, batch, function);
            let runs: Vec<_> = (0..5).map(campaign).collect();
            let failed: usize = runs.iter().map(failures).sum();
            let near = runs.iter().filter(|run| least(run) < optimum + 0.03).count();
            assert!(failed <= 50 && near >= 4, "{optimum} {batch}: {failed} {near}");
        }
    }
}

#[test]
fn nothing_is_suggested_or_promised_deep_in_a_failing_region() {
    for seed in 0..6 {
        let mut optimizer =
            surveyed(cube(2), 24, seed, |x| if x[1] < 0.35 { f64::NAN } else { x[1] + (x[0] - 0.4).powi(2) });
        let model = optimizer.model().unwrap();
        assert!(model.optimum().unwrap().0[1] > 0.3);
        let chances = model.chances_of_success(&Points::from_rows(2, [[0.5, 0.1], [0.5, 0.7]]).unwrap());
        assert!(matches!(chances.unwrap().unwrap()[..], [deep, far] if deep < 0.1 && far > 0.9));
        assert!(optimizer.ask_batch(4).unwrap().iter().all(|x| x[1] > 0.28));
    }
}

#[test]
fn a_choice_that_always_fails_is_dropped() {
    let space =
        Space::new([cube(2).parameters(), &[Parameter::choice("c", ["a", "b", "c"])]].concat()).unwrap();
    for seed in 0..4 {
        let optimizer = Optimizer::new(space.clone()).seed(seed).budget(40);
        let optimizer =
            run_in_batches(optimizer, 40, 4, |x| if x[2] == 0.0 { f64::NAN } else { bowl(x) + 0.1 * x[2] });
        assert!(failures(&optimizer) <= 7 && least(&optimizer) < 0.101, "{seed}");
    }
}

#[test]
fn failures_by_chance_do_not_stop_it_and_their_rate_is_learnt() {
    let mut chances = Vec::new();
    for seed in 0..8 {
        let mut rng = Seed::new(seed).rng();
        let optimizer = run(Optimizer::new(cube(4)).seed(seed).budget(60), 60, |x| {
            if rng.random_bool(0.25) { f64::NAN } else { bowl(x) + bowl(&x[2..]) }
        });
        assert!(least(&optimizer) < 1e-4, "{seed}");
        let best = Points::from_rows(4, [optimizer.best().unwrap().0]).unwrap();
        chances.extend(optimizer.model().unwrap().chances_of_success(&best).unwrap().unwrap());
    }
    assert!((chances.iter().sum::<f64>() / 8.0 - 0.75).abs() < 0.1, "{chances:?}");
}
