use bo_core::{Failure, Objective, Seed};
use std::fmt::{self, Display};
use std::sync::Arc;

type Noiseless = dyn Fn(&[f64]) -> Result<f64, Failure> + Send + Sync;

pub(crate) struct Instance {
    pub objective: Arc<dyn Objective>,
    pub noiseless: Option<Box<Noiseless>>,
}

/// A family of objectives, with one instance per seed. Every arm meets the same instances, so runs pair up.
#[derive(Clone)]
pub struct Problem {
    pub(crate) name: String,
    pub(crate) settings: String,
    pub(crate) budget: Option<usize>,
    pub(crate) build: Arc<dyn Fn(Seed) -> Result<Instance, String> + Send + Sync>,
}

impl Problem {
    /// A problem whose instances are built from a seed, which derives from the study's seed, the problem's
    /// name and the run's number.
    pub fn new<O: Objective + 'static, E: Display>(
        name: impl Into<String>,
        build: impl Fn(Seed) -> Result<O, E> + Send + Sync + 'static,
    ) -> Self {
        Self::from_instances(name, move |seed| {
            let objective = Arc::new(build(seed).map_err(|error| error.to_string())?);
            Ok(Instance { objective, noiseless: None })
        })
    }

    /// Like [`Problem::new`], for objectives whose noise can be taken away. Arms see the noise, but a run is
    /// scored by the noiseless value at the point that looked best, so that a lucky draw earns nothing.
    pub fn with_noise<O: Objective + 'static, E: Display>(
        name: impl Into<String>,
        build: impl Fn(Seed) -> Result<O, E> + Send + Sync + 'static,
        noiseless: fn(&O, &[f64]) -> Result<f64, Failure>,
    ) -> Self {
        Self::from_instances(name, move |seed| {
            let objective = Arc::new(build(seed).map_err(|error| error.to_string())?);
            let shared = objective.clone();
            Ok(Instance { objective, noiseless: Some(Box::new(move |point| noiseless(&shared, point))) })
        })
    }

    /// A problem that is the same for every seed.
    pub fn fixed(name: impl Into<String>, objective: impl Objective + 'static) -> Self {
        let objective: Arc<dyn Objective> = Arc::new(objective);
        Self::from_instances(name, move |_| Ok(Instance { objective: objective.clone(), noiseless: None }))
    }

    fn from_instances(
        name: impl Into<String>,
        build: impl Fn(Seed) -> Result<Instance, String> + Send + Sync + 'static,
    ) -> Self {
        Self { name: name.into(), settings: String::new(), budget: None, build: Arc::new(build) }
    }

    /// Gives this problem its own number of evaluations, in place of the study's.
    #[must_use]
    pub fn budget(self, budget: usize) -> Self {
        Self { budget: Some(budget), ..self }
    }

    /// States whatever defines the problem besides its name. A store cannot see into code: it reuses a run
    /// as long as the name and this text stay the same.
    #[must_use]
    pub fn settings(self, settings: impl Into<String>) -> Self {
        Self { settings: settings.into(), ..self }
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }
}

impl fmt::Debug for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Problem").field("name", &self.name).field("settings", &self.settings).finish()
    }
}
