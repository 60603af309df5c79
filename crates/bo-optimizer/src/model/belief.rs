//! Predictions in the user's units, from several draws of the hyper-parameters at once.

use super::warp::Warp;
use crate::acquisition::{Acquisition, Improvement};
use crate::scale::Scale;
use crate::{Aim, Goal, Prediction};
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// The 97.5% point of the standard normal distribution.
const Z_975: f64 = 1.959_963_984_540_054;
/// Where all results have one sign, the quantity is taken to have the other this seldom.
const OTHER_SIGN: f64 = 0.005;

/// A prediction in the user's units, with its 95% interval, which need not be symmetric.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Belief {
    /// The prediction: the truth is as likely above it as below. Where results are skewed, that is their median.
    pub mean: f64,
    /// The standard deviation of a normal distribution whose interval is as wide.
    pub std: f64,
    /// The interval's lower end.
    pub low: f64,
    /// The interval's upper end.
    pub high: f64,
}

impl Belief {
    pub(super) fn normal(mean: f64, std: f64) -> Self {
        Self { mean, std, low: mean - Z_975 * std, high: mean + Z_975 * std }
    }

    /// How badly it serves an aim. For a target, that is the root mean square distance.
    pub fn loss(&self, aim: Aim) -> f64 {
        if aim.goal().is_some() { aim.loss(self.mean) } else { aim.loss(self.mean).hypot(self.std) }
    }

    /// Whether the interval holds `value`.
    pub fn holds(&self, value: f64) -> bool {
        (self.low..=self.high).contains(&value)
    }
}

/// One draw's part in a prediction: a normal distribution of the warped loss.
pub(super) struct Component<'a> {
    pub warp: &'a Warp,
    pub prediction: Prediction,
    pub weight: f64,
}

/// What is believed of losses beyond those observed, where a GP only carries its trend on.
#[derive(Debug, Clone)]
pub(super) struct Tails {
    pub scale: Scale,
    pub goal: Goal,
    /// The least and the worst observed loss.
    pub observed: (f64, f64),
    /// The chance that the objective levels off soon after the worst, as a yield does near zero.
    pub levelling: f64,
}

impl Tails {
    /// The belief that a mixture of `components` gives.
    pub fn belief(&self, components: &[Component]) -> Belief {
        let (least, worst) = self.observed;
        let (least, worst) = (self.scale.apply(least), self.scale.apply(worst));
        // It levels off within another range of the results, and before zero if that is nearer.
        let zero = self.scale.apply(0.0);
        let furthest = 2.0 * worst - least;
        let level = worst..if zero >= worst { zero.min(furthest) } else { furthest };
        let mixture = Mixture::new(components, level, self.levelling);
        // Masses, yields and times are never negative.
        let weights = match self.observed {
            (least, _) if least >= 0.0 => [OTHER_SIGN, 1.0],
            (_, worst) if worst <= 0.0 => [1.0, OTHER_SIGN],
            _ => [1.0, 1.0],
        };
        let negative = mixture.share_below(zero);
        let below = weights[0] * negative;
        let total = below + weights[1] * (1.0 - negative);
        let loss = |share: f64| {
            let mass = share * total;
            let share = if mass < below { mass / weights[0] } else { negative + (mass - below) / weights[1] };
            self.scale.undo(mixture.quantile(share))
        };
        let [mut low, median, mut high] = [0.025, 0.5, 0.975].map(loss);
        // Zero itself is common, so an interval that was cut off there still reaches it.
        if weights[0] < 1.0 && negative > 0.025 {
            low = low.min(0.0);
        }
        if weights[1] < 1.0 && negative < 0.975 {
            high = high.max(0.0);
        }
        let ends = [low, high].map(|end| self.goal.loss(end) + 0.0);
        let low = ends[0].min(ends[1]);
        let high = ends[0].max(ends[1]);
        Belief {
            mean: self.goal.loss(median).clamp(low, high),
            std: (high / 2.0 - low / 2.0) / Z_975,
            low,
            high,
        }
    }
}

/// A distribution of scaled losses.
struct Mixture<'a> {
    components: &'a [Component<'a>],
    /// Where the objective may level off, anywhere alike.
    level: Range<f64>,
    levelling: f64,
    /// Sorted losses between which quantiles are sought. The components may be orders of magnitude apart.
    marks: Vec<f64>,
}

impl<'a> Mixture<'a> {
    fn new(components: &'a [Component], level: Range<f64>, levelling: f64) -> Self {
        let mut marks = vec![level.start, level.end];
        for Component { warp, prediction, .. } in components {
            marks.extend(
                [-6.0, -2.0, 2.0, 6.0].map(|z| warp.undo(prediction.mean + z * prediction.variance.sqrt())),
            );
        }
        marks.sort_by(f64::total_cmp);
        Self { components, level, levelling, marks }
    }

    fn share_below(&self, scaled: f64) -> f64 {
        let chance = |c: &Component| Improvement::PROBABILITY.of(c.prediction, c.warp.apply(scaled))[0].exp();
        let total: f64 = self.components.iter().map(|c| c.weight).sum();
        let share = self.components.iter().map(|c| c.weight * chance(c)).sum::<f64>() / total;
        let Range { start, end } = self.level;
        let levelled = if scaled >= end {
            1.0
        } else {
            (scaled - start).max(0.0) / (end - start).max(f64::MIN_POSITIVE)
        };
        share + self.levelling * levelled * (1.0 - share)
    }

    fn quantile(&self, share: f64) -> f64 {
        const BISECTIONS: usize = 14;
        let is_below = |scaled: &f64| self.share_below(*scaled) < share;
        let above = self.marks.partition_point(is_below).min(self.marks.len() - 1);
        let mut low = self.marks[above.saturating_sub(1)].asinh();
        let mut high = self.marks[above].asinh();
        for _ in 0..BISECTIONS {
            let middle = low.midpoint(high);
            if is_below(&middle.sinh()) { low = middle } else { high = middle }
        }
        low.midpoint(high).sinh()
    }
}

#[cfg(test)]
mod tests {
    use super::super::warp::Warped;
    use super::*;

    /// From normal distributions of the loss, each as its mean, standard deviation and weight.
    fn assert_belief(normals: &[[f64; 3]], observed: (f64, f64), levelling: f64, exact: [f64; 3]) {
        // This warp takes a loss u to u − 1.
        let warp = Warped::new(&[0.0, 2.0], 1.0, 1.0).warp;
        let component = |&[mean, std, weight]: &[f64; 3]| Component {
            warp: &warp,
            prediction: Prediction { mean: mean - 1.0, variance: std * std },
            weight,
        };
        let tails = Tails { scale: Scale::of(&[0.0, 1.0]), goal: Goal::Minimize, observed, levelling };
        let belief = tails.belief(&normals.iter().map(component).collect::<Vec<_>>());
        for (found, exact) in [belief.low, belief.mean, belief.high].into_iter().zip(exact) {
            assert!((found - exact).abs() < 1e-3, "{found} is not {exact}");
        }
    }

    #[test]
    fn quantiles_are_those_of_the_exact_mixture() {
        // The second component lies wholly above the first, so each quantile is one component's.
        assert_belief(
            &[[1.0, 0.1, 3.0], [4.0, 0.2, 1.0]],
            (-1.0, 9.0),
            0.0,
            [0.816_609, 1.043_073, 4.256_310],
        );
    }

    #[test]
    fn one_sign_holds_unless_the_model_is_sure_of_the_other() {
        // Nearly a half-normal distribution.
        assert_belief(&[[0.0, 1.0, 1.0]], (0.5, 9.0), 0.0, [0.0, 0.670_561, 2.239_475]);
        assert_belief(&[[-1.0, 0.1, 1.0]], (0.5, 9.0), 0.0, [-1.195_996, -1.0, -0.804_004]);
    }

    #[test]
    fn a_trend_beyond_the_worst_result_may_level_off() {
        assert_belief(&[[5.0, 0.1, 1.0]], (-1.0, 1.0), 0.25, [1.2, 4.956_927, 5.183_391]);
    }
}
