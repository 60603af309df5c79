//! A model of some of the evidence, and the region in which it is searched.

use super::evidence::{Evidence, best_and_spread, sorted_by};
use super::fitting::Fitting;
use super::landscape::Landscape;
use super::priors::Hypothesis;
use crate::acquisition::{Acquisition, Improvement, Score};
use crate::frame::Frame;
use crate::maximizer::{Factor, Region};
use crate::surrogate::{GpPosterior, gp_data, per_input_fit};
use crate::{Candidates, Context, Maximizer, MultiStart, Points, Posterior, Result, Search, Space};
use bo_gp::Kernel;

/// The most results in one model, and the most failures. It bounds the time of a step.
const MODEL_LIMIT: usize = 250;
const MAXIMIZER: MultiStart =
    MultiStart { candidates: Candidates::Random { uniform: 192, nearby: 96 }, runs: 3 };
/// An improvement counts only beyond this many standard deviations of the noise. Otherwise the search would keep
/// measuring the best point, where small gains are always likely.
const NOISE_MARGIN: f64 = 0.7;

#[derive(Debug, Clone)]
pub(super) struct View {
    pub model: Landscape,
    /// A model of 1 for a failure and −1 for a result, if any trial has failed.
    risk: Option<GpPosterior>,
    region: Region,
    incumbent: Vec<f64>,
    /// The model's mean at the incumbent.
    best: f64,
}

impl View {
    /// The whole space.
    pub fn global(space: &Space, evidence: &Evidence) -> Result<Self> {
        let (dim, members) = (space.dim(), evidence.overview(MODEL_LIMIT));
        let centre = vec![0.5; dim];
        let squares = members.iter().map(|&i| evidence.distance(&evidence.points[i], &centre));
        // The cube's points lie about 1 from the origin, unless the data reach far beyond it.
        let radius = (dim as f64 / 12.0).max(squares.sum::<f64>() / (4 * members.len()) as f64).sqrt();
        let scales = evidence.is_label.iter().map(|&is_label| if is_label { 1.0 } else { radius });
        let (frame, failures) = (Frame::scaled(centre, scales.collect()), evidence.failures_near(members[0]));
        let failures = best_and_spread(failures, MODEL_LIMIT);
        Self::new(space, evidence, (&members, &failures), frame, Region::whole(dim), &[Hypothesis::rugged()])
    }

    /// A box in a frame around the first of `members`.
    pub fn local(
        space: &Space,
        evidence: &Evidence,
        members: &[usize],
        frame: Frame,
        bounds: Vec<(f64, f64)>,
    ) -> Result<Self> {
        let (mut failures, region) =
            (evidence.failures_near(members[0]), Region::part(frame.clone(), bounds));
        failures.truncate(members.len());
        Self::new(
            space,
            evidence,
            (members, &failures),
            frame,
            region,
            &[Hypothesis::valley(), Hypothesis::analytic()],
        )
    }

    fn new(
        space: &Space,
        evidence: &Evidence,
        (members, failures): (&[usize], &[usize]),
        frame: Frame,
        region: Region,
        hypotheses: &[Hypothesis],
    ) -> Result<Self> {
        let mut points = evidence.points.select(members.iter().copied());
        let losses: Vec<f64> = members.iter().map(|&i| evidence.losses[i]).collect();
        let mut model = Fitting::new(space, &frame, &points, &losses).run(hypotheses)?;

        let failures = evidence.failures.select(failures.iter().copied());
        // A failure has no value to learn from, but trying there again would teach nothing either.
        failures.iter().try_for_each(|failure| model.expect(failure).map(drop))?;
        let risk = (!failures.is_empty()).then(|| risk(space, frame, &points, &failures)).transpose()?;

        // Results from outside the feasible set inform the model, but are not the ones to beat.
        points.iter_mut().for_each(|point| space.snap(point));
        let predictions = model.predict(&points)?;
        let top = sorted_by(0..points.len(), |i| predictions[i].mean)[0];
        Ok(Self { model, risk, region, incumbent: points[top].to_vec(), best: predictions[top].mean })
    }

    /// The point of greatest expected improvement in the region scaled by `zoom`, and that improvement as a loss.
    pub fn propose(&self, context: &Context, zoom: f64) -> Result<Option<(Vec<f64>, f64)>> {
        let mut model = self.model.clone();
        let best = context.allow_for_pending(&mut model, self.best)? - NOISE_MARGIN * model.noise();

        let mut factors = vec![Factor { posterior: &model, acquisition: &Improvement::EXPECTED, best }];
        factors.extend(self.risk.iter().map(|risk| Factor {
            posterior: risk,
            acquisition: &Caution,
            best: 0.0,
        }));
        let mut region = self.region.clone();
        region.bounds.iter_mut().for_each(|(low, high)| (*low, *high) = (zoom * *low, zoom * *high));
        let Context { space, taken, history, .. } = *context;
        let search = Search {
            space,
            region: &region,
            taken,
            factors,
            incumbent: &self.incumbent,
            observations: history.len(),
        };
        let mut maximizer = MAXIMIZER;
        let Some(point) = maximizer.maximize(&search, context.step_seed("search"))? else { return Ok(None) };
        let prediction = model.predict(&Points::from_rows(point.len(), [&point])?)?[0];
        Ok(Some((point, model.worth(Improvement::EXPECTED.of(prediction, best)[0].exp()))))
    }
}

/// Its noise term takes up failures that strike anywhere by chance, so that only regions of them repel the search.
fn risk(space: &Space, frame: Frame, successes: &Points, failures: &Points) -> Result<GpPosterior> {
    let mut points = successes.clone();
    points.extend(failures);
    let signs = (0..points.len()).map(|i| if i < successes.len() { -1.0 } else { 1.0 }).collect();
    let gp = per_input_fit(Kernel::matern(1.5)?).run(gp_data(space, frame.enter_all(&points), signs)?)?;
    Ok(GpPosterior { gp, frame })
}

/// A high power of the probability of success. A failure teaches the model nothing about the loss, so with the
/// plain probability a falling trend would draw the search over the edge again and again.
struct Caution;

impl Acquisition for Caution {
    fn score(&self, mean: f64, std: f64, best: f64) -> Score {
        const POWER: f64 = 10.0;
        let Score { value, by_mean, by_std } = Improvement::PROBABILITY.score(mean, std, best);
        Score { value: POWER * value, by_mean: POWER * by_mean, by_std: POWER * by_std }
    }
}
