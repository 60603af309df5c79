use super::{Evolution, Maximizer, Search};
use crate::{Design, Points, Result, Seed};
use bo_core::Rng;
use bo_gp::descent::Descent;
use serde::{Deserialize, Serialize};

/// The points that a [`MultiStart`] scores first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Candidates {
    /// Random points. A list of candidates is scored whole, as is a finite space with no more points than these.
    Random {
        /// How many are uniform.
        uniform: usize,
        /// How many lie around the best point so far, at distances from 0.001 to 0.3 of the region's sides.
        nearby: usize,
    },
    /// As many Sobol points as there are observations.
    SobolPerObservation,
}

/// Scores many candidates, then follows the gradient from the best few.
///
/// Where gradients do not reach (discrete parameters, constraints, a forest) or may lead to a barred point
/// (in a batch), a short [`Evolution`] follows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct MultiStart {
    /// The points scored first.
    pub candidates: Candidates,
    /// The number of gradient runs.
    pub runs: usize,
}

impl Default for MultiStart {
    fn default() -> Self {
        Self { candidates: Candidates::Random { uniform: 192, nearby: 64 }, runs: 3 }
    }
}

/// A logarithmic acquisition within 0.1% of its peak is as good as the peak.
const ASCENT: Descent = Descent { tolerance: 1e-3, max_evaluations: 40, first_step: 0.02, max_step: 0.5 };
const POLISH: Evolution = Evolution { parents: 4, offspring: 48, generations: 8 };

impl Maximizer for MultiStart {
    fn maximize(&mut self, search: &Search, seed: Seed) -> Result<Option<Vec<f64>>> {
        let (space, mut rng) = (search.space(), seed.rng());
        let candidates = match self.candidates {
            Candidates::Random { uniform, nearby } => {
                if let Some(all) = search.listed(uniform + nearby + POLISH.offspring * POLISH.generations) {
                    return Ok(search.best_new(&all, 1)?.pop().map(|(point, _)| point));
                }
                let mut candidates = search.sample(uniform, &mut rng);
                for _ in 0..nearby {
                    candidates.push(&search.nearby(search.incumbent(), &mut rng));
                }
                candidates
            }
            Candidates::SobolPerObservation => {
                Design::Sobol.generate(space, search.observations, &Points::new(space.dim()), seed)?
            }
        };
        self.refine(search, &candidates, &mut rng)
    }
}

impl MultiStart {
    /// The best point that it finds from the best of `candidates`.
    pub(crate) fn refine(
        &self,
        search: &Search,
        candidates: &Points,
        rng: &mut Rng,
    ) -> Result<Option<Vec<f64>>> {
        let space = search.space();
        let mut candidates = candidates.clone();
        candidates.extend(&search.with_other_labels(search.incumbent()));
        let starts = search.best_new(&candidates, self.runs.max(1))?;
        let mut finalists = Points::new(space.dim());
        finalists
            .extend(starts.iter().take(self.runs).filter_map(|(start, _)| search.ascend(start, &ASCENT)));
        let is_smooth = !finalists.is_empty()
            && search.pending.is_empty()
            && space.is_product()
            && space.parameters().iter().all(|p| p.is_continuous());
        finalists.extend(starts.iter().map(|(start, _)| start));
        if !finalists.is_empty() {
            finalists.extend(&search.with_other_labels(&finalists[0]));
        }
        let polish = if is_smooth { Evolution { generations: 0, ..POLISH } } else { POLISH };
        polish.evolve(search, finalists, rng)
    }
}
