use crate::External;
use crate::outage::Monitor;
use bo_core::{Objective, Seed};
use std::fmt::{self, Display};
use std::sync::Arc;

pub(crate) type Instance = Result<Arc<dyn Objective>, String>;

/// A family of objectives, with one instance per seed. Every arm meets the same instances, so runs pair up.
#[derive(Clone)]
pub struct Problem {
    pub(crate) name: String,
    pub(crate) settings: String,
    pub(crate) budget: Option<usize>,
    pub(crate) build: Arc<dyn Fn(Seed) -> Instance + Send + Sync>,
    /// Set if the objective is [`External`].
    pub(crate) monitor: Option<Arc<Monitor>>,
}

impl Problem {
    /// A problem whose instances are built from a seed, which derives from the study's seed, the problem's
    /// name and the run's number.
    pub fn new<O: Objective + 'static, E: Display>(
        name: impl Into<String>,
        build: impl Fn(Seed) -> Result<O, E> + Send + Sync + 'static,
    ) -> Self {
        Self::from_instances(name, move |seed| Ok(Arc::new(build(seed).map_err(|error| error.to_string())?)))
    }

    /// A problem that is the same for every seed.
    pub fn fixed(name: impl Into<String>, objective: impl Objective + 'static) -> Self {
        let objective: Arc<dyn Objective> = Arc::new(objective);
        Self::from_instances(name, move |_| Ok(objective.clone()))
    }

    /// A problem that is the same for every seed, and may have outages. No run that one has hit counts as finished.
    ///
    /// After a failure, a point that had worked is evaluated again, and then the one that failed.
    pub fn external(name: impl Into<String>, objective: impl External + 'static) -> Self {
        let objective = Arc::new(objective);
        let monitor = Some(Arc::new(Monitor::new(objective.clone())));
        Self { monitor, ..Self::from_instances(name, move |_| Ok(objective.clone())) }
    }

    fn from_instances(
        name: impl Into<String>,
        build: impl Fn(Seed) -> Instance + Send + Sync + 'static,
    ) -> Self {
        Self {
            name: name.into(),
            settings: String::new(),
            budget: None,
            build: Arc::new(build),
            monitor: None,
        }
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
