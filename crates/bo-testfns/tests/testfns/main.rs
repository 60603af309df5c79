//! The crate's public behaviour.

mod classic;
mod names;
mod table;
mod tradeoff;
mod variants;
mod wildcat;

use bo_core::{Objective, Seed};
use bo_testfns::Problem;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() }
}

fn awkward_number() -> impl Strategy<Value = f64> {
    let special = vec![0.0, -0.0, 1.0, -1.0, 1e300, -1e300, 1e-300, f64::MAX, f64::INFINITY, f64::NAN];
    prop_oneof![prop::sample::select(special), 0.0..1.0]
}

/// The least gap that a compass search finds from the stated optimum and from the best of many random points.
fn least_gap(problem: &Problem, samples: usize) -> f64 {
    let (space, mut rng) = (problem.space(), Seed::new(5).rng());
    let gap = |unit: &[f64]| problem.gap(&space.decode(unit)).unwrap();
    let random = (0..samples).map(|_| space.sample(&mut rng));
    let mut starts: Vec<_> = random.map(|unit| (gap(&unit), unit)).collect();
    starts.sort_by(|a, b| a.0.total_cmp(&b.0));
    starts.truncate(10);
    let stated = space.encode(problem.optimum_location()).unwrap();
    starts.push((gap(&stated), stated));
    let descend = |(mut least, mut unit): (f64, Vec<f64>)| {
        for step in (0..300).map(|round| 0.02 * 0.95f64.powi(round)) {
            for direction in 0..2 * unit.len() {
                let mut trial = unit.clone();
                trial[direction / 2] += [step, -step][direction % 2];
                if gap(&trial) < least {
                    (least, unit) = (gap(&trial), trial);
                }
            }
        }
        least
    };
    starts.into_iter().map(descend).fold(f64::INFINITY, f64::min)
}

fn assert_optimum_is_true(problem: &Problem, samples: usize) {
    let location = problem.optimum_location();
    let unit = problem.space().encode(location).unwrap();
    assert!(unit.iter().all(|u| (0.0..=1.0).contains(u)), "{problem:?}");
    assert_eq!(problem.noiseless(location).ok(), problem.optimum(), "{problem:?}");
    assert!(least_gap(problem, samples) >= 0.0, "{problem:?}");
}

#[test]
fn the_search_exposes_a_false_optimum() {
    let space = bo_core::Space::from_bounds(&[(-1.0, 1.0)]).unwrap();
    let problem = Problem::new(space, bo_core::Goal::Minimize, vec![1e-5], |x| x[0] * x[0]).unwrap();
    assert!(least_gap(&problem, 10) < 0.0);
}

#[test]
fn an_optimum_outside_the_space_is_refused() {
    let space = bo_core::Space::from_bounds(&[(1.0, 2.0)]).unwrap();
    let error = Problem::new(space, bo_core::Goal::Minimize, vec![0.0], |x| x[0] * x[0]).unwrap_err();
    assert_eq!(error, bo_testfns::Error::Infeasible(vec![0.0]));
}
