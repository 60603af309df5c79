use crate::{Error, Problem, Result};
use bo_core::{Goal, Parameter, Points, Space};
use std::collections::HashMap;

impl Problem {
    /// Looks results up in a table: `values[i]` is the result at `rows[i]`, and only those rows are feasible.
    ///
    /// A value that is not finite marks a failed evaluation. A repeated row gets the mean of its finite values.
    pub fn table(names: &[impl AsRef<str>], rows: &Points, values: &[f64], goal: Goal) -> Result<Self> {
        if rows.is_empty() {
            return Err(bo_core::Error::EmptySpace.into());
        }
        Self::look_up(Space::from_table(names, rows)?, rows, values, goal)
    }

    /// As [`Problem::table`], over parameters of any kind. A row holds a choice as the index of its label.
    pub fn table_over(parameters: Vec<Parameter>, rows: &Points, values: &[f64], goal: Goal) -> Result<Self> {
        Self::look_up(Space::from_rows(parameters, rows)?, rows, values, goal)
    }

    fn look_up(space: Space, rows: &Points, values: &[f64], goal: Goal) -> Result<Self> {
        if rows.len() != values.len() {
            return Err(Error::TableLength { rows: rows.len(), values: values.len() });
        }
        let mut means: HashMap<_, (f64, f64)> = HashMap::new();
        for (row, value) in rows.iter().zip(values).filter(|(_, value)| value.is_finite()) {
            let (mean, count) = means.entry(key(row)).or_default();
            *count += 1.0;
            *mean += value / *count - *mean / *count;
        }
        let look_up = move |point: &[f64]| means.get(&key(point)).map_or(f64::NAN, |&(mean, _)| mean);
        let losses =
            rows.iter().map(|row| (row, goal.loss(look_up(row)))).filter(|(_, loss)| loss.is_finite());
        let (best, _) = losses.min_by(|a, b| a.1.total_cmp(&b.1)).ok_or(Error::NoOptimum)?;
        Self::new(space, goal, best.to_vec(), look_up)
    }
}

fn key(point: &[f64]) -> Vec<u64> {
    // Adding zero turns -0.0 into 0.0.
    point.iter().map(|x| (x + 0.0).to_bits()).collect()
}
