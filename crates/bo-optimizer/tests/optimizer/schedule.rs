use crate::{cube, run};
use bo_optimizer::{Context, Design, Error, Length, Optimizer, Result, Schedule, Strategy};

/// Writes its label into the first coordinate.
struct Stage(f64);

impl Strategy for Stage {
    fn propose(&mut self, context: &Context) -> Result<Vec<f64>> {
        Ok(vec![self.0 / 8.0, context.history.len() as f64 / 100.0])
    }
}

#[test]
fn stages_last_as_long_as_they_say() {
    let schedule = Schedule::new()
        .stage(Length::Count(2), Stage(0.0))
        .stage(Length::Count(0), Stage(7.0))
        .stage(Length::PerDimension { factor: 1, plus: 1 }, Stage(1.0))
        .stage(Length::UntilStalled { patience: 2 }, Stage(2.0))
        .stage(Length::Rest, Stage(3.0));
    // The third stage improves at its second trial. Later improvements must not bring it back.
    let mut results = [9.0, 5.0, 9.0, 9.0, 9.0, 9.0, 4.0, 4.0, 9.0, 1.0, 0.0].into_iter();
    let optimizer = run(Optimizer::new(cube(2)).strategy(schedule), 11, |_| results.next().unwrap());
    let labels: Vec<_> = optimizer.history().points().map(|point| (point[0] * 8.0) as u8).collect();
    assert_eq!(labels, [0, 0, 1, 1, 1, 2, 2, 2, 2, 3, 3]);
}

#[test]
fn a_design_stage_is_one_whole_design() {
    for length in [Length::Count(8), Length::Rest] {
        let schedule = Schedule::new().stage(length, Design::LatinHypercube);
        let optimizer = run(Optimizer::new(cube(2)).budget(8).strategy(schedule), 8, |_| 0.0);
        let mut strata: Vec<_> = optimizer.history().points().map(|point| (point[1] * 8.0) as u8).collect();
        strata.sort_unstable();
        assert_eq!(strata, [0, 1, 2, 3, 4, 5, 6, 7]);
    }
}

#[test]
fn asking_past_the_last_stage_is_an_error() {
    let schedule = Schedule::new().stage(Length::Count(2), Design::Random);
    assert_eq!(
        run(Optimizer::new(cube(1)).strategy(schedule), 2, |_| 0.0).ask(),
        Err(Error::ScheduleEnded { trial: 3 })
    );
}
