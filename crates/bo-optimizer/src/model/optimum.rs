//! Where the model expects the best result.

use super::{Belief, Model, WarpedGp};
use crate::acquisition::{Acquisition, Improvement};
use crate::maximizer::Region;
use crate::utility::{Average, Scored, Sum, Utility};
use crate::{Candidates, Maximizer, MultiStart, Points, Result, Search};
use bo_core::PointSet;

const MAXIMIZER: MultiStart =
    MultiStart { candidates: Candidates::Random { uniform: 512, nearby: 128 }, runs: 5 };

impl Model {
    /// The feasible point, tried or not, whose predicted result is best, among those that are unlikely to fail.
    ///
    /// It is never predicted to be worse than the [best trial](Self::best_trial), if that is feasible.
    pub fn optimum(&self) -> Result<(Vec<f64>, Belief)> {
        let means = Average(self.ensemble.members.iter().map(|gp| Scored::least_mean(gp)).collect());
        let found = self.space.decode(&self.maximize(means)?);
        let tried = &self.points[self.ranking[0]];
        let beliefs = self.predict(&Points::from_rows(self.space.dim(), [&found, tried])?)?;
        let loss = |belief: Belief| self.ensemble.tails.goal.loss(belief.mean);
        let is_new = loss(beliefs[0]) < loss(beliefs[1]) || !self.space.admits(tried);
        Ok(if is_new { (found, beliefs[0]) } else { (tried.to_vec(), beliefs[1]) })
    }

    /// How much one more trial, at the most promising point, is expected to improve on the best trial.
    ///
    /// It is no guide to when to stop: several trials, or a feature that the model has not seen, can gain far more.
    pub fn expected_gain(&self) -> Result<f64> {
        let members = &self.ensemble.members;
        let incumbent = Points::from_rows(self.space.dim(), [self.incumbent()?])?;
        let bests = members.iter().map(|gp| Ok(gp.means(&incumbent)?[0])).collect::<Result<Vec<_>>>()?;
        let terms = members.iter().zip(&bests).map(|(gp, &best)| Scored::improvement(gp, best));
        let point = Points::from_rows(self.space.dim(), [self.maximize(Average(terms.collect()))?])?;
        let gain = |(gp, &best): (&WarpedGp, &f64)| {
            let warped = Improvement::EXPECTED.of(crate::Posterior::predict(gp, &point)?[0], best)[0].exp();
            Ok(warped * gp.slope(gp.unwarped(best)) / members.len() as f64)
        };
        members.iter().zip(&bests).map(gain).sum()
    }

    /// The feasible point of the unit cube next to the best trial.
    fn incumbent(&self) -> Result<Vec<f64>> {
        let mut unit = self.space.encode(&self.points[self.ranking[0]])?;
        self.space.snap(&mut unit);
        Ok(unit)
    }

    fn maximize(&self, utility: impl Utility) -> Result<Vec<f64>> {
        let incumbent = self.incumbent()?;
        let search = Search {
            space: &self.space,
            region: &Region::whole(self.space.dim()),
            taken: &PointSet::default(),
            pending: &Points::new(self.space.dim()),
            utility: &Sum(utility, self.success.as_ref()),
            incumbent: &incumbent,
            observations: self.observations.len(),
        };
        let mut maximizer = MAXIMIZER;
        Ok(maximizer.maximize(&search, self.seed.derive("model"))?.unwrap_or(incumbent))
    }
}
