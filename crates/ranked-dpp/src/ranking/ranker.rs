use super::{Entry, Ranking};
use crate::error::{check, check_limit, check_positive};
use crate::ground::{Kind, stream};
use crate::score::{check_size, score};
use crate::{GammaScan, Ground, Result};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

/// The settings of a [`Ranking`].
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Ranker {
    /// The size of each set.
    pub k: usize,
    /// How many sets are ranked.
    pub sets: usize,
    /// γ, unless it is to be chosen.
    pub gamma: Option<f64>,
    /// The seed from which the sets are drawn.
    pub seed: u64,
}

impl Ranker {
    /// The number of sets that are ranked unless [`Ranker::sets`] says otherwise.
    pub const DEFAULT_SETS: usize = 10_000;

    /// Ranks sets of `k` items, with γ chosen by [`GammaScan::new`] and seed 0.
    pub fn new(k: usize) -> Self {
        Self { k, sets: Self::DEFAULT_SETS, gamma: None, seed: 0 }
    }

    /// How many sets to rank, M. [`bounds`](crate::bounds) tells how many a wanted accuracy needs.
    #[must_use]
    pub fn sets(self, sets: usize) -> Self {
        Self { sets, ..self }
    }

    /// Fixes γ, in the inverse square of the points' units. A [`Similarity`](crate::Similarity) has no use for it.
    #[must_use]
    pub fn gamma(self, gamma: f64) -> Self {
        Self { gamma: Some(gamma), ..self }
    }

    /// Draws other sets.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Draws the sets independently, scores them and sorts them, in O(M k² (k + d)) time.
    ///
    /// The work is spread over rayon's threads, and the result does not depend on their number.
    pub fn rank<G: Ground>(&self, ground: &G) -> Result<Ranking<G::Set>> {
        let &Self { k, sets, seed, .. } = self;
        let has_gamma = check_work(ground, k, sets)? != Kind::Similarities;
        self.gamma.map_or(Ok(()), |gamma| check_positive("gamma", gamma))?;
        let gamma = match self.gamma {
            _ if !has_gamma => None,
            Some(gamma) => Some(gamma),
            // Other sets than the ranked ones choose γ, so that those stay independent.
            None => Some(GammaScan::new(ground, k, !seed)?.gamma()),
        };

        let batch = |numbers: Vec<usize>| {
            let drawn = numbers.into_iter().map(|number| ground.draw(k, &mut stream(seed, number)));
            let drawn = drawn.collect::<Result<Vec<_>>>()?;
            let members: Vec<_> = drawn.iter().map(|(_, members)| members).collect();
            let scores = score(&members, gamma.unwrap_or(1.0))?;
            let entries = drawn.into_iter().zip(scores).map(|((set, members), score)| {
                (score.key, Entry { set, log_det: score.log_det, fingerprint: members.fingerprint })
            });
            Ok(entries.collect::<Vec<_>>())
        };
        // Large batches fill the vectors even with the few sets that need more precision.
        let batches = (0..sets).into_par_iter().chunks(if k <= 128 { 512 } else { 16 }).map(batch);
        let mut keyed: Vec<_> = batches.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
        keyed.sort_by(|a, b| a.0.total_cmp(&b.0));
        Ranking::new(gamma, keyed.into_iter().map(|(_, entry)| entry).collect())
    }
}

/// Refuses what would take minutes or gigabytes, judging by one set, and tells what kind that is.
pub(crate) fn check_work<G: Ground>(ground: &G, k: usize, sets: usize) -> Result<Kind> {
    check_size(k)?;
    check(sets > 0, "the number of sets", "at least 1", 0.0)?;
    let (_, members) = ground.draw(k, &mut stream(0, 0))?;
    check_size(members.len)?;
    let dim = if let Kind::Points { dim, .. } = members.kind { dim } else { 1 };
    let by_memory = 250_000_000 / (k * dim + 24);
    let by_time = (2e12 / (members.len.pow(2) as f64 * (members.len + 6 * dim) as f64)) as usize;
    check_limit("sets of this size", sets, by_memory.min(by_time))?;
    Ok(members.kind)
}
