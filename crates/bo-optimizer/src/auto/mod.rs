use crate::acquisition::Improvement;
use crate::{Context, Design, GpSurrogate, Length, ModelStep, MultiStart, Result, Schedule, Strategy};

/// The default strategy.
#[derive(Debug, Default)]
pub struct Auto {}

pub(crate) fn fit() -> bo_gp::Fit {
    let mut fit = crate::Protocol::Standard.fit(bo_gp::Kernel::default());
    (fit.terms[0].per_input, fit.terms[0].pooling) = (true, Some(1.0));
    fit
}

impl Strategy for Auto {
    fn propose(&mut self, context: &Context) -> Result<Vec<f64>> {
        let step = ModelStep::new(GpSurrogate::cold(fit()), Improvement::EXPECTED, MultiStart::default());
        let design = Length::PerDimension { factor: 1, plus: 3 };
        Schedule::new().stage(design, Design::LatinHypercube).stage(Length::Rest, step).propose(context)
    }
}
