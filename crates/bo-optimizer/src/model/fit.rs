//! The one fit of a history, behind the search, the report and predictions.

use super::density::{Density, Mode};
use super::noise::Noise;
use super::observations::Observations;
use super::priors::Prior;
use super::settings::Settings;
use super::success::Success;
use super::{accounts, extent, strays};
use crate::{Error, History, Outcome, Result, Space};

/// The most settings to which hyper-parameters are fitted. It bounds the time of a step.
const FITTED_SETTINGS: usize = 250;
/// The same for an analysis.
const REFITTED_SETTINGS: usize = 1000;

#[derive(Debug, Clone)]
pub(crate) struct Fit {
    /// The results that it trusts.
    pub observations: Observations,
    /// The trials whose results it does not.
    pub strays: Vec<usize>,
    pub noise: Noise,
    /// `None` while the results are too few, or all the same.
    pub mode: Option<Mode>,
    /// `None` unless some trials failed and some did not.
    pub success: Option<Success>,
}

impl Fit {
    /// `history` is in the unit cube, with losses.
    pub fn new(space: &Space, history: &History) -> Result<Self> {
        let trials = extent::relevant_trials(space, history);
        let all = Observations::new(space, history, trials.iter().copied());
        let mut fit =
            Self { observations: all, strays: Vec::new(), noise: Noise::Unknown, mode: None, success: None };
        if fit.observations.can_be_modelled() {
            let all = &fit.observations;
            let (mode, strays) = strays::set_aside(space.features(), |strays| {
                let observations = all.without(strays);
                let noise = Noise::of(&Settings::merged(observations.clone()));
                global_mode(space, observations, noise)
            })?;
            fit.observations = all.without(&strays);
            fit.noise = Noise::of(&Settings::merged(fit.observations.clone()));
            fit.strays = strays;
            fit.mode = Some(mode);
        }
        // A stray value that recurs is the user's way to write a failure.
        let outcome = |trial: usize| &history.trials[trial].outcome;
        let is_code = |&trial: &usize| {
            fit.strays.iter().any(|&other| other != trial && outcome(other) == outcome(trial))
        };
        let failures = trials.into_iter().filter(|&trial| *outcome(trial) == Outcome::Failed);
        let failures: Vec<usize> = failures.chain(fit.strays.iter().copied().filter(is_code)).collect();
        fit.success = Success::fit(space, history, &fit.observations, &failures)?;
        Ok(fit)
    }

    /// For an analysis, which has more time than a step: the modes under each prior that is still open, fitted
    /// to more of the results, and with strays sought among all of them.
    pub(super) fn widened(mut self, space: &Space, history: &History) -> Result<(Self, Vec<Mode>)> {
        if self.observations.len() == 0 {
            return Err(Error::NoResults);
        }
        let mode =
            self.mode.take().map_or_else(|| global_mode(space, self.observations.clone(), self.noise), Ok)?;
        let is_whole = mode.density.settings.groups.len() < FITTED_SETTINGS;
        let mut modes = accounts::modes(mode, self.noise)?;
        if !is_whole {
            let mut trials = [&self.observations.trials[..], &self.strays].concat();
            trials.sort_unstable();
            let all = Observations::new(space, history, trials);
            let strays = strays::among_unseen(&modes[0], space, history, &all)?;
            let settings = settings(space, all.without(&strays), self.noise, REFITTED_SETTINGS);
            let refitted = |mode: &Mode| mode.refitted(settings.clone());
            modes = accounts::contenders(modes).iter().map(refitted).collect::<Result<_>>()?;
            // The better fit clears those that the first one suspected wrongly.
            self.strays = strays::among_unseen(&modes[modes.len() - 1], space, history, &all)?;
            self.observations = all.without(&self.strays);
        }
        self.strays.sort_unstable();
        Ok((self, modes))
    }
}

/// The mode of a model of the whole space.
pub(super) fn global_mode(space: &Space, observations: Observations, noise: Noise) -> Result<Mode> {
    let frame = extent::frame(space, &observations.features);
    let settings = settings(space, observations, noise, FITTED_SETTINGS);
    Density::new(settings, space.features(), &frame, &Prior::global(noise)).mode()
}

/// At most `limit` settings for a model of the whole space.
pub(super) fn settings(space: &Space, observations: Observations, noise: Noise, limit: usize) -> Settings {
    let features = space.features();
    // With noise, results that agree by chance count as much as any others.
    let observations =
        if noise == Noise::Present { observations } else { observations.without_crowds(features) };
    Settings::merged(observations).thinned(features, limit)
}
