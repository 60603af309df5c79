//! A flat edge between results and failures.

use crate::Points;
use crate::geometry::dot;
use bo_core::squared_distance;

/// A plane with all results on its lower side, and all failures on its upper side.
#[derive(Debug, Clone)]
pub(super) struct Wall {
    normal: Vec<f64>,
    limit: f64,
}

impl Wall {
    /// The plane of widest margin, a third of the way across it, if one is found in bounded time.
    ///
    /// Its normal joins the nearest points of the two convex hulls. Each step moves weight within one hull, from its
    /// least useful point to its most useful one (Mitchell, Demyanov and Malozemov).
    pub fn between(successes: &Points, failures: &Points) -> Option<Self> {
        const WORK: usize = 4_000_000;
        let (sets, signs) = ([successes, failures], [-1.0, 1.0]);
        let mut weights = sets.map(|set| (0..set.len()).map(|i| f64::from(i == 0)).collect::<Vec<_>>());
        let mut normal: Vec<f64> = failures[0].iter().zip(&successes[0]).map(|(f, s)| f - s).collect();
        let steps = (WORK / (successes.as_flat().len() + failures.as_flat().len())).min(2000);
        for side in (0..steps).map(|step| step % 2) {
            let (set, weights) = (sets[side], &mut weights[side]);
            let depths: Vec<f64> = set.iter().map(|point| signs[side] * dot(&normal, point)).collect();
            let by_depth = |a: &usize, b: &usize| depths[*a].total_cmp(&depths[*b]);
            let (near, far) = (
                (0..set.len()).min_by(by_depth)?,
                (0..set.len()).filter(|&i| weights[i] > 0.0).max_by(by_depth)?,
            );
            if depths[far] > depths[near] {
                let moved =
                    weights[far].min((depths[far] - depths[near]) / squared_distance(&set[far], &set[near]));
                (weights[far], weights[near]) = (weights[far] - moved, weights[near] + moved);
                (0..normal.len())
                    .for_each(|j| normal[j] += signs[side] * moved * (set[near][j] - set[far][j]));
            }
        }
        let safe = successes.iter().map(|point| dot(&normal, point)).fold(f64::MIN, f64::max);
        let failing = failures.iter().map(|point| dot(&normal, point)).fold(f64::MAX, f64::min);
        (safe < failing).then(|| Self { normal, limit: safe + (failing - safe) / 3.0 })
    }

    pub fn bars(&self, point: &[f64]) -> bool {
        dot(&self.normal, point) > self.limit
    }
}
