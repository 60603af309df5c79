use crate::{bowl, cube, grid, least, run};
use bo_core::squared_distance;
use bo_gp::{Data, Gp, Hyperparameters, Kernel};
use bo_optimizer::acquisition::*;
use bo_optimizer::*;

fn after_design(space: Space, step: ModelStep) -> Optimizer {
    Optimizer::new(space)
        .strategy(Schedule::new().stage(Length::Count(8), Design::Sobol).stage(Length::Rest, step))
}

#[test]
fn every_acquisition_that_seeks_improvement_finds_the_minimum() {
    let acquisitions: [Box<dyn Acquisition>; 6] = [
        Box::new(Improvement::PROBABILITY),
        Box::new(Improvement::EXPECTED),
        Box::new(Improvement { power: 2 }),
        Box::new(LogNormalImprovement),
        Box::new(ConfidenceBound::default()),
        Box::new(MaxValueEntropy::default()),
    ];
    for (i, acquisition) in acquisitions.into_iter().enumerate() {
        let step = ModelStep::new(GpSurrogate::default(), acquisition, MultiStart::default());
        // Forty random points come this close one time in twelve.
        assert!(least(&run(after_design(cube(2), step), 40, bowl)) < 1e-3, "{i}");
    }
}

#[test]
fn a_forest_beats_random_search() {
    let wavy = |x: &[f64]| x.iter().map(|x| (x - 0.3).abs()).sum();
    let total = |strategy: &dyn Fn() -> Optimizer| {
        (0..5).map(|seed| least(&run(strategy().seed(seed), 60, wavy))).sum::<f64>()
    };
    let forest = total(&|| {
        after_design(cube(4), ModelStep::new(Forest::default(), Improvement::EXPECTED, MultiStart::default()))
    });
    assert!(forest < 0.7 * total(&|| Optimizer::new(cube(4)).strategy(Design::Random)));
}

/// Each maximiser's choice is scored by a GP built here, in raw units, and compared with a scan of the grid.
#[test]
fn maximisers_reach_the_peak_of_a_fixed_model() {
    let hyperparameters =
        Hyperparameters { mean: 2.0, ..Hyperparameters::new(Kernel::default(), 1.0, vec![15.0], 1e-6) };
    let maximizers: [Box<dyn Maximizer>; 3] =
        [Box::new(Exhaustive), Box::new(MultiStart::default()), Box::new(Evolution::default())];
    for (i, maximizer) in maximizers.into_iter().enumerate() {
        let step = ModelStep::new(
            GpSurrogate::fixed(hyperparameters.clone(), Goal::Maximize),
            Improvement::EXPECTED,
            maximizer,
        );
        let gain = |x: &[f64]| 3.0 - 4.0 * bowl(&[x[0] / 60.0, x[1] / 60.0]);
        let mut optimizer = run(after_design(grid(60), step).goal(Goal::Maximize), 8, gain);
        let x = Points::from_rows(2, optimizer.history().points()).unwrap();
        let gp =
            Gp::new(hyperparameters.clone(), Data::new(x.clone(), x.iter().map(gain).collect()).unwrap())
                .unwrap();
        let best = least(&optimizer);
        let score = |x: &[f64]| {
            let prediction = gp.predict(&Points::from_rows(2, [x]).unwrap()).unwrap()[0];
            Improvement::EXPECTED.of(Prediction { mean: -prediction.mean, ..prediction }, -best)[0]
        };
        let peak = (0..3600)
            .map(|i| score(&[f64::from(i / 60 + 1), f64::from(i % 60 + 1)]))
            .fold(f64::MIN, f64::max);
        let shortfall = peak - score(&optimizer.ask().unwrap());
        assert!(shortfall < if i == 0 { 1e-9 } else { 0.01 }, "{i}: {shortfall}");
    }
}

#[test]
fn a_flat_or_undefined_acquisition_still_gives_new_points() {
    struct Constant(f64);
    impl Acquisition for Constant {
        fn score(&self, _: f64, _: f64, _: f64) -> Score {
            Score { value: self.0, by_mean: self.0, by_std: self.0 }
        }
    }
    for value in [0.0, f64::NAN, f64::INFINITY, f64::NEG_INFINITY] {
        let cases: [(_, Box<dyn Maximizer>); 3] = [
            (cube(2), Box::new(MultiStart::default())),
            (cube(2), Box::new(Evolution::default())),
            (grid(5), Box::new(Exhaustive)),
        ];
        for (space, maximizer) in cases {
            let optimizer = run(
                after_design(space, ModelStep::new(GpSurrogate::default(), Constant(value), maximizer)),
                12,
                bowl,
            );
            assert_eq!(optimizer.history().results().count(), 12);
        }
    }
}

#[test]
fn the_exhaustive_maximiser_refuses_a_continuous_space() {
    let step = ModelStep::new(GpSurrogate::default(), Variance, Exhaustive);
    assert!(matches!(run(after_design(cube(2), step), 8, bowl).ask(), Err(Error::Setting(_))));
}

#[test]
fn a_batch_spreads_out() {
    let batch = run(after_design(cube(2), ModelStep::default()), 8, bowl).ask_batch(3).unwrap();
    assert!([(0, 1), (0, 2), (1, 2)].iter().all(|&(i, j)| squared_distance(&batch[i], &batch[j]) > 1e-4));
}

/// Points far apart, relative to its starting lengthscale of ln 2, give the published fit no gradient.
#[test]
fn only_the_published_fit_sticks_on_spread_points() {
    let x = Points::from_rows(2, (0..9).map(|i| [f64::from(i / 3) * 40.0, f64::from(i % 3) * 40.0])).unwrap();
    let data = Data::new(x.clone(), x.iter().map(|x| x[0] + 0.5 * x[1]).collect()).unwrap();
    let [published, standard] = [Protocol::Published, Protocol::Standard].map(|protocol| {
        protocol.fit(Kernel::default()).run(data.clone()).unwrap().hyperparameters().terms[0].lengthscales[0]
    });
    assert!((published - 2f64.ln()).abs() < 1e-6 && standard > 80.0, "{published} {standard}");
}

#[test]
fn sobol_points_asked_one_by_one_are_one_sequence() {
    // Any 16 points from its start have one in each cell of a 4 × 4 grid. Random points do once in 900,000 times.
    let points = Optimizer::new(cube(2)).strategy(Design::Sobol).ask_batch(16).unwrap();
    let cells: std::collections::HashSet<_> =
        points.iter().map(|x| ((4.0 * x[0]) as u8, (4.0 * x[1]) as u8)).collect();
    assert_eq!(cells.len(), 16);
}

#[test]
fn fixed_lengthscales_are_in_the_users_units_on_every_axis() {
    let hyperparameters = Hyperparameters::new(Kernel::default(), 1.0, vec![3.0], 1e-6);
    let [tried, asked] = [[1.0, 4.0, 10.0], [2.0, 5.0, 7.0]].map(|x| Points::from_flat(1, x.into()).unwrap());
    let losses = [0.3, -1.0, 0.8];
    let exact = Gp::new(hyperparameters.clone(), Data::new(tried.clone(), losses.into()).unwrap()).unwrap();
    for parameter in [
        Parameter::integer("x", 1, 10),
        Parameter::real("x", 1.0, 10.0).log(),
        Parameter::integer("x", 1, 10).log(),
        Parameter::levels("x", [1.0, 2.0, 4.0, 5.0, 7.0, 10.0, 40.0]),
    ] {
        let space = Space::new(vec![parameter]).unwrap();
        let units =
            |points: &Points| Points::from_rows(1, points.iter().map(|x| space.encode(x).unwrap())).unwrap();
        let mut surrogate = GpSurrogate::fixed(hyperparameters.clone(), Goal::Minimize);
        let posterior = surrogate.fit(&space, &units(&tried), &losses, Seed::new(0)).unwrap();
        for (found, exact) in
            posterior.predict(&units(&asked)).unwrap().iter().zip(exact.predict(&asked).unwrap())
        {
            assert!(
                (found.mean - exact.mean).abs() < 1e-9 && (found.variance - exact.variance).abs() < 1e-9,
                "{space:?}"
            );
        }
    }
}

#[test]
fn a_forest_singles_out_any_label_equally_well() {
    let labels = Parameter::choice("c", (0..8).map(|i| i.to_string()));
    let space = Space::new([cube(2).parameters(), &[labels]].concat()).unwrap();
    let mut rng = Seed::new(0).rng();
    let [tried, asked] =
        [60, 400].map(|count| Points::from_rows(3, (0..count).map(|_| space.sample(&mut rng))).unwrap());
    for best in 0..8 {
        let loss = |x: &[f64]| x[0] + x[1] - if (8.0 * x[2]) as u8 == best { 3.0 } else { 0.0 };
        let losses: Vec<f64> = tried.iter().map(loss).collect();
        let forest = Forest::default().fit(&space, &tried, &losses, Seed::new(0)).unwrap();
        let errors =
            asked.iter().zip(forest.predict(&asked).unwrap()).map(|(x, p)| (p.mean - loss(x)).powi(2));
        let error = (errors.sum::<f64>() / 400.0).sqrt();
        assert!(error < 0.3, "{best}: {error}");
    }
}
