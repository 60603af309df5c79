//! Sorting by floating-point keys.

/// The items in ascending order of their keys; equals keep their order.
pub(crate) fn sorted_by(items: impl IntoIterator<Item = usize>, key: impl Fn(usize) -> f64) -> Vec<usize> {
    let mut keyed: Vec<_> = items.into_iter().map(|i| (key(i), i)).collect();
    keyed.sort_by(|a, b| a.0.total_cmp(&b.0));
    keyed.into_iter().map(|(_, i)| i).collect()
}

/// The value that has this `share` of `values` below it. There is at least one, and their order is lost.
pub(crate) fn quantile(values: &mut [f64], share: f64) -> f64 {
    let rank = ((share * values.len() as f64) as usize).min(values.len() - 1);
    *values.select_nth_unstable_by(rank, f64::total_cmp).1
}

/// At most `count` of `items`, at even intervals.
pub(crate) fn evenly(items: &[usize], count: usize) -> impl Iterator<Item = usize> {
    let count = count.min(items.len());
    (0..count).map(move |i| items[(2 * i + 1) * items.len() / (2 * count)])
}
