use crate::selection::Selection;
use crate::{Result, latin, sobol};
use bo_core::{Points, Seed, Space};
use serde::{Deserialize, Serialize};

/// A way to choose points before there is a model.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Design {
    /// Uniform points.
    Random,
    /// One point in each of n equal slices of every parameter's range.
    LatinHypercube,
    /// An Owen-scrambled Sobol sequence.
    Sobol,
}

impl Design {
    /// Chooses `count` feasible points of the unit cube, distinct and not among the `existing` ones.
    ///
    /// There are fewer only when the space runs out. The existing points are in unit coordinates too, but
    /// need not be feasible.
    pub fn generate(&self, space: &Space, count: usize, existing: &Points, seed: Seed) -> Result<Points> {
        let mut selection = Selection::new(space, count, existing, seed)?;
        match self {
            Self::LatinHypercube if space.is_product() => latin::fill(&mut selection),
            Self::Sobol if space.is_product() => sobol::fill(&mut selection, seed),
            _ => {}
        }
        Ok(selection.finish())
    }
}
