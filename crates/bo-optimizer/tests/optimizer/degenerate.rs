use bo_optimizer::acquisition::{LogNormalImprovement, MaxValueEntropy};
use bo_optimizer::{
    Asked, Evolution, Forest, GpSurrogate, ModelStep, MultiStart, Optimizer, Outcome, Parameter, Protocol,
    Space,
};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

fn parameter() -> impl Strategy<Value = Parameter> {
    select(vec![
        Parameter::real("", 0.0, 1.0),
        Parameter::real("", 2.0, 2.0),
        Parameter::real("", -1e300, 1e300),
        Parameter::real("", 1e-300, 1e300).log(),
        Parameter::real("", 1.0, 1.0 + 1e-13),
        Parameter::integer("", 0, 3),
        Parameter::choice("", ["a", "b", "c"]),
    ])
}

fn outcome() -> impl Strategy<Value = Outcome> {
    let special = select(vec![0.0, 1.0, 1e-300, 1e300, -1e300, f64::MAX, f64::MIN, f64::NAN]);
    prop_oneof![4 => (-1.0..1.0).prop_map(Outcome::from), 3 => special.prop_map(Outcome::from), 1 => Just(Outcome::Pending)]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 500, rng_seed: RngSeed::Fixed(0), ..Default::default() })]

    #[test]
    fn any_history_gets_a_new_point_within_bounds(
        mut parameters in prop::collection::vec(parameter(), 0..3),
        trials in prop::collection::vec((select(vec![0.0, 0.3, 0.3 + 1e-14, 0.7, 1.0]), 0.0..1.0, outcome()), 0..16),
        is_constant: bool,
        far in select(vec![0.5, -3.0, 1e6, 1e300]),
        kind in 0..8,
    ) {
        parameters.iter_mut().enumerate().for_each(|(j, parameter)| parameter.name = format!("p{j}"));
        parameters.insert(0, Parameter::real("x", 0.0, 1.0));
        let space = Space::new(parameters).unwrap();
        let mut optimizer = Optimizer::new(space.clone());
        optimizer = match kind {
            0 => optimizer.strategy(ModelStep::new(Forest::default(), LogNormalImprovement, Evolution::default())),
            1 => optimizer.strategy(ModelStep::new(GpSurrogate::default(), MaxValueEntropy::default(), MultiStart::default())),
            2 => optimizer.strategy(Protocol::Standard.step()),
            3 => optimizer.budget(3),
            _ => optimizer,
        };
        for (i, &(a, b, ref outcome)) in trials.iter().enumerate() {
            let mut point = space.decode(&[a, a, b][..space.dim()]);
            point[0] = if i == 3 { far } else { point[0] };
            optimizer.tell(&point, if is_constant { &trials[0].2 } else { outcome }.clone()).unwrap();
        }
        let earlier = optimizer.history().clone();
        for Asked { point, replicate_of, .. } in optimizer.ask_trials(2).unwrap() {
            prop_assert!(space.contains(&space.encode(&point).unwrap()));
            prop_assert_eq!(earlier.points().position(|other| other == point), replicate_of);
        }
        prop_assert_eq!(optimizer.recommend().is_ok(), earlier.results().count() > 0);
        if let Ok(model) = optimizer.model() {
            let (point, belief) = model.optimum().unwrap();
            prop_assert!(space.admits(&point) && belief.holds(belief.mean) && belief.std.is_finite(), "{belief:?}");
            prop_assert!(model.noise().is_finite() && model.leave_one_out().iter().all(|(_, b)| b.holds(b.mean)));
            prop_assert!(model.effects(&point).unwrap().iter().all(|effect| (0.0..=1.0).contains(&effect.importance)));
        }
    }
}
