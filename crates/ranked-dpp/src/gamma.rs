//! The choice of γ.

use crate::error::{check, check_limit, check_positive};
use crate::ground::{Kind, Members, stream};
use crate::ranking::check_work;
use crate::score::{Score, score};
use crate::vector::dot;
use crate::{Error, Ground, Result};
use nalgebra::DMatrix;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// Two values of γ agree if their rankings correlate at least this well.
const AGREEMENT: f64 = 0.95;

/// The median distance from a member of a random set of `k` to its nearest fellow, or 1 if `k` is 1.
pub fn spacing<G: Ground>(ground: &G, k: usize, seed: u64) -> Result<f64> {
    let mut squares = Vec::new();
    for members in sample(ground, k, (512 / k.max(1)).clamp(1, 64), seed)? {
        let mut nearest = vec![f64::INFINITY; members.len];
        for (i, j, square) in members.squared_distances() {
            (nearest[i], nearest[j]) = (nearest[i].min(square), nearest[j].min(square));
        }
        squares.extend(nearest.into_iter().filter(|square| square.is_finite()));
    }
    squares.sort_by(f64::total_cmp);
    let spacing = squares.get(squares.len() / 2).map_or(1.0, |square| square.sqrt());
    check(spacing >= 1e-150, "the points' spacing", "at least 1e-150", spacing)?;
    Ok(spacing)
}

/// How alike the rankings of the same sets are under different values of γ, and the value that this favours.
///
/// The chosen γ is the geometric middle of the longest run of values in which every two rankings have a
/// Spearman correlation of at least 0.95. Where no two agree, it is 1/h², with h the [`spacing`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct GammaScan {
    gamma: f64,
    gammas: Vec<f64>,
    correlations: Vec<Vec<f64>>,
}

impl GammaScan {
    /// Scans from 10/h² down to 0.01/h², three values to a decade, on 200 sets.
    ///
    /// Rankings converge toward both extremes of γ, so a wider scan would only find one of those. It stops
    /// sooner where more than one set in ten is too near singular for plain `f64`.
    pub fn new<G: Ground>(ground: &G, k: usize, seed: u64) -> Result<Self> {
        let (sets, natural) = (sample(ground, k, 200, seed)?, spacing(ground, k, seed)?.powi(-2));
        let mut columns = Vec::new();
        for gamma in (-6..=3).rev().map(|step| natural * 10f64.powf(f64::from(step) / 3.0)) {
            match score_all(&sets, gamma) {
                Ok(scores) if 10 * scores.iter().filter(|score| !score.was_quick).count() <= scores.len() => {
                    columns.insert(0, (gamma, scores));
                }
                Ok(_) | Err(Error::Unscorable { .. }) => break,
                Err(error) => return Err(error),
            }
        }
        Ok(Self::compare(columns, natural))
    }

    /// Scans the given values on so many sets.
    pub fn over<G: Ground>(ground: &G, k: usize, gammas: &[f64], sets: usize, seed: u64) -> Result<Self> {
        check_limit("values of gamma", gammas.len(), 200)?;
        gammas.iter().try_for_each(|&gamma| check_positive("gamma", gamma))?;
        check_work(ground, k, sets.saturating_mul(gammas.len().max(1)))?;
        let (mut gammas, sets) = (gammas.to_vec(), sample(ground, k, sets, seed)?);
        gammas.sort_by(f64::total_cmp);
        gammas.dedup();
        let columns = gammas.into_iter().map(|gamma| Ok((gamma, score_all(&sets, gamma)?)));
        Ok(Self::compare(columns.collect::<Result<_>>()?, spacing(ground, k, seed)?.powi(-2)))
    }

    /// The chosen γ.
    pub fn gamma(&self) -> f64 {
        self.gamma
    }

    /// The values that were scanned, in rising order.
    pub fn gammas(&self) -> &[f64] {
        &self.gammas
    }

    /// Spearman's correlation between the rankings under every two of [`GammaScan::gammas`].
    pub fn correlations(&self) -> DMatrix<f64> {
        let entry = |i: usize, j: usize| self.correlations[i].get(j).copied().unwrap_or(f64::NAN);
        DMatrix::from_fn(self.correlations.len(), self.correlations.len(), entry)
    }

    fn compare(columns: Vec<(f64, Vec<Score>)>, fallback: f64) -> Self {
        let ranks: Vec<_> = columns.iter().map(|(_, scores)| centred_ranks(scores)).collect();
        let correlations: Vec<Vec<f64>> =
            ranks.iter().map(|a| ranks.iter().map(|b| correlation(a, b)).collect()).collect();
        let gammas: Vec<f64> = columns.into_iter().map(|(gamma, _)| gamma).collect();

        let run_from = |start: usize| {
            let agrees = |&end: &usize| correlations[end][start..end].iter().all(|&rho| rho >= AGREEMENT);
            start..start + (start..gammas.len()).take_while(agrees).count()
        };
        let longest = (0..gammas.len()).map(run_from).max_by_key(Range::len).filter(|run| run.len() > 1);
        let gamma = longest.map_or(fallback, |run| gammas[run.start].sqrt() * gammas[run.end - 1].sqrt());
        Self { gamma, gammas, correlations }
    }
}

fn sample<G: Ground>(ground: &G, k: usize, sets: usize, seed: u64) -> Result<Vec<Members>> {
    if check_work(ground, k, sets)? == Kind::Similarities {
        return Err(Error::Shape("a similarity matrix has no distances, and so no gamma"));
    }
    (0..sets).map(|number| Ok(ground.draw(k, &mut stream(seed, number))?.1)).collect()
}

fn score_all(sets: &[Members], gamma: f64) -> Result<Vec<Score>> {
    let batches = sets.par_chunks(32).map(|batch| score(&batch.iter().collect::<Vec<_>>(), gamma));
    Ok(batches.collect::<Result<Vec<_>>>()?.concat())
}

/// Ranks less their mean. Ties share the mean of their ranks.
fn centred_ranks(scores: &[Score]) -> Vec<f64> {
    let mut sorted: Vec<f64> = scores.iter().map(|score| score.key).collect();
    sorted.sort_by(f64::total_cmp);
    let below = |key: f64| sorted.partition_point(|&other| other < key) as f64;
    let above = |key: f64| (sorted.len() - sorted.partition_point(|&other| other <= key)) as f64;
    scores.iter().map(|score| (below(score.key) - above(score.key)) / 2.0).collect()
}

/// Pearson's correlation of centred values. A ranking in which all sets tie agrees only with another such.
fn correlation(a: &[f64], b: &[f64]) -> f64 {
    let norms = dot(a, a) * dot(b, b);
    if norms > 0.0 { dot(a, b) / norms.sqrt() } else { f64::from(a == b) }
}
