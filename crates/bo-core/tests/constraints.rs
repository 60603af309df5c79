//! Constrained spaces against brute force, exact distributions and planted solutions.

use bo_core::{Constraint, Error, Parameter, PointSet, Points, Rng, Seed, Space, squared_distance};
use rand::RngExt;

fn sum(coefficients: &[f64]) -> Constraint {
    Constraint::sum(coefficients.iter().enumerate().map(|(j, &a)| (format!("x{j}"), a)))
}

fn shares(count: usize) -> impl Iterator<Item = Parameter> {
    (0..count).map(|j| Parameter::real(format!("x{j}"), 0.0, 1.0))
}

fn space(
    parameters: impl IntoIterator<Item = Parameter>,
    constraints: &[Constraint],
) -> Result<Space, Error> {
    Space::new(parameters.into_iter().collect())?.constrained(constraints.to_vec())
}

fn samples(space: &Space, count: usize) -> Vec<Vec<f64>> {
    let mut rng = Seed::new(1).rng();
    (0..count).map(|_| space.decode(&space.sample(&mut rng))).collect()
}

fn snapped(space: &Space, point: &[f64]) -> Vec<f64> {
    let mut unit = space.encode(point).unwrap();
    space.snap(&mut unit);
    space.decode(&unit)
}

/// How far a point is beyond its limits, relative to the size of the terms.
fn excess(constraint: &Constraint, point: &[f64]) -> f64 {
    let terms = || constraint.terms.iter().zip(point).map(|((_, a), x)| a * x);
    let total: f64 = terms().sum();
    let beyond =
        (total - constraint.at_most.unwrap_or(total)).max(constraint.at_least.unwrap_or(total) - total);
    beyond / terms().map(f64::abs).sum::<f64>().max(1.0)
}

/// The Kolmogorov-Smirnov distance of one coordinate from a distribution function.
fn distance(points: &[Vec<f64>], j: usize, cdf: impl Fn(f64) -> f64) -> f64 {
    let mut values: Vec<_> = points.iter().map(|point| point[j]).collect();
    values.sort_by(f64::total_cmp);
    let gap = |(i, &x): (usize, &f64)| (cdf(x) - i as f64 / values.len() as f64).abs();
    values.iter().enumerate().map(gap).fold(0.0, f64::max)
}

#[test]
fn mixtures_are_uniform_however_they_are_written() {
    for n in [3, 7, 100] {
        let total = sum(&vec![1.0; n]);
        let two_sided = [total.clone().at_most(1.0), total.clone().at_least(1.0)];
        let twice = [total.clone().equals(1.0), sum(&vec![3.0; n]).equals(3.0)];
        for constraints in [&twice[..1], &twice, &two_sided, &[total.clone().at_least(0.9999).at_most(1.0)]] {
            let points = samples(&space(shares(n), constraints).unwrap(), 3000);
            for j in [0, n / 2, n - 1] {
                let distance = distance(&points, j, |x| 1.0 - (1.0 - x).powi(n as i32 - 1));
                assert!(distance < 0.045, "{distance} for x{j} of {constraints:?}");
            }
        }
    }
}

#[test]
fn ordered_values_are_order_statistics() {
    let below_next =
        |j| Constraint::sum([(format!("x{j}"), 1.0), (format!("x{}", j + 1), -1.0)]).at_most(0.0);
    let points = samples(&space(shares(30), &(0..29).map(below_next).collect::<Vec<_>>()).unwrap(), 3000);
    assert!(points.iter().all(|point| point.is_sorted()));
    assert!(distance(&points, 0, |x| 1.0 - (1.0 - x).powi(30)) < 0.05);
    assert!(distance(&points, 29, |x| x.powi(30)) < 0.05);
}

#[test]
fn a_trace_ingredient_keeps_its_log_scale() {
    let parameters = shares(2).chain([Parameter::real("x2", 1e-6, 1e-2).log()]);
    let space = space(parameters, &[sum(&[1.0; 3]).equals(1.0)]).unwrap();
    assert!(distance(&samples(&space, 3000), 2, |x| (x.log10() + 6.0) / 4.0) < 0.04);
    assert!((snapped(&space, &[0.7, 0.7, 1e-5])[2] / 1e-5 - 1.0).abs() < 0.01);
}

#[test]
fn a_large_stepped_mixture_is_close_to_uniform() {
    let space = space(shares(10).map(|p| p.step(0.05)), &[sum(&[1.0; 10]).equals(1.0)]).unwrap();
    let points = samples(&space, 5000);
    assert!(space.enumerate(100_000).is_none());
    for j in [0, 5, 9] {
        // Of the ways to share 20 steps among 10 parts, 9 in 29 leave a given part empty.
        let empty = points.iter().filter(|point| point[j] == 0.0).count() as f64 / 5000.0;
        let mean = points.iter().map(|point| point[j]).sum::<f64>() / 5000.0;
        assert!((empty - 9.0 / 29.0).abs() < 0.04 && (mean - 0.1).abs() < 0.01, "x{j}: {empty}, {mean}");
    }
}

#[test]
fn a_few_points_in_a_huge_grid_are_all_found() {
    let space = space(shares(70).map(|p| p.step(0.5)), &[sum(&[1.0; 70]).equals(1.0)]).unwrap();
    let all = space.enumerate(10_000).unwrap();
    assert_eq!(all.len(), 70 * 71 / 2);
    let (mut taken, mut rng) = (all.iter().skip(1).collect::<PointSet>(), Seed::new(0).rng());
    assert_eq!(space.sample_new(&taken, &mut rng).unwrap(), all[0]);
    taken.insert(&all[0]);
    assert_eq!(space.sample_new(&taken, &mut rng), None);
}

#[test]
fn snapping_gives_the_nearest_point_in_plain_digits() {
    let mixture = space(shares(3), &[sum(&[1.0; 3]).equals(1.0)]).unwrap();
    assert_eq!(snapped(&mixture, &[0.9, 0.5, 0.1]), [0.7, 0.3, 0.0]);
    assert_eq!(snapped(&mixture, &[1.0, 0.0, 0.0]), [1.0, 0.0, 0.0]);
    let stepped = space(shares(4).map(|p| p.step(0.1)), &[sum(&[1.0; 4]).equals(1.0)]).unwrap();
    assert_eq!(snapped(&stepped, &[0.2, 0.3, 0.4, 0.5]), [0.1, 0.2, 0.3, 0.4]);
    for limit in 21..90 {
        let capped =
            space([Parameter::real("x0", 20.0, 90.0)], &[sum(&[1.0]).at_most(limit.into())]).unwrap();
        assert_eq!(snapped(&capped, &[90.0]), [f64::from(limit)]);
    }
}

#[test]
fn constraints_may_leave_a_single_point() {
    let parameters = [Parameter::real("x0", 1e-3, 10.0).log()];
    let pinned = space(parameters, &[sum(&[1.0]).at_least(10.0), sum(&[1.0]).at_most(10.0)]).unwrap();
    assert_eq!(samples(&pinned, 5), [[10.0]; 5]);
    let overlapping =
        [sum(&[1.0]).at_most(1.5), sum(&[1.0]).at_most(1.0), sum(&[1.0]).at_least(1.0).at_most(2.0)];
    assert_eq!(samples(&space([Parameter::integer("x0", 1, 4)], &overlapping).unwrap(), 2), [[1.0]; 2]);
    let crossing = space(shares(2), &[sum(&[1.0, 1.0]).equals(1.0), sum(&[7.0, -3.0]).equals(0.0)]).unwrap();
    assert_eq!(samples(&crossing, 5), [[0.3, 0.7]; 5]);
}

#[test]
fn faulty_and_impossible_constraints_are_named() {
    let total = || sum(&[1.0; 30]);
    let cases = [
        (None, vec![total().equals(31.0)], "between 0 and 30"),
        (Some(0.3), vec![total().equals(10.0)], "constraint 1: no combination"),
        (
            None,
            vec![total().equals(1.0), sum(&[1.0, 1.0]).at_least(1.001), total().at_most(2.0)],
            "constraint 2: no point",
        ),
        (None, vec![total().at_least(2.0).at_most(1.0)], "at least 2"),
        (None, vec![total()], "no limit"),
        (None, vec![total().equals(f64::NAN)], "not a finite"),
        (None, vec![sum(&[f64::NAN]).equals(1.0)], "coefficient"),
        (None, vec![sum(&[0.0]).equals(0.0)], "no terms"),
        (None, vec![Constraint::sum([("y", 1.0)]).equals(1.0)], "`y` is not one of the parameters `x0`"),
        (None, vec![Constraint::sum([("c", 1.0)]).equals(1.0)], "not all numbers"),
    ];
    for (step, constraints, expected) in cases {
        let parameters = shares(30).map(|p| step.into_iter().fold(p, Parameter::step));
        let error = space(parameters.chain([Parameter::choice("c", ["a"])]), &constraints).unwrap_err();
        assert!(error.to_string().contains(expected), "{error}");
    }
}

#[test]
fn constraints_filter_tables_and_survive_serialisation() {
    let rows = Points::from_rows(2, [[1.0, 8.0], [2.0, 9.0], [3.0, 1.0]]).unwrap();
    let limit = [sum(&[1.0, 1.0]).at_most(9.0)];
    let table = Space::from_table(&["x0", "x1"], &rows).unwrap().constrained(limit.to_vec()).unwrap();
    assert_eq!(table.enumerate(9).unwrap().len(), 2);
    for space in [table, space(shares(2), &[sum(&[1.0, 2.0]).equals(1.0)]).unwrap()] {
        assert_eq!(serde_json::from_str::<Space>(&serde_json::to_string(&space).unwrap()).unwrap(), space);
    }
}

fn random_parameter(j: usize, kinds: std::ops::Range<u32>, rng: &mut Rng) -> Parameter {
    let (name, low) = (format!("x{j}"), f64::from(rng.random_range(-3..4)));
    match rng.random_range(kinds) {
        0 => Parameter::integer(name, low as i64, low as i64 + rng.random_range(0..5)),
        1 => Parameter::real(name, low / 10.0, low / 10.0 + 1.0).step(0.3),
        2 => Parameter::levels(name, [low, low + 0.5, low + 4.0]),
        3 => Parameter::real(name, 1e-3, 10.0).log(),
        _ => Parameter::real(name, low, low + 10f64.powi(rng.random_range(-2..4))),
    }
}

/// Constraints whose limits are near their sums at `planted`, or beyond them by up to `offset`.
fn random_constraints(planted: &[f64], offset: f64, rng: &mut Rng) -> Vec<Constraint> {
    let most = [2, 4, 12][rng.random_range(0..3)];
    let count = rng.random_range(1..=most);
    let one = |_| {
        let mut coefficients: Vec<_> =
            planted.iter().map(|_| [0.0, 0.0, 1.0, 1.0, -1.0, 2.5, 0.1][rng.random_range(0..7)]).collect();
        coefficients[rng.random_range(0..planted.len())] = 1.0;
        let total: f64 = coefficients.iter().zip(planted).map(|(a, x)| a * x).sum();
        let total = total + offset * f64::from(rng.random_range(-1..2));
        match rng.random_range(0..7) {
            0 => sum(&coefficients).equals(total),
            1 | 2 => sum(&coefficients).at_most(total),
            3 | 4 => sum(&coefficients).at_least(total - 0.5),
            _ => sum(&coefficients).at_least(total).at_most(total + 1.0),
        }
    };
    (0..count).map(one).collect()
}

#[test]
fn discrete_spaces_agree_with_brute_force() {
    let mut impossible = 0;
    for seed in 0..1500 {
        let rng = &mut Seed::new(seed).rng();
        let grid = Space::new((0..rng.random_range(1..6)).map(|j| random_parameter(j, 0..3, rng)).collect())
            .unwrap();
        let constraints = random_constraints(&grid.decode(&grid.sample(rng)), 0.5, rng);
        let is_feasible = |unit: &&[f64]| constraints.iter().all(|c| excess(c, &grid.decode(unit)) < 1e-9);
        let all = grid.enumerate(10_000).unwrap();
        let expected: Vec<_> = all.iter().filter(is_feasible).collect();
        let Ok(space) = grid.clone().constrained(constraints.clone()) else {
            assert!(expected.is_empty(), "seed {seed}");
            impossible += 1;
            continue;
        };
        let found = space.enumerate(10_000).unwrap();
        let set: PointSet = found.iter().collect();
        assert!(
            found.len() == expected.len() && expected.iter().all(|unit| set.contains(unit)),
            "seed {seed}"
        );
        for unit in all.iter().step_by(7) {
            let mut moved = unit.to_vec();
            space.snap(&mut moved);
            assert!(set.contains(&moved) && set.contains(&space.sample(rng)), "seed {seed}");
            assert_eq!([moved == unit, space.contains(unit)], [set.contains(unit); 2], "seed {seed}");
        }
    }
    assert!((100..1000).contains(&impossible));
}

#[test]
fn spaces_with_a_planted_point_are_accepted_and_obeyed() {
    for seed in 0..1500 {
        let rng = &mut Seed::new(seed).rng();
        let kinds = [0..6, 3..6, 4..6][seed as usize % 3].clone();
        let parameters = (0..rng.random_range(1..12)).map(|j| random_parameter(j, kinds.clone(), rng));
        let cube = Space::new(parameters.collect()).unwrap();
        // Corners make degenerate regions.
        let planted: Vec<_> = (0..cube.dim()).map(|_| rng.random_range(-0.3..1.3)).collect();
        let planted = cube.decode(&planted);
        let constraints = random_constraints(&planted, 0.0, rng);
        let space =
            cube.clone().constrained(constraints.clone()).unwrap_or_else(|e| panic!("seed {seed}: {e}"));
        for _ in 0..10 {
            let start = cube.sample(rng);
            let (mut moved, drawn) = (start.clone(), space.sample(rng));
            space.snap(&mut moved);
            for unit in [&moved, &drawn] {
                let point = space.decode(unit);
                assert!(
                    space.contains(unit) && space.contains(&space.encode(&point).unwrap()),
                    "seed {seed}"
                );
                let worst = constraints.iter().map(|c| excess(c, &point)).fold(0.0, f64::max);
                assert!(worst < 1e-13, "seed {seed}: {worst:e}");
            }
            let is_nearest =
                squared_distance(&start, &moved) <= 1.01 * squared_distance(&start, &drawn) + 1e-12;
            assert!(is_nearest || kinds.start < 4, "seed {seed}");
        }
    }
}

#[test]
fn inequalities_hold_in_floating_point_in_either_order() {
    let (costs, mut rng) = ([0.1, 7.3, 2.9, 1.0, 0.7], Seed::new(0).rng());
    let space = space(shares(5), &[sum(&[1.0; 5]).equals(1.0), sum(&costs).at_most(1.1)]).unwrap();
    for _ in 0..2000 {
        let point = snapped(&space, &[(); 5].map(|()| rng.random()));
        let terms = || costs.iter().zip(&point).map(|(a, x)| a * x);
        assert!(terms().sum::<f64>() <= 1.1 && terms().rev().sum::<f64>() <= 1.1, "{point:?}");
        assert!((point.iter().sum::<f64>() - 1.0).abs() < 5e-16, "{point:?}");
    }
}

#[test]
fn rounded_shares_are_admitted_and_wrong_ones_are_not() {
    let names = ["a", "b", "c"];
    let space = |limit: Constraint| {
        let parts = names.map(|name| Parameter::real(name, 0.0, 100.0));
        Space::new(parts.into()).unwrap().constrained(vec![limit]).unwrap()
    };
    let sum = Constraint::sum(names.map(|name| (name, 1.0)));
    let mixture = space(sum.clone().equals(100.0));
    for shares in [[33.33; 3], [33.3; 3], [33.0; 3], [66.67, 16.67, 16.67]] {
        assert!(mixture.admits(&shares), "{shares:?}");
    }
    for shares in [[33.31; 3], [50.0, 25.0, 24.5], [50.0, 20.0, 20.0]] {
        assert!(!mixture.admits(&shares), "{shares:?}");
    }
    let limited = space(sum.at_most(100.0));
    assert!(limited.admits(&[66.67, 16.67, 16.67]) && !limited.admits(&[50.0, 25.0, 26.0]));
}
