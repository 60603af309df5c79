//! How far a run has come, beyond what its results say.

use crate::model::{Fit, Observations, Success};
use crate::part::Parts;
use crate::{Context, Outcome, Points};

pub(super) struct Progress<'a> {
    pub context: &'a Context<'a>,
    pub parts: Parts,
    pub pending: Points,
    /// Whether some trials have failed, and this one may test whether those were accidents.
    pub is_bold: bool,
    /// The number of trials left in the budget, with this one. `None` if there is no budget, or it is spent.
    pub left: Option<usize>,
    /// The chance of success, with the risk that this trial may take.
    pub success: Option<Success>,
}

impl<'a> Progress<'a> {
    pub fn new(context: &'a Context, fit: &Fit, parts: Parts) -> Self {
        let trials = context.history.len();
        let is_stuck = fit.success.is_some() && is_creeping(&fit.observations);
        let is_bold = fit.success.is_some() && is_bold(context, is_stuck);
        Self {
            is_bold,
            context,
            parts,
            pending: context.pending_points(),
            left: context.budget.and_then(|budget| budget.checked_sub(trials)).filter(|&left| left > 0),
            success: fit
                .success
                .as_ref()
                .map(|success| if is_bold { success.emboldened(is_stuck) } else { success.clone() }),
        }
    }

    /// The share of the budget that is left. With none, a run is always half over.
    pub fn share_left(&self) -> f64 {
        self.left.map_or(0.5, |left| left as f64 / (left + self.context.history.len()) as f64)
    }

    /// Whether it is one of the last `steps` of a budget.
    pub fn is_among_last(&self, steps: usize) -> bool {
        self.left.is_some_and(|left| left <= steps)
    }
}

/// After some successes in a row, a trial now and then is bold. A search that always kept clear of a supposed edge
/// would never learn that it is none.
fn is_bold(context: &Context, is_stuck: bool) -> bool {
    const STREAK: usize = 2;
    let every = if is_stuck { 2 } else { 4 };
    let outcomes = context.history.trials.iter().rev().map(|trial| &trial.outcome);
    let mut latest = outcomes.filter(|outcome| **outcome != Outcome::Pending).take(STREAK);
    context.history.len().is_multiple_of(every) && latest.all(|outcome| *outcome != Outcome::Failed)
}

/// Whether the latest results have gained next to nothing, as when a search is wedged into a corner of its barrier.
fn is_creeping(observations: &Observations) -> bool {
    const LATEST: usize = 3;
    const NEXT_TO_NOTHING: f64 = 0.02;
    let earlier = &observations.losses[..observations.len().saturating_sub(LATEST)];
    let gain = earlier.iter().copied().fold(f64::INFINITY, f64::min) - observations.range().0;
    gain < NEXT_TO_NOTHING * observations.spread()
}
