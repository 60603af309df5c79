//! Distances in a space whose choices have no order.

use bo_core::{Points, Space};

/// Lays points out for measuring: ordered coordinates first, then each choice as the number of its label.
#[derive(Debug, Clone)]
pub(crate) struct Metric {
    ordered: Vec<usize>,
    /// Each choice's position, and how many labels it has.
    choices: Vec<(usize, f64)>,
}

impl Metric {
    pub fn new(space: &Space) -> Self {
        let (choices, ordered): (Vec<_>, _) =
            (0..space.dim()).partition(|&j| space.parameters()[j].is_categorical());
        Self {
            ordered,
            choices: choices.into_iter().map(|j| (j, space.levels(j).unwrap_or(1) as f64)).collect(),
        }
    }

    pub fn choices(&self) -> usize {
        self.choices.len()
    }

    pub fn embed<'a>(&self, points: impl IntoIterator<Item = &'a [f64]>) -> Points {
        let (mut embedded, mut row) = (Points::new(self.ordered.len() + self.choices.len()), Vec::new());
        for point in points {
            row.clear();
            row.extend(self.ordered.iter().map(|&j| point[j]));
            row.extend(self.choices.iter().map(|&(j, labels)| label(point[j], labels)));
            embedded.push(&row);
        }
        embedded
    }

    /// The squared distance between two embedded points.
    pub fn squared(&self, a: &[f64], b: &[f64]) -> f64 {
        let ordered = self.ordered.len();
        let differing = a[ordered..].iter().zip(&b[ordered..]).filter(|(a, b)| a != b).count();
        bo_core::squared_distance(&a[..ordered], b) + differing as f64
    }
}

/// The label whose cell has this centre, or −1 for a coordinate that is no label's.
fn label(unit: f64, labels: f64) -> f64 {
    let position = unit * labels - 0.5;
    if (position - position.round()).abs() < 1e-9 { position.round() } else { -1.0 }
}
