/// Gauss-Jordan elimination that solves each row for the column with the largest weighted entry.
///
/// Returns each row's column, or `None` for a row that depends on the others. Columns with no weight are
/// carried along but never chosen.
pub(super) fn eliminate(rows: &mut [Vec<f64>], weights: &[f64]) -> Vec<Option<usize>> {
    let count = rows.len();
    let pivot = |i: usize| {
        let score = |j: usize| rows[i][j].abs() * weights[j];
        let column =
            (0..weights.len()).filter(|&j| score(j) > 0.0).max_by(|&a, &b| score(a).total_cmp(&score(b)))?;
        let mut chosen = std::mem::take(&mut rows[i]);
        let divisor = chosen[column];
        chosen.iter_mut().for_each(|entry| *entry /= divisor);
        for row in rows.iter_mut().filter(|row| row.get(column).is_some_and(|&entry| entry != 0.0)) {
            let factor = row[column];
            for (entry, subtracted) in row.iter_mut().zip(&chosen) {
                let rest = *entry - factor * subtracted;
                // What is left of a cancellation is noise, and would tie unrelated columns together.
                *entry = if rest.abs() < 1e-11 * entry.abs() { 0.0 } else { rest };
            }
        }
        rows[i] = chosen;
        Some(column)
    };
    (0..count).map(pivot).collect()
}
