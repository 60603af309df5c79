#![doc = include_str!("../README.md")]

mod analysis;
mod campaign;
mod data_file;
mod effect;
mod error;
mod journal;
mod matching;
mod page;
mod recorder;
mod run;
mod run_loop;
mod summary;

pub use analysis::{Analysis, Estimate, Findings, Row, Validation};
pub use campaign::{Campaign, MAX_BATCH, Suggestion, design, init};
pub use effect::Effect;
pub use error::{Error, Result};
pub use run::{Ending, Event, Run};

pub use bo_core::{History, Outcome, Points, Seed};
pub use bo_design::Design;
pub use bo_io::{Command, Experiment};
