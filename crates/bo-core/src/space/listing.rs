//! Every point of a finite space.

use super::Space;
use crate::Points;

impl Space {
    /// Where conditions or rules thin a grid out, it is listed if it has at most this many points before the rules.
    pub(super) const QUICKLY_LISTED: usize = 50_000;

    /// Every feasible point, in the unit cube, unless there are more than `limit`. Rules may also leave few points of a
    /// grid that is too large to go through.
    pub fn enumerate(&self, limit: usize) -> Option<Points> {
        let within_limit = |all: &Points| (all.len() <= limit).then(|| all.clone());
        if let Some(candidates) = self.candidates() {
            return within_limit(candidates);
        }
        if self.checks.is_empty() && self.conditions.is_empty() && self.sums.is_empty() {
            return self.list(limit);
        }
        match self.listed.get_or_init(|| self.list(Self::QUICKLY_LISTED)) {
            Some(all) => within_limit(all),
            None if limit > Self::QUICKLY_LISTED => self.list(limit),
            None => None,
        }
    }

    /// The points that pass the checks, unless there are more than `limit` to check.
    fn list(&self, limit: usize) -> Option<Points> {
        let is_listed_alone = |&j: &usize| !self.sums.has(j) || self.is_never_solved_for(j);
        let unconditional =
            (0..self.dim()).filter(|&j| !self.parameters[j].is_conditional()).filter(is_listed_alone);
        let size =
            unconditional.clone().try_fold(1u64, |size, j| size.checked_mul(self.offered_count(j)?))?;
        if size > limit as u64 {
            return None;
        }
        let mut points = Points::new(self.dim());
        points.push(&(0..self.dim()).map(|j| self.resting_place(j)).collect::<Vec<_>>());
        for j in unconditional.chain(self.conditions.order.iter().copied().filter(is_listed_alone)) {
            points = self.with_each_value(&points, j, limit)?;
        }
        if !self.sums.is_empty() {
            points = self.with_each_sum(&points, limit)?;
        }
        if self.checks.is_empty() {
            return Some(points);
        }
        Some(points.select((0..points.len()).filter(|&i| self.broken_check(&points[i]).is_none())))
    }

    /// Each point with every value of parameter `j`, where that exists.
    fn with_each_value(&self, points: &Points, j: usize, limit: usize) -> Option<Points> {
        let coordinates = self.coordinates(j, limit as u64);
        let mut longer = Points::new(self.dim());
        for point in points {
            let mut point = point.to_vec();
            if self.parameters[j].is_conditional() && !self.active_in_cube(&point)[j] {
                longer.push(&point);
                continue;
            }
            for &unit in coordinates.as_ref().filter(|units| longer.len() + units.len() <= limit)? {
                point[j] = unit;
                longer.push(&point);
            }
        }
        (longer.len() <= limit).then_some(longer)
    }

    /// Each point with every way to meet the sums.
    fn with_each_sum(&self, points: &Points, limit: usize) -> Option<Points> {
        let mut all = Points::new(self.dim());
        for point in points {
            let Some(regions) = self.regions(&self.held(&self.values_at(point), false)) else { continue };
            let mut ways = vec![point.to_vec()];
            for region in regions.iter() {
                let list = region.enumerate((limit - all.len()) / ways.len())?;
                let with = |way: &Vec<f64>, own: &[f64]| {
                    let mut way = way.clone();
                    region.scatter(own, &mut way);
                    way
                };
                ways = ways.iter().flat_map(|way| list.iter().map(move |own| with(way, own))).collect();
            }
            all.extend(ways);
            if all.len() > limit {
                return None;
            }
        }
        Some(all)
    }
}
