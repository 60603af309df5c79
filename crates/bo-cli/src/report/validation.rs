use crate::Belief;
use bo_core::History;
use bo_optimizer::OutputModel;

/// Each result beside what the results at other settings predict for it.
#[derive(Debug, Clone, PartialEq)]
pub struct Validation {
    /// Measured results and their predictions.
    pub pairs: Vec<(f64, Belief)>,
}

impl Validation {
    /// A model that explains less than this predicts poorly.
    pub const POOR: f64 = 0.4;
    /// One that explains at least this predicts well.
    pub const GOOD: f64 = 0.8;

    pub(crate) fn new(model: &OutputModel, history: &History, index: usize) -> Self {
        let pair =
            |(trial, belief): (usize, Belief)| Some((history.trials[trial].outcome.get(index)?, belief));
        Self { pairs: model.leave_one_out().into_iter().filter_map(pair).collect() }
    }

    /// The share of the results' variance that is predicted. It is negative where their mean would do better.
    pub fn explained(&self) -> f64 {
        let mean: f64 = self.pairs.iter().map(|(y, _)| y / self.pairs.len() as f64).sum();
        // Unlike a sum of squares, this holds for results of any size.
        let root_mean_square = |errors: &mut dyn Iterator<Item = f64>| {
            errors.map(|error| error / self.pairs.len() as f64).fold(0.0, f64::hypot)
        };
        let spread = root_mean_square(&mut self.pairs.iter().map(|(y, _)| y / 2.0 - mean / 2.0));
        let error =
            root_mean_square(&mut self.pairs.iter().map(|(y, predicted)| y / 2.0 - predicted.mean / 2.0));
        if spread > 0.0 { (1.0 - (error / spread).powi(2)).max(f64::MIN) } else { 0.0 }
    }

    /// How many results lie within their 95% intervals.
    pub fn covered(&self) -> usize {
        self.pairs.iter().filter(|(y, predicted)| predicted.holds(*y)).count()
    }
}
