//! What models and designs see of a point, and the distance between two points.

use crate::axis::Axis;
use crate::{Parameter, Points, descriptors};
use std::ops::Range;
use std::sync::Arc;

/// The map from the unit cube to a model's inputs. See [`Space::features`](crate::Space::features).
///
/// The cube gives each value of a discrete parameter an equal share, which suits sampling and searching. Features
/// say how alike two settings are instead. They too lie from 0 to 1, except that a label is a whole number.
/// A list of numbers keeps its spacing, on a linear or a log scale, whichever makes its gaps more even.
///
/// There is one feature for each parameter. After those come the [descriptors](Self::described) of choices.
#[derive(Debug, Clone, PartialEq)]
pub struct Features {
    maps: Vec<Map>,
    /// Each described choice, with the coordinates of its labels.
    embeddings: Vec<(usize, Arc<Points>)>,
    is_label: Vec<bool>,
}

#[derive(Debug, Clone, PartialEq)]
enum Map {
    Identity,
    /// The number of one of so many labels.
    Label(f64),
    /// Straight lines through these places, one at the centre of each value's cell.
    Spaced(Vec<f64>),
    /// exp(rate (u − 1)), which undoes a log scale.
    Exponential(f64),
}

impl Features {
    pub(crate) fn new(parameters: &[Parameter], axes: &[Axis]) -> Self {
        let map = |(parameter, axis): (&Parameter, &Axis)| match axis {
            Axis::Listed(labels) if parameter.is_categorical() => Map::Label(labels.len() as f64),
            Axis::Listed(values) => Map::evenest(values),
            _ => Map::Identity,
        };
        let mut is_label: Vec<bool> = parameters.iter().map(Parameter::is_categorical).collect();
        let mut embeddings = Vec::new();
        for (j, parameter) in parameters.iter().enumerate() {
            let embedding = parameter.descriptors.as_ref().map(|rows| descriptors::embed(rows));
            if let Some(embedding) = embedding.filter(|embedding| embedding.dim() > 0) {
                is_label.resize(is_label.len() + embedding.dim(), false);
                embeddings.push((j, Arc::new(embedding)));
            }
        }
        Self { maps: parameters.iter().zip(axes).map(map).collect(), embeddings, is_label }
    }

    /// The same, but linear in the user's numbers, and how much of a parameter one unit of each feature is.
    pub(crate) fn linear(&self, axes: &[Axis]) -> (Self, Vec<f64>) {
        let linear = |(map, axis): (&Map, &Axis)| match axis {
            Axis::Continuous(interval) | Axis::Stepped(interval, _) if interval.log => {
                (Map::Exponential(interval.width), interval.high)
            }
            Axis::Continuous(interval) | Axis::Stepped(interval, _) => (Map::Identity, interval.width),
            Axis::Listed(values) if values.len() > 1 && !matches!(map, Map::Label(_)) => {
                let (count, range) = (values.len() as f64, values[values.len() - 1] - values[0]);
                (Map::Spaced(places(values)), range * count / (count - 1.0))
            }
            Axis::Listed(_) => (map.clone(), 1.0),
        };
        let (maps, mut units): (_, Vec<_>) = self.maps.iter().zip(axes).map(linear).unzip();
        units.resize(self.dim(), 1.0);
        (Self { maps, ..self.clone() }, units)
    }

    /// The number of features.
    pub fn dim(&self) -> usize {
        self.is_label.len()
    }

    /// The number of parameters, and so of the features that are no descriptors.
    pub fn parameters(&self) -> usize {
        self.maps.len()
    }

    /// Each described choice's position, and those of its descriptors. These are centred on 0, and scaled so that they
    /// put two labels a little over twice as far apart, in squared distance, as the labels' identity does.
    pub fn described(&self) -> impl Iterator<Item = (usize, Range<usize>)> {
        self.embeddings.iter().scan(self.parameters(), |end, (j, embedding)| {
            *end += embedding.dim();
            Some((*j, *end - embedding.dim()..*end))
        })
    }

    /// For each feature, whether it only names a value, so that two of them are either the same or different.
    pub fn labels(&self) -> &[bool] {
        &self.is_label
    }

    /// The features of a point of the unit cube.
    pub fn of(&self, unit: &[f64]) -> Vec<f64> {
        let mut features: Vec<f64> = self.maps.iter().zip(unit).map(|(map, &u)| map.at(u)).collect();
        for (j, embedding) in &self.embeddings {
            features.extend(&embedding[features[*j] as usize % embedding.len()]);
        }
        features
    }

    /// The features of many points.
    pub fn of_all<'a>(&self, units: impl IntoIterator<Item = &'a [f64]>) -> Points {
        let mut features = Points::new(self.dim());
        if !self.embeddings.is_empty() {
            features.extend(units.into_iter().map(|unit| self.of(unit)));
            return features;
        }
        features.extend(units);
        for (j, map) in self.maps.iter().enumerate().filter(|(_, map)| **map != Map::Identity) {
            features.iter_mut().for_each(|point| point[j] = map.at(point[j]));
        }
        features
    }

    /// Replaces the head of a gradient by the features of `unit` with the gradient by its coordinates.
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
    /// Spaces sorted `values` on the scale where their gaps are most even.
    fn evenest(values: &[f64]) -> Self {
        let places = if is_log_spaced(values) { log_places(values) } else { places(values) };
        let unevenness = unevenness(&places);
        if values.len() > 2 && unevenness.is_finite() && unevenness > 1e-12 {
            Self::Spaced(places)
        } else {
            Self::Identity
        }
    }

    fn at(&self, unit: f64) -> f64 {
        match self {
            Self::Identity => unit,
            Self::Label(count) => {
                // A coordinate that is no cell's centre is no label's.
                let position = unit * count - 0.5;
                if (position - position.round()).abs() < 1e-9 { position.round() } else { -1.0 }
            }
            Self::Spaced(places) => {
                let (i, beyond) = segment(places, unit);
                places[i] + beyond * (places[i + 1] - places[i])
            }
            Self::Exponential(rate) => (rate * (unit - 1.0)).exp(),
        }
    }

    fn slope(&self, unit: f64) -> f64 {
        match self {
            Self::Identity => 1.0,
            Self::Label(_) => 0.0,
            Self::Spaced(places) => {
                let (i, _) = segment(places, unit);
                places.len() as f64 * (places[i + 1] - places[i])
            }
            Self::Exponential(rate) => rate * self.at(unit),
        }
    }
}

/// Whether the gaps between sorted `values` are more even on a log scale.
pub(crate) fn is_log_spaced(values: &[f64]) -> bool {
    values.len() > 2 && values[0] >= 0.0 && unevenness(&log_places(values)) < unevenness(&places(values))
}

fn unevenness(places: &[f64]) -> f64 {
    let count = places.len() as f64;
    places.windows(2).map(|pair| ((pair[1] - pair[0]) * count - 1.0).powi(2)).sum()
}

fn log_places(values: &[f64]) -> Vec<f64> {
    let mut logs: Vec<f64> = values.iter().map(|value| value.ln()).collect();
    if values[0] == 0.0 {
        // A control at zero lies one gap below the least dose.
        logs[0] = 2.0 * logs[1] - logs[2];
    }
    places(&logs)
}

/// Sorted values, stretched so that the first and the last lie at the centres of their cells.
fn places(values: &[f64]) -> Vec<f64> {
    let count = values.len() as f64;
    let range = values[values.len() - 1] - values[0];
    values.iter().map(|value| (0.5 + (count - 1.0) * ((value - values[0]) / range)) / count).collect()
}

/// The first of the two values between which `unit` lies, and how far it is on the way to the second.
fn segment(places: &[f64], unit: f64) -> (usize, f64) {
    let position = unit * places.len() as f64 - 0.5;
    let i = (position as usize).min(places.len() - 2);
    (i, position - i as f64)
}
