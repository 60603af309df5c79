//! The default strategy.

mod basin;
mod checks;
mod knowledge;
mod progress;
mod start;
mod steps;
mod tradeoff;
mod trust_region;

use crate::model::Noise;
use crate::{Context, Outcome, Outputs, Result, Strategy, Trial};
use progress::Progress;
use steps::Steps;
use tradeoff::Tradeoff;

/// The share of global steps at the start and at the end of a budget. With no budget it is their mean.
const GLOBAL_SHARES: [f64; 2] = [0.9, 0.25];
/// Up to this many times d + 1 trials, a local model would only be the global one with weaker priors.
const LOCAL_FROM: usize = 3;

/// The default strategy: a small design, and then global and local steps in turn.
///
/// Both kinds of step maximise expected improvement, weighed by the chance that the trial does not fail. Their GP
/// learns, along with its own scales, a rotation and stretch of the inputs and a power transform of the losses. A
/// global step uses the [`Model`](crate::Model) of all the results, and searches a box around the best one that
/// widens while there is no progress. A local step models the best basin whose bottom is not yet found, so that the
/// search moves on when one is exhausted.
///
/// If the results do not fit without noise, it repeats the best trial, once. If the two results differ, it goes on
/// by the knowledge gradient instead.
///
/// With limits, a target or several objectives, every output has that model. Each step then maximises the expected
/// hypervolume improvement over the whole space, weighed by the chance of meeting each limit.
///
/// A proposal depends only on the space, the history, the seed and the budget.
#[derive(Debug, Default)]
pub struct Auto {
    fitted: Option<Fitted>,
}

/// The models, and what they follow from. They are kept until another trial ends, so that a batch shares them.
#[derive(Debug)]
struct Fitted {
    outputs: Outputs,
    finished: Vec<(usize, Trial)>,
    models: Models,
}

#[derive(Debug)]
enum Models {
    /// For one output, which is to be minimised.
    Plain(Box<Steps>),
    Tradeoff(Box<Tradeoff>),
}

impl Fitted {
    fn new(context: &Context) -> Result<Self> {
        Ok(Self {
            outputs: context.outputs.clone(),
            finished: finished(context).map(|(place, trial)| (place, trial.clone())).collect(),
            models: match context.outputs.plain_goal() {
                Some(_) => Models::Plain(Steps::new(context)?.into()),
                None => Models::Tradeoff(Tradeoff::new(context)?.into()),
            },
        })
    }

    fn is_current(&self, context: &Context) -> bool {
        self.outputs == *context.outputs
            && finished(context).eq(self.finished.iter().map(|(place, trial)| (*place, trial)))
    }
}

impl Auto {
    fn models(&mut self, context: &Context) -> Result<&mut Models> {
        let kept = self.fitted.take().filter(|fitted| fitted.is_current(context));
        Ok(&mut self.fitted.insert(kept.map_or_else(|| Fitted::new(context), Ok)?).models)
    }
}

impl Strategy for Auto {
    fn replicate(&mut self, context: &Context) -> Result<Option<usize>> {
        if context.history.len() < start::size(context) {
            return Ok(None);
        }
        Ok(match self.models(context)? {
            Models::Plain(steps) if steps.suspects_noise => {
                let observations = &steps.fit.observations;
                checks::replicate(context, observations.ranked().into_iter().map(|i| observations.trials[i]))
            }
            Models::Tradeoff(tradeoff) if tradeoff.suspects_noise() => {
                let Context { outputs, history, .. } = context;
                checks::replicate(
                    context,
                    outputs.ranked(history).into_iter().chain(outputs.nearest(history)),
                )
            }
            _ => None,
        })
    }

    fn propose(&mut self, context: &Context) -> Result<Vec<f64>> {
        if context.history.len() < start::size(context) {
            return start::design_point(context);
        }
        let models = self.models(context)?;
        let progress = match models {
            Models::Plain(steps) => Progress::new(context, &steps.fit),
            Models::Tradeoff(tradeoff) => Progress::new(context, &tradeoff.fit),
        };
        let point = match models {
            Models::Plain(steps) => plain_step(steps, &progress)?,
            Models::Tradeoff(tradeoff) => tradeoff.step(&progress)?,
        };
        point.map_or_else(|| start::furthest_point(context, progress.success.as_ref()), Ok)
    }
}

fn plain_step(steps: &mut Steps, progress: &Progress) -> Result<Option<Vec<f64>>> {
    let context = progress.context;
    let trials = context.history.len();
    let step = trials - start::size(context);
    let total = progress.left.map(|left| step + left);
    let is_local = trials > LOCAL_FROM * (context.space.dim() + 1) && !is_global_turn(step, total);
    if steps.fit.mode.is_none() {
        Ok(None)
    } else if let Some(point) = checks::beside_stray(context, &steps.fit) {
        Ok(Some(point))
    } else if steps.fit.noise == Noise::Present || steps.suspects_noise {
        steps.noisy(progress)
    } else if is_local && let Some(point) = steps.local(progress)? {
        Ok(Some(point))
    } else {
        steps.global(progress)
    }
}

fn finished<'a>(context: &Context<'a>) -> impl Iterator<Item = (usize, &'a Trial)> {
    context.history.trials.iter().enumerate().filter(|(_, trial)| trial.outcome != Outcome::Pending)
}

/// Whether the number of global steps owed, rounded, goes up at this one of `steps`.
fn is_global_turn(step: usize, steps: Option<usize>) -> bool {
    let [first, last] = GLOBAL_SHARES;
    let owed =
        |t: f64| (t * (first + (last - first) / 2.0 * steps.map_or(1.0, |steps| t / steps as f64))).round();
    owed(step as f64 + 1.0) > owed(step as f64)
}
