//! The one model of a run's results. The default strategy searches its mode, and [`Model`] draws from it.

// The data.
mod extent;
mod noise;
mod observations;
mod response;
mod settings;
mod strays;
mod suspects;

// The model, and its fit.
mod classifier;
mod density;
mod fit;
mod laplace;
mod lengths;
mod main_effects;
mod metric;
mod priors;
mod residuals;
mod success;
mod warp;
mod warped_gp;

// What it says.
mod accounts;
mod belief;
mod effects;
mod ensemble;
mod optimum;
mod output_model;
mod ranking;
mod sampling;

pub(crate) use accounts::evident_noise;
pub use belief::Belief;
pub(crate) use density::{Density, Mode};
pub use effects::Effect;
pub(crate) use fit::Fit;
pub(crate) use metric::{Layout, compose};
pub(crate) use noise::Noise;
pub(crate) use observations::Observations;
pub(crate) use priors::{Prior, Shape, Trend};
pub(crate) use response::Response;
pub(crate) use settings::Settings;
pub(crate) use success::Success;
pub(crate) use warped_gp::WarpedGp;

pub use output_model::OutputModel;

use crate::{Aim, Error, Goal, History, Outputs, Points, Result, Seed, Space};
use output_model::NO_NOISE;
use rayon::prelude::*;

/// What a run's results say, in the user's units. See [`Optimizer::model`](crate::Optimizer::model).
///
/// It is the model that the [default strategy](crate::Auto) searches. Each output has [its own part](Self::output),
/// and the methods that name no output are about the first objective.
#[derive(Debug, Clone)]
pub struct Model {
    space: Space,
    outputs: Outputs,
    history: History,
    seed: Seed,
    /// One for each output that has a result, as the first objective has.
    models: Vec<Option<OutputModel>>,
    success: Option<Success>,
    trial_chances: Vec<f64>,
    best_trials: Vec<usize>,
}

impl Model {
    /// The most different settings that a model uses. Of more, it chooses without looking at their results.
    pub const MAX_RESULTS: usize = 2000;

    /// `losses` holds the trials of `history` as a strategy sees them.
    pub(crate) fn fit(
        space: &Space,
        outputs: &Outputs,
        history: &History,
        losses: &History,
        seed: Seed,
    ) -> Result<Self> {
        let (first, _) = outputs.first_objective();
        let of_losses = outputs.for_losses();
        let fit = |index: usize| {
            let response = Response::new(losses, &of_losses, index);
            let is_negated = outputs.as_slice()[index].aim == Some(Aim::Maximize);
            let orientation = if is_negated == response.is_negated { Goal::Minimize } else { Goal::Maximize };
            match OutputModel::fit(space, history, &response, orientation, seed) {
                Err(Error::NoResults) if index != first => Ok((None, None)),
                fitted => fitted.map(|(model, success)| (Some(model), success)),
            }
        };
        let fitted = (0..outputs.as_slice().len()).into_par_iter().map(fit).collect::<Result<Vec<_>>>()?;
        let (models, mut successes): (Vec<_>, Vec<_>) = fitted.into_iter().unzip();
        let mut model = Self {
            space: space.clone(),
            outputs: outputs.clone(),
            history: history.clone(),
            seed,
            models,
            success: successes.swap_remove(first),
            trial_chances: Vec::new(),
            best_trials: Vec::new(),
        };
        model.trial_chances = model.chances_of_trials()?;
        model.best_trials = model.rank()?;
        Ok(model)
    }

    /// The model of the output at `index`, unless no trial has measured it.
    pub fn output(&self, index: usize) -> Option<&OutputModel> {
        self.models.get(index)?.as_ref()
    }

    /// The model of the first objective.
    pub fn objective(&self) -> &OutputModel {
        self.output(self.outputs.first_objective().0).expect("a model has results of its first objective")
    }

    /// See [`OutputModel::predict`].
    pub fn predict(&self, points: &Points) -> Result<Vec<Belief>> {
        self.objective().predict(points)
    }

    /// See [`OutputModel::effects`].
    pub fn effects(&self, centre: &[f64]) -> Result<Vec<Effect>> {
        self.objective().effects(centre)
    }

    /// See [`OutputModel::noise`].
    pub fn noise(&self) -> f64 {
        self.objective().noise()
    }

    /// See [`OutputModel::leave_one_out`].
    pub fn leave_one_out(&self) -> Vec<(usize, Belief)> {
        self.objective().leave_one_out()
    }

    /// The chance at each point that every output, without its noise, meets its limits. It is 0 while one of them has
    /// never been measured.
    pub fn chances_of_limits(&self, points: &Points) -> Result<Vec<f64>> {
        let mut chances = vec![1.0; points.len()];
        for (model, output) in
            self.models.iter().zip(self.outputs.as_slice()).filter(|(_, output)| output.has_limit())
        {
            let Some(model) = model else { return Ok(vec![0.0; points.len()]) };
            chances.iter_mut().zip(model.chances_within(points, output)?).for_each(|(all, own)| *all *= own);
        }
        Ok(chances)
    }

    /// The chance that a trial at each point gives a result, or `None` if no trial has failed.
    pub fn chances_of_success(&self, points: &Points) -> Result<Option<Vec<f64>>> {
        self.success.as_ref().map(|success| success.chances(&self.objective().encode(points)?)).transpose()
    }
}
