//! One number for each evaluation, whatever a problem measures, so that every study is analysed alike.

use bo_core::{Goal, Objective, Outcome, Outputs, Points, hypervolume};

pub(crate) struct Scorer {
    outputs: Outputs,
    /// The loss of each objective at the problem's [reference point](Objective::reference), if it needs one.
    reference: Vec<f64>,
    /// The losses of the acceptable evaluations so far, and their hypervolume.
    losses: Points,
    volume: f64,
}

impl Scorer {
    pub fn new(objective: &dyn Objective) -> Result<Self, String> {
        let outputs = objective.outputs();
        let count = outputs.objectives().count();
        let mut reference = Vec::new();
        if outputs.has_front() || outputs.has_limits() {
            let is_sound =
                |values: &Vec<f64>| values.len() == count && values.iter().all(|value| value.is_finite());
            let values = objective.reference().filter(is_sound).ok_or(
                "a problem with limits or several objectives needs a `reference`: each objective's worst value of use",
            )?;
            reference.extend(outputs.objectives().zip(values).map(|((_, aim), value)| aim.loss(value)));
        }
        Ok(Self { outputs, reference, losses: Points::new(count), volume: 0.0 })
    }

    /// The direction in which scores get better.
    pub fn goal(&self) -> Goal {
        let (_, aim) = self.outputs.first_objective();
        if self.outputs.has_front() { Goal::Maximize } else { aim.goal().unwrap_or(Goal::Minimize) }
    }

    /// The next evaluation's score, unless it has failed.
    pub fn score(&mut self, outcome: &Outcome) -> Option<f64> {
        if !outcome.is_measured() {
            return None;
        }
        let losses = self.outputs.objective_losses(outcome);
        if !self.outputs.has_front() {
            let loss = losses.iter().flatten().chain(&self.reference).copied().reduce(f64::min)?;
            return Some(self.goal().loss(loss));
        }
        let is_covered =
            |new: &[f64]| self.losses.iter().any(|old| old.iter().zip(new).all(|(old, new)| old <= new));
        if let Some(losses) = losses.filter(|losses| !is_covered(losses)) {
            self.losses.push(&losses);
            self.volume = hypervolume(&self.losses, &self.reference);
        }
        Some(self.volume)
    }
}
