//! Which observations repeat a setting.

use super::observations::{Observations, thinned};
use crate::Points;
use bo_core::Features;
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

    /// At most `limit` of them, among which is the one with the best result.
    pub fn thinned(self, features: &Features, limit: usize) -> Self {
        let Some(best) = self.observations.best().filter(|_| self.groups.len() > limit) else { return self };
        self.select(&thinned(&self.features(), features, &self.observations.features[best], limit))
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
