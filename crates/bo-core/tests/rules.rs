//! Conditions, rules, fixed values, candidates and descriptors.

use bo_core::{Clause, Constraint, Error, Parameter, PointSet, Points, Rule, Seed, Space};
use rand::RngExt;

fn cube(dim: usize, rules: Vec<Rule>) -> Result<Space, Error> {
    Space::from_bounds(&vec![(0.0, 1.0); dim])?.restricted(rules)
}

fn samples(space: &Space, count: usize) -> Vec<Vec<f64>> {
    let mut rng = Seed::new(1).rng();
    (0..count).map(|_| space.decode(&space.sample(&mut rng))).collect()
}

fn mean(points: &[Vec<f64>], of: impl Fn(&[f64]) -> f64) -> f64 {
    points.iter().map(|point| of(point)).sum::<f64>() / points.len() as f64
}

fn norm(point: &[f64]) -> f64 {
    point.iter().copied().fold(0.0, f64::hypot)
}

#[test]
fn formulas_follow_the_precedence_of_mathematics() {
    let whole =
        Space::new(vec![Parameter::integer("x", -3, 3), Parameter::levels("flow rate", [2.0])]).unwrap();
    let cases: [(&str, &[f64]); 9] = [
        ("-x^2 <= -4", &[-3.0, -2.0, 2.0, 3.0]),
        ("2^x^2 == 16", &[-2.0, 2.0]),
        ("12 / x / 2 >= 3", &[0.0, 1.0, 2.0]),
        ("1 - x - 1 > 1", &[-3.0, -2.0]),
        ("-1 < x * {flow rate} ≤ 4", &[0.0, 1.0, 2.0]),
        ("max(x, -1, -2) ** 3 < 0", &[-3.0, -2.0, -1.0]),
        ("sqrt(x) <= 1", &[0.0, 1.0]),
        ("0.1 * x * abs(x) <= 9e-1 * -1", &[-3.0]),
        ("(x + 1) / 3 == cos(0 * pi)", &[2.0]),
    ];
    for (formula, expected) in cases {
        let space = whole.clone().restricted(vec![Rule::formula(formula)]).unwrap();
        let mut found: Vec<f64> =
            space.enumerate(10).unwrap().iter().map(|unit| space.decode(unit)[0]).collect();
        found.sort_by(f64::total_cmp);
        assert_eq!(found, expected, "{formula}");
    }
}

#[test]
fn faulty_formulas_are_explained() {
    let faults = [
        ("x0 * x1", "compares nothing"),
        ("2 x0 <= 1", "`x0 <= 1` where a sign"),
        ("(x0 <= 1", "closing bracket"),
        ("log(x0) <= 1", "`ln` or `log10`"),
        ("x2 <= 1", "`x2` is not one of the parameters"),
        ("x0 * x1 == 0.5", "allow a band"),
        ("x0 * x1 >= 2", "it leaves no setting"),
        ("x0 + x1 >= 3", "no point meets it"),
        (&"(".repeat(10_000), "nested"),
    ];
    for (formula, reason) in faults {
        let error = cube(2, vec![Rule::formula("x0 * x0 <= 2"), Rule::formula(formula)]).unwrap_err();
        assert!(
            matches!(error, Error::Rule { index: 1, .. }) && error.to_string().contains(reason),
            "{error}"
        );
    }
}

#[test]
fn samples_of_a_ball_are_uniform_even_if_it_is_too_small_to_hit() {
    // In a ball of d dimensions, the mean radius is d / (d + 1). The larger one fills 2e-8 of its cube.
    for (dim, tolerance) in [(2, 0.015), (20, 0.02)] {
        let squares: Vec<_> = (0..dim).map(|j| format!("x{j}^2")).collect();
        let space = cube(dim, vec![Rule::formula(squares.join(" + ") + " <= 1")]).unwrap();
        let points = samples(&space, 2000);
        assert!(points.iter().all(|point| norm(point) <= 1.0));
        let radius = mean(&points, norm);
        assert!((radius - dim as f64 / (dim + 1) as f64).abs() < tolerance, "{dim}: {radius}");
    }
}

#[test]
fn a_point_beyond_an_edge_is_moved_onto_it() {
    let formula = cube(3, vec![Rule::formula("x0^2 + x1^2 <= 0.25")]).unwrap();
    let mut point = [0.6, 0.8, 0.9];
    formula.snap(&mut point);
    assert!(bo_core::squared_distance(&point, &[0.3, 0.4, 0.9]) < 1e-10, "{point:?}");

    let predicate = cube(2, vec![Rule::predicate(|x| norm(x) <= 0.5)]).unwrap();
    let mut point = [0.6, 0.8];
    predicate.snap(&mut point);
    assert!((0.4999..=0.5).contains(&norm(&point)) && (point[0] - 0.3).abs() < 0.1, "{point:?}");
    assert!(serde_json::to_string(&predicate).is_err());
}

#[test]
fn a_mixture_of_two_among_six_uses_each_alike() {
    let names: Vec<_> = (0..6).map(|j| format!("x{j}")).collect();
    let total = Constraint::sum(names.iter().map(|name| (name, 1.0))).equals(1.0);
    let space = cube(6, vec![Rule::nonzero_at_most(2, &names)]).unwrap().constrained(vec![total]).unwrap();
    let points = samples(&space, 3000);
    for j in 0..6 {
        // A part is present a third of the time, and is then uniform.
        assert!((mean(&points, |x| f64::from(x[j] > 0.0)) - 1.0 / 3.0).abs() < 0.03);
        assert!((mean(&points, |x| x[j] * x[j]) - 1.0 / 9.0).abs() < 0.02);
    }
    for point in samples(&space.pinned("x3", 0.3).unwrap(), 50) {
        assert!(point[3] == 0.3 && point.contains(&0.7), "{point:?}");
    }
}

fn pipeline() -> Space {
    Space::new(vec![
        Parameter::integer("degree", 2, 5).when(Clause::is("kernel", ["poly"])),
        Parameter::choice("model", ["svm", "tree", "bayes"]).unavailable(["bayes"]),
        Parameter::choice("kernel", ["linear", "poly"]).when(Clause::is("model", ["svm"])),
    ])
    .unwrap()
}

#[test]
fn nested_conditions_leave_only_different_settings() {
    let space = pipeline();
    assert_eq!(space.enumerate(100).unwrap().len(), 4 + 1 + 1);
    assert_eq!(space.encode(&[f64::NAN, 1.0, 1.0]), space.encode(&[5.0, 1.0, 0.0]));
    assert_eq!(space.active(&[3.0, 1.0, 1.0]), [false, true, false]);
    // Each branch is as likely as its sibling, however many points it has.
    assert!((mean(&samples(&space, 2000), |x| x[1]) - 0.5).abs() < 0.04);
    let fixed = space.pinned("degree", 3.0).unwrap();
    assert!(samples(&fixed, 20).iter().all(|point| *point == [3.0, 0.0, 1.0]));

    let circle = ["a", "b"].map(|name| Parameter::integer(name, 0, 1).when(Clause::is("b", [1])));
    assert!(Space::new(circle.into()).unwrap_err().to_string().contains("circle"));
}

#[test]
fn every_feature_survives_serialisation() {
    let rows =
        Points::from_rows(3, [[2.0, 0.0, 1.0], [3.0, 0.0, 1.0], [4.0, 0.0, 1.0], [2.0, 1.0, 0.0]]).unwrap();
    let rules = vec![Rule::formula("degree^2 < 10"), Rule::forbid([Clause::between("degree", None, 2.0)])];
    let space = pipeline().among(&rows).unwrap().restricted(rules).unwrap().pinned("model", 0.0).unwrap();
    let again: Space = serde_json::from_str(&serde_json::to_string(&space).unwrap()).unwrap();
    assert_eq!(again, space);
    assert_eq!(samples(&again, 3), [[3.0, 0.0, 1.0]; 3]);
}

#[test]
fn candidates_keep_their_numbers() {
    let rows = Points::from_rows(1, (0..500).map(|i| [f64::from(200 + i) / 10.0])).unwrap();
    let space =
        Space::new(vec![Parameter::real("t", 20.0, 90.0).step(1.0).log()]).unwrap().among(&rows).unwrap();
    assert!(space.candidates().unwrap().iter().map(|unit| space.decode(unit)).eq(rows.iter()));
    let taken: PointSet = space.candidates().unwrap().iter().skip(1).collect();
    assert_eq!(
        space.sample_new(&taken, &mut Seed::new(0).rng()).map(|unit| space.decode(&unit)),
        Some(vec![20.0])
    );
}

#[test]
fn scales_copies_and_constants_change_no_distance_between_described_labels() {
    let mut rng = Seed::new(0).rng();
    let truths: Vec<[f64; 2]> =
        (0..300).map(|_| [1.0 + rng.random::<f64>(), 1.0 + rng.random::<f64>()]).collect();
    let distances = |width: usize, cell: &dyn Fn(&[f64; 2], usize) -> f64| {
        let rows = truths.iter().map(|truth| (0..width).map(|k| cell(truth, k)).collect::<Vec<_>>());
        let labels = (0..truths.len()).map(|i| i.to_string());
        let choice = Parameter::choice("ligand", labels).described(&Points::from_rows(width, rows).unwrap());
        let space = Space::new(vec![choice]).unwrap();
        let features = space.features().of_all(&space.enumerate(300).unwrap());
        features
            .iter()
            .map(|other| space.features().squared_distance(&features[0], other))
            .collect::<Vec<_>>()
    };
    let clean = distances(2, &|truth, k| truth[k]);
    let raw = distances(2000, &|truth, k| match k {
        1999 => 1e-9 * truth[1],
        _ if k % 2 == 0 => 1e200,
        _ => 7.0 - k as f64 * 1e6 * truth[0],
    });
    assert!(clean.iter().zip(&raw).all(|(a, b)| (a - b).abs() < 1e-6));
    // Identity alone parts two labels by 1.
    assert!(clean[1..].iter().all(|&distance| distance > 1.0));
}
