//! The one fit of a history, behind the search, the report and predictions.

use super::density::{Density, Mode};
use super::noise::Noise;
use super::observations::Observations;
use super::priors::{Prior, Shape};
use super::settings::Settings;
use super::strays::Jury;
use super::success::Success;
use super::{accounts, extent, suspects};
use crate::{Error, History, Outcome, Part, Result, Space};

/// The most settings to which hyper-parameters are fitted. It bounds the time of a step.
const FITTED_SETTINGS: usize = 250;
/// The same for an analysis.
const REFITTED_SETTINGS: usize = 1000;
/// Beyond so many, main effects are left to the interaction's kernel. Their own would double the time of a fit.
const FEW_SETTINGS: usize = 120;

#[derive(Debug, Clone)]
pub(crate) struct Fit {
    /// The results that it trusts.
    pub observations: Observations,
    /// The trials whose results it does not.
    pub strays: Vec<usize>,
    /// The trials whose results are only codes, such as 9999.
    codes: Vec<usize>,
    pub noise: Noise,
    shape: Shape,
    /// `None` while the results are too few, or all the same.
    pub mode: Option<Mode>,
    /// `None` unless some trials failed and some did not.
    pub success: Option<Success>,
}

impl Fit {
    /// `history` is in the unit cube, with losses.
    pub fn new(space: &Space, history: &History, shape: Shape) -> Result<Self> {
        let trials = extent::relevant_trials(space, history);
        let all = Observations::new(space, history, trials.iter().copied());
        let codes = suspects::codes(&all);
        let mut observations = all.without(&codes);
        let mut strays = Vec::new();
        let mut mode = None;
        let noise_of = |observations: &Observations| Noise::of(&Settings::merged(observations.clone()));
        if observations.can_be_modelled() {
            let fit = |observations: Observations| {
                let noise = noise_of(&observations);
                global_mode(space, observations, noise, shape)
            };
            let found = Jury { space, history }.set_aside(&observations, fit)?;
            (mode, strays) = (Some(found.0), found.1);
            observations = observations.without(&strays);
        }
        // A code is the user's way to write a failure.
        let failures = trials.into_iter().filter(|&trial| history.trials[trial].outcome == Outcome::Failed);
        let failures: Vec<usize> = failures.chain(codes.iter().copied()).collect();
        let success = Success::fit(space, history, &observations, &failures)?;
        Ok(Self { noise: noise_of(&observations), observations, strays, codes, shape, mode, success })
    }

    /// For an analysis, which has more time than a step: the modes under each prior that is still open, fitted
    /// to more of the results, and with strays sought among all of them. Codes then count as strays.
    pub(super) fn widened(mut self, space: &Space, history: &History) -> Result<(Self, Vec<Mode>)> {
        if self.observations.len() == 0 {
            return Err(Error::NoResults);
        }
        let mode = self
            .mode
            .take()
            .map_or_else(|| global_mode(space, self.observations.clone(), self.noise, self.shape), Ok)?;
        let is_whole = mode.density.settings.groups.len() < FITTED_SETTINGS;
        let mut modes = accounts::modes(mode, self.noise)?;
        if !is_whole {
            let jury = Jury { space, history };
            let mut trials = [&self.observations.trials[..], &self.strays].concat();
            trials.sort_unstable();
            let all = Observations::new(space, history, trials);
            let strays = jury.among_unseen(&modes[0], &all)?;
            let settings = settings(space, all.without(&strays), self.noise, REFITTED_SETTINGS);
            let refitted = |mode: &Mode| mode.refitted(settings.clone());
            modes = accounts::contenders(modes).iter().map(refitted).collect::<Result<_>>()?;
            // The better fit clears those that the first one suspected wrongly.
            self.strays = jury.among_unseen(&modes[modes.len() - 1], &all)?;
            self.observations = all.without(&self.strays);
        }
        self.strays.append(&mut self.codes);
        self.strays.sort_unstable();
        Ok((self, modes))
    }
}

/// The mode of a model of the whole space.
pub(super) fn global_mode(
    space: &Space,
    observations: Observations,
    noise: Noise,
    shape: Shape,
) -> Result<Mode> {
    let frame = extent::frame(space, &observations.features);
    let settings = settings(space, observations, noise, FITTED_SETTINGS);
    let parts = if settings.groups.len() > FEW_SETTINGS {
        shape.parts.without(Part::MainEffects)
    } else {
        shape.parts
    };
    let shape = Shape { parts, ..shape };
    Density::new(settings, space.features(), &frame, &Prior::global(noise).with_shape(shape)).mode()
}

/// At most `limit` settings for a model of the whole space.
pub(super) fn settings(space: &Space, observations: Observations, noise: Noise, limit: usize) -> Settings {
    let features = space.features();
    // With noise, results that agree by chance count as much as any others.
    let observations =
        if noise == Noise::Present { observations } else { observations.without_crowds(features) };
    Settings::merged(observations).thinned(space, limit)
}
