//! The neighbourhood that a local step works in.

use super::trust_region::TrustRegion;
use crate::frame::Frame;
use crate::maximizer::Region;
use crate::model::{Density, Layout, Observations, Prior, Settings, compose};
use crate::order::sorted_by;
use crate::part::Parts;
use crate::{Context, Points, Result};
use nalgebra::{DMatrix, DVector};

/// A basin's bottom is found when d + 1 other results lie within this share of the progress so far.
pub(super) const PRECISION: f64 = 1e-5;
/// Those results must also lie this close, per input, or else agree 100,000 times better: a long, flat valley is
/// no bottom.
const BOTTOM_RADIUS: f64 = 0.005;
/// A result starts a basin of its own if every better one is this far away, per input.
const SEPARATION: f64 = 0.1;
/// How far down the ranking to look for one.
const CENTRES: usize = 200;

pub(super) struct Basin {
    /// A locally best result, followed by the results nearest to it.
    members: Observations,
    /// Whether its bottom has been found.
    pub is_exhausted: bool,
}

impl Basin {
    /// The basins, best first.
    pub fn all(context: &Context, observations: &Observations) -> impl Iterator<Item = Self> {
        let Observations { trials, features, losses } = observations;
        let space = context.space;
        let dim = space.dim();
        let precision = PRECISION * observations.progress();
        let is_feasible = |&i: &usize| context.is_feasible(trials[i]);
        let centres: Vec<usize> =
            observations.ranked().into_iter().filter(is_feasible).take(CENTRES).collect();
        (0..centres.len()).filter_map(move |rank| {
            let centre = centres[rank];
            let distance = |i: usize| {
                (space.features().squared_distance(&features[i], &features[centre]) / dim as f64).sqrt()
            };
            let to_better = centres[..rank].iter().map(|&i| distance(i)).fold(f64::INFINITY, f64::min);
            if to_better < SEPARATION {
                return None;
            }
            let mut members =
                sorted_by((0..losses.len()).filter(|&i| i != centre && distance(i) < to_better), distance);
            members.insert(0, centre);
            // Enough for a full quadratic in up to 12 dimensions.
            members.truncate((7 * dim + 6).min(150));
            let at_bottom = members.iter().filter(|&&i| {
                (losses[i] - losses[centre]).abs()
                    < precision * if distance(i) < BOTTOM_RADIUS { 1.0 } else { 1e-5 }
            });
            let is_exhausted = at_bottom.count() > dim + 1;
            (members.len() > 2).then(|| Self { members: observations.select(&members), is_exhausted })
        })
    }

    /// A model of the basin, trusted in the box that holds its better members. `None` if it has no extent.
    pub fn trust_region(self, context: &Context, parts: Parts) -> Result<Option<TrustRegion>> {
        let Context { space, history, .. } = *context;
        let features = space.features();
        let members = self.members;
        let mut better = sorted_by(1..members.len(), |i| members.losses[i]);
        better.truncate((3 * better.len()).div_ceil(5));

        let layout = Layout::new(features, parts);
        let points =
            Points::from_rows(space.dim(), members.trials.iter().map(|&i| &history.trials[i].point))?;
        let (Some(region), Some(for_model)) = (
            whitened(&points, &better, &layout.labels),
            whitened(&members.features, &better, &layout.fixed()),
        ) else {
            return Ok(None);
        };
        let valley =
            Density::new(Settings::separate(members), features, &for_model.frame, &Prior::valley(parts));
        let analytic = valley.under(&Prior::analytic()).mode()?;
        let valley = valley.mode()?;
        let mode = if analytic.cost < valley.cost { analytic } else { valley };
        TrustRegion::new(context, &mode, region).map(Some)
    }
}

/// The box around the first of `points` that holds the `better` ones, or `None` if they all coincide.
///
/// Its coordinates spread the directions to those evenly, which widens a valley that they lie along.
fn whitened(points: &Points, better: &[usize], labels: &[usize]) -> Option<Region> {
    let dim = points.dim();
    let centre = &points[0];
    let offset = |i: usize| {
        let mut offset = DVector::from_fn(dim, |j, _| points[i][j] - centre[j]);
        labels.iter().for_each(|&j| offset[j] = 0.0);
        offset
    };
    // A little of every direction keeps the map invertible.
    let mut scatter = DMatrix::<f64>::identity(dim, dim) * (0.3 / dim as f64);
    for direction in better.iter().filter_map(|&i| offset(i).try_normalize(0.0)) {
        scatter.ger(1.0, &direction, &direction, 1.0);
    }
    let eigen = scatter.symmetric_eigen();
    let map = |scale: f64, power: f64| {
        compose(&eigen.eigenvectors, &eigen.eigenvalues.map(|x| (scale * x.sqrt()).powf(power)), labels)
    };
    let whitening = map(1.0, -1.0);
    let squares = (0..points.len()).map(|i| (&whitening * offset(i)).norm_squared());
    let radius = (squares.sum::<f64>() / points.len() as f64).sqrt();
    if radius < 1e-12 {
        return None;
    }
    let extents = better.iter().map(|&i| (&whitening * offset(i)).abs());
    let reach = extents.fold(DVector::zeros(dim), |reach: DVector<f64>, extent| reach.sup(&extent));
    let frame = Frame::turned(centre.to_vec(), map(radius, 1.0), map(radius, -1.0));
    Some(Region::part(frame, reach.iter().map(|reach| (-reach / radius, reach / radius)).collect()))
}
