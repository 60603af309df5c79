#![doc = include_str!("../README.md")]
#![allow(dead_code)]

mod error;
mod record;
mod runner;
mod shard;
pub mod stats;
mod store;

pub use error::{Error, Result};
pub use record::digest;
pub use runner::{Progress, Runner};
pub use shard::Shard;
pub use store::write_whole;
