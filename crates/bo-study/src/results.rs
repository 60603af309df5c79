use crate::folder::{copy_logs, holder_of_runs};
use crate::runner::lock;
use crate::store::Store;
use crate::{Error, Plan, Result, Run};
use std::path::Path;
use std::sync::Mutex;

/// A study's runs. They stay in the store, and are read when asked for.
#[derive(Debug)]
pub struct Results {
    plan: Plan,
    store: Mutex<Store>,
}

impl Results {
    pub(crate) fn new(plan: Plan, store: Store) -> Self {
        Self { plan, store: Mutex::new(store) }
    }

    /// The results in a folder whose plan was [saved](Plan::save).
    pub fn open(folder: &Path) -> Result<Self> {
        Ok(Self::new(Plan::load(folder)?, Store::open(&holder_of_runs(folder))?))
    }

    /// Copies the runs of shards that ran in folders of their own into `folder`, and opens it. All must
    /// record the same plan.
    pub fn gather(folder: &Path, shards: &[impl AsRef<Path>]) -> Result<Self> {
        for shard in shards.iter().map(AsRef::as_ref) {
            let plan = Plan::load(shard)?;
            if !Plan::path(folder).exists() {
                plan.save(folder)?;
            }
            Error::unless(plan == Plan::load(folder)?, || {
                format!("{} and {} hold different studies", shard.display(), folder.display())
            })?;
            copy_logs(&holder_of_runs(shard), folder)?;
        }
        Self::open(folder)
    }

    /// Which runs the study has.
    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// Fails unless every run has ended, well or badly. The error names those that have not.
    pub fn check_complete(&self) -> Result<()> {
        const SHOWN: usize = 100;
        let (store, mut count, mut lines) = (lock(&self.store), 0, Vec::new());
        for (p, problem) in self.plan.problems.iter().enumerate() {
            for (a, arm) in self.plan.arms.iter().enumerate() {
                let seeds: Vec<u64> =
                    (0..self.plan.seeds).filter(|&s| !store.has(self.plan.key(p, a, s))).collect();
                count += seeds.len();
                let spans = seeds.chunk_by(|a, b| a + 1 == *b).map(|span| match span {
                    [first, .., last] => format!("{first}-{last}"),
                    one => one[0].to_string(),
                });
                if !seeds.is_empty() {
                    let spans = abridged(spans, SHOWN, ", ");
                    lines.push(format!("problem `{}`, arm `{arm}`: seeds {spans}", problem.name));
                }
            }
        }
        let (total, lines) = (self.plan.run_count(), abridged(lines.into_iter(), SHOWN, "\n  "));
        if count == 0 {
            Ok(())
        } else {
            Err(Error::Missing(format!("{count} of {total} runs are missing:\n  {lines}")))
        }
    }

    /// An arm's runs on a problem, failed ones included, one at a time in the order of their seeds.
    pub fn runs(&self, problem: &str, arm: &str) -> impl Iterator<Item = Result<Run>> {
        let p = self.plan.problems.iter().position(|planned| planned.name == problem);
        let a = self.plan.arms.iter().position(|name| name == arm);
        (0..self.plan.seeds).map(move |seed| {
            let missing =
                || Error::Missing(format!("problem `{problem}`, arm `{arm}` has no run for seed {seed}"));
            let (p, a) = p.zip(a).ok_or_else(missing)?;
            let run: Run = lock(&self.store).get(self.plan.key(p, a, seed))?.ok_or_else(missing)?;
            Error::unless(run.budget == self.plan.problems[p].budget, || {
                format!("problem `{problem}`: the plan and the stored runs disagree on the budget")
            })?;
            Ok(run)
        })
    }

    /// An arm's runs on a problem, in the order of their seeds, so that they pair with another arm's. It is
    /// an error if one of them failed.
    pub fn completed(&self, problem: &str, arm: &str) -> Result<Vec<Run>> {
        let finished = |run: Run| match run.failure {
            Some(reason) => {
                Err(Error::Failed { problem: problem.into(), arm: arm.into(), seed: run.seed, reason })
            }
            None => Ok(run),
        };
        self.runs(problem, arm).map(|run| run.and_then(finished)).collect()
    }
}

fn abridged(mut items: impl Iterator<Item = String>, limit: usize, separator: &str) -> String {
    let shown = items.by_ref().take(limit).collect::<Vec<_>>().join(separator);
    match items.count() {
        0 => shown,
        more => format!("{shown}{separator}and {more} more"),
    }
}
