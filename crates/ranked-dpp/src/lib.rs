#![doc = include_str!("../README.md")]

pub mod bounds;
mod error;
mod exact;
mod gamma;
mod greedy;
mod ground;
mod ranking;
mod score;
mod vector;

pub use error::{Error, Result};
pub use exact::{Dpp, KDpp};
pub use gamma::{GammaScan, spacing};
pub use ground::{Cloud, Cuboid, Grid, Ground, Members, Rng, Similarity};
pub use nalgebra::DMatrix;
pub use rand::SeedableRng;
pub use ranking::{Band, RankedSet, Ranker, Ranking, Urn};
pub use score::log_det;
