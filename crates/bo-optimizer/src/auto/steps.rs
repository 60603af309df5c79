//! The kinds of step. Each gives `None` if it has nothing to offer.

use super::basin::{Basin, PRECISION};
use super::checks;
use super::progress::Progress;
use super::trust_region::TrustRegion;
use crate::maximizer::Region;
use crate::model::{Fit, Trend};
use crate::utility::{Sum, Utility};
use crate::{Context, Points, Result, Space, shortlist};

/// After an improvement, a global step goes at most this far along each side of the cube. A young model is too
/// sure of its trends, and would follow them into a corner.
const REACH: f64 = 0.06;
/// The reach grows by this factor with each trial that does not improve. After nine, it is the whole cube.
const WIDENING: f64 = 1.4;
/// Once the best basin is exhausted, a global step seeks to beat it by this share of the losses' spread.
const AMBITION: f64 = 0.1;
/// About every other local step searches only this share of its box. On rugged ground the model promises most
/// at the box's edge, while the gains are close by.
const CLOSE_UP: f64 = 0.4;
/// If the noise is more than this share of a basin's spread, the global model, with all the data, does better.
const NOISY: f64 = 0.1;
/// With so many trials under way, one can be spared for the predicted optimum, however near to them it is.
const LARGE_BATCH: usize = 7;
/// A parameter with no more values than this has no fine structure for a short step to find.
const COARSE_LEVELS: u64 = 30;

/// What follows from the finished trials. Each part is worked out when it is first needed.
#[derive(Debug)]
pub(super) struct Steps {
    pub fit: Fit,
    /// Whether the results are taken for noisy, although no replicate has shown it.
    pub suspects_noise: bool,
    global: Option<Global>,
    local: Local,
}

#[derive(Debug)]
struct Global {
    region: TrustRegion,
    /// Whether the bottom of the best basin has been found.
    is_exhausted: bool,
}

#[derive(Debug)]
enum Local {
    Unfitted,
    Fitted(Box<TrustRegion>),
    Useless,
}

impl Steps {
    pub fn new(context: &Context) -> Result<Self> {
        let mut fit = Fit::new(context.space, context.history, Trend::Bowl)?;
        let noisy = checks::likely_noise(context, &fit)?;
        let suspects_noise = noisy.is_some();
        fit.mode = noisy.or(fit.mode);
        Ok(Self { fit, suspects_noise, global: None, local: Local::Unfitted })
    }

    pub fn global(&mut self, progress: &Progress) -> Result<Option<Vec<f64>>> {
        self.prepare_global(progress.context)?;
        let Some(Global { region, is_exhausted }) = &self.global else { return Ok(None) };
        let search = region.search(progress)?;
        if (LARGE_BATCH..2 * LARGE_BATCH).contains(&progress.pending.len())
            && let Some(optimum) = search.unclaimed_optimum()?
        {
            return Ok(Some(optimum));
        }
        if *is_exhausted {
            // Only a real improvement counts, and a model that promises none may be wrong.
            return Ok(self.worth(search.most_promising(&region.bounds, AMBITION)?, 10.0 * PRECISION));
        }
        let reach = REACH * WIDENING.powf(progress.stall as f64);
        let space = progress.context.space;
        let is_active = space.active_in_cube(&region.incumbent);
        let reach = |j: usize| if is_fine(space, j) && is_active[j] { reach } else { 1.0 };
        let bounds = off_faces(region.bounds.around(&region.incumbent, reach), progress);
        Ok(search.most_promising(&bounds, 0.0)?.map(|(point, _)| point))
    }

    pub fn local(&mut self, progress: &Progress) -> Result<Option<Vec<f64>>> {
        let context = progress.context;
        if matches!(self.local, Local::Unfitted) {
            self.local = self.fit_local(context)?;
        }
        let Local::Fitted(region) = &self.local else { return Ok(None) };
        let zoom = if context.step_seed("zoom").value().is_multiple_of(2) { CLOSE_UP } else { 1.0 };
        let search = region.search(progress)?;
        // A confident model's expected gain understates the real one by orders of magnitude.
        Ok(self.worth(search.most_promising(&region.bounds.scaled(zoom), 0.0)?, 1e-6 * PRECISION))
    }

    /// Informative points are seldom good ones. So that a good one is among those tried, it takes the predicted
    /// optimum in the last two steps of a budget, or in every fifth step if it knows of no end.
    pub fn noisy(&mut self, progress: &Progress) -> Result<Option<Vec<f64>>> {
        self.prepare_global(progress.context)?;
        let Some(Global { region, .. }) = &self.global else { return Ok(None) };
        let search = region.search(progress)?;
        let is_harvest =
            progress.left.map_or(progress.context.history.len().is_multiple_of(5), |left| left <= 2);
        if is_harvest { search.predicted_optimum() } else { search.most_informative() }
    }

    /// The logarithm of each point's expected improvement, with no trial under way.
    pub fn promise(&mut self, context: &Context, points: &Points) -> Result<Vec<f64>> {
        self.prepare_global(context)?;
        let Some(Global { region, .. }) = &self.global else { return Ok(vec![0.0; points.len()]) };
        let success = self.fit.success.as_ref();
        shortlist::in_parts(points, |part| Sum(region.improvement(), success).scores(part))
    }

    fn prepare_global(&mut self, context: &Context) -> Result<()> {
        if let (None, Some(mode)) = (&self.global, &self.fit.mode) {
            let best_basin = Basin::all(context, &self.fit.observations).next();
            self.global = Some(Global {
                region: TrustRegion::new(context, mode, Region::whole(context.space.dim()))?,
                is_exhausted: best_basin.is_some_and(|basin| basin.is_exhausted),
            });
        }
        Ok(())
    }

    fn fit_local(&self, context: &Context) -> Result<Local> {
        if !(0..context.space.dim()).any(|j| is_fine(context.space, j)) {
            return Ok(Local::Useless);
        }
        let basin = Basin::all(context, &self.fit.observations).find(|basin| !basin.is_exhausted);
        let region = basin.map_or(Ok(None), |basin| basin.trust_region(context))?;
        Ok(region
            .filter(|region| region.model.noise() < NOISY)
            .map_or(Local::Useless, |r| Local::Fitted(r.into())))
    }

    /// The proposed point, if it promises a gain above this `share` of the progress so far.
    fn worth(&self, proposal: Option<(Vec<f64>, f64)>, share: f64) -> Option<Vec<f64>> {
        proposal.filter(|(_, gain)| *gain > share * self.fit.observations.progress()).map(|(point, _)| point)
    }
}

/// A model that has only seen a slope cannot know that it turns just before a bound. So when the best trial and
/// several since have all stayed on some faces of the cube, one step keeps off those faces.
fn off_faces(bounds: Region, progress: &Progress) -> Region {
    const STALL: usize = 3;
    let Context { space, history, .. } = *progress.context;
    if progress.stall < STALL || progress.stall == history.len() {
        return bounds;
    }
    let since_best = &history.trials[history.len() - progress.stall - 1..];
    let stays_at = |j: usize, end: f64| {
        since_best.iter().all(|trial| space.value(j, trial.point[j]) == space.value(j, end))
    };
    let pinned = (0..space.dim()).filter(|&j| is_fine(space, j) && (stays_at(j, 0.0) || stays_at(j, 1.0)));
    pinned.fold(bounds, |bounds, j| bounds.cut(j, REACH, 1.0 - REACH))
}

fn is_fine(space: &Space, j: usize) -> bool {
    space.candidates().is_none()
        && !space.is_pinned(j)
        && !space.parameters()[j].is_categorical()
        && space.levels(j).is_none_or(|levels| levels > COARSE_LEVELS)
}
