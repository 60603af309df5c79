use crate::fixtures::{Script, all_runs, below, identity, line, scripted, small_study};
use bo_core::{Goal, Points};
use bo_study::{Arm, Error, Problem, Run, Runner, Study};
use bo_testfns::by_name;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

fn only_run(study: Study) -> Run {
    all_runs(&Runner::new().run(&study.seeds(1)).unwrap()).remove(0)
}

#[test]
fn gaps_follow_the_best_so_far_in_either_direction() {
    let mut hill = line(Some(8.0), |x| 8.0 * x);
    hill.goal = Goal::Maximize;
    let arm = scripted("a", &[0.25, 0.125, 0.75, 0.5]);
    let run = only_run(Study::new(4).problem(Problem::fixed("hill", hill)).arm(arm.clone()));
    assert_eq!(run.gaps(), [6.0, 6.0, 2.0, 2.0]);
    assert_eq!((run.final_gap(), run.cumulative_gap(1), run.best()), (2.0, 10.0, Some(6.0)));
    assert_eq!(run.best_point, Some(vec![0.75]));
    assert!(run.instruction_set.starts_with(std::env::consts::ARCH));

    let run = only_run(Study::new(4).stop_at_gap(0.125).problem(identity("p")).arm(arm));
    assert_eq!((run.values.len(), run.gaps()), (2, vec![0.25, 0.125, 0.125, 0.125]));
}

#[test]
fn results_depend_on_neither_threads_nor_order_nor_company() {
    let problems =
        ["branin", "sphere-2d+shift"].map(|name| Problem::new(name, move |seed| by_name(name, seed)));
    let arms = [Arm::default_strategy("default"), Arm::default_strategy("twin")];
    let study = Study::new(9).seeds(3).problems(problems.clone()).arms(arms.clone());
    let runs = all_runs(&Runner::new().threads(1).run(&study).unwrap());
    assert_eq!(runs, all_runs(&Runner::new().threads(5).run(&study).unwrap()));
    assert_eq!(runs[..3], runs[3..6], "equal arms meet equal instances with equal seeds");
    assert_ne!(runs[0].values, runs[1].values);

    let alone = Study::new(9).seeds(2).problem(problems[1].clone()).arm(arms[1].clone());
    assert_eq!(all_runs(&Runner::new().run(&alone).unwrap()), runs[9..11]);
    assert_ne!(only_run(alone.seed(1)).values, runs[9].values);
}

#[test]
fn each_instance_is_built_once_and_arms_can_depend_on_it() {
    let builds = Arc::new(AtomicUsize::new(0));
    let counter = builds.clone();
    let counted = Problem::new("q", move |_| {
        counter.fetch_add(1, Relaxed);
        Ok::<_, Error>(line(Some(0.0), |x| x))
    });
    let arm = Arm::new("c", |setup| Ok::<_, Error>(Script(vec![setup.problem_index as f64 / 2.0])));
    let results = Runner::new().threads(4).run(&small_study().problem(counted.budget(1)).arm(arm)).unwrap();
    assert_eq!(builds.load(Relaxed), 4);
    assert_eq!(results.completed("q", "c").unwrap()[3].values, [Some(0.5)]);
}

#[test]
fn failures_are_recorded_with_their_reasons() {
    let holed = || Problem::fixed("holed", line(Some(0.0), |x| if x > 0.8 { f64::NAN } else { x }));
    let run = only_run(Study::new(3).problem(holed()).arm(scripted("a", &[0.875, 0.25, 0.5])));
    assert_eq!((run.gaps(), run.failure), (vec![0.5, 0.25, 0.25], None));
    assert_eq!(run.evaluation_failure.unwrap(), "the value is NaN");

    let run = only_run(Study::new(1).problem(holed()).arm(scripted("a", &[0.875])));
    assert!(run.failure.unwrap().starts_with("every evaluation failed"));

    let study = Study::new(2).problem(holed()).arm(scripted("a", &[0.5]));
    let error = Runner::new().run(&study).unwrap().completed("holed", "a").unwrap_err();
    assert_eq!(error.to_string(), "problem `holed`, arm `a`, seed 0 failed: panicked: out of points");
    assert_eq!(only_run(study).values, [Some(0.5)]);

    let unknown = Problem::fixed("unknown", line(None, |x| x));
    let run = only_run(Study::new(1).stop_at_gap(0.1).problem(unknown).arm(below("a", 1.0)));
    assert!(run.failure.unwrap().contains("optimum"));
}

#[test]
fn lucky_noise_earns_nothing() {
    let noisy = Problem::new("p", |seed| by_name("sphere-1d+noise=1000", seed));
    let run = only_run(Study::new(20).problem(noisy).arm(below("a", 1.0)));
    assert!(run.values.iter().any(|value| value.unwrap() < 0.0));
    let x = run.best_point.as_ref().unwrap()[0];
    assert_eq!(run.final_gap(), x * x);
}

#[test]
fn a_run_ends_when_its_table_does() {
    let rows = Points::from_flat(1, vec![1.0, 2.0, 3.0]).unwrap();
    let table = bo_testfns::Problem::table(&["x"], &rows, &[5.0, 4.0, 6.0], Goal::Minimize).unwrap();
    let run = only_run(Study::new(10).problem(Problem::fixed("t", table)).arm(Arm::default_strategy("a")));
    assert_eq!((run.values.len(), run.gaps().len(), run.final_gap(), run.failure), (3, 10, 0.0, None));
}

#[test]
fn senseless_studies_are_refused() {
    let studies = [
        (Study::new(3).arm(below("a", 1.0)), "at least one problem"),
        (Study::new(3).problem(identity("p")), "at least one arm"),
        (small_study().arm(below("a", 1.0)), "two arms are named `a`"),
        (small_study().problem(identity(" ")), "needs a name"),
        (small_study().problem(identity("q").budget(0)), "budget"),
        (small_study().seeds(0), "seeds"),
        (small_study().seeds(u64::MAX), "limit"),
        (small_study().stop_at_gap(f64::NAN), "stop_at_gap"),
    ];
    for (study, expected) in studies {
        let message = Runner::new().run(&study).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}
