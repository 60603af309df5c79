//! How far a run has come, beyond what its results say.

use crate::model::{Fit, Success};
use crate::{Context, Outcome, Points};

pub(super) struct Progress<'a> {
    pub context: &'a Context<'a>,
    pub pending: Points,
    /// The number of trials since the best feasible one, with those that failed or are under way.
    pub stall: usize,
    /// The number of trials left in the budget, with this one. `None` if there is no budget, or it is spent.
    pub left: Option<usize>,
    /// The chance of success, with the risk that this trial may take.
    pub success: Option<Success>,
}

impl<'a> Progress<'a> {
    pub fn new(context: &'a Context, fit: &Fit) -> Self {
        let trials = context.history.len();
        let places = &fit.observations.trials;
        let best = fit
            .observations
            .ranked()
            .into_iter()
            .map(|i| places[i])
            .find(|&place| context.is_feasible(place));
        Self {
            context,
            pending: context.pending_points(),
            stall: trials - best.map_or(0, |best| best + 1),
            left: context.budget.and_then(|budget| budget.checked_sub(trials)).filter(|&left| left > 0),
            success: fit
                .success
                .as_ref()
                .map(|success| if is_bold(context) { success.emboldened() } else { success.clone() }),
        }
    }

    /// Whether it is one of the last `steps` of a budget.
    pub fn is_among_last(&self, steps: usize) -> bool {
        self.left.is_some_and(|left| left <= steps)
    }
}

/// After some successes in a row, a trial now and then is bold. A search that always kept clear of a supposed edge
/// would never learn that it is none.
fn is_bold(context: &Context) -> bool {
    const STREAK: usize = 2;
    const EVERY: usize = 4;
    let outcomes = context.history.trials.iter().rev().map(|trial| &trial.outcome);
    let mut latest = outcomes.filter(|outcome| **outcome != Outcome::Pending).take(STREAK);
    context.history.len().is_multiple_of(EVERY) && latest.all(|outcome| *outcome != Outcome::Failed)
}
