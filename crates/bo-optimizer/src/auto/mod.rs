//! The default strategy.

// What it knows.
mod basin;
mod evidence;
mod turn;
mod twins;

// Its model.
mod fitting;
mod landscape;
mod metric;
mod priors;
mod warp;

// How it chooses.
mod knowledge;
mod start;
mod steps;
mod view;

pub(crate) use evidence::{best_and_spread, sorted_by};

use crate::{Context, Result, Strategy};
use evidence::Evidence;
use steps::Steps;
use turn::Turn;
use twins::Noise;

/// The share of global steps at the start and at the end of a budget. With no budget it is their mean.
const GLOBAL_SHARES: [f64; 2] = [0.9, 0.25];
/// Up to this many times d + 1 trials, a local model would only be the global one with weaker priors.
const LOCAL_FROM: usize = 3;

/// The default strategy: a small design, and then global and local steps in turn.
///
/// Both kinds of step maximise expected improvement. Their GP learns, along with its own scales, a rotation and
/// stretch of the inputs and a power transform of the losses. A global step models all the results, and searches a
/// box around the best one that widens while there is no progress. A local step models the best basin whose bottom
/// is not yet found, so that the search moves on when one is exhausted.
///
/// When it suspects noise, it all but repeats the best trial, once. If the two results differ, it goes on by the
/// knowledge gradient instead.
///
/// A proposal depends only on the space, the history, the seed and the budget.
#[derive(Debug, Default)]
pub struct Auto {
    steps: Option<Steps>,
}

impl Strategy for Auto {
    fn propose(&mut self, context: &Context) -> Result<Vec<f64>> {
        let (trials, dim) = (context.history.len(), context.space.dim());
        let Some(step) = trials.checked_sub(start::size(dim)) else { return start::design_point(context) };
        let (turn, evidence) = (Turn::new(context), Evidence::new(context));
        if !evidence.can_be_modelled() {
            return start::furthest_point(&turn, &evidence);
        }
        let kept = self.steps.take().filter(|steps| steps.evidence == evidence);
        let steps = self.steps.insert(kept.unwrap_or_else(|| Steps::new(evidence)));

        let is_local =
            trials > LOCAL_FROM * (dim + 1) && !is_global_turn(step, turn.left.map(|left| step + left));
        let point = if steps.noise == Noise::Present {
            steps.noisy(&turn)?
        } else if let Some(twin) = steps.test_for_noise(&turn)? {
            Some(twin)
        } else if is_local && let Some(point) = steps.local(&turn)? {
            Some(point)
        } else {
            steps.global(&turn)?
        };
        point.map_or_else(|| start::furthest_point(&turn, &steps.evidence), Ok)
    }
}

/// Whether the number of global steps owed, rounded, goes up at this one of `steps`.
fn is_global_turn(step: usize, steps: Option<usize>) -> bool {
    let [first, last] = GLOBAL_SHARES;
    let owed =
        |t: f64| (t * (first + (last - first) / 2.0 * steps.map_or(1.0, |steps| t / steps as f64))).round();
    owed(step as f64 + 1.0) > owed(step as f64)
}
