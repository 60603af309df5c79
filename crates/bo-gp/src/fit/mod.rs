//! Estimating hyper-parameters by maximising the marginal likelihood times the priors.

mod estimate;
mod search;

pub use estimate::{Estimate, Prior};

use crate::descent::{Descent, Position};
use crate::error::check;
use crate::{Data, Gp, Hyperparameters, Kernel, Result};
use search::Search;
use serde::{Deserialize, Serialize};

/// What the numbers in a fit's [`Estimate`]s are multiples of.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Units {
    /// The outputs' variance, and the inputs' ranges: the fit does not depend on the data's units.
    Data,
    /// Nothing: they are in the data's own units.
    Raw,
}

/// The coordinates in which a fit searches.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Coordinates {
    /// Logarithms, with the mean solved exactly at every step.
    Log,
    /// Inverse softplus, with the mean searched from zero like any other coordinate, as in GPyTorch.
    Softplus,
}

/// How one [`Term`](crate::Term) of the covariance is estimated.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct TermFit {
    /// Its shape.
    pub kernel: Kernel,
    /// Its variance.
    pub outputscale: Estimate,
    /// Its lengthscale, or each of them.
    pub lengthscale: Estimate,
    /// Whether each input has a lengthscale of its own.
    pub per_input: bool,
    /// If set, the log lengthscales lie around their common mean with this standard deviation, and their prior
    /// applies to that mean. Few observations then give nearly one lengthscale, and many give one each.
    pub pooling: Option<f64>,
}

impl TermFit {
    /// One lengthscale per input, wide bounds and no priors.
    pub fn new(kernel: Kernel) -> Self {
        // Many results of a very smooth function are best explained by a huge variance with long lengthscales.
        let (outputscale, lengthscale) = (Estimate::free(1.0, 1e-6, 1e10), Estimate::free(0.5, 1e-4, 1e4));
        Self { kernel, outputscale, lengthscale, per_input: true, pooling: None }
    }
}

/// A model and the way to estimate its hyper-parameters.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Fit {
    /// The summands of the covariance function.
    pub terms: Vec<TermFit>,
    /// The noise variance.
    pub noise: Estimate,
    /// A known mean, in the data's units. With none, it is estimated.
    pub mean: Option<f64>,
    /// What the estimates' numbers are multiples of.
    pub units: Units,
    /// The coordinates of the search.
    pub coordinates: Coordinates,
    /// One search starts for each of these, with the starting lengthscales multiplied by it. The best one wins.
    pub starts: Vec<f64>,
    /// When each search stops. Its tolerance is in units of log likelihood.
    pub descent: Descent,
}

impl Default for Fit {
    fn default() -> Self {
        Self::new([Kernel::default()])
    }
}

impl Fit {
    /// Maximum likelihood for the sum of `kernels`, from the data's own scales.
    pub fn new(kernels: impl IntoIterator<Item = Kernel>) -> Self {
        Self {
            terms: kernels.into_iter().map(TermFit::new).collect(),
            noise: Estimate::free(1e-2, 1e-10, 1e2),
            mean: None,
            units: Units::Data,
            coordinates: Coordinates::Log,
            starts: vec![1.0, 0.2],
            descent: Descent { tolerance: 1e-4, max_evaluations: 300, first_step: 1.0, max_step: 3.0 },
        }
    }

    /// Estimates the hyper-parameters, and conditions on `data`.
    pub fn run(&self, data: Data) -> Result<Gp> {
        self.check()?;
        Ok(self.finish(data, None, true)?.0)
    }

    /// As [`Fit::run`], with a single search that starts at `start`, such as an earlier fit's result.
    pub fn run_from(&self, data: Data, start: &Hyperparameters) -> Result<Gp> {
        self.check()?;
        start.check(data.x().dim())?;
        let position = Search::new(self, &data, &data)?.locate(start)?;
        Ok(self.finish(data, Some(position), false)?.0)
    }

    /// For data that grow step by step. Each fit continues from the one before, and every `restart_every`-th
    /// also searches from the fresh starts.
    pub fn warm(self, restart_every: usize) -> WarmFit {
        WarmFit { fit: self, restart_every, previous: None, count: 0 }
    }

    fn finish(&self, data: Data, previous: Option<Position>, restart: bool) -> Result<(Gp, Position)> {
        let mut search = Search::new(self, &data, &data)?;
        let best = self.best(&mut search, &data, previous, restart)?;
        let (hyperparameters, solution) = search.conclude(&best.point)?;
        Ok((Gp::solved(hyperparameters, data, solution), best))
    }

    fn best(
        &self,
        search: &mut Search,
        whole: &Data,
        previous: Option<Position>,
        restart: bool,
    ) -> Result<Position> {
        /// Above this many observations, a third of them shows where to start at 1/27 of the cost.
        const THINNING_THRESHOLD: usize = 400;

        let mut starts = Vec::from_iter(previous.filter(|previous| previous.point.len() == search.dim()));
        if restart || starts.is_empty() {
            if search.data().y().len() > THINNING_THRESHOLD && self.coordinates == Coordinates::Log {
                let thinned = search.data().thinned(3);
                let rough = self.best(&mut Search::new(self, &thinned, whole)?, whole, None, true)?;
                starts.push(rough.sharpened(3.0));
            } else {
                starts.extend(self.starts.iter().map(|&factor| search.start(factor)));
            }
        }
        let ends = starts.into_iter().map(|start| search.descend(start));
        ends.min_by(|a, b| a.value.total_cmp(&b.value)).ok_or(crate::Error::Singular)
    }

    fn check(&self) -> Result<()> {
        check(!self.starts.is_empty(), "the number of starts", "at least 1", 0.0)?;
        for &factor in self.starts.iter().chain(self.terms.iter().flat_map(|term| &term.pooling)) {
            check(
                factor > 0.0 && factor.is_finite(),
                "a start or a pooling spread",
                "positive and finite",
                factor,
            )?;
        }
        let scales = self.terms.iter().flat_map(|term| [&term.outputscale, &term.lengthscale]);
        scales.chain([&self.noise]).try_for_each(Estimate::check)
    }
}

/// A [`Fit`] that remembers where it ended, and the curvature there. See [`Fit::warm`].
#[derive(Debug, Clone)]
pub struct WarmFit {
    fit: Fit,
    restart_every: usize,
    previous: Option<Position>,
    count: usize,
}

impl WarmFit {
    /// Estimates the hyper-parameters, and conditions on `data`.
    pub fn run(&mut self, data: Data) -> Result<Gp> {
        /// With fewer observations, one more changes the likelihood's shape too much for its old curvature.
        const SETTLED: usize = 30;

        self.fit.check()?;
        let restart = self.count.is_multiple_of(self.restart_every);
        let keep_curvature = !restart && data.y().len() >= SETTLED;
        let previous =
            self.previous.take().map(|end| if keep_curvature { end } else { Position::at(end.point) });
        let (gp, end) = self.fit.finish(data, previous, restart)?;
        (self.previous, self.count) = (Some(end), self.count + 1);
        Ok(gp)
    }
}
