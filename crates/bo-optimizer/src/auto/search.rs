//! How every step searches its utility.

use super::progress::Progress;
use crate::{MultiStart, Points, Result, Search, Space};
use rand::RngExt;

/// A space with no more points than this is scored whole. Among equals, the first listed values win.
pub(super) const SMALL_SPACE: usize = 5000;
/// A parameter with no more values than this has no fine structure for a short step to find.
const COARSE_LEVELS: u64 = 30;

/// How many candidates are uniform, and how many lie around a leader.
const UNIFORM: usize = 192;
const NEARBY: usize = 96;

/// The best new point, of the whole region and around the `leaders`.
pub(super) fn maximize(search: &Search, leaders: &Points, progress: &Progress) -> Result<Option<Vec<f64>>> {
    if let Some(all) = search.listed(SMALL_SPACE) {
        return Ok(search.best_new(&all, 1)?.pop().map(|(point, _)| point));
    }
    let mut rng = progress.context.step_seed("search").rng();
    let mut candidates = search.sample(UNIFORM, &mut rng);
    for _ in 0..NEARBY {
        let leader = &leaders[rng.random_range(0..leaders.len())];
        candidates.push(&search.nearby(leader, &mut rng));
    }
    MultiStart::default().refine(search, &candidates, &mut rng)
}

/// Whether parameter `j` can take short steps.
pub(super) fn is_fine(space: &Space, j: usize) -> bool {
    space.candidates().is_none()
        && !space.is_pinned(j)
        && !space.parameters()[j].is_categorical()
        && space.levels(j).is_none_or(|levels| levels > COARSE_LEVELS)
}
