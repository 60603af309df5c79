//! Where the model expects the best result.

use super::{Belief, Model, WarpedGp};
use crate::acquisition::{Acquisition, ConfidenceBound, Improvement, Score, Within};
use crate::maximizer::Region;
use crate::utility::{Scored, Sum, Total, Utility};
use crate::{Aim, Candidates, Error, Goal, Maximizer, MultiStart, Points, Result, Search, Space, shortlist};
use bo_core::PointSet;

const MAXIMIZER: MultiStart =
    MultiStart { candidates: Candidates::Random { uniform: 512, nearby: 128 }, runs: 5 };

/// Weights of the limits' log chances beside the warped loss. A greater one keeps further from the limits.
const CAUTIONS: [f64; 5] = [0.1, 0.5, 2.0, 10.0, 100.0];
/// How many draws of each limit's model guide the search. All of them judge what it finds.
const GUIDES: usize = 4;

impl Model {
    /// The feasible point, tried or not, whose predicted result is best, among those that are unlikely to fail and
    /// [sure](Self::SURE) to meet the limits.
    ///
    /// It is never predicted to be worse than the first of the [best trials](Self::best_trials), if that is feasible.
    /// It is an error if there are several objectives, or no such point.
    pub fn optimum(&self) -> Result<(Vec<f64>, Belief)> {
        if self.outputs.has_front() {
            return Err(Error::Setting("several objectives have a front, and no one optimum".into()));
        }
        let tried = self.best_trials.first().map(|&trial| &self.history.trials[trial].point);
        let mut points = Points::new(self.space.dim());
        let is_listed =
            |point: &[f64]| self.space.identify(point).is_ok_and(|unit| self.space.contains(&unit));
        points.extend(tried.filter(|point| {
            self.space.admits(point) && (self.space.candidates().is_none() || is_listed(point))
        }));
        let space = self.searched_space()?;
        for &caution in if self.outputs.has_limits() { &CAUTIONS[..] } else { &[0.0] } {
            let unit = self.with_utility(usize::MAX, caution, |utility| self.maximize(&space, utility))?;
            let found = Points::from_rows(space.dim(), [space.decode(&unit)])?;
            if self.chances_of_limits(&found)?[0] >= Self::SURE {
                points.push(&found[0]);
            }
        }
        let (_, aim) = self.outputs.first_objective();
        let beliefs = points.iter().map(<[f64]>::to_vec).zip(self.predict(&points)?);
        beliefs.min_by(|a, b| a.1.loss(aim).total_cmp(&b.1.loss(aim))).ok_or(Error::NothingAcceptable)
    }

    /// The space or, of a long list of candidates, those that one draw of the model finds promising.
    fn searched_space(&self) -> Result<Space> {
        let Some(rows) = self.space.candidates().filter(|rows| shortlist::is_long(rows)) else {
            return Ok(self.space.clone());
        };
        let scores = shortlist::in_parts(rows, |part| {
            self.with_utility(1, CAUTIONS[1], |utility| utility.scores(part))
        })?;
        Ok(self.space.shortlisted(&shortlist::positions(&scores))?)
    }

    /// Calls `then` with minus the predicted loss, plus the limits' log chances, by at most so many `draws`.
    fn with_utility<T>(
        &self,
        draws: usize,
        caution: f64,
        then: impl FnOnce(&dyn Utility) -> Result<T>,
    ) -> Result<T> {
        let ensemble = &self.objective().ensemble;
        let (_, aim) = self.outputs.first_objective();
        let aims: Vec<_> =
            ensemble.members.iter().take(draws).map(|gp| acquisition(aim, gp, ensemble.tails.goal)).collect();
        let losses = ensemble.members.iter().zip(&aims).map(|(gp, aim)| Scored::new(gp, aim));

        let mut limits: Vec<(&WarpedGp, Within)> = Vec::new();
        for (model, output) in self.models.iter().zip(self.outputs.as_slice()) {
            let Some(model) = model.as_ref().filter(|_| output.has_limit()) else { continue };
            let members = &model.ensemble.members;
            let guides = members.iter().step_by(members.len().div_ceil(GUIDES)).take(draws);
            limits.extend(guides.map(|gp| (gp, gp.within(model.modelled_limits(output)))));
        }
        let chances = limits.iter().map(|(gp, within)| Scored::new(*gp, within));
        let chances = Total(chances.collect(), caution / GUIDES.min(draws) as f64);
        then(&Sum(Sum(Total::mean(losses.collect()), chances), self.success.as_ref()))
    }

    /// How much one more trial, at the most promising point, is expected to improve on the best trial. It needs a single
    /// objective, to be minimised or maximised with no limits.
    ///
    /// It is no guide to when to stop: several trials, or a feature that the model has not seen, can gain far more.
    pub fn expected_gain(&self) -> Result<f64> {
        if self.outputs.plain_goal().is_none() {
            return Err(Error::Setting(
                "the expected gain needs one objective, with no target and no limits".into(),
            ));
        }
        let members = &self.objective().ensemble.members;
        let incumbent = Points::from_rows(self.space.dim(), [self.incumbent()?])?;
        let bests = members.iter().map(|gp| Ok(gp.means(&incumbent)?[0])).collect::<Result<Vec<_>>>()?;
        let terms = members.iter().zip(&bests).map(|(gp, &best)| Scored::improvement(gp, best));
        let utility = Sum(Total::mean(terms.collect()), self.success.as_ref());
        let point = Points::from_rows(self.space.dim(), [self.maximize(&self.searched_space()?, &utility)?])?;
        let gain = |(gp, &best): (&WarpedGp, &f64)| {
            let warped = Improvement::EXPECTED.of(crate::Posterior::predict(gp, &point)?[0], best)[0].exp();
            Ok(warped * gp.slope(gp.unwarped(best)) / members.len() as f64)
        };
        members.iter().zip(&bests).map(gain).sum()
    }

    /// The feasible point of the unit cube next to the best trial.
    fn incumbent(&self) -> Result<Vec<f64>> {
        let mut unit = self.space.encode(&self.history.trials[self.best_trial()].point)?;
        self.space.snap(&mut unit);
        Ok(unit)
    }

    fn maximize(&self, space: &Space, utility: &dyn Utility) -> Result<Vec<f64>> {
        let incumbent = self.incumbent()?;
        let search = Search {
            space,
            region: &Region::whole(self.space.dim()),
            taken: &PointSet::default(),
            pending: &Points::new(self.space.dim()),
            utility,
            incumbent: &incumbent,
            observations: self.history.len(),
        };
        let mut maximizer = MAXIMIZER;
        Ok(maximizer.maximize(&search, self.seed.derive("model"))?.unwrap_or(incumbent))
    }
}

/// Scores a prediction of `gp`, whose values were turned by `orientation`, by how well it serves the `aim`.
fn acquisition(aim: Aim, gp: &WarpedGp, orientation: Goal) -> Box<dyn Acquisition> {
    match aim {
        Aim::Match(target) => Box::new(Nearness(gp.level(orientation.loss(target)))),
        _ if aim.goal() == Some(orientation) => Box::new(ConfidenceBound { width: 0.0 }),
        _ => Box::new(GreatestMean),
    }
}

struct GreatestMean;

impl Acquisition for GreatestMean {
    fn score(&self, mean: f64, _: f64, _: f64) -> Score {
        Score { value: mean, by_mean: 1.0, by_std: 0.0 }
    }
}

/// Minus the root mean square distance to a target.
struct Nearness(f64);

impl Acquisition for Nearness {
    fn score(&self, mean: f64, std: f64, _: f64) -> Score {
        let distance = (mean - self.0).hypot(std);
        Score { value: -distance, by_mean: (self.0 - mean) / distance, by_std: -std / distance }
    }
}
