//! The chance that a trial gives a result.

use super::classifier::{BLUR, Classifier};
use super::extent;
use super::observations::{Observations, thinned};
use crate::acquisition::{Acquisition, Improvement};
use crate::surrogate::GpPosterior;
use crate::utility::Utility;
use crate::{History, Points, Posterior, Prediction, Result, Space};

/// The most trials that it learns from.
const LIMIT: usize = 200;
/// The allowed risk at first, and at its least. It falls by `RISK_DECLINE` times the share of the trials that have
/// failed for their settings, which holds that share under a fifth or so.
const RISKS: [f64; 2] = [0.5, 0.04];
const RISK_DECLINE: f64 = 3.0;
/// The barrier's weight beside a logarithmic acquisition.
const WEIGHT: f64 = 2.0;

/// As a [`Utility`], it is a logarithmic barrier at the allowed risk.
///
/// The plain logarithm of the chance would not do. Beyond an edge no result ever corrects the objective's model, so
/// a sure gain there outweighs any small chance.
#[derive(Debug, Clone)]
pub(crate) struct Success {
    hidden: GpPosterior,
    /// The chance of success anywhere, and what it gains where the hidden GP is below zero.
    least_chance: f64,
    further_chance: f64,
    /// The greatest chance that the hidden GP is above zero at a trial. From 1 on, there is no barrier.
    allowed_risk: f64,
}

impl Success {
    /// `None` unless there are both results and failures.
    pub(super) fn fit(
        space: &Space,
        history: &History,
        results: &Observations,
        failures: &[usize],
    ) -> Result<Option<Self>> {
        let Some(best) = results.best().filter(|_| !failures.is_empty()) else { return Ok(None) };
        let features = space.features();
        let mut trials: Vec<(usize, bool)> = results.trials.iter().map(|&trial| (trial, false)).collect();
        trials.extend(failures.iter().map(|&trial| (trial, true)));
        trials.sort_unstable();
        let points = features.of_all(trials.iter().map(|&(trial, _)| &*history.trials[trial].point));
        let kept = thinned(&points, |point| features.squared_distance(point, &results.features[best]), LIMIT);
        let has_failed: Vec<bool> = kept.iter().map(|&i| trials[i].1).collect();
        if has_failed.iter().all(|&failed| failed == has_failed[0]) {
            return Ok(None);
        }

        let frame = extent::frame(space, &points);
        let classifier =
            Classifier::fit(frame.enter_all(&points.select(kept)), features.labels(), &has_failed)?;
        // Accidents alone may explain the failures. A barrier drawn around those would never be put to the test.
        let odds = classifier.log_evidence - log_evidence_of_accidents(&has_failed);
        let weight = 1.0 / (1.0 + (-odds).exp());
        let failed = failures.len() as f64 / trials.len() as f64;
        let by_settings = weight * (failed - classifier.accident_rate) / (1.0 - classifier.accident_rate);
        Ok(Some(Self {
            least_chance: (1.0 - weight) * (1.0 - failed),
            further_chance: weight * (1.0 - classifier.accident_rate),
            allowed_risk: (RISKS[0] - RISK_DECLINE * by_settings).clamp(RISKS[1], RISKS[0]) / weight,
            hidden: GpPosterior { gp: classifier.hidden, features: features.clone(), frame },
        }))
    }

    /// The same, for a trial that tests whether the failures beyond an edge were accidents. The more common those
    /// are, the further it may go. A search that `is_stuck` takes a large risk in any case.
    pub fn emboldened(&self, is_stuck: bool) -> Self {
        const STUCK: f64 = 0.8;
        const BOLDNESS: f64 = 8.0;
        let accident_rate = 1.0 - self.least_chance - self.further_chance;
        let bold = f64::max(BOLDNESS * accident_rate, if is_stuck { STUCK } else { 0.0 });
        Self { allowed_risk: self.allowed_risk.max(bold), ..self.clone() }
    }

    /// The chance at each point of the unit cube, accidents included.
    pub fn chances(&self, points: &Points) -> Result<Vec<f64>> {
        let chance = |hidden| self.least_chance + self.further_chance * log_safety(hidden)[0].exp();
        Ok(self.hidden.predict(points)?.into_iter().map(chance).collect())
    }

    /// Whether the risk at each point is allowed.
    pub fn are_safe(&self, points: &Points) -> Result<Vec<bool>> {
        let is_safe = |hidden| log_safety(hidden)[0].exp() >= 1.0 - self.allowed_risk;
        Ok(self.hidden.predict(points)?.into_iter().map(is_safe).collect())
    }

    /// The logarithm of the share of the allowed risk that is left. Where none is, it falls on along its tangent.
    fn score(&self, hidden: Prediction) -> [f64; 3] {
        const LEAST_SHARE: f64 = 1e-9;
        if self.allowed_risk >= 1.0 {
            return [0.0; 3];
        }
        let [log, by_mean, by_variance] = log_safety(hidden);
        let allowance = -(-self.allowed_risk).ln_1p();
        let share = 1.0 + log / allowance;
        let value = share.max(LEAST_SHARE).ln() + (share / LEAST_SHARE - 1.0).min(0.0);
        let slope = 1.0 / (share.max(LEAST_SHARE) * allowance);
        [value, slope * by_mean, slope * by_variance].map(|part| WEIGHT * part)
    }
}

impl Utility for Success {
    fn scores(&self, points: &Points) -> Result<Vec<f64>> {
        Ok(self.hidden.predict(points)?.into_iter().map(|hidden| self.score(hidden)[0]).collect())
    }

    fn differentiate(&self, point: &[f64], gradient: &mut [f64]) -> Option<f64> {
        self.hidden.differentiate(point, gradient, &|hidden| self.score(hidden))
    }
}

/// The logarithm of the chance that the hidden value is below zero, and its derivatives.
fn log_safety(hidden: Prediction) -> [f64; 3] {
    Improvement::PROBABILITY.of(Prediction { variance: hidden.variance + BLUR, ..hidden }, 0.0)
}

/// The logarithm of the outcomes' probability if they fail at one unknown rate, of a quarter or so (Beta(1, 3)).
fn log_evidence_of_accidents(has_failed: &[bool]) -> f64 {
    // Successes, then failures.
    let mut counts = [3.0, 1.0];
    let mut log_evidence = 0.0;
    for &failed in has_failed {
        log_evidence += f64::ln(counts[usize::from(failed)] / (counts[0] + counts[1]));
        counts[usize::from(failed)] += 1.0;
    }
    log_evidence
}
