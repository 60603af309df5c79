//! Arms as data: the stages of a schedule, in a form that a file can hold.

mod count;
mod design;
mod parts;

pub use count::Count;
pub use parts::{Acquisition, Fixed, Kernel, Maximizer, Surrogate};

use crate::{Arm, Error, Result, Setup};
use bo_core::Goal;
use bo_optimizer::{Auto, Design, GpSurrogate, Length, ModelStep, Protocol, Schedule, Strategy};
use parts::named;
use serde::{Deserialize, Serialize};

/// One stage of an arm: a design, a model-based step or the default strategy, and how long it lasts.
///
/// With neither `count` nor `until_stalled`, it takes the rest of the budget. A part with settings is read
/// from its name alone, as `"forest"`, or with them, as `{ forest = { trees = 50 } }`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a stage, such as { design = \"random\", count = 10 }")]
pub struct Stage {
    /// The number of evaluations.
    pub count: Option<Count>,
    /// Ends the stage after this many evaluations in a row that do not improve on the best.
    pub until_stalled: Option<usize>,
    /// Makes this a design stage.
    #[serde(deserialize_with = "design::read")]
    pub design: Option<Design>,
    /// Makes this a stage of a ready-made strategy.
    #[serde(deserialize_with = "named")]
    pub strategy: Option<Preset>,
    /// What a model-based stage maximises. The default is expected improvement.
    #[serde(deserialize_with = "named")]
    pub acquisition: Option<Acquisition>,
    /// Its model. The default is a GP.
    #[serde(deserialize_with = "named")]
    pub surrogate: Option<Surrogate>,
    /// Its search of the acquisition. The default is the protocol's.
    #[serde(deserialize_with = "named", alias = "maximiser")]
    pub maximizer: Option<Maximizer>,
    /// How its GP is fitted and its acquisition searched. The default is the standard one.
    #[serde(deserialize_with = "named")]
    pub protocol: Option<Protocol>,
    /// The GP's kernel. The default is Matérn 5/2.
    #[serde(deserialize_with = "named")]
    pub kernel: Option<Kernel>,
    /// Whether the GP fits one lengthscale per parameter, rather than one for all.
    pub ard: bool,
    /// Holds the GP's hyper-parameters at these values, rather than fitting them.
    pub fixed: Option<Fixed>,
}

/// A ready-made strategy.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Preset {
    /// The optimiser's default strategy.
    Default,
}

impl Stage {
    /// A design, for the rest of the budget.
    pub fn design(design: Design) -> Self {
        Self { design: Some(design), ..Self::default() }
    }

    /// A GP of the standard protocol with this acquisition, for the rest of the budget.
    pub fn acquisition(acquisition: Acquisition) -> Self {
        Self { acquisition: Some(acquisition), ..Self::default() }
    }

    /// Ends the stage after `count` evaluations.
    #[must_use]
    pub fn lasting(self, count: Count) -> Self {
        Self { count: Some(count), ..self }
    }

    /// The evaluations that it surely makes on a problem of `dim` parameters, unless it takes the rest.
    pub fn least_length(&self, dim: usize) -> Option<usize> {
        self.count.map(|count| count.of(dim)).or(self.until_stalled)
    }

    fn length(&self) -> Length {
        match (self.count, self.until_stalled) {
            (Some(Count { per_parameter: factor, plus }), _) => Length::PerDimension { factor, plus },
            (None, Some(patience)) => Length::UntilStalled { patience },
            (None, None) => Length::Rest,
        }
    }

    fn check(&self, is_last: bool) -> Result<(), String> {
        let sets_gp = self.kernel.is_some() || self.ard || self.fixed.is_some();
        let sets_parts = self.acquisition.is_some() || self.surrogate.is_some() || self.maximizer.is_some();
        let kinds = [
            self.design.is_some(),
            self.strategy.is_some(),
            sets_gp || sets_parts || self.protocol.is_some(),
        ];
        let faults = [
            (kinds == [false; 3], "it needs a `design`, an `acquisition` or a `strategy`"),
            (
                kinds.iter().filter(|&&kind| kind).count() > 1,
                "a `design`, a `strategy` and a model's settings each need a stage of their own",
            ),
            (
                self.count.is_some() && self.until_stalled.is_some(),
                "give `count` or `until_stalled`, not both",
            ),
            (self.least_length(1) == Some(0), "it must last at least 1 evaluation"),
            (
                self.least_length(1).is_none() && !is_last,
                "it needs `count` or `until_stalled`, as another follows",
            ),
            (
                sets_gp && matches!(self.surrogate, Some(Surrogate::Forest(_))),
                "`kernel`, `ard` and `fixed` apply to a GP, not to a forest",
            ),
            (
                self.fixed.is_some_and(|fixed| {
                    !(fixed.lengthscale > 0.0 && fixed.outputscale > 0.0 && fixed.noise >= 0.0)
                }),
                "a `fixed` lengthscale and outputscale must be positive, and the noise must not be negative",
            ),
            (self.ard && self.fixed.is_some(), "`ard` applies to a GP that is fitted, not to a `fixed` one"),
        ];
        if let Some((_, fault)) = faults.into_iter().find(|&(is_present, _)| is_present) {
            return Err(fault.into());
        }
        self.acquisition.map_or(Ok(()), Acquisition::check)?;
        self.surrogate.map_or(Ok(()), Surrogate::check)?;
        self.maximizer.map_or(Ok(()), Maximizer::check)?;
        let built = self.design.map_or_else(|| self.build(Goal::Minimize).map(drop), design::check);
        built.map_err(|error| error.to_string())
    }

    fn build(&self, goal: Goal) -> bo_optimizer::Result<Box<dyn Strategy>> {
        if let Some(design) = self.design {
            return Ok(Box::new(design));
        }
        if let Some(Preset::Default) = self.strategy {
            return Ok(Box::new(Auto::default()));
        }
        let protocol = self.protocol.unwrap_or_default();
        let surrogate: Box<dyn bo_optimizer::Surrogate> = match self.surrogate {
            Some(Surrogate::Forest(forest)) => Box::new(forest),
            Some(Surrogate::Gp) | None => Box::new(self.gp(protocol, goal)?),
        };
        let maximizer = self.maximizer.map_or_else(|| Box::new(protocol.maximizer()) as _, Maximizer::build);
        let acquisition = self.acquisition.unwrap_or(Acquisition::Ei);
        Ok(Box::new(ModelStep::new(surrogate, acquisition.build(), maximizer)))
    }

    fn gp(&self, protocol: Protocol, goal: Goal) -> bo_optimizer::Result<GpSurrogate> {
        let kernel = self.kernel.map_or_else(|| Ok(bo_gp::Kernel::default()), Kernel::build)?;
        Ok(match &self.fixed {
            Some(fixed) => GpSurrogate::fixed(fixed.hyperparameters(kernel), goal),
            None if self.ard => {
                let mut fit = protocol.fit(kernel);
                fit.terms.iter_mut().for_each(|term| term.per_input = true);
                protocol.surrogate_with(fit)
            }
            None => protocol.surrogate(kernel),
        })
    }
}

impl Arm {
    /// An arm that goes through these stages. With none, it uses the default strategy.
    ///
    /// The stages are the arm's settings, so a store never reuses runs that had others.
    pub fn from_stages(name: impl Into<String>, stages: Vec<Stage>) -> Result<Self> {
        let name = name.into();
        if stages.is_empty() {
            return Ok(Self::default_strategy(name));
        }
        for (number, stage) in (1..).zip(&stages) {
            let checked = stage.check(number == stages.len());
            checked.map_err(|fault| Error::Invalid(format!("arm `{name}`, stage {number}: {fault}")))?;
        }
        let settings = format!("{stages:?}");
        let schedule = move |setup: &Setup| {
            stages.iter().try_fold(Schedule::new(), |schedule, stage| {
                stage.build(setup.objective.goal()).map(|strategy| schedule.stage(stage.length(), strategy))
            })
        };
        Ok(Self::new(name, schedule).settings(settings))
    }
}
