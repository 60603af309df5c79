#![doc = include_str!("../README.md")]

mod design;
mod error;
mod latin;
mod selection;
mod sobol;

pub use design::Design;
pub use error::{Error, Result};
