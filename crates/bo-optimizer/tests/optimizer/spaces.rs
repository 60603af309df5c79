//! Searches of candidates, described choices, curved edges and plates.

use crate::{cube, least, run, run_in_batches};
use bo_core::squared_distance;
use bo_optimizer::{Optimizer, Parameter, Plate, Points, Rule, Seed, Space};
use rand::RngExt;

fn random_rows(count: usize, dim: usize, seed: u64) -> Points {
    let mut rng = Seed::new(seed).rng();
    Points::from_flat(dim, (0..count * dim).map(|_| rng.random()).collect()).unwrap()
}

#[test]
fn the_best_of_a_long_list_is_found_and_a_batch_is_a_function_of_the_history() {
    let rows = random_rows(20_000, 4, 0);
    let loss = |x: &[f64]| squared_distance(x, &[0.3, 0.8, 0.5, 0.1]);
    let space = cube(4).among(&rows).unwrap();
    let mut optimizer = run_in_batches(Optimizer::new(space.clone()), 32, 4, loss);
    assert_eq!(least(&optimizer), rows.iter().map(loss).fold(f64::INFINITY, f64::min));

    optimizer.ask_trials(2).unwrap();
    let mut afresh = Optimizer::new(space);
    optimizer
        .history()
        .trials
        .iter()
        .for_each(|trial| afresh.add(&trial.point, trial.outcome.clone()).unwrap());
    assert_eq!(afresh.ask(), optimizer.ask());
}

#[test]
fn the_optimum_on_a_curved_edge_is_found() {
    // A plane is least on a ball where the radius is normal to it: at (1, 2, 2, 4) / 5, where it is −5.
    let space = cube(4).restricted(vec![Rule::formula("x0^2 + x1^2 + x2^2 + x3^2 <= 1")]).unwrap();
    let optimizer =
        run(Optimizer::new(space).budget(25), 25, |x| -(x[0] + 2.0 * x[1] + 2.0 * x[2] + 4.0 * x[3]));
    assert!((-5.0..-4.999).contains(&least(&optimizer)), "{}", least(&optimizer));
}

#[test]
fn a_few_telling_descriptors_are_found_among_idle_ones() {
    let descriptors = random_rows(400, 8, 1);
    let loss = |label: &[f64]| squared_distance(&descriptors[label[0] as usize][..2], &[0.7, 0.3]);
    let labels = (0..400).map(|i| i.to_string());
    let space = Space::new(vec![Parameter::choice("ligand", labels).described(&descriptors)]).unwrap();
    let best = (0..400).map(|i| loss(&[f64::from(i)])).fold(f64::INFINITY, f64::min);
    // By chance, each run would find it one time in ten.
    let finds =
        (0..5).filter(|&seed| least(&run(Optimizer::new(space.clone()).seed(seed), 40, loss)) == best);
    assert!(finds.count() >= 4);
}

#[test]
fn a_fixed_value_has_its_own_best_and_learns_from_the_others() {
    let parameters = vec![Parameter::choice("substrate", ["old", "new"]), Parameter::real("t", 0.0, 1.0)];
    // Every result on the new substrate is worse than every one on the old.
    let loss = |x: &[f64]| 2.0 * x[0] + (x[1] - 0.8).powi(2);
    let mut optimizer = Optimizer::new(Space::new(parameters).unwrap());
    (0..10).map(|i| [0.0, f64::from(i) / 9.0]).for_each(|x| optimizer.tell(&x, loss(&x)).unwrap());
    let mut nearest = f64::INFINITY;
    for _ in 0..4 {
        let trial = optimizer.ask_plate(&Plate::new(1).fix("substrate", 1.0)).unwrap().remove(0);
        assert_eq!(trial.point[0], 1.0);
        nearest = nearest.min((trial.point[1] - 0.8).abs());
        optimizer.tell_trial(trial.id, loss(&trial.point)).unwrap();
    }
    assert!(nearest < 0.03, "{nearest}");
}

#[test]
fn a_plate_takes_a_value_that_has_room_for_it() {
    let mut optimizer = Optimizer::new(crate::grid(6));
    // The best column has two points left.
    for x in [[6.0, 1.0], [6.0, 2.0], [6.0, 4.0], [6.0, 6.0], [1.0, 1.0], [3.0, 5.0]] {
        optimizer.tell(&x, -x[0]).unwrap();
    }
    let plate = optimizer.ask_plate(&Plate::new(5).same("a")).unwrap();
    assert!(plate.len() == 5 && plate.iter().all(|trial| trial.point[0] == 5.0), "{plate:?}");
    assert_eq!(optimizer.history().len(), 11);
}
