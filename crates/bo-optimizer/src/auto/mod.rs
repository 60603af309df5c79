//! The default strategy.

mod basin;
mod checks;
mod knowledge;
mod progress;
mod search;
mod start;
mod steps;
mod tradeoff;
mod trust_region;

use crate::model::Noise;
use crate::part::{Part, Parts};
use crate::{Context, History, Outcome, Outputs, Result, Space, Strategy, Trial, shortlist};
use bo_core::PointSet;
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
/// has main effects as well as interactions, and learns a rotation and stretch of the inputs and a power transform of the losses. A
/// global step uses the [`Model`](crate::Model) of all the results, and searches the whole space. The worse that model
/// predicts, the larger the improvement that it seeks. A local step models the best basin whose bottom is not yet found, so that the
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
    parts: Parts,
    fitted: Option<Fitted>,
}

/// The models, and what they follow from. They are kept until another trial ends, so that a batch shares them.
#[derive(Debug)]
struct Fitted {
    space: Space,
    outputs: Outputs,
    finished: Vec<(usize, Trial)>,
    models: Models,
    /// The space with only the most promising of a long list of candidates, and the tried ones.
    shortlist: Option<Space>,
}

#[derive(Debug)]
enum Models {
    /// For one output, which is to be minimised.
    Plain(Box<Steps>),
    Tradeoff(Box<Tradeoff>),
}

impl Models {
    /// Scores every row of a long list once. Trials under way only lower a row's promise, so the later members of a
    /// batch are found among the leaders.
    fn shortlist(&mut self, context: &Context) -> Result<Option<Space>> {
        let Some(rows) = context.space.candidates().filter(|rows| shortlist::is_long(rows)) else {
            return Ok(None);
        };
        // It must be the same however many trials have been asked for since the last one ended.
        let count = finished(context).last().map_or(0, |(place, _)| place + 1);
        let history = History { trials: context.history.trials[..count].to_vec() };
        let context = &Context { history: &history, ..*context };
        let mut scores = match self {
            Self::Plain(steps) => steps.promise(context, rows)?,
            Self::Tradeoff(tradeoff) => tradeoff.promise(context, rows)?,
        };
        let tried: PointSet = finished(context).map(|(_, trial)| &trial.point).collect();
        let mut kept: Vec<usize> = (0..rows.len()).filter(|&i| tried.contains(&rows[i])).collect();
        kept.iter().for_each(|&i| scores[i] = f64::NEG_INFINITY);
        kept.extend(shortlist::positions(&scores));
        kept.sort_unstable();
        kept.dedup();
        Ok(Some(context.space.shortlisted(&kept)?))
    }
}

impl Fitted {
    fn new(context: &Context, parts: Parts) -> Result<Self> {
        let mut models = match context.outputs.plain_goal() {
            Some(_) => Models::Plain(Steps::new(context, parts)?.into()),
            None => Models::Tradeoff(Tradeoff::new(context, parts)?.into()),
        };
        Ok(Self {
            space: context.space.clone(),
            outputs: context.outputs.clone(),
            finished: finished(context).map(|(place, trial)| (place, trial.clone())).collect(),
            shortlist: models.shortlist(context)?,
            models,
        })
    }

    fn is_current(&self, context: &Context) -> bool {
        self.outputs == *context.outputs
            && self.space == *context.space
            && finished(context).eq(self.finished.iter().map(|(place, trial)| (*place, trial)))
    }
}

impl Auto {
    /// The same strategy less one of its parts, for an ablation.
    #[must_use]
    pub fn without(self, part: Part) -> Self {
        Self { parts: self.parts.without(part), fitted: None }
    }

    fn fitted(&mut self, context: &Context) -> Result<&mut Fitted> {
        let kept = self.fitted.take().filter(|fitted| fitted.is_current(context));
        Ok(self.fitted.insert(kept.map_or_else(|| Fitted::new(context, self.parts), Ok)?))
    }
}

impl Strategy for Auto {
    fn replicate(&mut self, context: &Context) -> Result<Option<usize>> {
        if context.history.len() < start::size(context) {
            return Ok(None);
        }
        Ok(match &self.fitted(context)?.models {
            Models::Plain(steps) if steps.suspects_noise => {
                let observations = &steps.fit.observations;
                checks::replicate(context, observations.ranked().into_iter().map(|i| observations.trials[i]))
            }
            Models::Tradeoff(tradeoff) if tradeoff.needs_replicate(context) => {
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
        let parts = self.parts;
        if context.history.len() < start::size(context) {
            return start::design_point(context);
        }
        let Fitted { models, shortlist, .. } = self.fitted(context)?;
        let has_room = context.pending_points().len() < shortlist::LEADERS;
        let context =
            &Context { space: shortlist.as_ref().filter(|_| has_room).unwrap_or(context.space), ..*context };
        let progress = match models {
            Models::Plain(steps) => Progress::new(context, &steps.fit, parts),
            Models::Tradeoff(tradeoff) => Progress::new(context, &tradeoff.fit, parts),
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
    let is_noisy = steps.fit.noise == Noise::Present || steps.suspects_noise;
    let is_local = progress.parts.has(Part::LocalSteps)
        && !progress.is_bold
        && trials > LOCAL_FROM * (context.space.dim() + 1)
        && !is_global_turn(step, total);
    if steps.fit.mode.is_none() {
        Ok(None)
    } else if let Some(point) = checks::beside_stray(context, &steps.fit) {
        Ok(Some(point))
    } else if is_noisy && progress.parts.has(Part::KnowledgeGradient) {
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
