//! One output's model, and what it takes each trial's true value to be.

use crate::acquisition::Within;
use crate::auto::checks;
use crate::model::{Fit, Noise, Response, WarpedGp};
use crate::part::Parts;
use crate::{Context, Output, Points, Posterior, Result};

/// The most points that a model is told of without a result. Each costs O(n²).
pub(super) const MOST_BELIEVED: usize = 32;

#[derive(Debug, Clone)]
pub(super) struct OutputFit {
    /// What is wanted of the modelled values, whose sign may be changed.
    pub output: Output,
    /// `None` while the results are too few, or all the same.
    pub gp: Option<WarpedGp>,
    /// The value at each point: as measured or, if that is noisy, a stray or missing, as predicted. It is NaN if there
    /// is neither.
    pub values: Vec<f64>,
    /// Whether each point is taken to meet the limit.
    pub are_acceptable: Vec<bool>,
    /// Whether the results are taken for noisy, although no replicate has shown it.
    pub suspects_noise: bool,
    /// Whether several results lie so near its limit that only a replicate can show them to meet it.
    pub hugs_limit: bool,
    /// How far within a limit a value must be, on the warped scale. Under noise, one on the limit could never be shown
    /// to meet it.
    margin: f64,
}

impl OutputFit {
    /// The output at `index`, at the `points` of the trials at these `places`. It also returns the fit behind it.
    pub fn new(
        context: &Context,
        index: usize,
        places: &[usize],
        points: &Points,
        parts: Parts,
    ) -> Result<(Self, Fit)> {
        let response = Response::new(context.history, context.outputs, index);
        let fit = Fit::new(context.space, &response.history, response.shape(parts))?;
        let Response { output, history, .. } = response;
        let noisy_mode =
            if is_noise_test_due(places.len()) { checks::likely_noise(context, &fit)? } else { None };
        let suspects_noise = noisy_mode.is_some();
        let is_noisy = suspects_noise || fit.noise == Noise::Present;
        let gp = noisy_mode.as_ref().or(fit.mode.as_ref()).map(|mode| mode.gp.clone());
        let margin = gp.as_ref().filter(|_| is_noisy).map_or(0.0, WarpedGp::noise);
        let mut own = Self {
            output,
            gp,
            values: Vec::new(),
            are_acceptable: Vec::new(),
            suspects_noise,
            hugs_limit: false,
            margin,
        };

        let measured: Vec<Option<f64>> =
            places.iter().map(|&place| history.trials[place].outcome.value()).collect();
        let is_trusted = |i: usize| fit.observations.trials.binary_search(&places[i]).is_ok();
        let predicted = own.predicted(points)?;
        for i in 0..places.len() {
            match measured[i] {
                Some(value) if own.gp.is_none() || (is_trusted(i) && !is_noisy) => own.add(value),
                _ => own.add(predicted[i]),
            }
            // A code such as 9999 is left out of the model, but is no less a failure to meet the limit.
            own.are_acceptable[i] &=
                is_trusted(i) || measured[i].is_none_or(|value| own.output.excess(value) == 0.0);
        }
        own.hugs_limit = fit.noise == Noise::Unknown && own.count_on_limit() >= 2;
        if let Some(gp) = &mut own.gp {
            // Otherwise the search would return again and again to where this output cannot be measured.
            for i in (0..places.len()).rev().filter(|&i| measured[i].is_none()).take(MOST_BELIEVED) {
                gp.expect(&points[i])?;
            }
        }
        Ok((own, fit))
    }

    /// How many values meet the limit by less than the noise that a model of exact results may still suspect.
    fn count_on_limit(&self) -> usize {
        const HAIR: f64 = 0.05;
        let Some((gp, Within { low, high })) = self.limit() else { return 0 };
        let room = |&value: &f64| (gp.level(value) - low).min(high - gp.level(value));
        self.values.iter().map(room).filter(|room| (0.0..HAIR).contains(room)).count()
    }

    /// The value predicted at each point, or NaN if there is no model.
    pub fn predicted(&self, points: &Points) -> Result<Vec<f64>> {
        let Some(gp) = &self.gp else { return Ok(vec![f64::NAN; points.len()]) };
        Ok(gp.means(points)?.into_iter().map(|mean| gp.unwarped(mean)).collect())
    }

    /// Adds a point that is under way, as if it had given the predicted value (the kriging believer).
    pub fn believe(&mut self, point: &[f64]) -> Result<()> {
        let value = match &mut self.gp {
            Some(gp) => gp.expect(point).map(|mean| gp.unwarped(mean))?,
            None => f64::NAN,
        };
        self.add(value);
        Ok(())
    }

    fn add(&mut self, value: f64) {
        self.are_acceptable.push(self.is_acceptable(value));
        self.values.push(value);
    }

    /// A value that is unknown is given the benefit of the doubt.
    pub fn is_acceptable(&self, value: f64) -> bool {
        self.output.excess(value) == 0.0 && (self.margin == 0.0 || self.excess(value) == 0.0)
    }

    /// How far a value is from meeting the limit, on the warped scale, which all outputs share.
    pub fn excess(&self, value: f64) -> f64 {
        let Some((gp, Within { low, high })) = self.limit() else { return 0.0 };
        let level = gp.level(value);
        (low - level).max(level - high).max(0.0)
    }

    /// The model and the warped values that are acceptable, if it has both.
    pub fn limit(&self) -> Option<(&WarpedGp, Within)> {
        let gp = self.gp.as_ref().filter(|_| self.output.has_limit())?;
        let Within { low, high } = gp.within(self.output.limits());
        let margin = self.margin.min((high - low) / 4.0);
        Some((gp, Within { low: low + margin, high: high - margin }))
    }
}

/// The test takes half as long as the fit, so it is made at two counts of results in five. Batches of any size meet such
/// counts, since they are spread by the golden ratio.
fn is_noise_test_due(results: usize) -> bool {
    (results as f64 * 0.618_034).fract() < 0.4
}
