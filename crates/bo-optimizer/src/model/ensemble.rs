//! The model under several draws of its hyper-parameters.

use super::accounts::Account;
use super::belief::{Belief, Component, Tails};
use super::sampling;
use super::settings::Settings;
use super::warped_gp::WarpedGp;
use crate::acquisition::{Acquisition, Within};
use crate::order::quantile;
use crate::{Goal, Points, Posterior, Prediction, Result, Seed};
use rayon::prelude::*;

const DRAWS: f64 = 24.0;
/// The chance that an objective levels off beyond the worst result, unless its trend explains `TRUSTED` of them.
const LEVELLING: f64 = 0.3;
const TRUSTED: f64 = 1.0 - 1e-7;

#[derive(Debug, Clone)]
pub(super) struct Ensemble {
    pub members: Vec<WarpedGp>,
    /// What they are conditioned on.
    pub settings: Settings,
    pub tails: Tails,
    /// The least and the greatest value of each feature among the settings.
    ranges: Vec<(f64, f64)>,
}

impl Ensemble {
    /// Each of the `accounts` gets draws in proportion to its probability.
    pub fn new(accounts: &[Account], settings: Settings, goal: Goal, seed: Seed) -> Result<Self> {
        let mut members = Vec::new();
        for Account { mode, laplace, probability } in accounts {
            let draws = match laplace {
                Some(laplace) => sampling::draws(mode, laplace, (probability * DRAWS).round() as usize, seed),
                None if *probability >= 0.5 => sampling::by_halves(mode, seed)?,
                None => continue,
            };
            let member = |values: &Vec<f64>| mode.density.model(values)?.conditioned_on(&settings);
            members.extend(draws.par_iter().map(member).collect::<Result<Vec<_>>>()?);
        }
        let mut ranges = vec![(f64::MAX, f64::MIN); settings.observations.features.dim()];
        for point in &settings.observations.features {
            ranges.iter_mut().zip(point).for_each(|(range, &x)| *range = (range.0.min(x), range.1.max(x)));
        }
        let observed = settings.observations.range();
        let is_trusted =
            accounts.iter().any(|account| account.probability > 0.5 && account.mode.explained() > TRUSTED);
        let levelling = if is_trusted { 0.0 } else { LEVELLING };
        let tails = Tails { scale: members[0].scale, goal, observed, levelling };
        Ok(Self { members, settings, tails, ranges })
    }

    /// The belief at each point of the unit cube. `with_noise` makes it about a result, not the objective.
    pub fn beliefs(&self, points: &Points, with_noise: bool) -> Result<Vec<Belief>> {
        self.summaries(points, with_noise, |components| self.tails.belief(components))
    }

    /// The chance at each point of a loss within `limits`.
    pub fn chances(&self, points: &Points, limits: [f64; 2], with_noise: bool) -> Result<Vec<f64>> {
        let withins: Vec<Within> = self.members.iter().map(|gp| gp.within(limits)).collect();
        self.summaries(points, with_noise, |components| {
            let chance =
                |(component, within): (&Component, &Within)| within.of(component.prediction, 0.0)[0].exp();
            components.iter().zip(&withins).map(chance).sum::<f64>() / components.len() as f64
        })
    }

    fn summaries<T: Send + Clone>(
        &self,
        points: &Points,
        with_noise: bool,
        summary: impl Fn(&[Component]) -> T + Sync,
    ) -> Result<Vec<T>> {
        const BATCH: usize = 240;
        let of_batch = |coordinates: &[f64]| -> Result<Vec<T>> {
            let batch = Points::from_flat(points.dim(), coordinates.to_vec())?;
            let predictions = self.members.iter().map(|gp| gp.predict(&batch)).collect::<Result<Vec<_>>>()?;
            let components = |i: usize| {
                self.components(
                    predictions.iter().map(|all| (all[i], 1.0)),
                    self.leverage(&batch[i]),
                    with_noise,
                )
            };
            Ok((0..batch.len()).map(|i| summary(&components(i))).collect())
        };
        let batches = points.as_flat().par_chunks(BATCH * points.dim());
        Ok(batches.map(of_batch).collect::<Result<Vec<_>>>()?.concat())
    }

    /// For each setting, the belief about a result there from the other settings alone.
    ///
    /// The draws have seen that setting. Weighing each by the inverse of its likelihood undoes this (Gelfand).
    pub fn leave_one_out(&self) -> Vec<Belief> {
        let predictions: Vec<_> =
            self.members.par_iter().map(|gp| gp.leave_one_out(&self.settings)).collect();
        let losses = &self.settings.observations.losses;
        let belief = |(g, group): (usize, &Vec<usize>)| {
            let surprise = |(gp, predictions): (&WarpedGp, &Vec<Prediction>)| {
                let count = group.len() as f64;
                let error =
                    group.iter().map(|&i| gp.warped(losses[i])).sum::<f64>() / count - predictions[g].mean;
                let variance = predictions[g].variance + gp.noise_variance / count;
                0.5 * (error * error / variance + variance.ln())
                    + gp.warp.slope(gp.scale.apply(losses[group[0]])).ln()
            };
            let surprises: Vec<f64> = self.members.iter().zip(&predictions).map(surprise).collect();
            let greatest = surprises.iter().copied().fold(f64::MIN, f64::max);
            let weights = surprises.iter().map(|surprise| (surprise - greatest).exp().max(1e-12));
            self.tails.belief(&self.components(predictions.iter().map(|all| all[g]).zip(weights), 1.0, true))
        };
        self.settings.groups.par_iter().enumerate().map(belief).collect()
    }

    /// The median over the draws of the loss that each predicts at each point.
    pub fn typical_losses(&self, points: &Points) -> Result<Vec<f64>> {
        let each = self.members.par_iter().map(|gp| gp.means(points)).collect::<Result<Vec<_>>>()?;
        let median = |i: usize| {
            let losses = self.members.iter().zip(&each).map(|(gp, means)| gp.unwarped(means[i]));
            quantile(&mut losses.collect::<Vec<_>>(), 0.5)
        };
        Ok((0..points.len()).map(median).collect())
    }

    /// How far a point is from the middle of the tried ranges, squared. A typical point within them has 1.
    fn leverage(&self, unit: &[f64]) -> f64 {
        let features = &self.members[0].residual.features;
        let mut squares = Vec::new();
        for ((x, &(low, high)), &is_label) in
            features.of(unit).iter().zip(&self.ranges).zip(features.labels())
        {
            if !is_label && low < high {
                squares.push(12.0 * ((x - low.midpoint(high)) / (high - low)).powi(2));
            }
        }
        squares.iter().sum::<f64>() / squares.len().max(1) as f64
    }

    fn components(
        &self,
        weighted: impl Iterator<Item = (Prediction, f64)>,
        leverage: f64,
        with_noise: bool,
    ) -> Vec<Component<'_>> {
        let components = self.members.iter().zip(weighted).map(|(gp, (prediction, weight))| {
            let noise = if with_noise { gp.noise_variance } else { 0.0 };
            let variance = widened(prediction.variance, gp.noise_variance, leverage) + noise;
            Component { warp: &gp.warp, prediction: Prediction { variance, ..prediction }, weight }
        });
        components.collect()
    }
}

/// A posterior variance, with room for what the model cannot express. The constants come from the advice benchmark.
fn widened(variance: f64, noise: f64, leverage: f64) -> f64 {
    /// However many results there are, detail with this share of the noise's variance may hide in it, such as the
    /// tip of a sharp peak.
    const HIDDEN: f64 = 0.04;
    const MOST_LEVERAGE: f64 = 5.0;
    // Toward the rim and beyond it, the warp and the trend are guesses, except where results pin them down.
    let guessed = variance / (variance + noise);
    let extrapolation = 1.0 + guessed * (leverage.clamp(1.0, MOST_LEVERAGE) - 1.0);
    extrapolation * variance + HIDDEN * noise
}
