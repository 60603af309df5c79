//! Which trials to use: those that very probably meet the limits, and that no other such trial beats.

use super::{Model, OutputModel, Settings};
use crate::order::sorted_by;
use crate::{Aim, Points, Result};
use bo_core::non_dominated;

/// How many trials are ranked, with one objective.
const RANKED: usize = 10;

impl Model {
    /// A trial or a point is recommended only if its chance of truly meeting every limit is at least this.
    pub const SURE: f64 = 0.95;

    /// The places in the history of the trials to use, each at another setting.
    ///
    /// They were measured within every limit, are [sure](Self::SURE) to be so without noise too, and keep to the bounds
    /// and constraints if any such trial does. With one objective they are the best ten, best first. With several
    /// they are the front of the predicted results, in order of the first objective. There may be none.
    pub fn best_trials(&self) -> &[usize] {
        &self.best_trials
    }

    /// The first of the [`best_trials`](Self::best_trials) or, if there is none, of the
    /// [`nearest_trials`](Self::nearest_trials).
    pub fn best_trial(&self) -> usize {
        self.best_trials.first().copied().unwrap_or_else(|| self.nearest_trials()[0])
    }

    /// The trials with a trusted result, by how nearly they meet the limits: the acceptable ones by their chance, and
    /// then the others by how far they miss.
    pub fn nearest_trials(&self) -> Vec<usize> {
        let nearest = self.outputs.nearest(&self.history);
        let is_acceptable = |trial: usize| self.outputs.is_acceptable(&self.history.trials[trial].outcome);
        let doubt = |trial: usize| match self.is_stray(trial) {
            true => 2.0,
            false if is_acceptable(trial) => -self.trial_chances[trial],
            false => 1.0,
        };
        sorted_by(nearest, doubt)
    }

    /// Whether any output's model leaves this trial's result out.
    pub fn is_stray(&self, trial: usize) -> bool {
        self.models.iter().flatten().any(|model| model.strays().binary_search(&trial).is_ok())
    }

    /// For each trial that was measured within every limit, the chance that it truly meets them. Others have 0.
    pub(super) fn chances_of_trials(&self) -> Result<Vec<f64>> {
        let is_acceptable = |&trial: &usize| self.outputs.is_acceptable(&self.history.trials[trial].outcome);
        let acceptable: Vec<usize> = (0..self.history.len()).filter(is_acceptable).collect();
        let mut chances = vec![0.0; self.history.len()];
        for (&trial, chance) in acceptable.iter().zip(self.chances_of_limits(&self.points(&acceptable)?)?) {
            chances[trial] = chance;
        }
        Ok(chances)
    }

    pub(super) fn rank(&self) -> Result<Vec<usize>> {
        let candidates = self.candidates();
        let objectives = self.outputs.objectives().map(|(i, aim)| Some((self.output(i)?, i, aim)));
        let Some(objectives) = objectives.collect::<Option<Vec<_>>>() else { return Ok(Vec::new()) };
        if let [(model, index, aim)] = objectives[..] {
            // A rough order saves the work of a full prediction for every trial.
            let rough = self.rough_losses(model, index, aim, &candidates)?;
            let leaders = sorted_by(0..candidates.len(), |i| rough[i]).into_iter().take(RANKED);
            let leaders: Vec<usize> = leaders.map(|i| candidates[i]).collect();
            let beliefs = model.predict(&self.points(&leaders)?)?;
            let order = sorted_by(0..leaders.len(), |i| beliefs[i].loss(aim));
            return Ok(order.into_iter().map(|i| leaders[i]).collect());
        }
        let columns =
            objectives.iter().map(|&(model, index, aim)| self.rough_losses(model, index, aim, &candidates));
        let columns = columns.collect::<Result<Vec<_>>>()?;
        let row = |i: usize| columns.iter().map(|column| column[i]).collect::<Vec<_>>();
        let front = non_dominated(&Points::from_rows(columns.len(), (0..candidates.len()).map(row))?);
        Ok(sorted_by(front, |i| columns[0][i]).into_iter().map(|i| candidates[i]).collect())
    }

    /// One trial for each setting that may be recommended: the one that measured best.
    fn candidates(&self) -> Vec<usize> {
        let trials = &self.history.trials;
        let observations = &self.objective().observations;
        let is_sound = |&i: &usize| {
            let trial = observations.trials[i];
            self.trial_chances[trial] >= Self::SURE
                && !self.is_stray(trial)
                && self.outputs.objectives().all(|(output, _)| trials[trial].outcome.get(output).is_some())
        };
        let sound: Vec<usize> = (0..observations.len()).filter(is_sound).collect();
        let is_inside = |&i: &usize| self.space.admits(&trials[observations.trials[i]].point);
        let inside: Vec<usize> = sound.iter().copied().filter(is_inside).collect();
        let settings =
            Settings::merged(observations.select(if inside.is_empty() { &sound } else { &inside }));
        let (output, aim) = self.outputs.first_objective();
        let loss =
            |trial: usize| trials[trial].outcome.get(output).map_or(f64::INFINITY, |value| aim.loss(value));
        let best_of =
            |group: &Vec<usize>| sorted_by(group.iter().map(|&i| settings.observations.trials[i]), loss)[0];
        settings.groups.iter().map(best_of).collect()
    }

    fn rough_losses(
        &self,
        model: &OutputModel,
        index: usize,
        aim: Aim,
        trials: &[usize],
    ) -> Result<Vec<f64>> {
        // Without noise, the results themselves rank close trials better than the model does.
        let values = match model.is_exact() {
            true => {
                trials.iter().filter_map(|&trial| self.history.trials[trial].outcome.get(index)).collect()
            }
            false => model.rough_values(&self.points(trials)?)?,
        };
        Ok(values.into_iter().map(|value: f64| aim.loss(value)).collect())
    }

    fn points(&self, trials: &[usize]) -> Result<Points> {
        Ok(Points::from_rows(
            self.space.dim(),
            trials.iter().map(|&trial| &self.history.trials[trial].point),
        )?)
    }
}
