//! Kernels, as functions of a scaled squared distance or a scaled dot product.

mod matern;
mod mixture;

pub use matern::Matern;

use crate::Result;
use crate::inputs::Pairing;
use serde::{Deserialize, Serialize};
use std::fmt::Debug;
use std::sync::Arc;

/// A stationary kernel of your own, for [`Kernel::Custom`].
pub trait Correlation: Debug + Send + Sync {
    /// The correlation at the squared distance s = Σ (xⱼ − x′ⱼ)² / ℓⱼ², and its derivative by s.
    fn at(&self, squared_distance: f64) -> (f64, f64);
}

/// The shape of a covariance function. A [`Term`](crate::Term) adds its scales.
///
/// Below, r² = Σ (xⱼ − x′ⱼ)² / ℓⱼ².
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kernel {
    /// 2¹⁻ᵛ / Γ(ν) · (√(2ν) r)ᵛ Kᵥ(√(2ν) r).
    Matern(Matern),
    /// exp(−r² / 2), the limit of the Matérn kernel for large ν.
    Rbf,
    /// (1 + Σ xⱼ x′ⱼ / ℓⱼ²) to the power `degree`. It works best on centred inputs.
    Polynomial {
        /// The degree of the polynomials that it models.
        degree: u8,
    },
    /// t + t², with t = Σ xⱼ x′ⱼ / ℓⱼ²: a quadratic trend that leaves the constant to the mean. Its two parts can
    /// then differ in size by any factor without loss of precision.
    Quadratic,
    /// Your own. It cannot be serialised.
    #[serde(skip)]
    Custom(Arc<dyn Correlation>),
}

impl Default for Kernel {
    /// Matérn with ν = 5/2.
    fn default() -> Self {
        Self::Matern(Matern::default())
    }
}

impl Kernel {
    /// The Matérn kernel of smoothness `nu`, or [`Kernel::Rbf`] if that is infinite.
    pub fn matern(nu: f64) -> Result<Self> {
        if nu == f64::INFINITY { Ok(Self::Rbf) } else { Matern::try_from(nu).map(Self::Matern) }
    }

    pub(crate) fn pairing(&self) -> Pairing {
        match self {
            Self::Polynomial { .. } | Self::Quadratic => Pairing::Product,
            _ => Pairing::Distance,
        }
    }

    /// Replaces each pairing by the kernel's value, and stores the derivative. Both buffers are padded.
    pub(crate) fn apply(&self, values: &mut [f64], slopes: &mut [f64]) {
        match self {
            Self::Matern(matern) => matern.apply(values, slopes),
            Self::Rbf => {
                values.iter_mut().for_each(|s| *s *= -0.5);
                bo_simd::exp_in_place(values);
                slopes.iter_mut().zip(values).for_each(|(slope, value)| *slope = -0.5 * *value);
            }
            Self::Quadratic => each(values, slopes, |t| (t + t * t, 1.0 + 2.0 * t)),
            &Self::Polynomial { degree } => each(values, slopes, |s| {
                let base = 1.0 + s;
                let lower = (1..degree).fold(1.0, |power, _| power * base);
                if degree == 0 { (1.0, 0.0) } else { (lower * base, f64::from(degree) * lower) }
            }),
            Self::Custom(correlation) => each(values, slopes, |s| correlation.at(s)),
        }
    }
}

fn each(values: &mut [f64], slopes: &mut [f64], at: impl Fn(f64) -> (f64, f64)) {
    values.iter_mut().zip(slopes).for_each(|(value, slope)| (*value, *slope) = at(*value));
}
