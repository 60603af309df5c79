//! The logarithm of the expected hypervolume improvement, for independent models of the objectives.
//!
//! The region that the front does not yet dominate is cut into boxes. A result is expected to gain, in each box, the
//! product over the objectives of ∫ P(loss ≤ s) ds along the box's side. With one objective that is expected improvement.

use super::Utility;
use super::axis::{Axis, Integral};
use crate::{Points, Posterior, Prediction, Result};
use bo_core::Cells;
use std::cell::RefCell;

/// The most boxes that are summed. The smallest of a large front's count as dominated, which only understates gains.
const MOST_CELLS: usize = 4000;

pub(crate) struct Hypervolume<'a> {
    objectives: Vec<(&'a dyn Posterior, Axis)>,
    /// Box by box, the places among each objective's knots of the lower and the upper side.
    sides: Vec<(usize, usize)>,
    /// The score of a sure gain of the whole box from the front's best losses to the reference point.
    pub log_box: f64,
}

impl<'a> Hypervolume<'a> {
    /// Each axis has the knots that `cells` have on it.
    pub fn new(objectives: Vec<(&'a dyn Posterior, Axis)>, cells: &Cells) -> Self {
        let mut kept: Vec<&[(usize, usize)]> = cells.iter().collect();
        if kept.len() > MOST_CELLS {
            let mut sized: Vec<_> =
                kept.into_iter().map(|cell| (nominal_volume(cells, cell), cell)).collect();
            sized.select_nth_unstable_by(MOST_CELLS, |a, b| b.0.total_cmp(&a.0));
            kept = sized[..MOST_CELLS].iter().map(|&(_, cell)| cell).collect();
        }
        let log_side = |((_, axis), knots): (&(_, Axis), &Vec<f64>)| {
            ((knots[knots.len() - 1] - knots[1]) / axis.unit).ln()
        };
        let log_box = objectives.iter().zip(&cells.knots).map(log_side).sum();
        Self { objectives, sides: kept.concat(), log_box }
    }

    fn integrals(&self, predictions: impl Iterator<Item = Prediction>) -> Vec<Vec<Integral>> {
        self.objectives
            .iter()
            .zip(predictions)
            .map(|((_, axis), prediction)| axis.integrals(prediction))
            .collect()
    }

    fn value(&self, integrals: &[Vec<Integral>]) -> f64 {
        let side =
            |(&(low, high), along): (&(usize, usize), &Vec<Integral>)| along[high].value - along[low].value;
        let gain = |cell: &[(usize, usize)]| cell.iter().zip(integrals).map(side).product::<f64>();
        self.sides.chunks(integrals.len()).map(gain).sum::<f64>().max(f64::MIN_POSITIVE)
    }

    /// For each objective: the score, and its derivatives by that objective's mean and variance.
    fn slopes(&self, predictions: &[Prediction]) -> Vec<[f64; 3]> {
        let integrals = self.integrals(predictions.iter().copied());
        let count = integrals.len();
        let mut slopes = vec![[0.0; 2]; count];
        let mut lengths = vec![0.0; count];
        let mut total = f64::MIN_POSITIVE;
        for cell in self.sides.chunks(count) {
            for (k, &(low, high)) in cell.iter().enumerate() {
                lengths[k] = integrals[k][high].value - integrals[k][low].value;
            }
            let gain: f64 = lengths.iter().product();
            if gain <= 0.0 {
                continue;
            }
            total += gain;
            for (k, &(low, high)) in cell.iter().enumerate() {
                let others = gain / lengths[k];
                slopes[k][0] += others * (integrals[k][high].by_mean - integrals[k][low].by_mean);
                slopes[k][1] += others * (integrals[k][high].by_variance - integrals[k][low].by_variance);
            }
        }
        slopes
            .into_iter()
            .map(|[by_mean, by_variance]| [total.ln(), by_mean / total, by_variance / total])
            .collect()
    }

    /// Adds the gradient through the models that have not yet predicted. A model needs the derivatives by its own
    /// prediction in the middle of its work, and those depend on all the predictions: so the calls nest.
    fn pull_back(
        &self,
        point: &[f64],
        known: &[Prediction],
        gradient: &RefCell<&mut [f64]>,
    ) -> Option<Vec<[f64; 3]>> {
        let Some((model, _)) = self.objectives.get(known.len()) else { return Some(self.slopes(known)) };
        let slopes = RefCell::new(None);
        let outer = |prediction: Prediction| {
            let found = self.pull_back(point, &[known, &[prediction]].concat(), gradient);
            let own = found.as_ref().map_or([0.0; 3], |found| found[known.len()]);
            slopes.replace(found);
            own
        };
        let mut part = vec![0.0; point.len()];
        model.differentiate(point, &mut part, &outer)?;
        gradient.borrow_mut().iter_mut().zip(part).for_each(|(sum, part)| *sum += part);
        slopes.into_inner()
    }
}

/// A box's volume, if its open sides ended a tenth of the front's range below the front.
fn nominal_volume(cells: &Cells, cell: &[(usize, usize)]) -> f64 {
    let side = |(&(low, high), knots): (&(usize, usize), &Vec<f64>)| {
        let range = knots[knots.len() - 1] - knots[1];
        (knots[high] - knots[low].max(knots[1] - 0.1 * range)) / range
    };
    cell.iter().zip(&cells.knots).map(side).product()
}

impl Utility for Hypervolume<'_> {
    fn scores(&self, points: &Points) -> Result<Vec<f64>> {
        let each =
            self.objectives.iter().map(|(model, _)| model.predict(points)).collect::<Result<Vec<_>>>()?;
        let score =
            |i: usize| self.value(&self.integrals(each.iter().map(|predictions| predictions[i]))).ln();
        Ok((0..points.len()).map(score).collect())
    }

    fn differentiate(&self, point: &[f64], gradient: &mut [f64]) -> Option<f64> {
        gradient.fill(0.0);
        Some(self.pull_back(point, &[], &RefCell::new(gradient))?[0][0])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Aim, Seed};
    use bo_core::hypervolume;
    use rand::RngExt;
    use rand_distr::StandardNormal;

    /// Its mean and its variance are two of the point's coordinates.
    struct Stated(usize);

    impl Posterior for Stated {
        fn predict(&self, points: &Points) -> Result<Vec<Prediction>> {
            Ok(points
                .iter()
                .map(|x| Prediction { mean: x[2 * self.0], variance: x[2 * self.0 + 1] })
                .collect())
        }

        fn differentiate(
            &self,
            x: &[f64],
            gradient: &mut [f64],
            outer: &dyn Fn(Prediction) -> [f64; 3],
        ) -> Option<f64> {
            let [value, by_mean, by_variance] =
                outer(Prediction { mean: x[2 * self.0], variance: x[2 * self.0 + 1] });
            gradient.fill(0.0);
            gradient[2 * self.0..][..2].copy_from_slice(&[by_mean, by_variance]);
            Some(value)
        }
    }

    static MODELS: [Stated; 4] = [Stated(0), Stated(1), Stated(2), Stated(3)];
    const AIMS: [Aim; 4] = [Aim::Match(0.4), Aim::Maximize, Aim::Minimize, Aim::Match(1.0)];
    const REFERENCE: [f64; 4] = [1.2; 4];

    /// A random front, and the utility under a warp that halves each value.
    fn example(count: usize) -> (Points, Hypervolume<'static>) {
        let mut rng = Seed::new(count as u64).rng();
        let front =
            Points::from_flat(count, (0..6 * count).map(|_| rng.random_range(0.2..1.0)).collect()).unwrap();
        let cells = Cells::new(&front, &REFERENCE[..count]);
        let axis = |k: usize| Axis::new(AIMS[k], &cells.knots[k], |value| value / 2.0, |_| 2.0);
        let objectives = (0..count).map(|k| (&MODELS[k] as &dyn Posterior, axis(k))).collect();
        (front, Hypervolume::new(objectives, &cells))
    }

    fn score(utility: &Hypervolume, point: &[f64]) -> f64 {
        utility.scores(&Points::from_rows(point.len(), [point]).unwrap()).unwrap()[0]
    }

    const NEAR: [f64; 8] = [0.35, 0.02, -0.2, 0.03, 0.25, 0.01, 0.3, 0.04];

    #[test]
    fn it_agrees_with_monte_carlo() {
        const DRAWS: usize = 30_000;
        for count in 1..=4 {
            let (front, utility) = example(count);
            let reference = &REFERENCE[..count];
            let before = hypervolume(&front, reference);
            let mut rng = Seed::new(0).rng();
            let mut gain = |_| {
                let mut value = |k: usize| {
                    2.0 * (NEAR[2 * k] + NEAR[2 * k + 1].sqrt() * rng.sample::<f64, _>(StandardNormal))
                };
                let mut grown = front.clone();
                grown.push(&(0..count).map(|k| AIMS[k].loss(value(k))).collect::<Vec<_>>());
                hypervolume(&grown, reference) - before
            };
            let sampled = (0..DRAWS).map(&mut gain).sum::<f64>() / DRAWS as f64;
            let units: f64 = utility.objectives.iter().map(|(_, axis)| axis.unit).product();
            let exact = units * score(&utility, &NEAR[..2 * count]).exp();
            assert!((sampled / exact - 1.0).abs() < 0.04, "{count}: {sampled} is not {exact}");
        }
    }

    #[test]
    fn gradients_match_finite_differences_even_far_from_the_front() {
        let far = [-3.0, 0.01, -4.0, 0.02, 2.0, 0.001, 3.0, 0.01];
        for (count, at) in (1..=4).flat_map(|count| [(count, NEAR), (count, far)]) {
            let (_, utility) = example(count);
            let at = &at[..2 * count];
            let mut gradient = at.to_vec();
            assert!((utility.differentiate(at, &mut gradient).unwrap() - score(&utility, at)).abs() < 1e-9);
            for (i, found) in gradient.into_iter().enumerate() {
                let step = 1e-4 * at[i].abs();
                let moved = |step: f64| score(&utility, &[&at[..i], &[at[i] + step], &at[i + 1..]].concat());
                let expected = (moved(step) - moved(-step)) / (2.0 * step);
                assert!(
                    found != 0.0 && (found / expected - 1.0).abs() < 1e-3,
                    "{count} {i}: {found} is not {expected}"
                );
            }
        }
    }
}
