//! Learning the noise, with at most one replicate.

use crate::{bowl, cube, grid, hill, noisy, run, run_in_batches, stepped, surveyed};
use bo_core::{PointSet, squared_distance};
use bo_optimizer::{Optimizer, Points, Seed};

fn repeats(optimizer: &Optimizer) -> usize {
    let mut seen = PointSet::default();
    optimizer.history().points().filter(|point| !seen.insert(point)).count()
}

#[test]
fn with_noise_it_measures_the_flanks_and_recommends_the_bottom() {
    for budget in [Some(60), None] {
        let gap = |seed| {
            let optimizer =
                run(Optimizer::new(cube(2)).seed(seed).budget(budget), 60, noisy(bowl, 0.017, seed));
            assert_eq!(repeats(&optimizer), 1);
            bowl(&optimizer.recommend().unwrap())
        };
        // Half come within a tenth of the noise's standard deviation, and all within the whole of it.
        let gaps: Vec<f64> = (0..8).map(gap).collect();
        let within = |limit: f64| gaps.iter().filter(|&&gap| gap < limit).count();
        assert!(within(0.0017) >= 4 && within(0.017) == 8, "{gaps:?}");
    }
}

#[test]
fn a_replicate_is_exact_announced_and_asked_for_once() {
    let mut optimizer = surveyed(stepped(2), 40, 1, noisy(bowl, 0.05, 1));
    let trials = optimizer.ask_trials(12).unwrap();
    let replicates: Vec<_> =
        trials.iter().filter_map(|trial| Some((trial.replicate_of?, &trial.point))).collect();
    let [(original, point)] = replicates[..] else { panic!("{replicates:?}") };
    assert_eq!((&optimizer.history().trials[original].point, repeats(&optimizer)), (point, 1));
    let points: Vec<_> = optimizer.history().points().collect();
    let is_twin = |i: usize, j: usize| (1e-30..1e-8).contains(&squared_distance(points[i], points[j]));
    assert!((0..points.len()).all(|i| (0..i).all(|j| !is_twin(i, j))));
}

#[test]
fn exact_results_and_small_spaces_get_no_replicate() {
    for seed in 0..6 {
        let fresh = |space| Optimizer::new(space).seed(seed).budget(32);
        assert_eq!(repeats(&run_in_batches(fresh(stepped(3)), 32, 4, hill)), 0);
        assert_eq!(repeats(&run(fresh(cube(3)), 32, hill)), 0);
        assert_eq!(
            repeats(&run(fresh(grid(12)), 32, noisy(|x| bowl(&[x[0] / 12.0, x[1] / 12.0]), 0.1, seed))),
            0
        );
    }
}

#[test]
fn after_a_noisy_stepped_campaign_the_noise_and_the_intervals_are_right() {
    let (mut held, mut noises, mut widths) = (0, Vec::new(), Vec::new());
    for seed in 0..20 {
        let optimizer = Optimizer::new(stepped(3)).seed(seed).budget(28);
        let model = run_in_batches(optimizer, 28, 4, noisy(hill, 4.0, seed)).model().unwrap();
        let (point, belief) = model.optimum().unwrap();
        held += usize::from(belief.holds(hill(&point)));
        noises.push(model.noise());
        widths.push(belief.high - belief.low);
    }
    noises.sort_by(f64::total_cmp);
    widths.sort_by(f64::total_cmp);
    // True 95% intervals miss five times or more in one test of 400.
    assert!(
        held >= 16 && (3.0..5.0).contains(&noises[10]) && widths[10] < 13.0,
        "{held} {noises:?} {widths:?}"
    );
}

#[test]
fn replicates_that_agree_make_tried_results_exact() {
    let ripples = |x: &[f64]| bowl(x) + 0.05 * (1e3 * x[0] * x[1]).sin();
    let mut optimizer = surveyed(cube(2), 30, 0, ripples);
    let point = optimizer.best().unwrap().0.to_vec();
    assert!(optimizer.model().unwrap().noise() > 0.015);
    optimizer.tell(&point, ripples(&point)).unwrap();

    let model = optimizer.model().unwrap();
    let mut rng = Seed::new(1).rng();
    let mut points = Points::from_rows(2, [&point]).unwrap();
    points.extend((0..100).map(|_| optimizer.space().sample(&mut rng)));
    let beliefs = model.predict(&points).unwrap();
    assert_eq!((model.noise(), beliefs[0].low, beliefs[0].high), (0.0, ripples(&point), ripples(&point)));
    // What looked like noise is now part of the truth, so the intervals elsewhere must hold it.
    assert!(points.iter().zip(beliefs).filter(|(x, belief)| belief.holds(ripples(x))).count() > 88);
}

#[test]
fn a_tie_between_rounded_results_does_not_rule_out_noise() {
    let mut measure = noisy(hill, 3.0, 0);
    let mut optimizer = surveyed(cube(3), 50, 0, |x| measure(x).round());
    let (point, value) = optimizer.best().map(|(point, value)| (point.to_vec(), value)).unwrap();
    optimizer.tell(&point, value).unwrap();
    assert!((1.5..4.5).contains(&optimizer.model().unwrap().noise()));
}
