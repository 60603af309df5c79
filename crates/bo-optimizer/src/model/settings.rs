//! Which observations repeat a setting.

use super::observations::{Observations, thinned};
use crate::{Points, Space};
use std::collections::HashMap;
use std::hash::{DefaultHasher, Hasher};

/// Features in one cell of a grid this fine are one setting. It is no round number, so that those lie inside cells.
const CELL: f64 = 2.003e-5;

/// Observations in groups of replicates. A model takes each group as one point, with less noise.
#[derive(Debug, Clone)]
pub(crate) struct Settings {
    pub observations: Observations,
    /// The indices of each setting's observations.
    pub groups: Vec<Vec<usize>>,
}

impl Settings {
    pub fn merged(observations: Observations) -> Self {
        let mut groups: Vec<Vec<usize>> = Vec::new();
        let mut places = HashMap::new();
        for (i, point) in observations.features.iter().enumerate() {
            let mut cell = DefaultHasher::new();
            point.iter().for_each(|x| cell.write_i64((x / CELL).round() as i64));
            let place = *places.entry(cell.finish()).or_insert(groups.len());
            if place == groups.len() {
                groups.push(Vec::new());
            }
            groups[place].push(i);
        }
        Self { observations, groups }
    }

    /// Each observation on its own, for a model that looks closer than [`CELL`].
    pub fn separate(observations: Observations) -> Self {
        Self { groups: (0..observations.len()).map(|i| vec![i]).collect(), observations }
    }

    /// At most `limit` of them. Those that have the space's fixed values come first, and the best of these is among them.
    pub fn thinned(self, space: &Space, limit: usize) -> Self {
        if self.groups.len() <= limit {
            return self;
        }
        let features = space.features();
        let mut pinned = vec![0.5; space.dim()];
        space.snap(&mut pinned);
        let pinned = features.of(&pinned);
        let is_elsewhere =
            |point: &[f64]| (0..space.dim()).any(|j| space.is_pinned(j) && point[j] != pinned[j]);
        let observed = &self.observations.features;
        let ranked = self.observations.ranked();
        let best = ranked.iter().find(|&&i| !is_elsewhere(&observed[i])).unwrap_or(&ranked[0]);
        let remoteness = |point: &[f64]| {
            features.squared_distance(point, &observed[*best]) + if is_elsewhere(point) { 1e6 } else { 0.0 }
        };
        self.select(&thinned(&self.features(), remoteness, limit))
    }

    pub fn select(&self, groups: &[usize]) -> Self {
        let mut indices: Vec<usize> = groups.iter().flat_map(|&group| self.groups[group].clone()).collect();
        indices.sort_unstable();
        Self::merged(self.observations.select(&indices))
    }

    /// One point for each setting.
    pub fn features(&self) -> Points {
        self.observations.features.select(self.groups.iter().map(|group| group[0]))
    }

    /// For each setting, the mean of its observations' `values`.
    pub fn means(&self, values: &[f64]) -> Vec<f64> {
        let mean = |group: &Vec<usize>| group.iter().map(|&i| values[i]).sum::<f64>() / group.len() as f64;
        self.groups.iter().map(mean).collect()
    }
}
