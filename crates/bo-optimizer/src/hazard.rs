//! The part of a space where trials are expected to fail.

use crate::{History, Outcome, Parameter, Points, Space};
use bo_core::squared_distance;

/// The squared distance in the cube, with different labels one side apart.
pub(crate) fn distance(is_label: &[bool], a: &[f64], b: &[f64]) -> f64 {
    let parts = a.iter().zip(b).zip(is_label);
    parts.map(|((a, b), &is_label)| if is_label { f64::from(a != b) } else { (a - b) * (a - b) }).sum()
}

/// The points that are nearer to failures than to any result.
///
/// A search that keeps out of them feels its way to the edge of a failing region. While failures are few they may
/// be chance, so it takes two to bar a point. Once they are common, one does, and it bars a wider cell. If a plane
/// then parts the failures from the results, that is taken for the edge, so that the search can slide along it.
#[derive(Debug, Clone)]
pub(crate) struct Hazard {
    failures: Points,
    successes: Points,
    is_label: Vec<bool>,
    are_common: bool,
    wall: Option<Wall>,
}

impl Hazard {
    /// `None` unless there are both failures and results.
    pub fn new(space: &Space, history: &History) -> Option<Self> {
        let failed = history.trials.iter().filter(|trial| trial.outcome == Outcome::Failed);
        let failures = Points::from_rows(space.dim(), failed.map(|trial| &trial.point))
            .ok()
            .filter(|points| !points.is_empty())?;
        let successes = Points::from_rows(space.dim(), history.results().map(|(point, _)| point))
            .ok()
            .filter(|points| !points.is_empty())?;
        let is_label: Vec<bool> = space.parameters().iter().map(Parameter::is_categorical).collect();
        let are_common = failures.len() > 2 + successes.len() / 2;
        let wall = if failures.len() > 2 + successes.len() / 3 && !is_label.contains(&true) {
            Wall::between(&successes, &failures)
        } else {
            None
        };
        Some(Self { failures, successes, is_label, are_common, wall })
    }

    pub fn contains(&self, point: &[f64]) -> bool {
        if let Some(wall) = &self.wall {
            return dot(&wall.normal, point) > wall.limit;
        }
        let to = |other: &[f64]| distance(&self.is_label, point, other);
        let nearest_two =
            |[first, second]: [f64; 2], next: f64| [first.min(next), second.min(first.max(next))];
        let [first, second] = self.failures.iter().map(to).fold([f64::INFINITY; 2], nearest_two);
        let to_failure = if self.are_common { first / 3.0 } else { second };
        first == 0.0 || self.successes.iter().rev().all(|success| to(success) > to_failure)
    }
}

/// A plane with all results on its lower side, and all failures on its upper side.
#[derive(Debug, Clone)]
struct Wall {
    normal: Vec<f64>,
    limit: f64,
}

impl Wall {
    /// The plane of widest margin, a third of the way across it, if one is found in bounded time.
    ///
    /// Its normal joins the nearest points of the two convex hulls. Each step moves weight within one hull, from its
    /// least useful point to its most useful one (Mitchell, Demyanov and Malozemov).
    fn between(successes: &Points, failures: &Points) -> Option<Self> {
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
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
