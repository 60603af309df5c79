//! The neighbourhood that a local step works in.

use super::evidence::{Evidence, sorted_by};
use super::metric::{Layout, compose};
use super::view::View;
use crate::frame::Frame;
use crate::strategy::is_in_cube;
use crate::{Result, Space};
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

/// A locally best result, followed by the results nearest to it.
pub(super) struct Basin<'a> {
    evidence: &'a Evidence,
    members: Vec<usize>,
    /// Whether its bottom has been found.
    pub is_exhausted: bool,
}

impl<'a> Basin<'a> {
    /// The basins, best first.
    pub fn all(evidence: &'a Evidence) -> impl Iterator<Item = Self> {
        let Evidence { points, losses, ranked, .. } = evidence;
        let dim = points.dim();
        let centres: Vec<usize> =
            ranked.iter().copied().filter(|&i| is_in_cube(&points[i])).take(CENTRES).collect();
        (0..centres.len()).filter_map(move |rank| {
            let centre = centres[rank];
            let distance = |i: usize| (evidence.distance(&points[i], &points[centre]) / dim as f64).sqrt();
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
                    < PRECISION * if distance(i) < BOTTOM_RADIUS { 1.0 } else { 1e-5 }
            });
            let is_exhausted = at_bottom.count() > dim + 1;
            (members.len() > 2).then_some(Self { evidence, members, is_exhausted })
        })
    }

    /// A model of the basin, searched in the box that holds its better members. `None` if it has no extent.
    ///
    /// Its coordinates spread the directions to those members evenly, which widens a valley that they lie along.
    pub fn view(&self, space: &Space) -> Result<Option<View>> {
        let Evidence { points, losses, is_label, .. } = self.evidence;
        let (dim, centre) = (space.dim(), &points[self.members[0]]);
        let offset =
            |i: usize| DVector::from_fn(dim, |j, _| if is_label[j] { 0.0 } else { points[i][j] - centre[j] });
        let mut better = sorted_by(self.members[1..].iter().copied(), |i| losses[i]);
        better.truncate((3 * better.len()).div_ceil(5));

        // A little of every direction keeps the map invertible.
        let mut scatter = DMatrix::<f64>::identity(dim, dim) * (0.3 / dim as f64);
        for direction in better.iter().filter_map(|&i| offset(i).try_normalize(0.0)) {
            scatter.ger(1.0, &direction, &direction, 1.0);
        }
        let (eigen, labels) = (scatter.symmetric_eigen(), Layout::new(space).labels);
        let map = |scale: f64, power: f64| {
            compose(&eigen.eigenvectors, &eigen.eigenvalues.map(|x| (scale * x.sqrt()).powf(power)), &labels)
        };
        let whitening = map(1.0, -1.0);
        let squares = self.members.iter().map(|&i| (&whitening * offset(i)).norm_squared());
        let radius = (squares.sum::<f64>() / self.members.len() as f64).sqrt();
        if radius < 1e-12 {
            return Ok(None);
        }

        let reach = better
            .iter()
            .fold(DVector::zeros(dim), |reach: DVector<f64>, &i| reach.sup(&(&whitening * offset(i)).abs()));
        let frame = Frame::turned(centre.to_vec(), map(radius, 1.0), map(radius, -1.0));
        let bounds = reach.iter().map(|reach| (-reach / radius, reach / radius)).collect();
        View::local(space, self.evidence, &self.members, frame, bounds).map(Some)
    }
}
