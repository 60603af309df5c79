#![doc = include_str!("../README.md")]

mod axis;
mod clause;
mod constraint;
mod descriptors;
mod digits;
mod error;
mod features;
mod formula;
mod front;
mod history;
mod objective;
mod output;
mod outputs;
mod parameter;
mod points;
mod region;
mod rule;
mod seed;
mod space;

pub use clause::Clause;
pub use constraint::Constraint;
pub use digits::{last_digit, last_place, to_place};
pub use error::{Error, Result};
pub use features::Features;
pub use front::{Cells, hypervolume, non_dominated};
pub use history::{History, Outcome, Trial};
pub use objective::{Failure, Objective};
pub use output::{Aim, Goal, Output};
pub use outputs::Outputs;
pub use parameter::{Domain, Parameter};
pub use points::{PointSet, Points, squared_distance};
pub use rule::Rule;
pub use seed::{Rng, Seed};
pub use space::Space;
