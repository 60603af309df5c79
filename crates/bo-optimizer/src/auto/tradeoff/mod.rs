//! The step for several objectives, a target or limits.
//!
//! Each output has a model of its own. A step maximises the expected hypervolume improvement, times the chance of
//! meeting each limit and of not failing.

mod front;
mod output_fit;

use super::progress::Progress;
use super::{checks, search};
use crate::maximizer::Region;
use crate::model::{Fit, Success};
use crate::order::sorted_by;
use crate::part::Parts;
use crate::utility::{Scored, Sum, Total, Utility};
use crate::{Context, Points, Result, Search, shortlist};
use front::Front;
use output_fit::{MOST_BELIEVED, OutputFit};
use rayon::prelude::*;

/// A step that promises less than this share of the front's box is only polishing it.
const POLISHING: f64 = 0.015;
/// Then one step in so many goes where no trial has been. A model that is sure of a false front would never look.
const SCOUTING: usize = 3;

/// What follows from the finished trials.
#[derive(Debug)]
pub(super) struct Tradeoff {
    /// The first objective's fit, which also knows where trials fail.
    pub fit: Fit,
    outputs: Vec<OutputFit>,
    /// Where the other outputs have been codes for a failure, such as 9999.
    successes: Vec<Success>,
    /// The points of the trials with any result.
    points: Points,
}

/// What one step searches.
struct Quest<'a> {
    utility: &'a dyn Utility,
    /// The points to look around.
    leaders: Points,
    /// The score of a sure gain of the whole box around the front, if there is a front.
    log_box: Option<f64>,
}

impl Tradeoff {
    pub fn new(context: &Context, parts: Parts) -> Result<Self> {
        let trials = &context.history.trials;
        let places: Vec<usize> =
            context.relevant_places().filter(|&i| trials[i].outcome.is_measured()).collect();
        let points = Points::from_rows(context.space.dim(), places.iter().map(|&i| &trials[i].point))?;
        let fit = |index: usize| OutputFit::new(context, index, &places, &points, parts);
        let fitted =
            (0..context.outputs.as_slice().len()).into_par_iter().map(fit).collect::<Result<Vec<_>>>()?;
        let (outputs, mut fits): (Vec<_>, Vec<_>) = fitted.into_iter().unzip();
        let fit = fits.remove(context.outputs.first_objective().0);
        let successes = fits.into_iter().filter_map(|fit| fit.success).collect();
        Ok(Self { fit, outputs, successes, points })
    }

    /// Whether a replicate is due. Some output may be taken for noisy. Or the best trials lie on a limit, and could not be
    /// recommended while noise is possible: that can wait for the last trial of a budget.
    pub fn needs_replicate(&self, context: &Context) -> bool {
        let is_last = context.budget.is_none_or(|budget| context.history.len() + 1 >= budget);
        let is_doubtful =
            is_last && self.outputs.iter().any(|fit| fit.hugs_limit) && !checks::is_small(context.space);
        is_doubtful || self.outputs.iter().any(|fit| fit.suspects_noise)
    }

    /// The most promising point, or `None` if the models have nothing to offer.
    pub fn step(&self, progress: &Progress) -> Result<Option<Vec<f64>>> {
        let search = |quest: Quest| {
            let Some(point) = maximize(quest.utility, &quest.leaders, progress)? else { return Ok(None) };
            let score = quest.utility.scores(&Points::from_rows(point.len(), [&point])?)?[0];
            let is_polishing = quest.log_box.is_some_and(|log_box| (score - log_box).exp() < POLISHING);
            Ok((!(is_polishing && may_scout(progress))).then_some(point))
        };
        let found =
            self.with_utility(progress.context, &progress.pending, progress.success.as_ref(), search)?;
        Ok(found.flatten())
    }

    /// Each point's utility, with no trial under way.
    pub fn promise(&self, context: &Context, points: &Points) -> Result<Vec<f64>> {
        let none = Points::new(points.dim());
        shortlist::in_parts(points, |part| {
            let scores = self.with_utility(context, &none, self.fit.success.as_ref(), |quest| {
                quest.utility.scores(part)
            })?;
            Ok(scores.unwrap_or_else(|| vec![0.0; part.len()]))
        })
    }

    /// Calls `then` with what is to be searched, unless the models have nothing to offer.
    fn with_utility<T>(
        &self,
        context: &Context,
        pending: &Points,
        success: Option<&Success>,
        then: impl FnOnce(Quest) -> Result<T>,
    ) -> Result<Option<T>> {
        let mut fits = self.outputs.clone();
        let mut points = self.points.clone();
        for point in pending.iter().take(MOST_BELIEVED) {
            points.push(point);
            fits.iter_mut().try_for_each(|fit| fit.believe(point))?;
        }
        let front = Front::new(context, &fits, &points);
        let improvement = front.improvement(context)?;
        let limits: Vec<_> = fits.iter().filter_map(OutputFit::limit).collect();
        if improvement.is_none() && (limits.is_empty() || !front.members.is_empty()) {
            return Ok(None);
        }
        let chances = Total::sum(limits.iter().map(|(gp, within)| Scored::new(*gp, within)).collect());
        let successes = Total::sum(success.into_iter().chain(&self.successes).map(Some).collect());
        let utility = Sum(improvement.as_ref(), Sum(chances, successes));

        let excess = |i: usize| fits.iter().map(|fit| fit.excess(fit.values[i])).sum();
        let leaders = match &front.members[..] {
            [] => points.select(sorted_by(0..points.len(), excess).into_iter().take(1)),
            members => points.select(members.iter().copied()),
        };
        let log_box = improvement.as_ref().filter(|_| !front.members.is_empty()).map(|term| term.log_box);
        then(Quest { utility: &utility, leaders, log_box }).map(Some)
    }
}

/// Searches the whole space, and around the `leaders` more closely.
fn maximize(utility: &dyn Utility, leaders: &Points, progress: &Progress) -> Result<Option<Vec<f64>>> {
    let Context { space, taken, history, .. } = *progress.context;
    let search = Search {
        space,
        region: &Region::whole(space.dim()),
        taken,
        pending: &progress.pending,
        utility,
        incumbent: &leaders[0],
        observations: history.len(),
    };
    search::maximize(&search, leaders, progress)
}

/// Whether a step may scout. What it found in the last quarter of a budget could no longer be followed up.
fn may_scout(progress: &Progress) -> bool {
    let Context { space, history, outputs, .. } = *progress.context;
    let has_numbers = (0..space.dim()).any(|j| search::is_fine(space, j));
    outputs.has_front()
        && has_numbers
        && history.len().is_multiple_of(SCOUTING)
        && progress.share_left() > 0.25
}
