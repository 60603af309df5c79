use crate::acquisition::Improvement;
use crate::{Candidates, GpSurrogate, ModelStep, MultiStart};
use bo_gp::descent::Descent;
use bo_gp::{Coordinates, Estimate, Fit, Kernel, Prior, TermFit, Units};
use serde::{Deserialize, Serialize};
use std::f64::consts::LN_2;

/// A whole set-up of a GP with one lengthscale, and of the search of its acquisition.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    /// That of the code behind Kamrah's thesis. Inputs and outputs are raw. Every fit is one search over softplus
    /// parameters from lengthscale = outputscale = ln 2, mean 0 and noise 2, with a Gamma(1.1, 0.05) prior on the
    /// noise. The acquisition gets as many Sobol points as observations, then one gradient run.
    Published,
    /// Common good practice. Priors are weak and scale-free. Fits search log parameters, from several of the
    /// data's own scales at first and at every tenth step, and are warm in between. The acquisition gets many
    /// candidates and several gradient runs.
    #[default]
    Standard,
}

impl Protocol {
    /// How it estimates hyper-parameters. Run it on data in raw units to get them in raw units.
    pub fn fit(self, kernel: Kernel) -> Fit {
        let term = |outputscale, lengthscale| {
            vec![TermFit { kernel, outputscale, lengthscale, per_input: false, pooling: None }]
        };
        match self {
            Self::Published => Fit {
                terms: term(Estimate::free(LN_2, 1e-12, 1e30), Estimate::free(LN_2, 1e-12, 1e30)),
                noise: Estimate {
                    start: 2.0,
                    low: 1e-4,
                    high: 1e30,
                    prior: Prior::Gamma { shape: 1.1, rate: 0.05 },
                },
                mean: None,
                units: Units::Raw,
                coordinates: Coordinates::Softplus,
                starts: vec![1.0],
                // SciPy's L-BFGS-B stops at a relative gain of 2.2e-9, which for ten points is about 1e-7.
                descent: Descent { tolerance: 1e-7, max_evaluations: 500, first_step: 1.0, max_step: 1e10 },
            },
            Self::Standard => Fit {
                terms: term(
                    Estimate::free(1.0, 1e-4, 1e6).log_normal(2.0),
                    Estimate::free(0.3, 1e-3, 1e2).log_normal(1.5),
                ),
                noise: Estimate::free(1e-3, 1e-8, 10.0).log_normal(3.0),
                mean: None,
                units: Units::Data,
                coordinates: Coordinates::Log,
                starts: vec![1.0, 0.2],
                descent: Descent { tolerance: 1e-2, max_evaluations: 60, first_step: 0.5, max_step: 3.0 },
            },
        }
    }

    /// Its GP, refitted at every step.
    pub fn surrogate(self, kernel: Kernel) -> GpSurrogate {
        self.surrogate_with(self.fit(kernel))
    }

    /// As [`Protocol::surrogate`], with a variation on its [`fit`](Protocol::fit).
    pub fn surrogate_with(self, fit: Fit) -> GpSurrogate {
        match self {
            Self::Published => GpSurrogate::cold(fit).raw_inputs(),
            Self::Standard => GpSurrogate::warm(fit.warm(10)),
        }
    }

    /// Its search of the acquisition.
    pub fn maximizer(self) -> MultiStart {
        match self {
            Self::Published => MultiStart { candidates: Candidates::SobolPerObservation, runs: 1 },
            Self::Standard => MultiStart::default(),
        }
    }

    /// Its whole step, with Matérn 5/2 and expected improvement.
    pub fn step(self) -> ModelStep {
        ModelStep::new(self.surrogate(Kernel::default()), Improvement::EXPECTED, self.maximizer())
    }
}
