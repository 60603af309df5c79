//! Where the experiments run.

use crate::paper::Options;
use crate::{Error, Result, SOURCE_DIGEST};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// Runs the thesis's experiments at one scale. Finished work is stored, and reused by the next call.
#[derive(Clone, Copy)]
pub struct Lab<'a> {
    pub(super) options: &'a Options,
    pub(super) seeds: u64,
}

impl<'a> Lab<'a> {
    /// A lab that makes 10 instances of each family, or the thesis's 100 at full scale.
    pub fn new(options: &'a Options) -> Self {
        Self::quick(options, 10)
    }

    /// A lab with another number of seeds for the small scale.
    pub(super) fn quick(options: &'a Options, seeds: u64) -> Self {
        Self { options, seeds: options.seeds(seeds, 100) }
    }

    /// Does jobs that are not optimisation runs. A mean must not lose any, so one that fails is an error.
    pub(super) fn map<J: Serialize + Sync, T: Serialize + DeserializeOwned>(
        &self,
        purpose: &str,
        jobs: &[J],
        work: impl Fn(&J) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let failed = |reason| Error::experiment(format!("{purpose}: {reason}"));
        let results = self.options.runner().map(&format!("{purpose} {SOURCE_DIGEST}"), jobs, work)?;
        results.into_iter().map(|job| job.map_err(failed)).collect()
    }
}
