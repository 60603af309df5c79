//! The default strategy.

mod basin;
mod evidence;
mod fitting;
mod landscape;
mod metric;
mod priors;
mod start;
mod view;
mod warp;

pub(crate) use evidence::{best_and_spread, sorted_by};

use crate::{Context, Result, Strategy};
use basin::{Basin, PRECISION};
use evidence::Evidence;
use view::View;

/// The share of global steps at the start and at the end of a budget. With no budget it is their mean.
const GLOBAL_SHARES: [f64; 2] = [0.9, 0.25];
/// About every other local step searches only this share of its box. On rugged ground the model promises most
/// at the box's edge, while the gains are close by.
const CLOSE_UP: f64 = 0.4;
/// If the noise is more than this share of a basin's spread, the global model, with all the data, does better.
const NOISY: f64 = 0.1;
/// Once the best basin is exhausted, a global step seeks to beat it by this share of the losses' spread.
const AMBITION: f64 = 0.1;
/// A parameter with no more values than this has no fine structure for a local step to find.
const COARSE_LEVELS: u64 = 30;

/// The default strategy: a small design, and then global and local steps in turn.
///
/// Both kinds of step maximise expected improvement. Their GP learns, along with its own scales, a rotation and
/// stretch of the inputs and a power transform of the losses. A global step models the whole space. A local step
/// models the best basin whose bottom is not yet found, so that the search moves on when one is exhausted.
///
/// A proposal depends only on the space, the history, the seed and the budget.
#[derive(Debug, Default)]
pub struct Auto {
    models: Option<Models>,
}

/// Models are fitted when first needed, and kept until the evidence changes, so that a batch shares them.
#[derive(Debug)]
struct Models {
    evidence: Evidence,
    global: Option<View>,
    local: Option<Option<View>>,
}

impl Strategy for Auto {
    fn propose(&mut self, context: &Context) -> Result<Vec<f64>> {
        let (trials, design) = (context.history.len(), start::size(context.space.dim()));
        if trials < design {
            return start::design_point(context);
        }
        let evidence = Evidence::new(context);
        if !evidence.can_be_modelled() {
            return start::furthest_point(context, &evidence);
        }
        let kept = self.models.take().filter(|models| models.evidence == evidence);
        let models = self.models.insert(kept.unwrap_or(Models { evidence, global: None, local: None }));

        let steps = context.budget.filter(|&budget| budget > trials).map(|budget| budget - design);
        if !is_global_turn(trials - design, steps)
            && let Some(point) = models.local_step(context)?
        {
            return Ok(point);
        }
        models.global_step(context)
    }
}

impl Models {
    /// `None` if a local step has nothing to offer.
    fn local_step(&mut self, context: &Context) -> Result<Option<Vec<f64>>> {
        let Self { evidence, local, .. } = self;
        let is_fine = |j: usize| {
            !evidence.is_label[j] && context.space.levels(j).is_none_or(|levels| levels > COARSE_LEVELS)
        };
        if local.is_none() && (0..context.space.dim()).any(is_fine) {
            *local = Some(
                Basin::all(evidence)
                    .find(|basin| !basin.is_exhausted)
                    .map_or(Ok(None), |basin| basin.view(context.space))?,
            );
        }
        let Some(view) = local.iter().flatten().find(|view| view.model.noise() < NOISY) else {
            return Ok(None);
        };
        let zoom = if context.step_seed("zoom").value().is_multiple_of(2) { CLOSE_UP } else { 1.0 };
        // A confident model's expected gain understates the real one by orders of magnitude.
        Ok(view
            .propose(context, zoom, 0.0)?
            .filter(|(_, gain)| *gain > 1e-6 * PRECISION)
            .map(|(point, _)| point))
    }

    fn global_step(&mut self, context: &Context) -> Result<Vec<f64>> {
        let view = match &self.global {
            Some(view) => view,
            None => self.global.insert(View::global(context.space, &self.evidence)?),
        };
        // With the best basin exhausted, only a real improvement counts, and a model that promises none may be wrong.
        let is_exhausted = Basin::all(&self.evidence).next().is_some_and(|basin| basin.is_exhausted);
        match view.propose(context, 1.0, if is_exhausted { AMBITION } else { 0.0 })? {
            Some((point, gain)) if !is_exhausted || gain > 10.0 * PRECISION => Ok(point),
            _ => start::furthest_point(context, &self.evidence),
        }
    }
}

/// Whether the number of global steps owed, rounded, goes up at this one of `steps`.
fn is_global_turn(step: usize, steps: Option<usize>) -> bool {
    let [first, last] = GLOBAL_SHARES;
    let owed =
        |t: f64| (t * (first + (last - first) / 2.0 * steps.map_or(1.0, |steps| t / steps as f64))).round();
    owed(step as f64 + 1.0) > owed(step as f64)
}
