//! What one proposal must know of the trials, beyond their results.

use crate::hazard::Hazard;
use crate::{Context, Points};

pub(super) struct Turn<'a> {
    pub context: &'a Context<'a>,
    pub hazard: Option<Hazard>,
    pub pending: Points,
    /// The number of trials since the best one, with those that failed or are under way.
    pub stall: usize,
    /// The number of trials left in the budget, with this one. `None` if there is no budget, or it is spent.
    pub left: Option<usize>,
}

impl<'a> Turn<'a> {
    pub fn new(context: &'a Context) -> Self {
        let Context { space, history, budget, .. } = *context;
        let results =
            history.trials.iter().enumerate().filter_map(|(i, trial)| Some((i, trial.outcome.value()?)));
        let best = results.min_by(|a, b| a.1.total_cmp(&b.1));
        Self {
            context,
            hazard: Hazard::new(space, history),
            pending: context.pending_points(),
            stall: history.len() - best.map_or(0, |(i, _)| i + 1),
            left: budget.and_then(|budget| budget.checked_sub(history.len())).filter(|&left| left > 0),
        }
    }

    /// Whether it is one of the last `steps` of a budget.
    pub fn is_among_last(&self, steps: usize) -> bool {
        self.left.is_some_and(|left| left <= steps)
    }
}
