//! The experiments of Kamrah's thesis, *Effects of Diverse Initialization on Bayesian Optimizers* (2023).
//!
//! A [`Lab`] does two things with a list of [`Case`]s: it optimises from their initial designs, and it fits GPs to
//! those designs. Nearly every experiment is a choice of cases, designs and [`Method`]s for one or both.

// What is run.
mod case;
mod fits;
mod lab;
mod method;
mod scales;
mod scan;
mod search;

// What is made of it.
mod density;
mod paired;
mod plots;
mod published;
mod report;
mod tables;

// The experiments.
mod contrast;
mod designs;
mod diversity;
mod dpp;
mod setup;
mod sizes;
mod variations;

#[cfg(test)]
mod tests;

pub use case::Case;
pub use diversity::Experiments;
pub use fits::Fits;
pub use lab::Lab;
pub use method::Method;
pub use search::Searches;

use super::{Options, Paper};
use crate::Result;

const fn paper(name: &'static str, description: &'static str, run: fn(&Options) -> Result<String>) -> Paper {
    Paper { name, description, run }
}

/// The thesis's figures and tables, and then its open questions.
pub(super) const PAPERS: &[Paper] = &[
    paper("gallery", "thesis 3.1: the 16 families of wildcat wells", setup::gallery),
    paper("kernel-samples", "thesis 3.2: how ν and the lengthscale shape a GP", setup::kernel_samples),
    paper("nu-sweep", "thesis 3.3: the effect of diversity for each ν", variations::nu_sweep),
    paper("hyperparameters", "thesis 3.4-3.6: optimal hyper-parameters", setup::hyperparameters),
    paper("gamma", "thesis 3.7: how γ changes the ranking of designs", dpp::gamma),
    paper("dpp-timing", "thesis 3.8: ranked against exact DPP sampling", dpp::timing),
    paper("diversity", "thesis 4.1, 4.3, 4.7: the three experiments in 2-D", diversity::run),
    paper("diversity-3d", "thesis 4.2, 4.5, 4.6: the three experiments in 3-D", variations::three_dimensions),
    paper("design-size", "thesis 4.4: the three regimes of design size", sizes::wildcat),
    paper("classic", "thesis 5.1-5.3: Sphere, Rosenbrock and Rastrigin", variations::classic),
    paper("classic-shifted", "the same with the optimum moved off the centre", variations::classic_shifted),
    paper("classic-size", "thesis 5.4-5.6: design size on those functions", sizes::classic),
    paper("wrong-hyperparameters", "thesis 6.2: fixed at wrong values", variations::wrong_hyperparameters),
    paper("designs", "thesis 6.3: clusters, all percentiles, Latin hypercube, Sobol, k-DPP", designs::run),
    paper("acquisitions", "thesis 6.4: variance and entropy acquisitions", variations::acquisitions),
    paper("high-dimensions", "thesis 6.5: 10 and 20 dimensions", variations::high_dimensions),
    paper("discontinuous", "thesis 6.5: functions with jumps", variations::discontinuous),
];
