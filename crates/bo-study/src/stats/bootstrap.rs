use super::Curves;
use crate::{Error, Result};
use bo_core::{Rng, Seed};
use rand::RngExt;
use serde::{Deserialize, Serialize};
use statrs::distribution::{ContinuousCDF, Normal, StudentsT};
use statrs::statistics::Statistics;
use std::fmt;

/// An estimate and its confidence interval. A single run gives no interval, so its ends are infinite.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Interval {
    /// The estimate.
    pub value: f64,
    /// The interval's lower end.
    pub low: f64,
    /// The interval's upper end.
    pub high: f64,
}

impl Interval {
    /// Cuts the ends to the values that the quantity can take. No interval stays no interval.
    #[must_use]
    pub fn within(self, least: f64, most: f64) -> Self {
        if self.low.is_finite() {
            Self { low: self.low.max(least), high: self.high.min(most), ..self }
        } else {
            self
        }
    }

    /// Whether the whole interval lies on one side of zero.
    pub fn excludes_zero(&self) -> bool {
        self.low > 0.0 || self.high < 0.0
    }
}

impl fmt::Display for Interval {
    /// Writes `value [low, high]`, with the formatter's precision or else two decimals.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits = f.precision().unwrap_or(2);
        write!(f, "{:.digits$} [{:.digits$}, {:.digits$}]", self.value, self.low, self.high)
    }
}

/// Seeded 95% bootstrap intervals.
///
/// Plain percentile intervals are too narrow for the few seeds that studies often have. These are
/// *expanded* percentile intervals: for n runs, each tail holds Φ(-t √(n / (n - 1))) of the resamples,
/// where t is Student's quantile with n - 1 degrees of freedom. With five runs or fewer that tail is
/// beyond the resamples, and the interval is at least as wide as Student's.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Bootstrap {
    seed: Seed,
    comparisons: usize,
}

impl Bootstrap {
    /// Intervals whose resamples are drawn from `seed`.
    pub fn new(seed: impl Into<Seed>) -> Self {
        Self { seed: seed.into(), comparisons: 1 }
    }

    /// Widens the intervals so that `count` of them hold together with 95% confidence (Bonferroni).
    #[must_use]
    pub fn comparisons(self, count: usize) -> Self {
        Self { comparisons: count, ..self }
    }

    /// The mean of a sample.
    pub fn mean(&self, values: &[f64]) -> Result<Interval> {
        self.pooled(&[values])
    }

    /// The mean of `a - b`, where `a[i]` and `b[i]` come from the same instance.
    pub fn difference(&self, a: &[f64], b: &[f64]) -> Result<Interval> {
        self.pooled_with(&[[a, b]], |[a, b]| a - b)
    }

    /// 100 (mean a - mean b) / mean b, where `a[i]` and `b[i]` come from the same instance.
    pub fn percent_difference(&self, a: &[f64], b: &[f64]) -> Result<Interval> {
        self.pooled_with(&[[a, b]], |[a, b]| if a == b { 0.0 } else { 100.0 * (a - b) / b })
    }

    /// The mean over problems of each problem's mean. Runs are resampled within their problem, so the
    /// interval speaks of these problems, not of others like them.
    pub fn pooled(&self, problems: &[impl AsRef<[f64]>]) -> Result<Interval> {
        let columns: Vec<[&[f64]; 1]> = problems.iter().map(|values| [values.as_ref()]).collect();
        self.pooled_with(&columns, |[mean]| mean)
    }

    /// The mean over problems of any function of the means of `N` paired samples.
    pub fn pooled_with<const N: usize>(
        &self,
        problems: &[[impl AsRef<[f64]>; N]],
        statistic: impl Fn([f64; N]) -> f64,
    ) -> Result<Interval> {
        Error::unless(!problems.is_empty(), || "a statistic needs at least one problem".into())?;
        let (mut value, mut resampled, mut runs) = (0.0, vec![0.0; self.resamples()], 0);
        let (mut rng, mut means, count) = (self.seed.rng(), [0.0; N], problems.len() as f64);
        for columns in problems {
            let sample = Curves::from_columns(columns)?;
            sample.check()?;
            runs += sample.batch_count();
            sample.mean_into(0..sample.batch_count(), 0, &mut means);
            value += statistic(means) / count;
            for total in &mut resampled {
                sample.mean_into(resample(&sample, &mut rng), 0, &mut means);
                *total += statistic(means) / count;
            }
        }
        let defined = !value.is_nan() && !resampled.iter().any(|value| value.is_nan());
        Error::unless(defined, || "the statistic is not a number for these values".into())?;
        Ok(interval(value, &mut resampled, self.reach(runs, problems.len())))
    }

    /// The mean curve, with an interval at each position.
    pub fn curve(&self, curves: &Curves) -> Result<Vec<Interval>> {
        // Long curves are resampled a piece at a time, with the same draws, to bound the memory.
        const PIECE: usize = 128;
        curves.check()?;
        let (curves, places) = &curves.without_plateaus();
        let reach = self.reach(curves.batch_count(), 1);
        let mut intervals = Vec::with_capacity(curves.width());
        for start in (0..curves.width()).step_by(PIECE) {
            let (width, mut rng) = (PIECE.min(curves.width() - start), self.seed.rng());
            let (mut mean, mut resampled) = (vec![0.0; width], vec![0.0; width * self.resamples()]);
            curves.mean_into(0..curves.batch_count(), start, &mut mean);
            for row in resampled.chunks_exact_mut(width) {
                curves.mean_into(resample(curves, &mut rng), start, row);
            }
            for (i, value) in mean.into_iter().enumerate() {
                let mut column: Vec<f64> = resampled[i..].iter().step_by(width).copied().collect();
                intervals.push(interval(value, &mut column, reach));
            }
        }
        Ok(places.iter().map(|&place| intervals[place]).collect())
    }

    /// Thinner tails need more resamples.
    fn resamples(&self) -> usize {
        2000 * self.comparisons.clamp(1, 20)
    }

    /// How many standard deviations each end lies out, unless the runs are too few to show any spread.
    fn reach(&self, runs: usize, problems: usize) -> Option<f64> {
        let freedom = (runs - problems) as f64;
        let t = StudentsT::new(0.0, 1.0, freedom).ok()?.inverse_cdf(0.025 / self.comparisons.max(1) as f64);
        Some(-t * (runs as f64 / freedom).sqrt())
    }
}

fn resample(curves: &Curves, rng: &mut Rng) -> impl Iterator<Item = usize> {
    let count = curves.batch_count() as u32;
    (0..count).map(move |_| rng.random_range(0..count) as usize)
}

fn interval(value: f64, resampled: &mut [f64], reach: Option<f64>) -> Interval {
    let Some(reach) = reach else { return Interval { value, low: f64::NEG_INFINITY, high: f64::INFINITY } };
    let beyond = (Normal::standard().cdf(-reach) * resampled.len() as f64) as usize;
    let least_width = if beyond < 2 { reach * resampled.iter().std_dev() } else { 0.0 };
    let last = resampled.len() - 1;
    let mut ranked = |rank| *resampled.select_nth_unstable_by(rank, f64::total_cmp).1;
    let (low, high) =
        (f64::min(ranked(beyond), value - least_width), f64::max(ranked(last - beyond), value + least_width));
    Interval { value, low: low.min(value), high: high.max(value) }
}
