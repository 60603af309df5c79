//! How an optimiser goes on after its initial design.

use super::scales::Scales;
use crate::{Error, Result};
use bo_core::Goal;
use bo_gp::Kernel;
use bo_gp::acquisition::{Acquisition, Improvement, MaxValueEntropy, Variance};
use bo_optimizer::{GpSurrogate, ModelStep, Protocol};
use std::fmt;

pub(super) const PROTOCOLS: [Protocol; 2] = [Protocol::Published, Protocol::Standard];

pub(super) fn protocol_name(protocol: Protocol) -> &'static str {
    match protocol {
        Protocol::Published => "published",
        Protocol::Standard => "standard",
    }
}

/// A GP and an acquisition. The thesis's own are Matérn 5/2 and expected improvement.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Method {
    pub(super) nu: f64,
    pub(super) criterion: Criterion,
    /// If set, hyper-parameters stay at their optimal values, with the lengthscale multiplied by this.
    pub(super) held: Option<f64>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Criterion {
    Improvement,
    Variance,
    Entropy,
}

impl Method {
    /// Hyper-parameters are fitted at every step.
    pub const FITTED: Self = Self { nu: 2.5, criterion: Criterion::Improvement, held: None };
    /// Hyper-parameters are fixed at their optimal values.
    pub const FIXED: Self = Self { held: Some(1.0), ..Self::FITTED };

    pub(super) fn step(self, protocol: Protocol, fixed: Option<Scales>, goal: Goal) -> Result<ModelStep> {
        let kernel = matern(self.nu)?;
        let surrogate = match fixed {
            Some(scales) => GpSurrogate::fixed(scales.hyperparameters(kernel), goal),
            None => protocol.surrogate(kernel),
        };
        let acquisition: Box<dyn Acquisition> = match self.criterion {
            Criterion::Improvement => Box::new(Improvement::EXPECTED),
            Criterion::Variance => Box::new(Variance),
            Criterion::Entropy => Box::new(MaxValueEntropy::default()),
        };
        Ok(ModelStep::new(surrogate, acquisition, protocol.maximizer()))
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.held {
            None => write!(f, "fitted"),
            Some(1.0) => write!(f, "fixed"),
            Some(factor) => write!(f, "fixed, lengthscale × {factor}"),
        }?;
        if self.nu != Self::FITTED.nu {
            write!(f, ", {}", kernel_name(self.nu))?;
        }
        match self.criterion {
            Criterion::Improvement => Ok(()),
            Criterion::Variance => write!(f, ", variance"),
            Criterion::Entropy => write!(f, ", entropy search"),
        }
    }
}

pub(super) fn matern(nu: f64) -> Result<Kernel> {
    Kernel::matern(nu).map_err(Error::experiment)
}

pub(super) fn kernel_name(nu: f64) -> String {
    if nu.is_finite() { format!("ν = {nu}") } else { "RBF".into() }
}
