use crate::record::settings_digest;
use crate::{Arm, Plan, PlannedProblem, Problem, Result};
use bo_core::Seed;

/// A comparison: every arm on every problem, once per seed.
#[derive(Debug, Clone)]
pub struct Study {
    budget: usize,
    seeds: u64,
    seed: Seed,
    stop_at_gap: Option<f64>,
    settings: String,
    pub(crate) problems: Vec<Problem>,
    pub(crate) arms: Vec<Arm>,
}

impl Study {
    /// A study of 10 seeds whose runs have `budget` evaluations, the initial design included.
    pub fn new(budget: usize) -> Self {
        Self {
            budget,
            seeds: 10,
            seed: Seed::new(0),
            stop_at_gap: None,
            settings: String::new(),
            problems: Vec::new(),
            arms: Vec::new(),
        }
    }

    /// Runs each arm on each problem this many times. More seeds leave the earlier runs as they are.
    #[must_use]
    pub fn seeds(self, seeds: u64) -> Self {
        Self { seeds, ..self }
    }

    /// Derives all seeds from this one, rather than from 0.
    #[must_use]
    pub fn seed(self, seed: impl Into<Seed>) -> Self {
        Self { seed: seed.into(), ..self }
    }

    /// Ends a run once it is within `gap` of the optimum, which every problem must then know.
    #[must_use]
    pub fn stop_at_gap(self, gap: f64) -> Self {
        Self { stop_at_gap: Some(gap), ..self }
    }

    /// States whatever else all the runs depend on, such as the version of the code behind the problems and arms.
    /// A store reuses no run that had another text.
    #[must_use]
    pub fn settings(self, settings: impl Into<String>) -> Self {
        Self { settings: settings.into(), ..self }
    }

    /// Adds a problem.
    #[must_use]
    pub fn problem(self, problem: Problem) -> Self {
        self.problems([problem])
    }

    /// Adds problems.
    #[must_use]
    pub fn problems(mut self, problems: impl IntoIterator<Item = Problem>) -> Self {
        self.problems.extend(problems);
        self
    }

    /// Adds an arm.
    #[must_use]
    pub fn arm(self, arm: Arm) -> Self {
        self.arms([arm])
    }

    /// Adds arms.
    #[must_use]
    pub fn arms(mut self, arms: impl IntoIterator<Item = Arm>) -> Self {
        self.arms.extend(arms);
        self
    }

    /// Whether any of its problems is [external](Problem::external).
    pub fn has_external_problem(&self) -> bool {
        self.problems.iter().any(|problem| problem.monitor.is_some())
    }

    /// Checks the study, and lists its runs.
    pub fn plan(&self) -> Result<Plan> {
        let planned = |problem: &Problem| {
            let budget = problem.budget.unwrap_or(self.budget);
            let shared =
                (self.seed, budget, self.stop_at_gap, &self.settings, &problem.name, &problem.settings);
            let keys = self.arms.iter().map(|arm| settings_digest(&(shared, &arm.name, &arm.settings)));
            Ok(PlannedProblem { name: problem.name.clone(), budget, keys: keys.collect::<Result<_>>()? })
        };
        let plan = Plan {
            version: env!("CARGO_PKG_VERSION").into(),
            seed: self.seed,
            seeds: self.seeds,
            stop_at_gap: self.stop_at_gap,
            arms: self.arms.iter().map(|arm| arm.name.clone()).collect(),
            problems: self.problems.iter().map(planned).collect::<Result<_>>()?,
        };
        plan.check().map(|()| plan)
    }
}
