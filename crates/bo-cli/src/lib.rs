#![doc = include_str!("../README.md")]

mod append;
mod campaign;
mod data_file;
mod error;
mod journal;
mod lock;
mod matching;
mod predict;
mod recorder;
mod recovery;
mod renaming;
mod report;
mod rounding;
mod row_folders;
mod run;
mod run_loop;
mod tracking;
mod whole_file;

pub use campaign::{Campaign, MAX_BATCH, Replicate, Suggestion, design, init, sharing};
pub use error::{Error, Result};
pub use predict::Predictions;
pub use report::{Analysis, Estimates, Findings, OutputFindings, Row, Validation};
pub use run::{Ending, Event, Run};
pub use whole_file::{Written, write_whole};

pub use bo_core::{History, Outcome, Points, Seed};
pub use bo_design::Design;
pub use bo_io::{Command, Experiment, Template};
pub use bo_optimizer::{Belief, Effect};
