//! Experiment 2: fit a GP to each initial design alone, and compare its lengthscale with the optimal one.

use super::case::{ARMS, Case, band, instance};
use super::lab::Lab;
use super::method::{PROTOCOLS, matern};
use super::paired::{Paired, mean};
use super::scales::{Scales, observe};
use crate::{Error, Result};
use bo_core::{Objective, Points};
use bo_design::RankedDesigns;
use bo_optimizer::Protocol;
use ranked_dpp::{Band, Ranker};

/// The designs that are fitted per arm and instance.
const DESIGNS: usize = 10;

/// A lengthscale below this, on a box of side 100, has not left the published start of ln 2.
const STUCK: f64 = 1.3;

/// The authors' lengthscale studies use a rougher kernel than their optimiser does.
pub(super) fn nu(protocol: Protocol) -> f64 {
    match protocol {
        Protocol::Published => 1.5,
        Protocol::Standard => 2.5,
    }
}

/// The hyper-parameters that initial designs teach, and the optimal ones.
#[derive(Debug, Clone)]
pub struct Fits {
    pub(super) protocol: Protocol,
    pub(super) optimal: Vec<Scales>,
    /// By case, seed and arm: one fit per design.
    fits: Vec<Vec<[Vec<Scales>; 2]>>,
}

impl Lab<'_> {
    /// On every instance, fits ten designs at the 5th percentile of diversity and ten at the 95th.
    pub fn fit(&self, cases: &[Case], protocol: Protocol) -> Result<Fits> {
        let optimal = self.optimal(cases, protocol, nu(protocol))?;
        let job = |case: &Case, number| (case.problem.clone(), number, case.size, case.gamma());
        let jobs: Vec<_> =
            (0..self.seeds).flat_map(|number| cases.iter().map(move |case| job(case, number))).collect();
        let done = self.map("fits to designs", &jobs, |&(ref problem, number, size, gamma)| {
            fit_designs(problem, number, size, gamma)
        })?;
        let wanted = usize::from(protocol == PROTOCOLS[1]);
        let of_case = |case| done.iter().skip(case).step_by(cases.len()).map(|fits| fits[wanted].clone());
        Ok(Fits { protocol, optimal, fits: (0..cases.len()).map(|case| of_case(case).collect()).collect() })
    }
}

/// By protocol and arm, the fits to one instance's designs. The protocols share a job, because ranking the designs
/// costs more than fitting them.
fn fit_designs(problem: &str, number: u64, size: usize, gamma: Option<f64>) -> Result<Vec<[Vec<Scales>; 2]>> {
    let (problem, seed) = instance(problem, number)?;
    let (space, mut ranker) = (problem.space(), Ranker::new(size).seed(seed.derive("ranking").value()));
    ranker.gamma = gamma;
    let ranked = RankedDesigns::new(space, &Points::new(space.dim()), ranker).map_err(Error::experiment)?;
    let fits = |protocol: Protocol, (arm, percentile): (&str, f64)| -> Result<Vec<Scales>> {
        let ((low, high), fit) = (band(percentile), protocol.fit(matern(nu(protocol))?));
        let band = Band::new(low, high).map_err(Error::experiment)?;
        let designs = ranked.draw(band, DESIGNS, seed.derive(arm)).map_err(Error::experiment)?;
        designs.iter().map(|design| Scales::of(fit.run(observe(&problem, design)?))).collect()
    };
    PROTOCOLS.into_iter().map(|protocol| Ok([fits(protocol, ARMS[0])?, fits(protocol, ARMS[1])?])).collect()
}

impl Fits {
    /// Each instance's mean of a quantity, which may depend on a fit and on the optimal lengthscale.
    pub(super) fn average(&self, quantity: impl Fn(Scales, f64) -> f64) -> Paired {
        let cases = self.fits.iter().zip(&self.optimal).map(|(instances, optimal)| {
            let of = |fits: &[Scales]| mean(fits.iter().map(|&fit| quantity(fit, optimal.lengthscale)));
            [0, 1].map(|arm| instances.iter().map(|arms| of(&arms[arm])).collect())
        });
        Paired(cases.collect())
    }

    pub(super) fn lengthscale(&self) -> Paired {
        self.average(|fit, _| fit.lengthscale)
    }

    /// The thesis's error: how far an instance's mean lengthscale is from the optimal one, in percent of it.
    pub(super) fn error(&self) -> Paired {
        let mut errors = self.average(|fit, optimal| 100.0 * (fit.lengthscale / optimal - 1.0));
        errors.0.iter_mut().flatten().flatten().for_each(|error| *error = error.abs());
        errors
    }

    /// The share of fits left at the start.
    pub(super) fn stuck(&self) -> Paired {
        self.average(|fit, _| f64::from(fit.lengthscale < STUCK))
    }

    /// The share of fits that are [near](is_near). Unlike the error, it judges each fit by itself, so that a long
    /// lengthscale cannot make up for a short one.
    pub(super) fn near(&self) -> Paired {
        self.average(|fit, optimal| f64::from(is_near(fit, optimal)))
    }
}

/// Whether a fit is within a factor of 3 of the optimal lengthscale.
pub(super) fn is_near(fit: Scales, optimal: f64) -> bool {
    (1.0 / 3.0..=3.0).contains(&(fit.lengthscale / optimal))
}
