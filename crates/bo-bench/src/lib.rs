#![doc = include_str!("../README.md")]

mod catalog;
mod error;
mod output;
pub mod paper;
pub mod slurm;
pub mod study_file;

pub use catalog::catalog;
pub use error::{Error, Result};
pub use output::{claim, describe, publish, run};

pub use bo_study::Runner;

/// The digest of the code that sets up problems and arms, in this crate and those that it uses. See `build.rs`.
const SOURCE_DIGEST: &str = env!("SOURCE_DIGEST");

/// A study whose stored runs are not reused once that code has changed.
fn new_study(budget: usize) -> bo_study::Study {
    bo_study::Study::new(budget).settings(SOURCE_DIGEST)
}
