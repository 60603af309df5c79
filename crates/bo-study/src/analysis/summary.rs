use crate::stats::{Bootstrap, Curves, Interval};
use crate::{Result, Run};
use statrs::statistics::{Data, Median};

/// A run's score. Lower is better.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Metric {
    /// The gap at the end of the budget.
    FinalGap,
    /// The gap after half of the budget, rounded up.
    HalfwayGap,
    /// The sum of the gaps over the whole budget (COG).
    CumulativeGap,
}

impl Metric {
    /// Every metric.
    pub const ALL: [Self; 3] = [Self::FinalGap, Self::HalfwayGap, Self::CumulativeGap];

    /// Its name in a sentence.
    pub fn name(self) -> &'static str {
        match self {
            Self::FinalGap => "final gap",
            Self::HalfwayGap => "halfway gap",
            Self::CumulativeGap => "cumulative gap",
        }
    }

    fn of(self, gaps: &[f64]) -> f64 {
        match self {
            Self::FinalGap => gaps[gaps.len() - 1],
            Self::HalfwayGap => gaps[(gaps.len() - 1) / 2],
            Self::CumulativeGap => gaps.iter().sum(),
        }
    }
}

/// For each seed, every metric of the run, unless it failed.
pub(super) type Scores = Vec<Option<[f64; Metric::ALL.len()]>>;

/// One arm's results on one problem. Means are over the finished runs, and absent if there are none.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct ArmSummary {
    /// The runs that finished.
    pub finished: u64,
    /// The runs that failed.
    pub failed: u64,
    /// The failed evaluations within finished runs.
    pub failed_evaluations: u64,
    /// The finished runs that did better than the problem's stated optimum. Their gaps count as zero.
    pub beyond_optimum: u64,
    /// The mean gap after each evaluation.
    pub curve: Vec<Interval>,
    /// The mean best value.
    pub best: Option<Interval>,
    /// The median of the final gaps.
    pub median_final_gap: Option<f64>,
    means: Vec<Interval>,
}

impl ArmSummary {
    /// The mean of a metric.
    pub fn mean(&self, metric: Metric) -> Option<Interval> {
        self.means.get(metric as usize).copied()
    }
}

pub(super) fn summarize(
    runs: impl Iterator<Item = Result<Run>>,
    stand_in_optimum: Option<f64>,
    bootstrap: &Bootstrap,
) -> Result<(ArmSummary, Scores)> {
    let (mut summary, mut scores) = (ArmSummary::default(), Scores::new());
    let (mut curves, mut bests) = (Curves::default(), Vec::new());
    for run in runs {
        let mut run = run?;
        if run.failure.is_some() {
            summary.failed += 1;
            scores.push(None);
            continue;
        }
        summary.finished += 1;
        summary.failed_evaluations += run.values.iter().filter(|value| value.is_none()).count() as u64;
        let beyond =
            run.best().zip(run.optimum).is_some_and(|(best, optimum)| run.goal.loss(best - optimum) < 0.0);
        summary.beyond_optimum += u64::from(beyond);
        run.optimum = run.optimum.or(stand_in_optimum);
        let gaps = run.gaps();
        scores.push(Some(Metric::ALL.map(|metric| metric.of(&gaps))));
        curves.push(&gaps);
        bests.extend(run.best());
    }
    if summary.finished > 0 {
        let column = |metric| scores.iter().flatten().map(|run| run[metric as usize]).collect::<Vec<f64>>();
        summary.means =
            Metric::ALL.map(|metric| bootstrap.mean(&column(metric))).into_iter().collect::<Result<_>>()?;
        summary.median_final_gap = Some(Data::new(column(Metric::FinalGap)).median());
        summary.curve = bootstrap.curve(&curves)?;
        for gap in summary.means.iter_mut().chain(&mut summary.curve) {
            *gap = gap.within(0.0, f64::INFINITY);
        }
        summary.best = Some(bootstrap.mean(&bests)?);
    }
    Ok((summary, scores))
}
