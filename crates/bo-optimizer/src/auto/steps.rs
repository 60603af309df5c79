//! The kinds of step. Each gives `None` if it has nothing to offer.

use super::basin::{Basin, PRECISION};
use super::checks;
use super::progress::Progress;
use super::search::is_fine;
use super::trust_region::TrustRegion;
use crate::maximizer::Region;
use crate::model::{Fit, Shape, Trend};
use crate::part::{Part, Parts};
use crate::utility::{CandidateDensity, Sum, Utility};
use crate::{Context, Points, Result, shortlist};

/// A global step seeks to beat the best result by this share of the losses' spread, times the share of their variance
/// that the model fails to predict, times the share of the budget that is left. So a poor model explores while there is
/// time, and a good one goes straight to its optimum.
const AMBITION: f64 = 0.7;
/// Once the best basin is exhausted, a global step seeks to beat it by this share of the losses' spread.
const NEXT_BASIN: f64 = 0.1;
/// If the noise is more than this share of a basin's spread, the global model, with all the data, does better.
const NOISY: f64 = 0.1;
/// With so many trials under way, one can be spared for the predicted optimum, however near to them it is.
const LARGE_BATCH: usize = 7;

/// What follows from the finished trials. Each part is worked out when it is first needed.
#[derive(Debug)]
pub(super) struct Steps {
    pub fit: Fit,
    /// Whether the results are taken for noisy, although no replicate has shown it.
    pub suspects_noise: bool,
    parts: Parts,
    global: Option<Global>,
    local: Local,
}

#[derive(Debug)]
struct Global {
    region: TrustRegion,
    /// Whether the bottom of the best basin has been found.
    is_exhausted: bool,
    /// The share of the results' variance that the model fails to predict.
    doubt: f64,
}

#[derive(Debug)]
enum Local {
    Unfitted,
    Fitted(Box<TrustRegion>),
    Useless,
}

impl Steps {
    pub fn new(context: &Context, parts: Parts) -> Result<Self> {
        let mut fit = Fit::new(context.space, context.history, Shape { trend: Trend::Bowl, parts })?;
        let noisy = checks::likely_noise(context, &fit)?;
        let suspects_noise = noisy.is_some();
        fit.mode = noisy.or(fit.mode);
        Ok(Self { fit, suspects_noise, parts, global: None, local: Local::Unfitted })
    }

    pub fn global(&mut self, progress: &Progress) -> Result<Option<Vec<f64>>> {
        self.prepare_global(progress.context)?;
        let Some(Global { region, is_exhausted, doubt }) = &self.global else { return Ok(None) };
        let search = region.search(progress)?;
        if (LARGE_BATCH..2 * LARGE_BATCH).contains(&progress.pending.len())
            && self.parts.has(Part::BatchOptimum)
            && let Some(optimum) = search.unclaimed_optimum()?
        {
            return Ok(Some(optimum));
        }
        if *is_exhausted && self.parts.has(Part::NextBasin) {
            // Only a real improvement counts, and a model that promises none may be wrong.
            return Ok(self.worth(search.most_promising(&region.bounds, NEXT_BASIN)?, 10.0 * PRECISION));
        }
        let bounds = off_faces(&region.bounds, &self.fit, progress);
        Ok(search.most_promising(&bounds, AMBITION * doubt * progress.share_left())?.map(|(point, _)| point))
    }

    pub fn local(&mut self, progress: &Progress) -> Result<Option<Vec<f64>>> {
        let context = progress.context;
        if matches!(self.local, Local::Unfitted) {
            self.local = self.fit_local(context)?;
        }
        let Local::Fitted(region) = &self.local else { return Ok(None) };
        let search = region.search(progress)?;
        // A confident model's expected gain understates the real one by orders of magnitude.
        Ok(self.worth(search.most_promising(&region.bounds, 0.0)?, 1e-6 * PRECISION))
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
        let Some(Global { region, doubt, .. }) = &self.global else { return Ok(vec![0.0; points.len()]) };
        let success = self.fit.success.as_ref();
        shortlist::in_parts(points, |part| {
            Sum(region.improvement(AMBITION * doubt / 2.0), success).scores(part)
        })
    }

    fn prepare_global(&mut self, context: &Context) -> Result<()> {
        if let (None, Some(mode)) = (&self.global, &self.fit.mode) {
            let best_basin = Basin::all(context, &self.fit.observations).next();
            let mut region = TrustRegion::new(context, mode, Region::whole(context.space.dim()))?;
            region.density = CandidateDensity::of(context.space).filter(|_| self.parts.has(Part::Density));
            self.global = Some(Global {
                region,
                doubt: if self.parts.has(Part::Ambition) {
                    (1.0 - mode.explained()).clamp(0.0, 1.0)
                } else {
                    0.0
                },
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
        let region = basin.map_or(Ok(None), |basin| basin.trust_region(context, self.parts))?;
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
fn off_faces(bounds: &Region, fit: &Fit, progress: &Progress) -> Region {
    const STALL: usize = 3;
    const INSET: f64 = 0.06;
    let Context { space, history, .. } = *progress.context;
    let best = fit.observations.best().map_or(history.len(), |i| fit.observations.trials[i]);
    let since_best = &history.trials[best..];
    if since_best.len() <= STALL || !progress.parts.has(Part::OffFaces) {
        return bounds.clone();
    }
    let stays_at = |j: usize, end: f64| {
        since_best.iter().all(|trial| space.value(j, trial.point[j]) == space.value(j, end))
    };
    let stuck = (0..space.dim()).filter(|&j| is_fine(space, j) && (stays_at(j, 0.0) || stays_at(j, 1.0)));
    stuck.fold(bounds.clone(), |bounds, j| bounds.cut(j, INSET, 1.0 - INSET))
}
