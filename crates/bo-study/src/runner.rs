use crate::record::{Key, Record, settings_digest};
use crate::store::Store;
use crate::{Error, Result, Shard, folder};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// How far a [`Runner`] has come.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Progress {
    /// The runs that have ended, the reused and the failed ones included.
    pub done: u64,
    /// All the runs of the study, or of its shard.
    pub total: u64,
    /// The runs that were already in the store.
    pub reused: u64,
    /// The runs that failed.
    pub failed: u64,
}

/// Where and how to run studies. None of its settings changes a result.
pub struct Runner<'a> {
    threads: usize,
    folder: Option<PathBuf>,
    pub(crate) shard: Shard,
    pub(crate) stop: Arc<AtomicBool>,
    progress: Box<dyn Fn(Progress) + Sync + 'a>,
}

impl Default for Runner<'_> {
    fn default() -> Self {
        Self {
            threads: 0,
            folder: None,
            shard: Shard::WHOLE,
            stop: Arc::default(),
            progress: Box::new(|_| ()),
        }
    }
}

impl<'a> Runner<'a> {
    /// The most threads that a runner starts.
    pub const MAX_THREADS: usize = 4096;

    /// A runner that uses every core and keeps its results in memory.
    pub fn new() -> Self {
        Self::default()
    }

    /// Uses this many threads. Zero means one per core.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Saves each run in `folder` as it ends, and reuses the finished runs that are there. Failed runs are
    /// tried again. Several studies and several processes may share a folder.
    #[must_use]
    pub fn store(self, folder: impl Into<PathBuf>) -> Self {
        Self { folder: Some(folder.into()), ..self }
    }

    /// Makes only this part of a study's runs.
    #[must_use]
    pub fn shard(self, shard: Shard) -> Self {
        Self { shard, ..self }
    }

    /// Once `flag` is set, a study's runs under way are discarded at their next evaluation, and
    /// [`run`](Self::run) ends with [`Error::Interrupted`].
    #[must_use]
    pub fn stop(self, flag: Arc<AtomicBool>) -> Self {
        Self { stop: flag, ..self }
    }

    /// Calls `report` at the start and after each run, from one thread at a time.
    #[must_use]
    pub fn progress(self, report: impl Fn(Progress) + Sync + 'a) -> Self {
        Self { progress: Box::new(report), ..self }
    }

    /// Does any jobs that are not optimisation runs, with the same threads, store and progress reports.
    ///
    /// A result is filed under `purpose` and its job, which must therefore hold all that the result depends
    /// on. Results are kept as JSON, which has no NaN or infinity. They come back in the jobs' order, each
    /// with its error or panic if it had one. Jobs are not split into shards.
    pub fn map<J: Serialize + Sync, T: Serialize + DeserializeOwned, E: Display>(
        &self,
        purpose: &str,
        jobs: &[J],
        work: impl Fn(&J) -> Result<T, E> + Sync,
    ) -> Result<Vec<Result<T, String>>> {
        let key = |job| Ok(Key { settings: settings_digest(&(purpose, job))?, seed: 0 });
        let keys: Vec<Key> = jobs.iter().map(key).collect::<Result<_>>()?;
        let mut store = self.execute(
            || keys.iter().copied().zip(jobs),
            |job| {
                let result: Result<T, String> = guarded(|| {
                    let value = work(job).map_err(|error| error.to_string())?;
                    // What cannot be read back must not be stored as done.
                    let read_back = serde_json::to_value(value).and_then(serde_json::from_value::<T>);
                    read_back.map_err(|error| format!("the result does not fit in JSON: {error}"))
                });
                Ok((result.is_err(), result))
            },
        )?;
        let lost = || Error::Missing(format!("a result of `{purpose}` is missing"));
        keys.into_iter().map(|key| store.get(key)?.ok_or_else(lost)).collect()
    }

    /// Does the jobs that the store lacks. `work` tells whether a job failed, and what to record. After an error
    /// from it, nothing is recorded for that job, and no other starts.
    pub(crate) fn execute<J, T: Serialize, I: Iterator<Item = (Key, J)> + Send>(
        &self,
        jobs: impl Fn() -> I,
        work: impl Fn(J) -> Result<(bool, T)> + Sync,
    ) -> Result<Store> {
        Error::unless(self.threads <= Self::MAX_THREADS, || {
            format!("{} threads are more than the limit of {}", self.threads, Self::MAX_THREADS)
        })?;
        let store = match &self.folder {
            Some(root) => folder::make_result_folder(root).and_then(|()| Store::open(root))?,
            None => Store::default(),
        };
        let to_do: Vec<bool> = jobs().map(|(key, _)| !store.is_done(key)).collect();
        let reused = to_do.iter().filter(|&&to_do| !to_do).count() as u64;
        let progress = Progress { done: reused, total: to_do.len() as u64, reused, failed: 0 };
        (self.progress)(progress);

        let jobs = jobs().zip(to_do).filter_map(|(job, to_do)| to_do.then_some(job)).fuse();
        let shared = Mutex::new(Shared { jobs, store, progress, error: None });
        // Each thread takes whole jobs from the queue. Any parallel work within a job stays in this pool.
        self.pool()?.broadcast(|_| {
            loop {
                let Some((key, job)) = lock(&shared).next_job() else { break };
                let ended = work(job).and_then(|(failed, value)| {
                    let json =
                        serde_json::to_string(&value).map_err(|error| Error::Invalid(error.to_string()))?;
                    let mut shared = lock(&shared);
                    shared.store.put(&Record { key, failed, json: &json })?;
                    shared.progress.done += 1;
                    shared.progress.failed += u64::from(failed);
                    (self.progress)(shared.progress);
                    Ok(())
                });
                if let Err(error) = ended {
                    lock(&shared).error.get_or_insert(error);
                }
            }
        });
        let Shared { mut store, error, .. } = shared.into_inner().unwrap_or_else(PoisonError::into_inner);
        let synced = store.sync();
        error.map_or(synced, Err).map(|()| store)
    }

    fn pool(&self) -> Result<rayon::ThreadPool> {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        let threads = if self.threads == 0 { cores() } else { self.threads };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        pool.map_err(|error| Error::Threads(error.to_string()))
    }
}

struct Shared<I> {
    jobs: I,
    store: Store,
    progress: Progress,
    error: Option<Error>,
}

impl<I: Iterator> Shared<I> {
    /// No job starts after an error.
    fn next_job(&mut self) -> Option<I::Item> {
        if self.error.is_some() { None } else { self.jobs.next() }
    }
}

pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Turns a panic into an error, so that one run cannot end a study.
pub(crate) fn guarded<T, E: From<String>>(work: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let text =
            panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(format!("panicked: {}", text.unwrap_or("no message")).into())
    })
}
