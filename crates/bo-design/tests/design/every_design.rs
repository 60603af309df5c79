//! What all designs promise.

use super::*;
use bo_core::PointSet;
use bo_design::Error;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn space() -> impl Strategy<Value = Space> {
    let parameter = |name: String, kind: u8, size: i64| match kind {
        0 => Parameter::real(name, -1e300, 1e300),
        1 => Parameter::real(name, 1e-300, 1.0).log(),
        2 => Parameter::real(name, 3.0, 3.0),
        3 => Parameter::integer(name, 0, size),
        4 => Parameter::integer(name, 1, 1 + 10 * size).log(),
        5 => Parameter::levels(name, (0..=size).map(|i| (i * i) as f64)),
        _ => Parameter::choice(name, (0..=size).map(|i| i.to_string())),
    };
    let product = prop::collection::vec((0..8u8, 0..6i64), 1..5).prop_map(move |kinds| {
        let parameters =
            kinds.iter().enumerate().map(|(j, &(kind, size))| parameter(format!("x{j}"), kind, size));
        Space::new(parameters.collect()).unwrap()
    });
    prop_oneof![4 => product, 1 => (1..12u32).prop_map(triangle), 1 => prop::sample::select(vec![None, Some(0.25), Some(0.05)]).prop_map(mixture)]
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 120, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn points_are_feasible_new_and_as_many_as_there_can_be(
        space in space(),
        count in 0..24usize,
        earlier in 0..12usize,
        strays in prop::collection::vec(prop::sample::select(vec![-1e300, -0.5, 0.0, 0.4321, 1.0, 1e300]), 0..4),
        seed: u64,
    ) {
        let mut existing = fresh(Design::Random, &space, earlier, seed);
        existing.extend(&existing.select(0..existing.len() / 2));
        existing.extend(strays.iter().map(|&u| vec![u; space.dim()]));
        let taken: PointSet = existing.iter().collect();
        let free = space.enumerate(100).map_or(usize::MAX, |all| all.iter().filter(|p| !taken.contains(p)).count());
        for design in ALL {
            let points = design.generate(&space, count, &existing, Seed::new(seed));
            let points = points.unwrap_or_else(|error| panic!("{design:?}: {error}"));
            prop_assert_eq!(points.len(), count.min(free), "{:?}", design);
            let mut seen = taken.clone();
            for point in &points {
                prop_assert!(space.contains(point) && seen.insert(point), "{design:?}: {point:?}");
            }
        }
    }
}

#[test]
fn the_seed_decides_the_design() {
    for design in ALL {
        assert_eq!(fresh(design, &cube(3), 8, 1), fresh(design, &cube(3), 8, 1));
        assert_ne!(fresh(design, &cube(3), 8, 1), fresh(design, &cube(3), 8, 2));
    }
}

#[test]
fn asking_for_everything_gives_the_whole_space() {
    for design in ALL {
        assert_eq!(fresh(design, &grid(2, 7), usize::MAX, 0).len(), 49, "{design:?}");
        assert_eq!(fresh(design, &triangle(6), usize::MAX, 0).len(), 21, "{design:?}");
    }
}

#[test]
fn bad_input_is_refused() {
    let generate =
        |design: Design, count, existing: &Points| design.generate(&cube(2), count, existing, Seed::new(0));
    let (none, not_finite) = (Points::new(2), Points::from_rows(2, [[0.5, 0.5], [0.5, f64::NAN]]).unwrap());
    for design in ALL {
        assert_eq!(generate(design, 3, &not_finite), Err(Error::NotFinite { index: 1 }));
        assert!(matches!(generate(design, 3, &Points::from_rows(1, [[0.5]]).unwrap()), Err(Error::Space(_))));
        assert!(matches!(generate(design, usize::MAX, &none), Err(Error::TooLarge { .. })));
    }
    for (design, limit) in [(Design::MaximinLatinHypercube, 5000), (Design::KDpp, 500), (ALL[4], 500)] {
        let error = generate(design, 100_000, &none).unwrap_err();
        assert!(matches!(error, Error::TooLarge { found: 100_000, limit: stated, .. } if stated == limit));
    }
    for percentile in [-1.0, 100.5, f64::NAN] {
        let message = generate(Design::dpp_percentile(percentile), 3, &none).unwrap_err().to_string();
        assert!(message.ends_with(&format!("from 0 to 100, not {percentile:?}")), "{message}");
    }
    for (share, radius) in [(1.5, 0.1), (0.5, f64::NAN), (0.5, -1.0)] {
        assert!(matches!(
            generate(Design::Clustered { share, radius }, 3, &none),
            Err(Error::Setting { .. })
        ));
    }
}

#[test]
fn designs_are_stored_under_stable_names() {
    let text = r#"["random","latin-hypercube","maximin-latin-hypercube","sobol",
        {"dpp-percentile":{"low":90,"high":100,"sets":100}},"k-dpp",{"clustered":{"share":0.3,"radius":0.05}}]"#;
    assert_eq!(serde_json::from_str::<[Design; 7]>(text).unwrap(), ALL);
    assert_eq!(serde_json::from_str::<[Design; 7]>(&serde_json::to_string(&ALL).unwrap()).unwrap(), ALL);
}

#[test]
fn an_existing_point_that_misses_a_step_by_rounding_is_not_repeated() {
    let space = Space::new(vec![Parameter::real("x", 0.1, 0.4).step(0.1)]).unwrap();
    let existing = Points::from_rows(1, [space.encode(&[0.1 + 0.2]).unwrap()]).unwrap();
    for design in ALL {
        assert_eq!(design.generate(&space, 4, &existing, Seed::new(0)).unwrap().len(), 3, "{design:?}");
    }
}
