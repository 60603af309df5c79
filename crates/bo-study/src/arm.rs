use bo_core::{Objective, Seed};
use bo_optimizer::{Optimizer, Strategy};
use std::fmt::{self, Display};
use std::sync::Arc;

/// The run that a strategy is being built for.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Setup<'a> {
    /// The problem's name.
    pub problem: &'a str,
    /// The problem's position in the study.
    pub problem_index: usize,
    /// The problem's instance.
    pub objective: &'a dyn Objective,
    /// The number of the run's seed, from 0.
    pub seed: u64,
    /// The seed that the instance was built from.
    pub instance: Seed,
    /// The number of evaluations.
    pub budget: usize,
}

type Equip = dyn Fn(Optimizer, &Setup) -> Result<Optimizer, String> + Send + Sync;

/// One way to optimise, to compare with others.
///
/// The arms of a study also share the optimiser's seed, so those that start alike start at the same points.
#[derive(Clone)]
pub struct Arm {
    pub(crate) name: String,
    pub(crate) settings: String,
    pub(crate) equip: Arc<Equip>,
}

impl Arm {
    /// An arm that builds a fresh strategy for each run.
    pub fn new<S: Strategy + 'static, E: Display>(
        name: impl Into<String>,
        build: impl Fn(&Setup) -> Result<S, E> + Send + Sync + 'static,
    ) -> Self {
        let equip = move |optimizer: Optimizer, setup: &Setup| {
            Ok(optimizer.strategy(build(setup).map_err(|error| error.to_string())?))
        };
        Self { name: name.into(), settings: String::new(), equip: Arc::new(equip) }
    }

    /// An arm that leaves the optimiser its default strategy.
    pub fn default_strategy(name: impl Into<String>) -> Self {
        Self { name: name.into(), settings: "default".into(), equip: Arc::new(|optimizer, _| Ok(optimizer)) }
    }

    /// States whatever defines the arm besides its name. A store cannot see into code: it reuses a run as
    /// long as the name and this text stay the same.
    #[must_use]
    pub fn settings(self, settings: impl Into<String>) -> Self {
        Self { settings: settings.into(), ..self }
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }
}

impl fmt::Debug for Arm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Arm").field("name", &self.name).field("settings", &self.settings).finish()
    }
}
