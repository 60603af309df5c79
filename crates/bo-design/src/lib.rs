#![doc = include_str!("../README.md")]

mod among;
mod clustered;
mod design;
mod error;
mod kdpp;
mod latin;
mod maximin;
mod ranked;
mod selection;
mod sobol;
mod subsets;

pub use bo_core::{Parameter, Points, Seed, Space};
pub use design::Design;
pub use error::{Error, Result};
pub use ranked::RankedDesigns;
pub use ranked_dpp::{Band, Ranker};
