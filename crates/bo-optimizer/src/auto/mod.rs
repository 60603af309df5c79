//! The default strategy.

mod basin;
mod checks;
mod knowledge;
mod progress;
mod start;
mod steps;
mod trust_region;

use crate::model::Noise;
use crate::{Context, Result, Strategy};
use progress::Progress;
use steps::Steps;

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
/// A proposal depends only on the space, the history, the seed and the budget.
#[derive(Debug, Default)]
pub struct Auto {
    steps: Option<Steps>,
}

impl Auto {
    /// The models are kept until another trial ends, so that a batch shares them.
    fn steps(&mut self, context: &Context) -> Result<&mut Steps> {
        let kept = self.steps.take().filter(|steps| steps.is_current(context));
        Ok(self.steps.insert(kept.map_or_else(|| Steps::new(context), Ok)?))
    }
}

impl Strategy for Auto {
    fn replicate(&mut self, context: &Context) -> Result<Option<usize>> {
        if context.history.len() < start::size(context.space.dim()) {
            return Ok(None);
        }
        let steps = self.steps(context)?;
        Ok(if steps.suspects_noise { checks::replicate(context, &steps.fit) } else { None })
    }

    fn propose(&mut self, context: &Context) -> Result<Vec<f64>> {
        let trials = context.history.len();
        let dim = context.space.dim();
        let Some(step) = trials.checked_sub(start::size(dim)) else { return start::design_point(context) };
        let steps = self.steps(context)?;
        let progress = Progress::new(context, &steps.fit);

        let total = progress.left.map(|left| step + left);
        let is_local = trials > LOCAL_FROM * (dim + 1) && !is_global_turn(step, total);
        let point = if steps.fit.mode.is_none() {
            None
        } else if let Some(point) = checks::beside_stray(context, &steps.fit) {
            Some(point)
        } else if steps.fit.noise == Noise::Present || steps.suspects_noise {
            steps.noisy(&progress)?
        } else if is_local && let Some(point) = steps.local(&progress)? {
            Some(point)
        } else {
            steps.global(&progress)?
        };
        point.map_or_else(|| start::furthest_point(context, progress.success.as_ref()), Ok)
    }
}

/// Whether the number of global steps owed, rounded, goes up at this one of `steps`.
fn is_global_turn(step: usize, steps: Option<usize>) -> bool {
    let [first, last] = GLOBAL_SHARES;
    let owed =
        |t: f64| (t * (first + (last - first) / 2.0 * steps.map_or(1.0, |steps| t / steps as f64))).round();
    owed(step as f64 + 1.0) > owed(step as f64)
}
