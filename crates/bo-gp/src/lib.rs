#![doc = include_str!("../README.md")]

pub mod acquisition;
mod buffer;
mod covariance;
mod data;
pub mod descent;
mod error;
mod fit;
mod gp;
mod hyperparameters;
mod inputs;
mod kernel;
mod likelihood;
mod linalg;
mod solution;
mod vector;

pub use bo_core::{Points, Seed};
pub use data::Data;
pub use error::{Error, Result};
pub use fit::{Coordinates, Estimate, Fit, Prior, TermFit, Units, WarmFit};
pub use gp::{Gp, Prediction};
pub use hyperparameters::{Hyperparameters, Term};
pub use kernel::{Correlation, Kernel, Matern};
pub use likelihood::Sensitivity;
