//! Predictions in the user's units, from several draws of the hyper-parameters at once.

use super::warp::Warp;
use crate::acquisition::{Acquisition, Improvement};
use crate::scale::Scale;
use crate::{Goal, Prediction};
use serde::{Deserialize, Serialize};

/// The 97.5% point of the standard normal distribution.
const Z_975: f64 = 1.959_963_984_540_054;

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

/// The belief that a mixture of `components` gives.
pub(super) fn mixture(components: &[Component], scale: Scale, goal: Goal) -> Belief {
    let result = |share: f64, z: f64| goal.loss(scale.undo(quantile(components, share, z)));
    let ends = [result(0.025, -Z_975), result(0.975, Z_975)];
    let low = ends[0].min(ends[1]);
    let high = ends[0].max(ends[1]);
    Belief { mean: result(0.5, 0.0).clamp(low, high), std: (high / 2.0 - low / 2.0) / Z_975, low, high }
}

/// The scaled loss with this `share` of the mixture below it. `z` is the same for a standard normal distribution.
fn quantile(components: &[Component], share: f64, z: f64) -> f64 {
    const BISECTIONS: usize = 10;
    let total: f64 = components.iter().map(|component| component.weight).sum();
    let is_below = |scaled: &f64| {
        let chance =
            |c: &Component| Improvement::PROBABILITY.of(c.prediction, c.warp.apply(*scaled))[0].exp();
        components.iter().map(|c| c.weight * chance(c)).sum::<f64>() < share * total
    };
    // It lies between two of the components' own quantiles, which may be orders of magnitude apart.
    let own = |c: &Component| c.warp.undo(c.prediction.mean + z * c.prediction.variance.sqrt());
    let mut marks: Vec<f64> = components.iter().map(own).collect();
    marks.sort_by(f64::total_cmp);
    let above = marks.partition_point(is_below).min(marks.len() - 1);
    let mut low = marks[above.saturating_sub(1)].asinh();
    let mut high = marks[above].asinh();
    for _ in 0..BISECTIONS {
        let middle = low.midpoint(high);
        if is_below(&middle.sinh()) { low = middle } else { high = middle }
    }
    low.midpoint(high).sinh()
}

#[cfg(test)]
mod tests {
    use super::super::warp::Warped;
    use super::*;

    #[test]
    fn quantiles_are_those_of_the_exact_mixture() {
        // This warp takes a loss u to u − 1.
        let warp = Warped::new(&[0.0, 2.0], 1.0, 1.0).warp;
        let component = |mean, variance, weight| Component {
            warp: &warp,
            prediction: Prediction { mean, variance },
            weight,
        };
        let scale = Scale::of(&[0.0, 1.0]);
        // The second component lies wholly above the first, so each quantile is one component's.
        let components = [component(0.0, 0.01, 3.0), component(3.0, 0.04, 1.0)];
        let belief = mixture(&components, scale, Goal::Minimize);
        let exact = [1.0 - 0.183_391, 1.0 + 0.043_073, 4.0 + 0.256_310];
        for (found, exact) in [belief.low, belief.mean, belief.high].into_iter().zip(exact) {
            assert!((found - exact).abs() < 5e-3, "{found} is not {exact}");
        }
        assert_eq!(mixture(&components, scale, Goal::Maximize).high, -belief.low);
    }
}
