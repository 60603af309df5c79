//! Which results a figure's axis holds.

use super::Analysis;
use bo_core::{Aim, Goal};

/// The part of an axis of results that is drawn, so that one outlier does not flatten the others.
#[derive(Clone, Copy)]
pub(super) struct Window {
    pub low: f64,
    pub high: f64,
}

impl Window {
    pub fn of(values: impl IntoIterator<Item = f64>) -> Self {
        let all = Self { low: f64::MAX, high: f64::MIN };
        values
            .into_iter()
            .fold(all, |window, value| Self { low: window.low.min(value), high: window.high.max(value) })
    }

    pub fn holds(self, value: f64) -> bool {
        (self.low..=self.high).contains(&value)
    }

    pub fn clamp(self, value: f64) -> f64 {
        value.clamp(self.low, self.high)
    }

    /// Wider at each end by this share of its width.
    pub fn widened(self, share: f64) -> Self {
        let width = if self.low < self.high { self.high - self.low } else { self.low.abs().max(1.0) };
        let margin = share * width.min(f64::MAX);
        Self { low: (self.low - margin).max(f64::MIN), high: (self.high + margin).min(f64::MAX) }
    }

    pub fn worst(self, goal: Goal) -> f64 {
        if goal == Goal::Maximize { self.low } else { self.high }
    }
}

impl Analysis {
    /// The lines and results of an output, in the rows that are no suspects.
    pub(super) fn trusted(&self, index: usize) -> Vec<(usize, f64)> {
        let rows =
            self.lines.iter().zip(&self.history.trials).filter(|(line, _)| !self.is_suspect(**line, index));
        rows.filter_map(|(&line, trial)| Some((line, trial.outcome.get(index)?))).collect()
    }

    /// It holds an output's trusted results, except bad ones that lie far beyond nine tenths of them.
    pub(super) fn window(&self, index: usize) -> Window {
        const FAR: f64 = 3.0;
        let output = &self.outputs()[index];
        let limit = output.at_most.or(output.at_least).unwrap_or_default();
        let aim = output.aim.unwrap_or(Aim::Match(limit));
        let mut values: Vec<f64> = self.trusted(index).into_iter().map(|(_, value)| value).collect();
        values.sort_by(|a, b| aim.loss(*a).total_cmp(&aim.loss(*b)));
        let bulk = Window::of(values.iter().copied().take((9 * values.len() / 10).max(1)));
        let is_near = |value: &f64| bulk.low == bulk.high || bulk.widened(FAR).holds(*value);
        Window::of(values.into_iter().filter(is_near))
    }

    /// The direction in which an output gets better, as far as it has one.
    pub(super) fn goal(&self, index: usize) -> Goal {
        self.outputs()[index].aim.and_then(Aim::goal).unwrap_or_default()
    }
}
