//! A fit as a function to minimise: the map from search coordinates to the negative log posterior.

use super::{Coordinates, Estimate, Fit, Prior, Units};
use crate::descent::Position;
use crate::error::check_count;
use crate::likelihood::Likelihood;
use crate::solution::Solution;
use crate::{Data, Hyperparameters, Result, Term};
use std::ops::Range;

impl Coordinates {
    fn encode(self, value: f64) -> f64 {
        match self {
            Self::Log => value.ln(),
            Self::Softplus => value + (-(-value).exp_m1()).ln(),
        }
    }

    /// The value, and the derivative of its logarithm.
    fn decode(self, coordinate: f64) -> (f64, f64) {
        match self {
            Self::Log => (coordinate.exp(), 1.0),
            Self::Softplus => {
                let value = coordinate.max(0.0) + (-coordinate.abs()).exp().ln_1p();
                (value, -(-value).exp_m1() / value)
            }
        }
    }
}

/// One positive hyper-parameter. Slots are in the order of the likelihood's gradient.
struct Slot {
    estimate: Estimate,
    unit: f64,
    is_lengthscale: bool,
}

/// Lengthscales that are drawn toward their common mean, and the prior of that mean.
struct Pool {
    slots: Range<usize>,
    spread: f64,
    prior: Prior,
}

pub(super) struct Search<'a> {
    fit: &'a Fit,
    data: &'a Data,
    slots: Vec<Slot>,
    pools: Vec<Pool>,
    /// The unit of the mean, if it is a coordinate. It then follows the slots.
    mean_unit: Option<f64>,
    hyperparameters: Hyperparameters,
    likelihood: Likelihood<'a>,
    /// The coordinates that `likelihood` holds the solution for.
    solved_at: Vec<f64>,
}

impl<'a> Search<'a> {
    /// A search on `data`, in the units of `whole`, of which it may be a part.
    pub fn new(fit: &'a Fit, data: &'a Data, whole: &Data) -> Result<Self> {
        let dim = data.x().dim();
        let (variance, ranges) = match fit.units {
            Units::Data => (whole.variance()?, whole.ranges()),
            Units::Raw => (1.0, vec![1.0; dim]),
        };
        let typical_range = [(ranges.iter().map(|range| range * range).sum::<f64>() / dim as f64).sqrt()];
        let (mut slots, mut pools, mut terms) = (Vec::new(), Vec::new(), Vec::new());
        for term in &fit.terms {
            slots.push(Slot { estimate: term.outputscale, unit: variance, is_lengthscale: false });
            let (units, mut estimate) =
                (if term.per_input { &ranges[..] } else { &typical_range }, term.lengthscale);
            if let Some(spread) = term.pooling {
                let prior = std::mem::replace(&mut estimate.prior, Prior::Flat);
                pools.push(Pool { slots: slots.len()..slots.len() + units.len(), spread, prior });
            }
            slots.extend(units.iter().map(|&unit| Slot { estimate, unit, is_lengthscale: true }));
            terms.push(Term {
                kernel: term.kernel.clone(),
                outputscale: variance,
                lengthscales: units.to_vec(),
            });
        }
        slots.push(Slot { estimate: fit.noise, unit: variance, is_lengthscale: false });
        let mean_unit =
            (fit.mean.is_none() && fit.coordinates == Coordinates::Softplus).then_some(variance.sqrt());
        let hyperparameters = Hyperparameters { terms, noise: variance, mean: fit.mean.unwrap_or(0.0) };
        hyperparameters.check(dim)?;
        let likelihood = Likelihood::new(data, fit.terms.len());
        Ok(Self { fit, data, slots, pools, mean_unit, hyperparameters, likelihood, solved_at: Vec::new() })
    }

    pub fn data(&self) -> &'a Data {
        self.data
    }

    pub fn dim(&self) -> usize {
        self.slots.len() + usize::from(self.mean_unit.is_some())
    }

    /// The estimates' starting values, with the lengthscales multiplied by `factor`.
    pub fn start(&self, factor: f64) -> Position {
        let values = self
            .slots
            .iter()
            .map(|slot| slot.estimate.start * if slot.is_lengthscale { factor } else { 1.0 });
        Position::at(
            values
                .map(|value| self.fit.coordinates.encode(value))
                .chain(self.mean_unit.map(|_| 0.0))
                .collect(),
        )
    }

    /// The coordinates of `hyperparameters`, or the nearest within bounds.
    pub fn locate(&self, hyperparameters: &Hyperparameters) -> Result<Position> {
        let Hyperparameters { terms, noise, mean } = hyperparameters;
        let scales = terms.iter().flat_map(|term| [&term.outputscale].into_iter().chain(&term.lengthscales));
        let values: Vec<_> = scales.chain([noise]).collect();
        check_count("hyper-parameters to start from", self.slots.len(), values.len())?;
        let values =
            self.slots.iter().zip(values).map(|(slot, value)| (value / slot.unit).max(slot.estimate.low));
        let coordinates = values.map(|value| self.fit.coordinates.encode(value));
        Ok(Position::at(coordinates.chain(self.mean_unit.map(|unit| mean / unit)).collect()))
    }

    pub fn descend(&mut self, start: Position) -> Position {
        let encode = |value| self.fit.coordinates.encode(value);
        let bounds: Vec<_> =
            self.slots.iter().map(|slot| (encode(slot.estimate.low), encode(slot.estimate.high))).collect();
        let descent = self.fit.descent;
        descent
            .minimize(start, &bounds, |point, gradient| self.cost(point, gradient).unwrap_or(f64::INFINITY))
    }

    /// The hyper-parameters at `point`, and the solved system that goes with them.
    pub fn conclude(mut self, point: &[f64]) -> Result<(Hyperparameters, Solution)> {
        if self.solved_at != point {
            self.solve(point)?;
        }
        self.hyperparameters.check(self.data.x().dim())?;
        Ok((self.hyperparameters, self.likelihood.solution))
    }

    fn solve(&mut self, point: &[f64]) -> Result<f64> {
        let Hyperparameters { terms, noise, mean } = &mut self.hyperparameters;
        let scales = terms
            .iter_mut()
            .flat_map(|term| [&mut term.outputscale].into_iter().chain(&mut term.lengthscales));
        for ((value, slot), &coordinate) in scales.chain([noise]).zip(&self.slots).zip(point) {
            *value = slot.unit
                * self.fit.coordinates.decode(coordinate).0.clamp(slot.estimate.low, slot.estimate.high);
        }
        if let Some(unit) = self.mean_unit {
            *mean = unit * point[self.slots.len()];
        }
        self.solved_at.clear();
        let value = self
            .likelihood
            .evaluate(&self.hyperparameters, self.fit.mean.is_none() && self.mean_unit.is_none())?;
        self.solved_at.extend(point);
        Ok(value)
    }

    fn cost(&mut self, point: &[f64], gradient: &mut [f64]) -> Result<f64> {
        let mut log_posterior = self.solve(point)?;
        let mut by_logs = self.likelihood.gradient(&self.hyperparameters);
        let (values, slopes): (Vec<f64>, Vec<f64>) = point[..self.slots.len()]
            .iter()
            .map(|&coordinate| self.fit.coordinates.decode(coordinate))
            .unzip();
        for ((slot, &value), by_log) in self.slots.iter().zip(&values).zip(&mut by_logs) {
            let (density, slope) = slot.estimate.prior.log_density(value);
            log_posterior += density;
            *by_log += slope;
        }
        for Pool { slots, spread, prior } in &self.pools {
            let count = slots.len() as f64;
            let centre = values[slots.clone()].iter().map(|value| value.ln()).sum::<f64>() / count;
            let (density, slope) = prior.log_density(centre.exp());
            log_posterior += density;
            for i in slots.clone() {
                let z = (values[i].ln() - centre) / spread;
                log_posterior -= 0.5 * z * z;
                by_logs[i] += slope / count - z / spread;
            }
        }
        let slopes = slopes.into_iter().chain(self.mean_unit);
        gradient
            .iter_mut()
            .zip(by_logs)
            .zip(slopes)
            .for_each(|((out, by_log), slope)| *out = -by_log * slope);
        Ok(-log_posterior)
    }
}
