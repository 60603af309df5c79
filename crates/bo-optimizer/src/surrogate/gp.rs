use super::{Posterior, Surrogate};
use crate::frame::Frame;
use crate::{Goal, Parameter, Points, Prediction, Protocol, Result, Seed, Space};
use bo_gp::{Data, Fit, Gp, Hyperparameters, Kernel, WarmFit};

/// A Gaussian process, refitted at every step or held fixed. It sees the unit cube, centred on the origin.
#[derive(Debug, Clone)]
pub struct GpSurrogate {
    estimation: Estimation,
    raw_inputs: bool,
}

#[derive(Debug, Clone)]
enum Estimation {
    Cold(Fit),
    Warm(WarmFit),
    Fixed(Hyperparameters),
}

impl Default for GpSurrogate {
    /// That of [`Protocol::Standard`].
    fn default() -> Self {
        Protocol::Standard.surrogate(Kernel::default())
    }
}

impl GpSurrogate {
    /// Fits afresh at every step.
    pub fn cold(fit: Fit) -> Self {
        Self { estimation: Estimation::Cold(fit), raw_inputs: false }
    }

    /// Continues each fit from the one before. This is several times faster, but makes a proposal depend on the
    /// earlier ones that the same surrogate made, so a run must be repeated whole.
    pub fn warm(fit: WarmFit) -> Self {
        Self { estimation: Estimation::Warm(fit), raw_inputs: false }
    }

    /// Holds the hyper-parameters at values in the raw units of an objective with this `goal`.
    pub fn fixed(mut hyperparameters: Hyperparameters, goal: Goal) -> Self {
        hyperparameters.mean = goal.loss(hyperparameters.mean);
        Self { estimation: Estimation::Fixed(hyperparameters), raw_inputs: true }
    }

    /// Stretches each side of the cube to its parameter's range, so that lengthscales are in the user's units.
    #[must_use]
    pub fn raw_inputs(self) -> Self {
        Self { raw_inputs: true, ..self }
    }
}

impl Surrogate for GpSurrogate {
    fn fit(&mut self, space: &Space, points: &Points, losses: &[f64], _: Seed) -> Result<Box<dyn Posterior>> {
        let dim = space.dim();
        let frame = if self.raw_inputs {
            let ends = space.decode(&vec![0.0; dim]).into_iter().zip(space.decode(&vec![1.0; dim]));
            Frame::scaled(
                vec![0.5; dim],
                ends.map(|(low, high)| if high > low { 1.0 / (high - low) } else { 1.0 }).collect(),
            )
        } else {
            Frame::centred(dim)
        };
        let data = gp_data(space, frame.enter_all(points), losses.to_vec())?;
        let gp = match &mut self.estimation {
            Estimation::Cold(fit) => fit.run(data),
            Estimation::Warm(fit) => fit.run(data),
            Estimation::Fixed(hyperparameters) => Gp::new(hyperparameters.clone(), data),
        };
        Ok(Box::new(GpPosterior { gp: gp?, frame }))
    }
}

/// Observations in which the space's choices are marked as such.
pub(crate) fn gp_data(space: &Space, x: Points, y: Vec<f64>) -> Result<Data> {
    Ok(Data::new(x, y)?
        .with_categorical(space.parameters().iter().map(Parameter::is_categorical).collect())?)
}

/// A GP over a frame's coordinates.
#[derive(Debug, Clone)]
pub(crate) struct GpPosterior {
    pub gp: Gp,
    pub frame: Frame,
}

impl Posterior for GpPosterior {
    fn predict(&self, points: &Points) -> Result<Vec<Prediction>> {
        Ok(self.gp.predict(&self.frame.enter_all(points))?)
    }

    fn differentiate(
        &self,
        point: &[f64],
        gradient: &mut [f64],
        outer: &dyn Fn(Prediction) -> [f64; 3],
    ) -> Option<f64> {
        let value = self.gp.differentiate(&self.frame.enter(point), gradient, outer).ok()?;
        self.frame.leave_gradient(gradient);
        Some(value)
    }

    /// Takes its own prediction for an observation, which keeps the mean and lowers the variance.
    fn expect(&mut self, point: &[f64]) -> Result<f64> {
        let z = Points::from_flat(point.len(), self.frame.enter(point))?;
        let mean = self.gp.predict(&z)?[0].mean;
        self.gp.push(&z[0], mean, 0.0)?;
        Ok(mean)
    }
}
