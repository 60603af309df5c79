//! A model, the region in which it is trusted, and the searches of that region.

use super::knowledge;
use super::progress::Progress;
use super::search::{self, is_fine};
use crate::maximizer::Region;
use crate::model::{Mode, WarpedGp};
use crate::order::sorted_by;
use crate::surrogate::allow_for;
use crate::utility::{CandidateDensity, Scored, Sum, Utility};
use crate::{Context, Points, Result, Search};

/// An improvement counts only beyond this margin. Otherwise the search would keep measuring the best point, where
/// small gains are always likely. It is lower for slight noise, which is more often fine structure worth following.
fn noise_margin(noise: f64) -> f64 {
    noise * (0.7 + 6.0 * noise).min(1.7)
}

/// The last steps of a budget ask for less instead, so that the predicted optimum is among the points tried.
const CLOSING_STEPS: usize = 3;

#[derive(Debug, Clone)]
pub(super) struct TrustRegion {
    pub model: WarpedGp,
    pub bounds: Region,
    /// The feasible tried point of least mean.
    pub incumbent: Vec<f64>,
    /// The model's mean at the incumbent.
    best: f64,
    pub density: Option<CandidateDensity>,
}

impl TrustRegion {
    pub fn new(context: &Context, mode: &Mode, bounds: Region) -> Result<Self> {
        let settings = &mode.density.settings;
        let point =
            |group: &Vec<usize>| &context.history.trials[settings.observations.trials[group[0]]].point;
        let mut points = Points::from_rows(context.space.dim(), settings.groups.iter().map(point))?;
        let feasible = points.select((0..points.len()).filter(|&i| context.could_suggest(&points[i])));
        // Until a trial is feasible, the one to beat is predicted, beside a trial that is not.
        if !feasible.is_empty() {
            points = feasible;
        }
        points.iter_mut().for_each(|point| context.space.snap(point));
        let means = mode.gp.means(&points)?;
        let top = sorted_by(0..points.len(), |i| means[i])[0];
        Ok(Self {
            model: mode.gp.clone(),
            bounds,
            incumbent: points[top].to_vec(),
            best: means[top],
            density: None,
        })
    }

    /// The expected improvement beyond `ambition`, with no trial under way.
    pub fn improvement(&self, ambition: f64) -> impl Utility {
        Sum(Scored::improvement(&self.model, self.best - ambition), self.density.as_ref())
    }

    /// Readies a search, whose model allows for the trials under way.
    pub fn search<'a>(&'a self, progress: &'a Progress) -> Result<Step<'a>> {
        let mut model = self.model.clone();
        let best = allow_for(&progress.pending, &mut model, self.best)?;
        let pending = self.bounds.frame.enter_all(&progress.pending);
        Ok(Step { region: self, progress, model, best, pending })
    }
}

/// The search for one trial.
pub(super) struct Step<'a> {
    region: &'a TrustRegion,
    progress: &'a Progress<'a>,
    model: WarpedGp,
    /// The warped loss to beat.
    best: f64,
    /// The trials under way, in the region's coordinates.
    pending: Points,
}

impl Step<'_> {
    /// The point of greatest expected improvement within `bounds`, and that improvement as a loss.
    ///
    /// An improvement counts beyond `ambition`, in standard deviations of the warped losses.
    pub fn most_promising(&self, bounds: &Region, ambition: f64) -> Result<Option<(Vec<f64>, f64)>> {
        let noise = self.model.noise();
        let space = self.progress.context.space;
        let margin = match (0..space.dim()).any(|j| is_fine(space, j)) {
            _ if self.progress.is_among_last(CLOSING_STEPS) => -noise,
            true => noise_margin(noise),
            // No untried point is next to the best one.
            false => 0.0,
        };
        let improvement = Scored::improvement(&self.model, self.best - margin - ambition);
        let weights = Sum(self.progress.success.as_ref(), self.region.density.as_ref());
        let Some(point) =
            self.maximize(&Search { region: bounds, ..self.search(&Sum(improvement, weights)) })?
        else {
            return Ok(None);
        };
        let score = Sum(improvement, self.progress.success.as_ref())
            .scores(&Points::from_rows(point.len(), [&point])?)?[0];
        Ok(Some((point, score.exp() * self.model.slope(f64::MIN))))
    }

    /// The untried point of least mean.
    pub fn predicted_optimum(&self) -> Result<Option<Vec<f64>>> {
        self.peak(Scored::least_mean(&self.model))
    }

    /// The point of least mean, if it promises more than every trial so far, with those under way.
    pub fn unclaimed_optimum(&self) -> Result<Option<Vec<f64>>> {
        let model = &self.region.model;
        let utility = Sum(Scored::least_mean(model), self.progress.success.as_ref());
        let search = Search { pending: &Points::new(self.pending.dim()), ..self.search(&utility) };
        let Some(point) = self.maximize(&search)? else { return Ok(None) };
        let mean = model.means(&Points::from_rows(point.len(), [&point])?)?[0];
        let claimed = model.means(&self.progress.pending)?.into_iter().fold(self.region.best, f64::min);
        Ok((mean < claimed - model.noise().max(1e-4)).then_some(point))
    }

    /// The point whose noisy result would teach most about where the optimum is.
    pub fn most_informative(&self) -> Result<Option<Vec<f64>>> {
        let Some(optimum) = self.predicted_optimum()? else { return Ok(None) };
        let mut leads = Points::from_rows(optimum.len(), [optimum])?;
        // Random candidates seldom hit the best hope of a clearly better basin.
        let improvement = Scored::improvement(&self.model, self.best - 2.0 * self.model.noise());
        leads.extend(self.peak(improvement)?);
        let search = self.search(&improvement);
        let seed = self.progress.context.step_seed("knowledge");
        knowledge::most_informative(&self.model, self.progress.success.as_ref(), &search, leads, seed)
    }

    fn peak(&self, gain: Scored) -> Result<Option<Vec<f64>>> {
        self.maximize(&self.search(&Sum(gain, self.progress.success.as_ref())))
    }

    fn maximize(&self, search: &Search) -> Result<Option<Vec<f64>>> {
        let incumbent = &self.region.incumbent;
        search::maximize(search, &Points::from_rows(incumbent.len(), [incumbent])?, self.progress)
    }

    fn search<'a>(&'a self, utility: &'a dyn Utility) -> Search<'a> {
        let Context { space, taken, history, .. } = *self.progress.context;
        let incumbent = &self.region.incumbent;
        Search {
            space,
            region: &self.region.bounds,
            taken,
            pending: &self.pending,
            utility,
            incumbent,
            observations: history.len(),
        }
    }
}
