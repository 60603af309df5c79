use crate::{Error, History, Optimizer, Result, Space};
use serde::{Deserialize, Serialize};

/// What [`minimize`] found.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Minimum {
    /// The best point.
    pub point: Vec<f64>,
    /// The function's value there.
    pub value: f64,
    /// Every evaluation, in order.
    pub history: History,
}

/// Minimises `function` within `bounds`, with `budget` evaluations and the [default strategy](crate::Auto).
///
/// The function may return NaN where it fails. For seeds, other kinds of parameter or batches, use [`Optimizer`].
pub fn minimize(
    mut function: impl FnMut(&[f64]) -> f64,
    bounds: &[(f64, f64)],
    budget: usize,
) -> Result<Minimum> {
    let mut optimizer = Optimizer::new(Space::from_bounds(bounds)?).budget(budget);
    for _ in 0..budget {
        let point = match optimizer.ask() {
            Err(Error::Exhausted) => break,
            point => point?,
        };
        optimizer.tell(&point, function(&point))?;
    }
    let (point, value) = optimizer.best().ok_or(Error::NoResults)?;
    Ok(Minimum { point: point.to_vec(), value, history: optimizer.history().clone() })
}
