//! The kinds of step. Each gives `None` if it has nothing to offer.

use super::basin::{Basin, PRECISION};
use super::evidence::Evidence;
use super::priors::Hypothesis;
use super::turn::Turn;
use super::twins::{self, Noise};
use super::view::View;
use crate::{Result, Space};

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
/// A parameter with no more values than this has no fine structure for a short step to find.
const COARSE_LEVELS: u64 = 30;

/// Models are fitted when first needed, and kept until the evidence changes, so that a batch shares them.
#[derive(Debug)]
pub(super) struct Steps {
    pub evidence: Evidence,
    pub noise: Noise,
    /// Whether the bottom of the best basin has been found.
    is_exhausted: bool,
    global: Option<View>,
    local: Option<Option<View>>,
}

impl Steps {
    pub fn new(evidence: Evidence) -> Self {
        let is_exhausted = Basin::all(&evidence).next().is_some_and(|basin| basin.is_exhausted);
        Self { noise: Noise::of(&evidence), is_exhausted, evidence, global: None, local: None }
    }

    pub fn global(&mut self, turn: &Turn) -> Result<Option<Vec<f64>>> {
        let (space, is_exhausted) = (turn.context.space, self.is_exhausted);
        let view = self.global_view(space)?;
        if is_exhausted {
            // Only a real improvement counts, and a model that promises none may be wrong.
            return Ok(worth(view.most_promising(turn, &view.region, AMBITION)?, 10.0 * PRECISION));
        }
        let reach = REACH * WIDENING.powf(turn.stall as f64);
        let region = view.region.around(&view.incumbent, |j| if is_fine(space, j) { reach } else { 1.0 });
        Ok(view.most_promising(turn, &region, 0.0)?.map(|(point, _)| point))
    }

    pub fn local(&mut self, turn: &Turn) -> Result<Option<Vec<f64>>> {
        let space = turn.context.space;
        if self.local.is_none() && (0..space.dim()).any(|j| is_fine(space, j)) {
            let basin = Basin::all(&self.evidence).find(|basin| !basin.is_exhausted);
            self.local = Some(basin.map_or(Ok(None), |basin| basin.view(space))?);
        }
        let Some(view) = self.local.iter().flatten().find(|view| view.model.noise() < NOISY) else {
            return Ok(None);
        };
        let zoom = if turn.context.step_seed("zoom").value().is_multiple_of(2) { CLOSE_UP } else { 1.0 };
        // A confident model's expected gain understates the real one by orders of magnitude.
        Ok(worth(view.most_promising(turn, &view.region.scaled(zoom), 0.0)?, 1e-6 * PRECISION))
    }

    /// A twin of the best result, after a short stall that the model blames on noise, or after a long one.
    ///
    /// A search that is making progress cannot spare the trial. Nor is it stalled before it has tried next to its
    /// best result, as with rows that the user brought.
    pub fn test_for_noise(&mut self, turn: &Turn) -> Result<Option<Vec<f64>>> {
        const STALLS: [usize; 2] = [2, 8];
        const SUSPICIOUS: f64 = 0.01;
        let stall = self.evidence.losses.len() - 1 - self.evidence.ranked[0];
        if self.noise != Noise::Unknown || stall < STALLS[0] || !self.evidence.ends_next_to_best() {
            return Ok(None);
        }
        let Some(twin) = twins::of_best(turn.context, &self.evidence) else { return Ok(None) };
        let is_due = stall >= STALLS[1] || self.global_view(turn.context.space)?.model.noise() > SUSPICIOUS;
        Ok(is_due.then_some(twin))
    }

    /// Informative points are seldom good ones. So that a good one is among those tried, it takes the predicted
    /// optimum in the last two steps of a budget, or in every fifth step if it knows of no end.
    pub fn noisy(&mut self, turn: &Turn) -> Result<Option<Vec<f64>>> {
        let view = self.global_view(turn.context.space)?;
        let is_harvest = turn.left.map_or(turn.context.history.len().is_multiple_of(5), |left| left <= 2);
        if is_harvest { view.predicted_optimum(turn) } else { view.most_informative(turn) }
    }

    fn global_view(&mut self, space: &Space) -> Result<&View> {
        let hypothesis = if self.noise == Noise::Present { Hypothesis::noisy } else { Hypothesis::rugged };
        let view =
            self.global.take().map_or_else(|| View::global(space, &self.evidence, hypothesis()), Ok)?;
        Ok(self.global.insert(view))
    }
}

fn is_fine(space: &Space, j: usize) -> bool {
    !space.parameters()[j].is_categorical() && space.levels(j).is_none_or(|levels| levels > COARSE_LEVELS)
}

/// The proposed point, if it promises a gain above `least`.
fn worth(proposal: Option<(Vec<f64>, f64)>, least: f64) -> Option<Vec<f64>> {
    proposal.filter(|(_, gain)| *gain > least).map(|(point, _)| point)
}
