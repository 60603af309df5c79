use crate::{Context, Error, Points, Result, Strategy};
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// How long a stage lasts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Length {
    /// This many trials.
    Count(usize),
    /// `factor` × d + `plus` trials, for d parameters.
    PerDimension {
        /// Trials per parameter.
        factor: usize,
        /// Trials besides.
        plus: usize,
    },
    /// Until `patience` of its trials in a row fail to improve on the best acceptable result, or on the front.
    UntilStalled {
        /// How many trials without improvement end it.
        patience: usize,
    },
    /// The rest of the budget, or for ever.
    Rest,
}

impl Length {
    /// The trial before which a stage that began at `start` ends, if that is known yet.
    fn end(self, start: usize, context: &Context) -> Option<usize> {
        match self {
            Self::Count(count) => Some(start.saturating_add(count)),
            Self::PerDimension { factor, plus } => {
                Self::Count(factor.saturating_mul(context.space.dim()).saturating_add(plus))
                    .end(start, context)
            }
            Self::UntilStalled { patience } => {
                let mut end = start.saturating_add(patience);
                let mut front: Vec<Vec<f64>> = Vec::new();
                for (i, trial) in context.history.trials.iter().enumerate() {
                    let Some(losses) = context.outputs.objective_losses(&trial.outcome).filter(|_| i < end)
                    else {
                        continue;
                    };
                    let covers = |a: &[f64], b: &[f64]| a.iter().zip(b).all(|(a, b)| a <= b);
                    if !front.iter().any(|other| covers(other, &losses)) {
                        front.retain(|other| !covers(&losses, other));
                        front.push(losses);
                        end = end.max(patience.saturating_add(i + 1));
                    }
                }
                (end <= context.history.len()).then_some(end)
            }
            Self::Rest => context.budget.filter(|&budget| budget > context.history.len()),
        }
    }
}

struct Stage {
    length: Length,
    strategy: Box<dyn Strategy>,
    plan: Option<(Range<usize>, Option<Points>)>,
}

impl Stage {
    fn propose(&mut self, context: &Context, start: usize, end: Option<usize>) -> Result<Vec<f64>> {
        if let Some(end) = end {
            if self.plan.as_ref().is_none_or(|(trials, _)| *trials != (start..end)) {
                self.plan = Some((start..end, self.strategy.plan(context, start..end)?));
            }
            if let Some((_, Some(points))) = &self.plan {
                let mut rest = (context.history.len() - start..points.len()).map(|i| &points[i]);
                if let Some(point) = rest.find(|point| !context.taken.contains(point)) {
                    return Ok(point.to_vec());
                }
            }
        }
        self.strategy.propose(context)
    }
}

/// Strategies that take turns, each for a [`Length`].
///
/// The stage in charge follows from the history alone, so trials told beforehand count toward the first stages.
#[derive(Default)]
pub struct Schedule {
    stages: Vec<Stage>,
}

impl Schedule {
    /// A schedule with no stages yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a stage at the end.
    #[must_use]
    pub fn stage(mut self, length: Length, strategy: impl Strategy + 'static) -> Self {
        self.stages.push(Stage { length, strategy: Box::new(strategy), plan: None });
        self
    }

    /// The stage in charge, with its first trial and, if that is known, the one after its last.
    fn current(&mut self, context: &Context) -> Result<(&mut Stage, usize, Option<usize>)> {
        let mut start = 0;
        for stage in &mut self.stages {
            match stage.length.end(start, context) {
                Some(end) if end <= context.history.len() => start = end,
                end => return Ok((stage, start, end)),
            }
        }
        Err(Error::ScheduleEnded { trial: context.history.len() + 1 })
    }
}

impl Strategy for Schedule {
    fn propose(&mut self, context: &Context) -> Result<Vec<f64>> {
        let (stage, start, end) = self.current(context)?;
        stage.propose(context, start, end)
    }

    fn replicate(&mut self, context: &Context) -> Result<Option<usize>> {
        self.current(context)?.0.strategy.replicate(context)
    }
}
