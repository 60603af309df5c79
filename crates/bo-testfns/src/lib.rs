#![doc = include_str!("../README.md")]

mod classic;
mod error;
mod name;
mod problem;
mod table;
mod tradeoff;
mod wildcat;

pub use bo_core::{Goal, Objective, Parameter, Points, Seed, Space};
pub use classic::Classic;
pub use error::{Error, Result};
pub use name::{CATALOG, ProblemName, by_name};
pub use problem::Problem;
pub use tradeoff::Tradeoff;
pub use wildcat::Wildcat;
