//! Measures in the unit cube.

/// The squared distance in the cube, with different labels one side apart.
pub(crate) fn distance(is_label: &[bool], a: &[f64], b: &[f64]) -> f64 {
    let part = |a: f64, b: f64, is_label: bool| if is_label { f64::from(a != b) } else { (a - b) * (a - b) };
    let ((a, a_rest), (b, b_rest), (labels, rest)) =
        (a.as_chunks::<4>(), b.as_chunks::<4>(), is_label.as_chunks::<4>());
    // Four sums do not wait for each other.
    let mut sums = [0.0; 4];
    for ((a, b), labels) in a.iter().zip(b).zip(labels) {
        (0..4).for_each(|j| sums[j] += part(a[j], b[j], labels[j]));
    }
    let rest = a_rest.iter().zip(b_rest).zip(rest).map(|((&a, &b), &is_label)| part(a, b, is_label));
    sums.into_iter().chain(rest).sum()
}

pub(crate) fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
