//! The step for several objectives, a target or limits.
//!
//! Each output has a model of its own. A step maximises the expected hypervolume improvement, times the chance of
//! meeting each limit and of not failing.

mod front;
mod output_fit;

use super::progress::Progress;
use crate::maximizer::Region;
use crate::model::{Fit, Success};
use crate::order::sorted_by;
use crate::utility::{Scored, Sum, Total, Utility};
use crate::{Context, MultiStart, Points, Result, Search, shortlist};
use front::Front;
use output_fit::{MOST_BELIEVED, OutputFit};
use rand::RngExt;
use rayon::prelude::*;

/// How many candidates are uniform, and how many lie around the front's points.
const UNIFORM: usize = 192;
const NEARBY: usize = 96;
/// A space with no more points than this is scored whole.
const SMALL_SPACE: usize = 2000;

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

impl Tradeoff {
    pub fn new(context: &Context) -> Result<Self> {
        let trials = &context.history.trials;
        let places: Vec<usize> =
            context.relevant_places().filter(|&i| trials[i].outcome.is_measured()).collect();
        let points = Points::from_rows(context.space.dim(), places.iter().map(|&i| &trials[i].point))?;
        let fit = |index: usize| OutputFit::new(context, index, &places, &points);
        let fitted =
            (0..context.outputs.as_slice().len()).into_par_iter().map(fit).collect::<Result<Vec<_>>>()?;
        let (outputs, mut fits): (Vec<_>, Vec<_>) = fitted.into_iter().unzip();
        let fit = fits.remove(context.outputs.first_objective().0);
        let successes = fits.into_iter().filter_map(|fit| fit.success).collect();
        Ok(Self { fit, outputs, successes, points })
    }

    /// Whether some output is taken for noisy, although no replicate has shown it.
    pub fn suspects_noise(&self) -> bool {
        self.outputs.iter().any(|fit| fit.suspects_noise)
    }

    /// The most promising point, or `None` if the models have nothing to offer.
    pub fn step(&self, progress: &Progress) -> Result<Option<Vec<f64>>> {
        let search = |utility: &dyn Utility, leaders: &Points| maximize(utility, leaders, progress);
        let found =
            self.with_utility(progress.context, &progress.pending, progress.success.as_ref(), search)?;
        Ok(found.flatten())
    }

    /// Each point's utility, with no trial under way.
    pub fn promise(&self, context: &Context, points: &Points) -> Result<Vec<f64>> {
        let none = Points::new(points.dim());
        shortlist::in_parts(points, |part| {
            let scores = self
                .with_utility(context, &none, self.fit.success.as_ref(), |utility, _| utility.scores(part))?;
            Ok(scores.unwrap_or_else(|| vec![0.0; part.len()]))
        })
    }

    /// Calls `then` with the utility and the points to search around, unless the models have nothing to offer.
    fn with_utility<T>(
        &self,
        context: &Context,
        pending: &Points,
        success: Option<&Success>,
        then: impl FnOnce(&dyn Utility, &Points) -> Result<T>,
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
        then(&utility, &leaders).map(Some)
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
    if let Some(all) = search.listed(SMALL_SPACE) {
        return Ok(search.best_new(&all, 1)?.pop().map(|(point, _)| point));
    }
    let mut rng = progress.context.step_seed("search").rng();
    let mut candidates = search.sample(UNIFORM, &mut rng);
    for _ in 0..NEARBY {
        let leader = &leaders[rng.random_range(0..leaders.len())];
        candidates.push(&search.nearby(leader, &mut rng));
    }
    MultiStart::default().refine(&search, &candidates, &mut rng)
}
