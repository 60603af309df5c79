#![doc = include_str!("../README.md")]

mod axis;
mod constraint;
mod digits;
mod error;
mod features;
mod history;
mod objective;
mod outputs;
mod parameter;
mod points;
mod region;
mod seed;
mod space;

pub use constraint::Constraint;
pub use digits::last_digit;
pub use error::{Error, Result};
pub use features::Features;
pub use history::{History, Outcome, Trial};
pub use objective::{Failure, Objective};
pub use outputs::{Goal, Output, Outputs};
pub use parameter::{Domain, Parameter};
pub use points::{PointSet, Points, squared_distance};
pub use seed::{Rng, Seed};
pub use space::Space;
