//! Measures in the unit cube.

/// The squared distance in the cube, with different labels one side apart.
pub(crate) fn distance(is_label: &[bool], a: &[f64], b: &[f64]) -> f64 {
    let parts = a.iter().zip(b).zip(is_label);
    parts.map(|((a, b), &is_label)| if is_label { f64::from(a != b) } else { (a - b) * (a - b) }).sum()
}

pub(crate) fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
