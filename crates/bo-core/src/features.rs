//! What models and designs see of a point, and the distance between two points.

use crate::axis::Axis;
use crate::{Parameter, Points};

/// The map from the unit cube to a model's inputs. See [`Space::features`](crate::Space::features).
///
/// The cube gives each value of a discrete parameter an equal share, which suits sampling and searching. Features
/// say how alike two settings are instead. They too lie from 0 to 1, except that a label is a whole number.
#[derive(Debug, Clone, PartialEq)]
pub struct Features {
    maps: Vec<Map>,
    is_label: Vec<bool>,
}

#[derive(Debug, Clone, PartialEq)]
enum Map {
    Identity,
    /// The number of one of so many labels.
    Label(f64),
}

impl Features {
    pub(crate) fn new(parameters: &[Parameter], axes: &[Axis]) -> Self {
        let map = |(parameter, axis): (&Parameter, &Axis)| match axis {
            Axis::Listed(labels) if parameter.is_categorical() => Map::Label(labels.len() as f64),
            _ => Map::Identity,
        };
        Self {
            maps: parameters.iter().zip(axes).map(map).collect(),
            is_label: parameters.iter().map(Parameter::is_categorical).collect(),
        }
    }

    /// The number of features.
    pub fn dim(&self) -> usize {
        self.maps.len()
    }

    /// For each feature, whether it only names a value, so that two of them are either the same or different.
    pub fn labels(&self) -> &[bool] {
        &self.is_label
    }

    /// The features of a point of the unit cube.
    pub fn of(&self, unit: &[f64]) -> Vec<f64> {
        self.maps.iter().zip(unit).map(|(map, &u)| map.at(u)).collect()
    }

    /// The features of many points.
    pub fn of_all<'a>(&self, units: impl IntoIterator<Item = &'a [f64]>) -> Points {
        let mut features = Points::new(self.dim());
        features.extend(units);
        for (j, map) in self.maps.iter().enumerate().filter(|(_, map)| **map != Map::Identity) {
            features.iter_mut().for_each(|point| point[j] = map.at(point[j]));
        }
        features
    }

    /// Replaces a gradient by the features of `unit` with the one by its coordinates.
    pub fn pull_back(&self, unit: &[f64], gradient: &mut [f64]) {
        for ((map, &u), slope) in self.maps.iter().zip(unit).zip(gradient) {
            *slope *= map.slope(u);
        }
    }

    /// The squared Euclidean distance between two points' features, in which different labels are 1 apart.
    pub fn squared_distance(&self, a: &[f64], b: &[f64]) -> f64 {
        let part =
            |a: f64, b: f64, is_label: bool| if is_label { f64::from(a != b) } else { (a - b) * (a - b) };
        let (a, a_rest) = a.as_chunks::<4>();
        let (b, b_rest) = b.as_chunks::<4>();
        let (labels, labels_rest) = self.is_label.as_chunks::<4>();
        // Four sums do not wait for each other.
        let mut sums = [0.0; 4];
        for ((a, b), labels) in a.iter().zip(b).zip(labels) {
            (0..4).for_each(|j| sums[j] += part(a[j], b[j], labels[j]));
        }
        let rest =
            a_rest.iter().zip(b_rest).zip(labels_rest).map(|((&a, &b), &is_label)| part(a, b, is_label));
        sums.into_iter().chain(rest).sum()
    }
}

impl Map {
    fn at(&self, unit: f64) -> f64 {
        match self {
            Self::Identity => unit,
            Self::Label(count) => (unit * count).floor().min(count - 1.0),
        }
    }

    fn slope(&self, _: f64) -> f64 {
        match self {
            Self::Identity => 1.0,
            Self::Label(_) => 0.0,
        }
    }
}
