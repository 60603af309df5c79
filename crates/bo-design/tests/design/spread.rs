//! What each space-filling design promises.

use super::*;
use std::collections::HashSet;

fn counts(points: &Points, axis: usize, slices: usize) -> Vec<usize> {
    let mut counts = vec![0; slices];
    points.iter().for_each(|point| counts[(point[axis] * slices as f64) as usize] += 1);
    counts
}

fn extended(design: Design, space: &Space, mut points: Points, count: usize, seed: u64) -> Points {
    points.extend(&design.generate(space, count, &points, Seed::new(seed)).unwrap());
    points
}

#[test]
fn a_hypercube_fills_every_slice_once_also_when_doubled() {
    for design in [Design::LatinHypercube, Design::MaximinLatinHypercube] {
        let points = fresh(design, &cube(4), 13, 0);
        assert!((0..4).all(|axis| counts(&points, axis, 13) == [1; 13]));
        let points = extended(design, &cube(4), points, 13, 0);
        assert!((0..4).all(|axis| counts(&points, axis, 26) == [1; 26]));
    }
}

#[test]
fn a_hypercube_uses_levels_equally_often() {
    let mut parameters = vec![Parameter::choice("a", ["p", "q", "r"]), Parameter::integer("b", 1, 5)];
    parameters.push(Parameter::real("c", 0.0, 1.0));
    let space = Space::new(parameters).unwrap();
    for (seed, design) in (0..20).zip([Design::LatinHypercube, Design::MaximinLatinHypercube].repeat(10)) {
        let points = fresh(design, &space, 17, seed);
        assert!(counts(&points, 0, 3).iter().all(|count| (5..=6).contains(count)));
        let points = extended(design, &space, points, 13, seed);
        assert_eq!((counts(&points, 0, 3), counts(&points, 1, 5)), (vec![10; 3], vec![6; 5]));
    }
}

#[test]
fn maximin_comes_near_the_best_known_hypercube() {
    // The best Latin hypercube of 20 points on a 20 × 20 grid has a least distance of √18.
    let best = 18f64.sqrt() / 20.0;
    let mean = |design| mean_over_seeds(20, |seed| closest_pair(&fresh(design, &grid(2, 20), 20, seed)));
    assert!(mean(Design::MaximinLatinHypercube) > 0.9 * best);
    assert!(mean(Design::LatinHypercube) < 0.5 * best);
}

#[test]
fn sobol_points_form_a_net() {
    let points = fresh(Design::Sobol, &cube(300), 256, 3);
    assert!((0..300).all(|axis| counts(&points, axis, 256) == [1; 256]));
    for columns in (0..=8).map(|power| f64::from(1 << power)) {
        let cell = |point: &[f64]| ((point[0] * columns) as u32, (point[1] * 256.0 / columns) as u32);
        assert_eq!(points.iter().map(cell).collect::<HashSet<_>>().len(), 256);
    }
}

#[test]
fn a_sobol_sequence_goes_on_where_it_stopped_and_past_one_block() {
    let start = fresh(Design::Sobol, &cube(3), 5, 7);
    assert_eq!(extended(Design::Sobol, &cube(3), start, 6, 7), fresh(Design::Sobol, &cube(3), 11, 7));
    assert!(counts(&fresh(Design::Sobol, &cube(1), 1 << 17, 7), 0, 1 << 16).iter().all(|&count| count == 2));
}

#[test]
fn diverse_designs_are_wider_apart_than_random_ones_and_keep_clear_of_existing_points() {
    for space in [cube(2), triangle(60)] {
        let mean = |design, earlier| {
            let start = |seed| fresh(Design::MaximinLatinHypercube, &space, earlier, seed);
            mean_over_seeds(40, |seed| {
                closest_pair(&extended(design, &space, start(seed), 14 - earlier, seed))
            })
        };
        for earlier in [0, 10] {
            for design in [Design::MaximinLatinHypercube, ALL[4], Design::KDpp] {
                let gain = mean(design, earlier) / mean(Design::Random, earlier);
                assert!(gain > 1.2, "{design:?}, {earlier}: {gain}");
            }
        }
    }
}

#[test]
fn on_a_table_designs_are_uniform_and_more_even_than_random() {
    let space = triangle(200);
    let squared_error = |design| {
        let centre = |points: Points| points.iter().map(|point| point[0]).sum::<f64>() / points.len() as f64;
        let exact = centre(space.enumerate(usize::MAX).unwrap());
        mean_over_seeds(40, |seed| (centre(fresh(design, &space, 32, seed)) - exact).powi(2))
    };
    for design in [Design::LatinHypercube, Design::Sobol] {
        assert!(squared_error(design) < squared_error(Design::Random) / 3.0, "{design:?}");
    }
}

#[test]
fn clusters_hold_their_share_of_the_points() {
    for seed in 0..10 {
        let points = fresh(Design::Clustered { share: 0.3, radius: 0.02 }, &cube(3), 20, seed);
        assert!(closest_pair(&points.select(0..14)) > 0.25);
        for (local, centre) in (14..20).zip([0, 1].repeat(3)) {
            assert!(points[local].iter().zip(&points[centre]).all(|(a, b)| (a - b).abs() <= 0.02));
        }
        for (space, step) in [(grid(2, 12), 1.0 / 12.0), (triangle(20), 1.0 / 20.0)] {
            let gaps = gaps(&fresh(Design::CLUSTERED, &space, 10, seed));
            assert!(gaps[7..].iter().all(|&gap| gap < 2.3 * step), "{gaps:?}");
        }
    }
}

#[test]
fn a_mixture_is_filled_without_piling_on_its_edges() {
    // The recipes with every share above 0.1 make up 0.7² of the triangle.
    for design in [Design::LatinHypercube, Design::Sobol] {
        let points = fresh(design, &mixture(None), 400, 0);
        let inner = points.iter().filter(|point| point.iter().all(|&share| share > 0.1)).count();
        assert!((inner as f64 / 400.0 - 0.49).abs() < 0.06, "{design:?}: {inner}");
    }
}
