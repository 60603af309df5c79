//! A space as a ground set for determinantal designs.

use crate::Result;
use crate::error::check_limit;
use crate::selection::Selection;
use bo_core::{Features, PointSet, Points, Seed, Space};
use rand::RngExt;
use ranked_dpp::{Ground, Members};

/// The most points in a determinant, new and existing together.
pub(crate) const MAX_MEMBERS: usize = 500;

/// Sets of new points, each scored together with the existing ones. A set is kept as the seed that makes it.
#[derive(Debug, Clone)]
pub(crate) struct Subsets {
    pub space: Space,
    /// The features of the existing points that take part.
    pub fixed: Points,
    /// The size of a set, which is less than was asked for if the space runs out.
    pub count: usize,
    taken: PointSet,
    /// The points to choose among, where drawing each afresh would be slow.
    candidates: Option<Points>,
}

impl Subsets {
    pub fn new(selection: &mut Selection) -> Result<Self> {
        const CANDIDATES: usize = 10_000;
        let (space, existing) = (selection.space, selection.existing);
        let is_crowded = space.enumerate(2 * (selection.missing() + existing.len())).is_some();
        let candidates = (is_crowded || !space.is_product()).then(|| selection.candidates(CANDIDATES));
        let count = selection.missing().min(candidates.as_ref().map_or(usize::MAX, Points::len));
        check_limit("points", if count > MAX_MEMBERS { selection.missing() } else { count }, MAX_MEMBERS)?;

        let fixed = Points::new(space.features().dim());
        let taken = selection.taken.clone();
        let mut subsets = Self { space: space.clone(), fixed, count, taken, candidates };
        if count > 0 && !existing.is_empty() {
            subsets.fixed = subsets.thinned(existing)?;
        }
        Ok(subsets)
    }

    /// The existing points near the cube, with one standing for each tight cluster, which would be singular.
    fn thinned(&self, existing: &Points) -> Result<Points> {
        let available = self.candidates.as_ref().map_or(MAX_MEMBERS, Points::len).min(MAX_MEMBERS);
        let spacing = ranked_dpp::spacing(self, available.min(self.count + existing.len()), 0)?;
        let near = existing.iter().filter(|point| point.iter().all(|u| (-1.0..=2.0).contains(u)));
        let features = self.space.features();
        let mut kept = Points::new(features.dim());
        for point in &features.of_all(near) {
            if kept.iter().all(|other| features.squared_distance(point, other) > (spacing / 4.0).powi(2)) {
                kept.push(point);
            }
            if self.count + kept.len() > MAX_MEMBERS {
                check_limit("points, with the existing ones", self.count + existing.len(), MAX_MEMBERS)?;
            }
        }
        Ok(kept)
    }

    /// The set of `k` that a seed stands for.
    pub fn points(&self, k: usize, seed: Seed) -> Points {
        let mut rng = seed.rng();
        if let Some(candidates) = &self.candidates {
            return candidates.select(rand::seq::index::sample(&mut rng, candidates.len(), k));
        }
        // At least half of the space is free, so a new point is never far off.
        let mut points = Points::new(self.space.dim());
        while points.len() < k {
            let point = self.space.sample(&mut rng);
            let is_repeat = points.iter().any(|other| other[0] == point[0] && other == point);
            if !is_repeat && !self.taken.contains(&point) {
                points.push(&point);
            }
        }
        points
    }
}

impl Ground for Subsets {
    type Set = Seed;

    fn draw(&self, k: usize, rng: &mut ranked_dpp::Rng) -> ranked_dpp::Result<(Seed, Members)> {
        let seed = Seed::new(rng.random());
        let features = self.space.features();
        let drawn = features.of_all(&self.points(k, seed));
        Ok((seed, members(features, self.fixed.iter().chain(&drawn))?))
    }
}

/// Features in the layout of [`Members::points`]: the ordered ones first, then the labels.
fn members<'a>(features: &Features, points: impl Iterator<Item = &'a [f64]>) -> ranked_dpp::Result<Members> {
    let (labels, ordered): (Vec<_>, Vec<_>) = (0..features.dim()).partition(|&j| features.labels()[j]);
    let mut coordinates = Vec::new();
    for point in points {
        coordinates.extend(ordered.iter().chain(&labels).map(|&j| point[j]));
    }
    Members::points(features.dim(), labels.len(), coordinates)
}
