#![doc = include_str!("../README.md")]

mod catalog;
mod error;
mod files;
mod output;
pub mod paper;
pub mod slurm;
pub mod study_file;

pub use catalog::catalog;
pub use error::{Error, Result};
pub use output::{claim, describe, publish, run};

pub use bo_study::Runner;
