//! Measurements of two arms on the same instances, and what follows from them.

use crate::Result;
use bo_study::stats::{Bootstrap, Interval};

pub(super) fn bootstrap() -> Bootstrap {
    Bootstrap::new(0)
}

pub(super) fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    values.sum::<f64>() / count
}

/// For each case and each of two arms, one number per seed.
pub(super) struct Paired(pub Vec<[Vec<f64>; 2]>);

/// A statistic on each case, and over all of them.
#[derive(Debug, Clone)]
pub(super) struct Estimate {
    pub cases: Vec<Interval>,
    pub pooled: Interval,
}

impl Paired {
    /// Each arm's mean.
    pub fn means(&self) -> Result<[Estimate; 2]> {
        Ok([self.estimate(bootstrap(), |[a, _]| a)?, self.estimate(bootstrap(), |[_, b]| b)?])
    }

    /// The first arm's mean less the second's.
    pub fn difference(&self) -> Result<Estimate> {
        self.estimate(bootstrap(), |[a, b]| a - b)
    }

    /// By how many percent the first arm's mean exceeds the second's, with intervals that allow for this many
    /// comparisons. Cases pool by the geometric mean of their ratios: an arithmetic one would favour the second arm.
    pub fn percent(&self, comparisons: usize) -> Result<Estimate> {
        let logs = self.estimate(bootstrap().comparisons(comparisons), |[a, b]| (a / b).ln())?;
        let percent = |log: Interval| {
            let [value, low, high] = [log.value, log.low, log.high].map(|log| 100.0 * log.exp_m1());
            Interval { value, low, high }
        };
        Ok(Estimate { cases: logs.cases.into_iter().map(percent).collect(), pooled: percent(logs.pooled) })
    }

    /// This experiment's difference between the arms, paired with that of another on the same instances.
    pub fn against(&self, other: &Self) -> Self {
        let differences = |[a, b]: &[Vec<f64>; 2]| a.iter().zip(b).map(|(a, b)| a - b).collect();
        Self(self.0.iter().zip(&other.0).map(|(own, other)| [differences(own), differences(other)]).collect())
    }

    fn estimate(&self, bootstrap: Bootstrap, statistic: fn([f64; 2]) -> f64) -> Result<Estimate> {
        let cases = self.0.chunks(1).map(|case| bootstrap.pooled_with(case, statistic));
        Ok(Estimate {
            cases: cases.collect::<Result<_, _>>()?,
            pooled: bootstrap.pooled_with(&self.0, statistic)?,
        })
    }
}

impl Estimate {
    /// The cases' intervals, and then the pooled one.
    pub fn all(&self) -> Vec<Interval> {
        self.cases.iter().copied().chain([self.pooled]).collect()
    }
}

/// What an interval for a cost of the 5th percentile, less that of the 95th, says.
pub(super) fn winner(difference: Interval) -> &'static str {
    match difference {
        Interval { low, .. } if low > 0.0 => "the diverse design does better",
        Interval { high, .. } if high < 0.0 => "the less diverse design does better",
        _ => "the designs cannot be told apart",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn opposite_ratios_cancel() {
        let (small, large) = (vec![1.0, 3.0], vec![2.0, 6.0]);
        let percent = Paired(vec![[large.clone(), small.clone()], [small, large]]).percent(1).unwrap();
        for (found, expected) in percent.all().iter().zip([100.0, -50.0, 0.0]) {
            assert!((found.value - expected).abs() < 1e-9 && (found.low - expected).abs() < 1e-9, "{found}");
        }
    }

    #[test]
    fn pairing_finds_a_small_steady_difference_among_large_ones_between_instances() {
        let second: Vec<f64> = (0..20).map(|i| f64::from(i * 100)).collect();
        let verdict = |change: fn(usize) -> f64| {
            let first = second.iter().enumerate().map(|(i, cost)| cost + change(i)).collect();
            winner(Paired(vec![[first, second.clone()]]).difference().unwrap().pooled)
        };
        assert_eq!(verdict(|i| 1.0 + (i % 2) as f64), "the diverse design does better");
        assert_eq!(verdict(|i| -1.0 - (i % 2) as f64), "the less diverse design does better");
        assert_eq!(verdict(|i| 1.1 - 2.0 * (i % 2) as f64), "the designs cannot be told apart");
    }
}
