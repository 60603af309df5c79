use crate::{assert_close, points};
use bo_gp::{Data, Error, Fit, Gp, Hyperparameters, Kernel, Points, Seed};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

#[test]
fn duplicates_constants_and_single_points_fit() {
    for (x, y) in [
        (points(1, 0), vec![2.0]),
        (points(9, 0), vec![2.0; 9]),
        (points(1, 0).select([0; 4]), vec![1.0, 3.0, 1.0, 3.0]),
    ] {
        assert_close(Gp::fit(x.clone(), y).unwrap().predict(&x).unwrap()[0].mean, 2.0, 1e-6);
    }
    let exact = Hyperparameters::new(Kernel::Rbf, 1.0, vec![1.0], 0.0);
    let twice = Data::new(points(1, 0).select([0, 0]), vec![2.0, 2.0]).unwrap();
    assert_close(Gp::new(exact, twice).unwrap().predict(&points(1, 0)).unwrap()[0].mean, 2.0, 1e-6);
}

#[test]
fn bad_input_gets_a_typed_error() {
    assert_eq!(Gp::fit(Points::new(2), vec![]).unwrap_err(), Error::Empty);
    assert!(matches!(Gp::fit(points(2, 0), vec![1.0]), Err(Error::Mismatch { expected: 2, found: 1, .. })));
    assert!(matches!(
        Gp::fit(points(2, 0), vec![1.0, f64::NAN]),
        Err(Error::Invalid { what: "an output", .. })
    ));
    assert!(matches!(Gp::fit(points(20_001, 0), vec![0.0; 20_001]), Err(Error::TooManyPoints { .. })));
    assert!(matches!(Kernel::matern(0.0), Err(Error::Invalid { .. })));
    let gp = Gp::fit(points(2, 0), vec![1.0, 2.0]).unwrap();
    assert!(matches!(gp.predict(&Points::new(2)), Err(Error::Mismatch { expected: 3, found: 2, .. })));
    assert!(gp.predict(&Points::new(3)).unwrap().is_empty());
    assert!(gp.sample(&Points::new(3), 2, Seed::new(0)).unwrap().is_empty());
}

fn number() -> impl Strategy<Value = f64> {
    let rare = prop::sample::select(vec![1e300, -1e300, f64::NAN, f64::INFINITY]);
    prop_oneof![30 => -2.0..2.0, 30 => prop::sample::select(vec![0.0, 1.0, 1e-300, 1e-90, 1e99, -1e99]), 1 => rare]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1500, rng_seed: RngSeed::Fixed(0), ..Default::default() })]

    #[test]
    fn any_numbers_give_finite_answers_or_an_error(
        rows in prop::collection::vec([number(), number(), number()], 0..7),
        [a, b, c] in [number(), number(), number()],
        kind in 0..3usize,
        fitted: bool,
    ) {
        let kernel = [Kernel::default(), Kernel::matern(0.5).unwrap(), Kernel::Polynomial { degree: 3 }][kind].clone();
        let x = Points::from_rows(2, rows.iter().map(|row| &row[..2])).unwrap();
        let gp = Data::new(x, rows.iter().map(|row| row[2]).collect()).and_then(|data| {
            if fitted { Fit::new([kernel]).run(data) } else { Gp::new(Hyperparameters::new(kernel, a, vec![b], c), data) }
        });
        if let Ok(mut gp) = gp {
            let probe = Points::from_flat(2, vec![a, c]).unwrap();
            prop_assert!(gp.log_likelihood().is_finite());
            prop_assert!(gp.leave_one_out().iter().all(|p| !p.mean.is_nan() && p.variance >= 0.0));
            prop_assert!(gp.sample(&probe, 2, Seed::new(0)).iter().flatten().all(|draw| draw.is_finite()));
            let _ = gp.push(&[b, c], a, 0.0);
            prop_assert!(gp.predict(&probe).iter().flatten().all(|p| p.mean.is_finite() && p.variance >= 0.0));
        }
    }
}
