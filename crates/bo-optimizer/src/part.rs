//! The parts of the default strategy that can be switched off, to measure what each is worth.

use serde::{Deserialize, Serialize};

/// A part of the [default strategy](crate::Auto). See [`Auto::without`](crate::Auto::without).
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Part {
    /// The model has a main effect for each parameter, beside their interaction.
    MainEffects,
    /// The model may believe that losses rise toward the rim.
    Bowl,
    /// The model learns a rotation of the inputs.
    Rotation,
    /// The model learns a power transform of the losses.
    Warp,
    /// While the model predicts badly, a step seeks a larger improvement.
    Ambition,
    /// A candidate counts for more if many others are like it.
    Density,
    /// Some steps model only the best basin.
    LocalSteps,
    /// Once a basin's bottom is found, global steps seek only a real improvement.
    NextBasin,
    /// One member of a large batch is the predicted optimum.
    BatchOptimum,
    /// Under noise, steps maximise the knowledge gradient.
    KnowledgeGradient,
    /// A search that has stalled on a bound takes a step off it.
    OffFaces,
}

impl Part {
    /// Every part.
    pub const ALL: &[Self] = &[
        Self::MainEffects,
        Self::Bowl,
        Self::Rotation,
        Self::Warp,
        Self::Ambition,
        Self::Density,
        Self::LocalSteps,
        Self::NextBasin,
        Self::BatchOptimum,
        Self::KnowledgeGradient,
        Self::OffFaces,
    ];
}

/// A set of parts. The default is all of them.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Parts {
    /// One bit for each that is left out.
    omitted: u32,
}

impl Parts {
    pub fn without(self, part: Part) -> Self {
        Self { omitted: self.omitted | 1 << part as u32 }
    }

    pub fn has(self, part: Part) -> bool {
        self.omitted & 1 << part as u32 == 0
    }
}
