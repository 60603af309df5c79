use super::summary::{Metric, Scores};
use crate::stats::{Bootstrap, Interval, holm, sign_flip_test};
use crate::{Plan, Result};

/// The chance, at most, that any difference by one metric is called real when it is not.
pub(super) const ERROR_RATE: f64 = 0.05;

/// Two arms, compared on the instances on which both finished.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Comparison {
    /// The problem's position. `None` stands for all problems together, which are compared by rank.
    pub problem: Option<usize>,
    /// What is compared or ranked.
    pub metric: Metric,
    /// The two arms' positions.
    pub arms: [usize; 2],
    /// The number of pairs of runs.
    pub pairs: usize,
    /// The mean of the first arm's score minus the second's. Its 95% interval stands alone.
    pub difference: Interval,
    /// The sign-flip test's p-value, with Holm's adjustment over all of the study's comparisons by this metric.
    pub adjusted_p: f64,
}

impl Comparison {
    /// The better arm and the worse one, if the two can be told apart.
    pub fn order(&self) -> Option<[usize; 2]> {
        let [a, b] = self.arms;
        (self.adjusted_p <= ERROR_RATE).then_some(if self.difference.value < 0.0 { [a, b] } else { [b, a] })
    }
}

/// Paired differences, for each of one or more problems.
pub(super) struct Differences(Vec<Vec<f64>>);

impl Differences {
    pub fn of_scores(a: &Scores, b: &Scores, metric: Metric) -> Self {
        let both = a.iter().zip(b).filter_map(|(a, b)| a.zip(*b));
        Self(vec![both.map(|(a, b)| a[metric as usize] - b[metric as usize]).collect()])
    }

    pub fn of_ranks(a: &[Vec<f64>], b: &[Vec<f64>]) -> Self {
        Self(a.iter().zip(b).map(|(a, b)| a.iter().zip(b).map(|(a, b)| a - b).collect()).collect())
    }

    /// The comparison, with its p-value not yet adjusted, unless there is no pair.
    pub fn compare(
        &self,
        problem: Option<usize>,
        metric: Metric,
        arms: [usize; 2],
        plan: &Plan,
    ) -> Result<Option<Comparison>> {
        let (all, seed) = (self.0.concat(), plan.seed.derive("comparison"));
        if all.is_empty() {
            return Ok(None);
        }
        let (difference, adjusted_p) = (Bootstrap::new(seed).pooled(&self.0)?, sign_flip_test(&all, seed)?);
        Ok(Some(Comparison { problem, metric, arms, pairs: all.len(), difference, adjusted_p }))
    }
}

pub(super) fn adjust(comparisons: &mut [Comparison]) {
    for metric in Metric::ALL {
        let family: Vec<&mut Comparison> = comparisons.iter_mut().filter(|c| c.metric == metric).collect();
        let adjusted = holm(&family.iter().map(|comparison| comparison.adjusted_p).collect::<Vec<_>>());
        family.into_iter().zip(adjusted).for_each(|(comparison, p)| comparison.adjusted_p = p);
    }
}
