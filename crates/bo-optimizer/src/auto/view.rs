//! A model of some of the evidence, and the region in which it is searched.

use super::evidence::{Evidence, sorted_by};
use super::fitting::Fitting;
use super::knowledge;
use super::landscape::Landscape;
use super::priors::Hypothesis;
use super::turn::Turn;
use crate::acquisition::{Acquisition, ConfidenceBound, Improvement};
use crate::frame::Frame;
use crate::maximizer::Region;
use crate::surrogate::allow_for;
use crate::utility::Scored;
use crate::{Candidates, Context, Maximizer, MultiStart, Points, Posterior, Result, Search, Space};

/// The most results in one model. It bounds the time of a step.
const MODEL_LIMIT: usize = 250;
const MAXIMIZER: MultiStart =
    MultiStart { candidates: Candidates::Random { uniform: 192, nearby: 96 }, runs: 3 };

/// An improvement counts only beyond this margin. Otherwise the search would keep measuring the best point, where
/// small gains are always likely. It is lower for slight noise, which is more often fine structure worth following.
fn noise_margin(noise: f64) -> f64 {
    noise * (0.7 + 6.0 * noise).min(1.7)
}

/// The last steps of a budget ask for less instead, so that the predicted optimum is among the points tried.
const CLOSING_STEPS: usize = 3;

#[derive(Debug, Clone)]
pub(super) struct View {
    pub model: Landscape,
    pub region: Region,
    /// The tried point of least mean.
    pub incumbent: Vec<f64>,
    /// The model's mean at the incumbent.
    best: f64,
}

impl View {
    /// The whole space.
    pub fn global(space: &Space, evidence: &Evidence, hypothesis: Hypothesis) -> Result<Self> {
        let (dim, members) = (space.dim(), evidence.overview(MODEL_LIMIT));
        let centre = vec![0.5; dim];
        let squares = members.iter().map(|&i| evidence.distance(&evidence.points[i], &centre));
        // The cube's points lie about 1 from the origin, unless the data reach far beyond it.
        let radius = (dim as f64 / 12.0).max(squares.sum::<f64>() / (4 * members.len()) as f64).sqrt();
        let scales = evidence.is_label.iter().map(|&is_label| if is_label { 1.0 } else { radius });
        Self::new(
            space,
            evidence,
            &members,
            &Frame::scaled(centre, scales.collect()),
            Region::whole(dim),
            &[hypothesis],
        )
    }

    /// A box in a frame around the first of `members`.
    pub fn local(
        space: &Space,
        evidence: &Evidence,
        members: &[usize],
        frame: Frame,
        bounds: Vec<(f64, f64)>,
    ) -> Result<Self> {
        let region = Region::part(frame.clone(), bounds);
        Self::new(space, evidence, members, &frame, region, &[Hypothesis::valley(), Hypothesis::analytic()])
    }

    fn new(
        space: &Space,
        evidence: &Evidence,
        members: &[usize],
        frame: &Frame,
        region: Region,
        hypotheses: &[Hypothesis],
    ) -> Result<Self> {
        let mut points = evidence.points.select(members.iter().copied());
        let losses: Vec<f64> = members.iter().map(|&i| evidence.losses[i]).collect();
        let model = Fitting::new(space, frame, &points, &losses).run(hypotheses)?;

        // Results from outside the feasible set inform the model, but are not the ones to beat.
        points.iter_mut().for_each(|point| space.snap(point));
        let predictions = model.predict(&points)?;
        let top = sorted_by(0..points.len(), |i| predictions[i].mean)[0];
        Ok(Self { model, region, incumbent: points[top].to_vec(), best: predictions[top].mean })
    }

    /// The point of greatest expected improvement in `region`, and that improvement as a loss.
    ///
    /// An improvement counts beyond `ambition`, in standard deviations of the warped losses.
    pub fn most_promising(
        &self,
        turn: &Turn,
        region: &Region,
        ambition: f64,
    ) -> Result<Option<(Vec<f64>, f64)>> {
        let noise = self.model.noise();
        let margin = if turn.is_among_last(CLOSING_STEPS) { -noise } else { noise_margin(noise) };
        self.search(turn, region, |model, best, search| {
            let best = best - margin - ambition;
            let search = Search { utility: &improvement(model, best), ..search };
            let Some(point) = peak(turn, &search)? else { return Ok(None) };
            let prediction = model.predict(&Points::from_rows(point.len(), [&point])?)?[0];
            Ok(Some((point, model.worth(Improvement::EXPECTED.of(prediction, best)[0].exp()))))
        })
    }

    /// The untried point of least mean.
    pub fn predicted_optimum(&self, turn: &Turn) -> Result<Option<Vec<f64>>> {
        self.search(turn, &self.region, |model, _, search| least_mean(turn, model, &search))
    }

    /// The point whose noisy result would teach most about where the optimum is.
    pub fn most_informative(&self, turn: &Turn) -> Result<Option<Vec<f64>>> {
        self.search(turn, &self.region, |model, best, search| {
            let Some(optimum) = least_mean(turn, model, &search)? else { return Ok(None) };
            let mut leads = Points::from_rows(optimum.len(), [optimum])?;
            // Random candidates seldom hit the best hope of a clearly better basin.
            leads.extend(peak(
                turn,
                &Search { utility: &improvement(model, best - 2.0 * model.noise()), ..search },
            )?);
            knowledge::most_informative(model, &search, leads, turn.context.step_seed("knowledge"))
        })
    }

    /// Gives `find` the model that allows for the trials under way, and a search of its expected improvement.
    fn search<T>(
        &self,
        turn: &Turn,
        region: &Region,
        find: impl FnOnce(&Landscape, f64, Search) -> Result<T>,
    ) -> Result<T> {
        let (mut model, Context { space, taken, history, .. }) = (self.model.clone(), *turn.context);
        let best = allow_for(&turn.pending, &mut model, self.best)?;
        let search = Search {
            space,
            region,
            taken,
            hazard: turn.hazard.as_ref(),
            pending: &region.frame.enter_all(&turn.pending),
            utility: &improvement(&model, best),
            incumbent: &self.incumbent,
            observations: history.len(),
        };
        find(&model, best, search)
    }
}

fn peak(turn: &Turn, search: &Search) -> Result<Option<Vec<f64>>> {
    let mut maximizer = MAXIMIZER;
    maximizer.maximize(search, turn.context.step_seed("search"))
}

fn least_mean(turn: &Turn, model: &Landscape, search: &Search) -> Result<Option<Vec<f64>>> {
    peak(
        turn,
        &Search {
            utility: &Scored { posterior: model, acquisition: &ConfidenceBound { width: 0.0 }, best: 0.0 },
            ..*search
        },
    )
}

fn improvement(model: &Landscape, best: f64) -> Scored<'_> {
    Scored { posterior: model, acquisition: &Improvement::EXPECTED, best }
}
