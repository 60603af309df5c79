#![doc = include_str!("../README.md")]

mod auto;
mod error;
mod frame;
mod maximizer;
mod minimize;
mod model;
mod optimizer;
mod order;
mod part;
mod plate;
mod protocol;
mod scale;
mod schedule;
mod shortlist;
mod step;
mod strategy;
mod surrogate;
mod utility;

pub use auto::Auto;
pub use error::{Error, Result};
pub use maximizer::{Candidates, Evolution, Exhaustive, Maximizer, MultiStart, Search};
pub use minimize::{Minimum, minimize};
pub use model::{Belief, Effect, Model, OutputModel};
pub use optimizer::{Asked, Optimizer, TrialId};
pub use part::Part;
pub use plate::Plate;
pub use protocol::Protocol;
pub use schedule::{Length, Schedule};
pub use step::ModelStep;
pub use strategy::{Context, Strategy};
pub use surrogate::{Forest, GpSurrogate, Posterior, Surrogate};

pub use bo_core::{
    Aim, Clause, Constraint, Domain, Goal, History, Outcome, Output, Outputs, Parameter, Points, Rule, Seed,
    Space, Trial,
};
pub use bo_design::Design;
pub use bo_gp::{Prediction, acquisition};
