#![doc = include_str!("../README.md")]

mod error;
mod files;
pub mod paper;

pub use error::{Error, Result};
