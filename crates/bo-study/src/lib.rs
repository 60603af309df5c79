#![doc = include_str!("../README.md")]

pub mod analysis;
mod arm;
mod conduct;
mod drafts;
mod earlier;
mod error;
mod external;
mod folder;
mod outage;
mod plan;
mod problem;
mod record;
mod results;
mod run;
mod runner;
mod score;
mod shard;
pub mod stage;
pub mod stats;
mod store;
mod study;

pub use arm::{Arm, Setup};
pub use drafts::{Drafts, write_whole};
pub use earlier::adopt;
pub use error::{Error, Result};
pub use external::{Attempt, External, Halt};
pub use folder::{is_result_folder, make_result_folder};
pub use plan::{Plan, PlannedProblem};
pub use problem::Problem;
pub use record::digest;
pub use results::Results;
pub use run::Run;
pub use runner::{Progress, Runner};
pub use shard::Shard;
pub use study::Study;

pub use bo_core::{Failure, Goal, Objective, Outcome, Output, Outputs, Parameter, Seed, Space};
pub use bo_optimizer::{Context, Design, Protocol, Strategy};
