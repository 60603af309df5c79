use bo_core::{Goal, Outcome, Outputs};
use serde::{Deserialize, Serialize};

/// What came of one arm on one instance of one problem.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Run {
    /// The number of its seed, from 0.
    pub seed: u64,
    /// The evaluations that it was allowed. It makes fewer if it fails, reaches the study's gap or has tried
    /// every point.
    pub budget: usize,
    /// The direction in which values get better.
    pub goal: Goal,
    /// The instance's best value, where that is known.
    pub optimum: Option<f64>,
    /// Each evaluation's value, or `None` where it failed.
    ///
    /// For a target it is the distance. With limits it is the problem's [reference](bo_core::Objective::reference)
    /// value unless it meets them and does better. With several objectives it is the hypervolume so far.
    pub values: Vec<Option<f64>>,
    /// What was measured, if that was more than one value to minimise or maximise.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub outputs: Option<Outputs>,
    /// In that case, each evaluation's outcome.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub outcomes: Vec<Outcome>,
    /// Each value [without its noise](bo_core::Objective::without_noise), up to the last that is known.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub noiseless: Vec<Option<f64>>,
    /// Where the best value was found, in the problem's units.
    pub best_point: Option<Vec<f64>>,
    /// Why the run as a whole failed.
    pub failure: Option<String>,
    /// Why the first of its failed evaluations failed.
    pub evaluation_failure: Option<String>,
    /// The processor's architecture and vector instructions, on which rounding depends.
    pub instruction_set: String,
    /// How long it took.
    pub seconds: f64,
}

impl Run {
    /// Whether its values are hypervolumes.
    pub fn has_front(&self) -> bool {
        self.outputs.as_ref().is_some_and(Outputs::has_front)
    }

    /// The best value so far after each evaluation, which is `None` until one has succeeded. Where noiseless
    /// values are known, it is that of the point that looked best.
    pub fn best_so_far(&self) -> impl Iterator<Item = Option<f64>> {
        let (mut least, mut best) = (f64::INFINITY, None);
        self.values.iter().zip(self.scores()).map(move |(value, score)| {
            if let Some(loss) = value.map(|value| self.goal.loss(value)).filter(|&loss| loss < least) {
                (least, best) = (loss, score);
            }
            best
        })
    }

    fn scores(&self) -> impl Iterator<Item = Option<f64>> {
        self.values.iter().enumerate().map(|(i, &value)| self.noiseless.get(i).copied().flatten().or(value))
    }

    /// The best value that it found.
    pub fn best(&self) -> Option<f64> {
        self.best_so_far().last().flatten()
    }

    /// The distance from the best value so far to the optimum, after each evaluation of the budget.
    ///
    /// A run that ended early keeps its last gap. Evaluations before the first success count as the run's
    /// worst value. Without an optimum or without any value there is no gap, and this is infinite.
    pub fn gaps(&self) -> Vec<f64> {
        let gap = |value: Option<f64>| match value.zip(self.optimum) {
            Some((value, optimum)) => self.goal.loss(value - optimum).max(0.0) + 0.0,
            None => f64::INFINITY,
        };
        let worst = self.scores().flatten().reduce(|a, b| if self.better(a, b) == a { b } else { a });
        let mut gaps: Vec<f64> = self.best_so_far().map(|best| gap(best.or(worst))).collect();
        gaps.resize(self.budget, gap(self.best()));
        gaps
    }

    /// The gap at the end of the budget.
    pub fn final_gap(&self) -> f64 {
        self.gaps().last().copied().unwrap_or(f64::INFINITY)
    }

    /// The cumulative optimality gap (COG): the sum of the gaps, leaving out the first `skip` evaluations.
    pub fn cumulative_gap(&self, skip: usize) -> f64 {
        self.gaps().iter().skip(skip).sum()
    }

    pub(crate) fn better(&self, a: f64, b: f64) -> f64 {
        if self.goal.loss(b) < self.goal.loss(a) { b } else { a }
    }
}

/// The architecture, and the widest vector instructions that the numerical code may choose at run time.
pub(crate) fn instruction_set() -> String {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    let vectors = match (is_x86_feature_detected!("avx2"), is_x86_feature_detected!("avx512f")) {
        (_, true) => "+avx512",
        (true, _) => "+avx2",
        _ => "",
    };
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    let vectors = "";
    format!("{}{vectors}", std::env::consts::ARCH)
}
