use crate::error::{check, check_count, check_moderate, check_variance};
use crate::inputs::Inputs;
use crate::{Error, Points, Result};
use serde::{Deserialize, Serialize};

/// Checked observations.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct Data {
    x: Points,
    y: Vec<f64>,
    noise: Vec<f64>,
    categorical: Vec<bool>,
}

#[derive(Deserialize)]
struct Unchecked {
    x: Points,
    y: Vec<f64>,
    noise: Vec<f64>,
    categorical: Vec<bool>,
}

impl TryFrom<Unchecked> for Data {
    type Error = Error;

    fn try_from(data: Unchecked) -> Result<Self> {
        Self::new(data.x, data.y)?.with_noise(data.noise)?.with_categorical(data.categorical)
    }
}

impl Data {
    /// The most observations that a GP takes. A fit to n of them holds about 24 n² bytes.
    pub const MAX_POINTS: usize = 20_000;

    /// One output for each point. All numbers must lie within ±1e100.
    pub fn new(x: Points, y: Vec<f64>) -> Result<Self> {
        check_count("outputs", x.len(), y.len())?;
        if y.is_empty() {
            return Err(Error::Empty);
        }
        check_size(y.len())?;
        check_moderate("a coordinate", x.as_flat())?;
        check_moderate("an output", &y)?;
        Ok(Self { noise: vec![0.0; y.len()], categorical: vec![false; x.dim()], x, y })
    }

    /// Gives each observation a known noise variance, which adds to the GP's own.
    pub fn with_noise(mut self, variances: Vec<f64>) -> Result<Self> {
        check_count("noise variances", self.y.len(), variances.len())?;
        variances.iter().try_for_each(|&variance| check_variance("a noise variance", variance))?;
        self.noise = variances;
        Ok(self)
    }

    /// Marks inputs whose numbers are only labels: two values are either the same or one unit apart.
    pub fn with_categorical(mut self, flags: Vec<bool>) -> Result<Self> {
        check_count("categorical flags", self.x.dim(), flags.len())?;
        self.categorical = flags;
        Ok(self)
    }

    /// The points.
    pub fn x(&self) -> &Points {
        &self.x
    }

    /// The outputs.
    pub fn y(&self) -> &[f64] {
        &self.y
    }

    pub(crate) fn noise(&self) -> &[f64] {
        &self.noise
    }

    pub(crate) fn categorical(&self) -> &[bool] {
        &self.categorical
    }

    pub(crate) fn inputs(&self) -> Inputs {
        Inputs::new(self.x.as_flat(), &self.categorical)
    }

    pub(crate) fn check_points(&self, dim: usize, coordinates: &[f64]) -> Result<()> {
        check_count("coordinates", self.x.dim(), dim)?;
        check_moderate("a coordinate", coordinates)
    }

    pub(crate) fn check_addition(&self, x: &[f64], y: f64, noise: f64) -> Result<()> {
        self.check_points(x.len(), x)?;
        check_moderate("an output", &[y])?;
        check_variance("a noise variance", noise)?;
        check_size(self.y.len() + 1)
    }

    pub(crate) fn push(&mut self, x: &[f64], y: f64, noise: f64) {
        self.x.push(x);
        self.y.push(y);
        self.noise.push(noise);
    }

    /// Every `step`-th observation.
    pub(crate) fn thinned(&self, step: usize) -> Self {
        let thin = |values: &[f64]| values.iter().step_by(step).copied().collect();
        let x = self.x.select((0..self.y.len()).step_by(step));
        Self { x, y: thin(&self.y), noise: thin(&self.noise), categorical: self.categorical.clone() }
    }

    /// The outputs' variance, or 1 if they are constant.
    pub(crate) fn variance(&self) -> Result<f64> {
        let n = self.y.len() as f64;
        let offsets = || self.y.iter().map(|y| y - self.y[0]);
        if offsets().all(|offset| offset == 0.0) {
            return Ok(1.0);
        }
        let mean = offsets().sum::<f64>() / n;
        let variance = offsets().map(|offset| (offset - mean).powi(2)).sum::<f64>() / n;
        check(variance >= 1e-200, "the outputs' variance", "0 or at least 1e-200", variance)?;
        Ok(variance)
    }

    /// Each input's range, or 1 if it is categorical or as good as constant.
    pub(crate) fn ranges(&self) -> Vec<f64> {
        let range = |j: usize| {
            let column = || self.x.iter().map(|point| point[j]);
            let range = column().fold(f64::MIN, f64::max) - column().fold(f64::MAX, f64::min);
            if self.categorical[j] || range < 1e-100 { 1.0 } else { range }
        };
        (0..self.x.dim()).map(range).collect()
    }
}

pub(crate) fn check_size(found: usize) -> Result<()> {
    if found <= Data::MAX_POINTS { Ok(()) } else { Err(Error::TooManyPoints { found }) }
}
