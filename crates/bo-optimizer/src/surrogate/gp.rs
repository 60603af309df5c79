use super::{Posterior, Surrogate};
use crate::frame::Frame;
use crate::{Goal, Points, Prediction, Protocol, Result, Seed, Space};
use bo_core::Features;
use bo_gp::{Data, Fit, Gp, Hyperparameters, Kernel, WarmFit};

/// A Gaussian process, refitted at every step or held fixed. It sees the space's features, centred on the origin.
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

    /// Shows it the user's own numbers, even on a log scale or in a list, so that lengthscales are in their units.
    #[must_use]
    pub fn raw_inputs(self) -> Self {
        Self { raw_inputs: true, ..self }
    }
}

impl Surrogate for GpSurrogate {
    fn fit(&mut self, space: &Space, points: &Points, losses: &[f64], _: Seed) -> Result<Box<dyn Posterior>> {
        let (features, frame) = if self.raw_inputs {
            let (features, units) = space.linear_features();
            let scales = units.into_iter().map(f64::recip).collect();
            (features, Frame::scaled(vec![0.5; space.features().dim()], scales))
        } else {
            (space.features().clone(), Frame::centred(space.features().dim()))
        };
        let data = Data::new(frame.enter_all(&features.of_all(points)), losses.to_vec())?;
        let data = data.with_categorical(features.labels().to_vec())?;
        let gp = match &mut self.estimation {
            Estimation::Cold(fit) => fit.run(data),
            Estimation::Warm(fit) => fit.run(data),
            Estimation::Fixed(hyperparameters) => Gp::new(hyperparameters.clone(), data),
        };
        Ok(Box::new(GpPosterior { gp: gp?, features, frame }))
    }
}

/// A GP over features, in a frame's coordinates.
#[derive(Debug, Clone)]
pub(crate) struct GpPosterior {
    pub gp: Gp,
    pub features: Features,
    pub frame: Frame,
}

impl GpPosterior {
    /// The GP's input for a point of the unit cube.
    pub fn input(&self, point: &[f64]) -> Vec<f64> {
        self.frame.enter(&self.features.of(point))
    }

    pub fn inputs(&self, points: &Points) -> Points {
        self.frame.enter_all(&self.features.of_all(points))
    }

    /// Sets `gradient` to the one by `point`, given the one by the GP's input.
    pub fn pull_back(&self, point: &[f64], mut by_input: Vec<f64>, gradient: &mut [f64]) {
        self.frame.leave_gradient(&mut by_input);
        self.features.pull_back(point, &mut by_input);
        gradient.iter_mut().zip(by_input).for_each(|(slope, found)| *slope = found);
    }

    /// Takes its own prediction for an observation with so much more `noise`, and returns it. This "kriging
    /// believer" keeps the mean and lowers the variance.
    pub fn believe(&mut self, point: &[f64], noise: f64) -> Result<f64> {
        let z = Points::from_flat(self.features.dim(), self.input(point))?;
        let mean = self.gp.means(&z)?[0];
        self.gp.push(&z[0], mean, noise)?;
        Ok(mean)
    }
}

impl Posterior for GpPosterior {
    fn predict(&self, points: &Points) -> Result<Vec<Prediction>> {
        Ok(self.gp.predict(&self.inputs(points))?)
    }

    fn differentiate(
        &self,
        point: &[f64],
        gradient: &mut [f64],
        outer: &dyn Fn(Prediction) -> [f64; 3],
    ) -> Option<f64> {
        let mut by_input = vec![0.0; self.features.dim()];
        let value = self.gp.differentiate(&self.input(point), &mut by_input, outer).ok()?;
        self.pull_back(point, by_input, gradient);
        Some(value)
    }

    fn expect(&mut self, point: &[f64]) -> Result<f64> {
        self.believe(point, 0.0)
    }
}
