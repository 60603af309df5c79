//! Spaces map to the unit cube and back without loss, and refuse what makes no sense.

use bo_core::{Error, Parameter, PointSet, Points, Seed, Space};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn values(parameter: Parameter) -> Vec<String> {
    let space = Space::new(vec![parameter]).unwrap();
    space.enumerate(100).unwrap().iter().map(|unit| space.decode(unit)[0].to_string()).collect()
}

#[test]
fn steps_print_as_typed() {
    assert_eq!(values(Parameter::real("x", 0.1, 0.5).step(0.1)), ["0.1", "0.2", "0.3", "0.4", "0.5"]);
    assert_eq!(values(Parameter::real("x", -0.3, 0.5).step(0.3)), ["-0.3", "0", "0.3"]);
    assert_eq!(values(Parameter::integer("n", 1, 10).step(4.0).log()), ["1", "5", "9"]);
    assert_eq!(values(Parameter::real("x", 2.5, 2.5)), ["2.5"]);
    assert_eq!(values(Parameter::real("x", 1e-30, 3e-30).step(1e-30))[2].parse(), Ok(3e-30));
}

#[test]
fn integers_are_drawn_evenly_ends_included() {
    let space = Space::new(vec![Parameter::integer("n", 0, 3)]).unwrap();
    let (mut rng, mut counts) = (Seed::new(0).rng(), [0; 4]);
    (0..8000).for_each(|_| counts[space.decode(&space.sample(&mut rng))[0] as usize] += 1);
    assert!(counts.iter().all(|count| (1850..2150).contains(count)), "{counts:?}");
}

#[test]
fn a_table_yields_each_row_once_and_nothing_else() {
    let rows = Points::from_rows(2, [[1.0, 8.0], [2.0, 8.0], [100.0, 16.0]]).unwrap();
    let space = Space::from_table(&["a", "b"], &rows).unwrap();
    let (mut taken, mut rng, mut count) = (PointSet::default(), Seed::new(0).rng(), 0);
    while let Some(unit) = space.sample_new(&taken, &mut rng) {
        assert!(taken.insert(&unit) && rows.iter().any(|row| row == space.decode(&unit)));
        count += 1;
    }
    assert_eq!(count, 3);
    assert_eq!(serde_json::from_str::<Space>(&serde_json::to_string(&space).unwrap()).unwrap(), space);
}

#[test]
fn bad_parameters_are_named() {
    for parameter in [
        Parameter::real("p", 1.0, 0.0),
        Parameter::real("p", 0.0, f64::NAN),
        Parameter::real("p", -1e308, 1e308),
        Parameter::real("p", 0.0, 1.0).log(),
        Parameter::real("p", 0.0, 1.0).step(0.0),
        Parameter::real("p", 0.0, 1.0).step(1e-20),
        Parameter::levels("p", []),
        Parameter::levels("p", [0.0, -0.0]),
        Parameter::choice("p", ["a", "a"]),
        Parameter::choice("p", ["a", "b"]).log(),
        Parameter::choice("p", ["a", "b"]).step(1.0),
        Parameter::levels("p", [1.0, 10.0]).log(),
        Parameter::levels("p", [1.0, 10.0]).step(1.0),
    ] {
        assert!(matches!(Space::new(vec![parameter]), Err(Error::Parameter { name, .. }) if name == "p"));
    }
}

fn extreme() -> impl Strategy<Value = f64> {
    let special = [0.0, 1.0, 0.1, 1e-300, 1e300, -1e300, f64::MAX, f64::NAN, f64::INFINITY];
    prop_oneof![-100.0..100.0, prop::sample::select(special.to_vec())]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 5000, rng_seed: RngSeed::Fixed(0), ..Default::default() })]

    #[test]
    fn any_accepted_range_decodes_within_its_bounds(
        low in extreme(), high in extreme(), step in prop::option::of(extreme()), log: bool, unit in extreme(),
    ) {
        let domain = bo_core::Domain::Range { low, high, log, step };
        if let Ok(space) = Space::new(vec![Parameter::new("x", domain)]) {
            let mut unit = [unit / 100.0];
            space.snap(&mut unit);
            let value = space.decode(&unit);
            prop_assert!((low..=high).contains(&value[0]));
            let back = space.encode(&value).unwrap();
            prop_assert!(step.is_none() || back == unit);
            prop_assert!((back[0] - unit[0]).abs() < 1e-9);
        }
    }
}

#[test]
fn listed_rows_must_suit_their_parameters() {
    let parameters = vec![Parameter::choice("solvent", ["water", "oil"]), Parameter::integer("hours", 1, 3)];
    let space = |row| Space::from_rows(parameters.clone(), &Points::from_rows(2, [[0.0, 1.0], row]).unwrap());
    assert_eq!(space([1.0, 3.0]).unwrap().enumerate(6).unwrap().len(), 2);
    assert!([[2.0, 1.0], [1.0, 1.5], [1.0, 4.0]].into_iter().all(|row| space(row).is_err()));
}

#[test]
fn settings_as_they_really_were_have_a_place() {
    let doses = Parameter::levels("dose", [1.0, 10.0, 100.0]);
    let space = Space::new(vec![Parameter::levels("t", [20.0, 40.0, 60.0, 80.0]), doses]).unwrap();
    let unit = space.encode(&[59.5, 10f64.sqrt()]).unwrap();
    assert!((unit[0] - 2.475 / 4.0).abs() < 1e-12 && (unit[1] - 1.0 / 3.0).abs() < 1e-12, "{unit:?}");
    assert!(!space.contains(&unit));
    assert!(space.admits(&[80.5, 1.0]) && !space.admits(&[600.0, 1.0]) && !space.admits(&[20.0, 0.0]));

    let additive = Space::new(vec![Parameter::real("x", 0.01, 10.0).log()]).unwrap();
    assert!((-1.0..0.0).contains(&additive.encode(&[0.0]).unwrap()[0]));
    assert!(additive.encode(&[-1.0]).is_err());
}
