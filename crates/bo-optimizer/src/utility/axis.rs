//! One objective's part in the expected hypervolume improvement: ∫ P(loss ≤ s) ds, up to each of some losses.
//!
//! A model's prediction is normal on a warped scale. Between two neighbouring losses the warp counts as straight, which
//! makes each piece of the integral exact.

use crate::{Aim, Prediction};
use std::f64::consts::{FRAC_1_SQRT_2, TAU};

/// An open end lies this many of the warped results' standard deviations below the least knot.
const DEPTH: f64 = 1e3;

/// An integral, with its derivatives by the prediction.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Integral {
    pub value: f64,
    pub by_mean: f64,
    pub by_variance: f64,
}

#[derive(Debug, Clone)]
pub(crate) struct Axis {
    /// The gaps between neighbouring knots.
    gaps: Vec<f64>,
    /// Integrals are shares of this, which keeps products of them finite.
    pub(super) unit: f64,
    edges: Edges,
}

/// For each knot, where the values with at most that loss end on the warped scale.
#[derive(Debug, Clone)]
enum Edges {
    /// Those values lie below this after a change of sign, if `sign` is −1.
    Open { sign: f64, upper: Vec<f64> },
    /// They lie around a target.
    Closed { lower: Vec<f64>, upper: Vec<f64> },
}

impl Axis {
    /// `knots` are ascending losses, from minus infinity. `warped` is the model's rising map of a value.
    /// `slope` is how much a value changes with its warped one.
    pub fn new(aim: Aim, knots: &[f64], warped: impl Fn(f64) -> f64, slope: impl Fn(f64) -> f64) -> Self {
        let mut knots = knots.to_vec();
        let edges = match aim {
            Aim::Match(target) => {
                knots[0] = 0.0;
                let edges = |sign: f64| knots.iter().map(|loss| warped(target + sign * loss)).collect();
                Edges::Closed { lower: edges(-1.0), upper: edges(1.0) }
            }
            Aim::Minimize | Aim::Maximize => {
                let sign = aim.loss(1.0);
                let mut upper: Vec<f64> = knots[1..].iter().map(|loss| sign * warped(sign * loss)).collect();
                upper.insert(0, upper[0] - DEPTH);
                knots[0] = knots[1] - DEPTH * slope(sign * knots[1]);
                Edges::Open { sign, upper }
            }
        };
        let gaps = knots.windows(2).map(|pair| pair[1] - pair[0]);
        let unit = (knots[knots.len() - 1] - knots[0]).max(f64::MIN_POSITIVE);
        Self { gaps: gaps.collect(), unit, edges }
    }

    /// The integral from the first knot to each.
    pub(super) fn integrals(&self, prediction: Prediction) -> Vec<Integral> {
        let std = prediction.variance.sqrt().max(1e-12);
        let chances = |edges, sign, mean| mean_chances(edges, sign, mean, std);
        let mut sums = Vec::with_capacity(self.gaps.len() + 1);
        sums.push(Integral::default());
        let mut add = |gap: f64, sign: f64, [chance, by_mean, by_std]: [f64; 3]| {
            let gap = gap / self.unit;
            let last: Integral = sums[sums.len() - 1];
            sums.push(Integral {
                value: last.value + gap * chance.max(0.0),
                by_mean: last.by_mean + gap * sign * by_mean,
                by_variance: last.by_variance + gap * by_std / (2.0 * std),
            });
        };
        match &self.edges {
            Edges::Open { sign, upper } => {
                let pieces = self.gaps.iter().zip(chances(upper, 1.0, sign * prediction.mean));
                pieces.for_each(|(&gap, chance)| add(gap, *sign, chance));
            }
            Edges::Closed { lower, upper } => {
                // Of the two tails, the one on the mean's far side is small, and so loses no digits.
                let (sign, near, far) =
                    if prediction.mean > upper[0] { (1.0, upper, lower) } else { (-1.0, lower, upper) };
                let mean = sign * prediction.mean;
                for ((&gap, near), far) in
                    self.gaps.iter().zip(chances(near, sign, mean)).zip(chances(far, sign, mean))
                {
                    add(gap, sign, std::array::from_fn(|i| near[i] - far[i]));
                }
            }
        }
        sums
    }
}

/// Between each two `edges`, times `sign`: the average chance of a lower result, and its derivatives by `mean` and `std`.
fn mean_chances(edges: &[f64], sign: f64, mean: f64, std: f64) -> impl Iterator<Item = [f64; 3]> {
    /// Across a narrower piece, differences would be mostly rounding.
    const NARROW: f64 = 1e-6;
    let mut before = Tail::at((sign * edges[0] - mean) / std);
    edges[1..].iter().map(move |edge| {
        let after = Tail::at((sign * edge - mean) / std);
        let start = std::mem::replace(&mut before, after);
        let width = after.z - start.z;
        if width.abs() < NARROW * after.z.abs().max(1.0) {
            return [after.chance, -after.density / std, -after.z * after.density / std];
        }
        [
            (after.shortfall - start.shortfall) / width,
            (start.chance - after.chance) / (width * std),
            (after.by_std - start.by_std) / (width * std),
        ]
    })
}

/// A standard normal variable N, seen from z.
#[derive(Clone, Copy)]
struct Tail {
    z: f64,
    /// E max(0, z − N), and its first two derivatives.
    shortfall: f64,
    chance: f64,
    density: f64,
    /// shortfall − z chance.
    by_std: f64,
}

impl Tail {
    /// A trace of a heavy tail is mixed in. It keeps the logarithm finite, and its gradient pointing to the front.
    const TRACE: f64 = 1e-30;
    /// Beyond this the normal tail is less than the trace.
    const REACH: f64 = 12.0;

    fn at(z: f64) -> Self {
        if z.abs() < Self::REACH {
            let density = (-0.5 * z * z).exp() / TAU.sqrt();
            let chance = 0.5 * libm::erfc(-z * FRAC_1_SQRT_2);
            let normal = Self { z, shortfall: z * chance + density, chance, density, by_std: density };
            return if z < 0.0 { normal.with_trace() } else { normal };
        }
        let sure = Self { z, shortfall: z.max(0.0), chance: f64::from(z > 0.0), density: 0.0, by_std: 0.0 };
        if z < 0.0 { sure.with_trace() } else { sure }
    }

    /// Adds a shortfall of 1 / (1 − z).
    fn with_trace(self) -> Self {
        let inverse = (1.0 - self.z).recip();
        let shortfall = Self::TRACE * inverse;
        let chance = shortfall * inverse;
        Self {
            z: self.z,
            shortfall: self.shortfall + shortfall,
            chance: self.chance + chance,
            density: self.density + 2.0 * chance * inverse,
            by_std: self.by_std + shortfall - self.z * chance,
        }
    }
}
