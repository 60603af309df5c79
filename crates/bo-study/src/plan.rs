use crate::record::Key;
use crate::{Error, Result};
use bo_core::Seed;
use serde::{Deserialize, Serialize};
use std::collections::HashSet;
use std::path::{Path, PathBuf};

/// Which runs make up a study, and where a store files them.
///
/// A plan holds no code, so one saved in a result folder is enough to read the results, in any release.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Plan {
    /// The release that made the plan.
    pub version: String,
    /// The root of all seeds.
    pub seed: Seed,
    /// The number of runs of each arm on each problem.
    pub seeds: u64,
    /// The gap at which runs stop.
    pub stop_at_gap: Option<f64>,
    /// The arms' names.
    pub arms: Vec<String>,
    /// The problems.
    pub problems: Vec<PlannedProblem>,
}

/// A problem's part of a [`Plan`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PlannedProblem {
    /// Its name.
    pub name: String,
    /// The evaluations in each run.
    pub budget: usize,
    /// For each arm, the digest of all that its runs on this problem depend on, except the seed's number.
    pub(crate) keys: Vec<u64>,
}

impl Plan {
    /// The most runs in a study.
    pub const MAX_RUNS: u64 = 10_000_000;
    /// The most evaluations in a run.
    pub const MAX_BUDGET: usize = 100_000;

    /// The number of runs.
    pub fn run_count(&self) -> u64 {
        self.seeds.saturating_mul((self.problems.len() * self.arms.len()) as u64)
    }

    /// Records the plan in a result folder. Any other plan [moves to a subfolder](crate::adopt).
    pub fn save(&self, folder: &Path) -> Result<()> {
        crate::adopt(folder, self, &[])
    }

    /// The plan that a result folder records.
    pub fn load(folder: &Path) -> Result<Self> {
        crate::folder::check_format(folder)?;
        let path = Self::path(folder);
        let json = std::fs::read(&path).map_err(Error::io(&path))?;
        let unreadable = |reason| Error::Format { path: path.clone(), reason };
        let plan: Self = serde_json::from_slice(&json)
            .map_err(|error| unreadable(format!("this is not the plan of a study: {error}")))?;
        plan.check().map_err(|error| unreadable(error.to_string()))?;
        Ok(plan)
    }

    pub(crate) fn path(folder: &Path) -> PathBuf {
        crate::folder::store(folder).join("plan.json")
    }

    pub(crate) fn key(&self, problem: usize, arm: usize, seed: u64) -> Key {
        Key { settings: self.problems[problem].keys[arm], seed }
    }

    pub(crate) fn check(&self) -> Result<()> {
        check_names("problem", self.problems.iter().map(|problem| &problem.name))?;
        check_names("arm", self.arms.iter())?;
        Error::unless(self.seeds > 0, || "`seeds` must be at least 1".into())?;
        Error::unless(self.run_count() <= Self::MAX_RUNS, || {
            format!("problems × arms × seeds is more than the limit of {} runs", Self::MAX_RUNS)
        })?;
        Error::unless(self.stop_at_gap.is_none_or(|gap| gap.is_finite() && gap >= 0.0), || {
            "`stop_at_gap` must be a finite number that is not negative".into()
        })?;
        self.problems.iter().try_for_each(|PlannedProblem { name, budget, keys }| {
            Error::unless(keys.len() == self.arms.len(), || format!("problem `{name}` lacks a key per arm"))?;
            Error::unless((1..=Self::MAX_BUDGET).contains(budget), || {
                format!("problem `{name}`: the budget must be from 1 to {}, not {budget}", Self::MAX_BUDGET)
            })
        })
    }
}

fn check_names<'a>(kind: &str, names: impl Iterator<Item = &'a String>) -> Result<()> {
    let mut seen = HashSet::new();
    for name in names {
        Error::unless(!name.trim().is_empty(), || format!("every {kind} needs a name"))?;
        Error::unless(seen.insert(name), || format!("two {kind}s are named `{name}`"))?;
    }
    Error::unless(!seen.is_empty(), || format!("a study needs at least one {kind}"))
}
