//! The front that a step seeks to improve, and the reference point from which its hypervolume is measured.

use super::output_fit::OutputFit;
use crate::model::WarpedGp;
use crate::order::{evenly, quantile};
use crate::utility::{Axis, Hypervolume};
use crate::{Aim, Context, Points, Posterior, Result};
use bo_core::{Cells, non_dominated};
use rand::RngExt;

/// The most points of a front that are used. The number of its cells grows steeply with them.
const MOST_POINTS: usize = 300;
/// How far the reference point lies beyond the front, as a share of the front's range.
const MARGIN: f64 = 0.25;
/// How many points the front is predicted from.
const PROBES: usize = 400;

pub(super) struct Front<'a> {
    fits: &'a [OutputFit],
    /// The objectives that have a model. One whose results are all the same has nothing to offer.
    objectives: Vec<(&'a OutputFit, &'a WarpedGp, Aim)>,
    points: &'a Points,
    /// The objectives' losses at each point.
    losses: Points,
    /// The acceptable points that no other beats.
    pub members: Vec<usize>,
}

impl<'a> Front<'a> {
    /// The `fits` have a value at each of the `points`.
    pub fn new(context: &Context, fits: &'a [OutputFit], points: &'a Points) -> Self {
        let objectives: Vec<_> =
            fits.iter().filter_map(|fit| Some((fit, fit.gp.as_ref()?, fit.output.aim?))).collect();
        let mut losses = Points::new(objectives.len().max(1));
        for i in 0..points.len() {
            let mut row: Vec<f64> = objectives.iter().map(|(fit, _, aim)| aim.loss(fit.values[i])).collect();
            row.resize(losses.dim(), 0.0);
            losses.push(&row);
        }
        let counts =
            |&i: &usize| fits.iter().all(|fit| fit.are_acceptable[i]) && context.could_suggest(&points[i]);
        let acceptable: Vec<usize> = (0..points.len()).filter(counts).collect();
        let front = non_dominated(&losses.select(acceptable.iter().copied()));
        let members = evenly(&front, MOST_POINTS).map(|i| acceptable[i]).collect();
        Self { fits, objectives, points, losses, members }
    }

    /// The term for its expected improvement, unless no objective has a model.
    pub fn improvement(&self, context: &Context) -> Result<Option<Hypervolume<'a>>> {
        if self.objectives.is_empty() {
            return Ok(None);
        }
        let front = self.losses.select(self.members.iter().copied());
        let predicted = self.predicted(context, front.clone())?;
        let reference: Vec<f64> = (0..self.objectives.len()).map(|k| self.reference(k, &predicted)).collect();
        let cells = Cells::new(&front, &reference);
        let axes = self.objectives.iter().zip(&cells.knots).map(|(&(_, gp, aim), knots)| {
            (gp as &dyn Posterior, Axis::new(aim, knots, |value| gp.level(value), |value| gp.slope(value)))
        });
        Ok(Some(Hypervolume::new(axes.collect(), &cells)))
    }

    /// The front as the models expect it to turn out. A young front is short, and a reference point beside it would
    /// leave its ends unexplored.
    fn predicted(&self, context: &Context, mut front: Points) -> Result<Points> {
        if self.objectives.len() == 1 || front.is_empty() {
            return Ok(front);
        }
        let probes = self.probes(context);
        let values = self.fits.iter().map(|fit| fit.predicted(&probes)).collect::<Result<Vec<_>>>()?;
        let outputs = || self.fits.iter().zip(&values).filter(|(fit, _)| fit.gp.is_some());
        for i in (0..probes.len()).filter(|&i| outputs().all(|(fit, values)| fit.is_acceptable(values[i]))) {
            let losses = outputs().filter_map(|(fit, values)| Some(fit.output.aim?.loss(values[i])));
            front.push(&losses.collect::<Vec<_>>());
        }
        Ok(front.select(non_dominated(&front)))
    }

    /// Random points, often on the cube's faces, where fronts tend to end. Half share coordinates with a member.
    fn probes(&self, context: &Context) -> Points {
        const STRETCH: f64 = 1.5;
        const SHARED: f64 = 0.6;
        let space = context.space;
        let mut rng = context.step_seed("front").rng();
        let mut probes = Points::new(space.dim());
        for i in 0..PROBES {
            let member = &self.points[self.members[rng.random_range(0..self.members.len())]];
            let mut probe = space.sample(&mut rng);
            if space.candidates().is_some() {
                probes.push(&probe);
                continue;
            }
            for (x, &shared) in probe.iter_mut().zip(member) {
                *x = if i % 2 == 0 && rng.random_bool(SHARED) { shared } else { 0.5 + STRETCH * (*x - 0.5) };
            }
            space.snap(&mut probe);
            probes.push(&probe);
        }
        probes
    }

    /// The worst loss of objective `k` that counts as a gain. A limit on the objective is the most that it can be.
    fn reference(&self, k: usize, front: &Points) -> f64 {
        let mut seen: Vec<f64> = self.losses.iter().map(|losses| losses[k]).collect();
        let [least, typical, worst] = [0.0, 0.75, 1.0].map(|share| quantile(&mut seen, share));
        let ends = |pick: fn(f64, f64) -> f64| front.iter().map(|losses| losses[k]).reduce(pick);
        let free = match ends(f64::min).zip(ends(f64::max)) {
            // A front of one point has no range, and most results may tie.
            Some((ideal, nadir)) => {
                nadir + MARGIN * (nadir - ideal).max(typical - least).max(0.01 * (worst - least))
            }
            // Until a point is acceptable, nearly any result would be a gain.
            None => worst + (worst - least),
        };
        let (fit, _, aim) = self.objectives[k];
        let [low, high] = fit.output.limits();
        free.min(aim.loss(low).max(aim.loss(high)).next_up())
    }
}
