use crate::{bowl, cube, grid, run};
use bo_core::PointSet;
use bo_optimizer::{
    Context, Design, Error, Goal, History, Length, Optimizer, Outcome, Result, Schedule, Strategy, minimize,
};

struct Stubborn(Vec<f64>);

impl Strategy for Stubborn {
    fn propose(&mut self, _: &Context) -> Result<Vec<f64>> {
        Ok(self.0.clone())
    }
}

#[test]
fn repeats_are_replaced_until_the_space_runs_out() {
    for mut optimizer in
        [Optimizer::new(grid(4)).strategy(Stubborn(vec![7.0, -1.0])), Optimizer::new(grid(4))]
    {
        optimizer = run(optimizer, 9, bowl);
        assert_eq!(optimizer.ask_batch(20).unwrap().len(), 7);
        assert_eq!(optimizer.ask(), Err(Error::Exhausted));
        let mut seen = PointSet::default();
        assert!(optimizer.history().points().all(|point| seen.insert(point)));
    }
}

#[test]
fn a_malformed_proposal_is_an_error() {
    for proposal in [vec![0.5], vec![0.5, f64::NAN]] {
        assert!(Optimizer::new(cube(2)).strategy(Stubborn(proposal)).ask().is_err());
    }
}

#[test]
fn results_find_their_pending_trials_in_any_order() {
    let mut optimizer = Optimizer::new(cube(2)).goal(Goal::Maximize);
    let batch = optimizer.ask_batch(3).unwrap();
    optimizer.tell(&batch[2], 5.0).unwrap();
    optimizer.tell(&batch[0], Outcome::Measured(vec![Some(f64::INFINITY)])).unwrap();
    optimizer.tell(&batch[2], 4.0).unwrap();
    let outcomes: Vec<_> = optimizer.history().trials.iter().map(|trial| trial.outcome.clone()).collect();
    assert_eq!(outcomes, [Outcome::Failed, Outcome::Pending, Outcome::from(5.0), Outcome::from(4.0)]);
    assert_eq!(optimizer.best(), Some((&batch[2], 5.0)));
}

#[test]
fn bad_points_are_refused_and_leave_no_trace() {
    let mut optimizer = Optimizer::new(cube(2));
    assert!(matches!(optimizer.tell(&[0.5], 1.0), Err(Error::Space(bo_core::Error::Dimension { .. }))));
    assert!(matches!(optimizer.tell(&[0.5, f64::NAN], 1.0), Err(Error::Space(bo_core::Error::Value { .. }))));
    assert!(optimizer.history().is_empty());
    assert_eq!(optimizer.recommend(), Err(Error::NoResults));
}

#[test]
fn minimize_spends_its_budget_unless_the_space_is_smaller() {
    assert_eq!(minimize(bowl, &[(0.0, 1.0); 2], 9).unwrap().history.len(), 9);
    assert_eq!(minimize(|x| x[0], &[(3.0, 3.0)], 9).unwrap().history.len(), 1);
    assert_eq!(minimize(|_| f64::NAN, &[(0.0, 1.0)], 9), Err(Error::NoResults));
}

#[test]
fn a_trial_is_told_or_cancelled_by_its_id() {
    let mut optimizer = Optimizer::new(cube(2));
    let [first, second, third] = &optimizer.ask_trials(3).unwrap()[..] else { panic!() };
    optimizer.cancel(first.id).unwrap();
    optimizer.tell_trial(third.id, 2.0).unwrap();
    assert_eq!(optimizer.best(), Some((&third.point[..], 2.0)));
    assert_eq!(optimizer.tell_trial(first.id, 1.0), Err(Error::NotPending(first.id)));
    assert_eq!(optimizer.cancel(third.id), Err(Error::NotPending(third.id)));
    assert!(optimizer.tell_trial(second.id, Outcome::measured([Some(1.0), Some(2.0)])).is_err());
    optimizer.cancel(second.id).unwrap();
    assert_eq!(optimizer.history().len(), 1);
    assert!(optimizer.ask_trial().unwrap().id > third.id);
}

#[test]
fn an_error_inside_a_batch_leaves_nothing_pending() {
    let mut optimizer =
        Optimizer::new(cube(2)).strategy(Schedule::new().stage(Length::Count(3), Design::Sobol));
    assert_eq!(optimizer.ask_batch(5), Err(Error::ScheduleEnded { trial: 4 }));
    assert!(optimizer.history().is_empty());
    assert_eq!(optimizer.ask_batch(3).unwrap().len(), 3);
}

#[test]
fn a_history_of_the_first_release_can_be_read() {
    let stored = r#"[{"point":[0.5],"outcome":{"value":2.5}},{"point":[0.1],"outcome":"failed"}]"#;
    let history: History = serde_json::from_str(stored).unwrap();
    assert_eq!((history.len(), history.best(Goal::Minimize)), (2, Some((&[0.5][..], 2.5))));
    assert_eq!(serde_json::from_str::<History>(&serde_json::to_string(&history).unwrap()).unwrap(), history);
}
