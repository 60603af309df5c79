use bo_core::{Failure, Goal, Objective, Seed, Space};
use bo_optimizer::{Context, Strategy};
use bo_study::{Arm, Error, Problem, Results, Run, Study};
use rand::RngExt;

/// A function on [0, 1].
pub struct Line<F> {
    space: Space,
    pub goal: Goal,
    optimum: Option<f64>,
    function: F,
}

pub fn line<F: Fn(f64) -> f64>(optimum: Option<f64>, function: F) -> Line<F> {
    Line { space: Space::from_bounds(&[(0.0, 1.0)]).unwrap(), goal: Goal::Minimize, optimum, function }
}

impl<F: Fn(f64) -> f64 + Send + Sync> Objective for Line<F> {
    fn space(&self) -> &Space {
        &self.space
    }

    fn evaluate(&self, point: &[f64], _: Seed) -> Result<f64, Failure> {
        Ok((self.function)(point[0]))
    }

    fn goal(&self) -> Goal {
        self.goal
    }

    fn optimum(&self) -> Option<f64> {
        self.optimum
    }
}

/// Proposes the listed points of [0, 1], and panics after the last.
pub struct Script(pub Vec<f64>);

impl Strategy for Script {
    fn propose(&mut self, _: &Context) -> bo_optimizer::Result<Vec<f64>> {
        assert!(!self.0.is_empty(), "out of points");
        Ok(vec![self.0.remove(0)])
    }
}

pub fn scripted(name: &str, points: &'static [f64]) -> Arm {
    Arm::new(name, |_| Ok::<_, Error>(Script(points.to_vec())))
}

/// Tries points below `limit`, independently of any other arm.
pub fn below(name: &'static str, limit: f64) -> Arm {
    Arm::new(name, move |setup| {
        let mut rng = setup.instance.derive(name).rng();
        Ok::<_, Error>(Script((0..setup.budget).map(|_| rng.random_range(0.0..limit)).collect()))
    })
}

pub fn identity(name: &str) -> Problem {
    Problem::fixed(name, line(Some(0.0), |x| x))
}

pub fn small_study() -> Study {
    Study::new(3).seeds(4).problem(identity("p")).arms([below("a", 1.0), below("b", 0.5)])
}

/// Every run, without its timing.
pub fn all_runs(results: &Results) -> Vec<Run> {
    let plan = results.plan();
    let runs = plan.problems.iter().flat_map(|p| plan.arms.iter().flat_map(|arm| results.runs(&p.name, arm)));
    let mut runs: Vec<Run> = runs.map(Result::unwrap).collect();
    runs.iter_mut().for_each(|run| run.seconds = 0.0);
    runs
}
