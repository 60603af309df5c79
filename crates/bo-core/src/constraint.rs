use serde::{Deserialize, Serialize};

/// A limit on a weighted sum of numeric parameters, in the user's units.
/// [`Space::constrained`](crate::Space::constrained) checks it.
///
/// ```
/// use bo_core::{Constraint, Parameter, Space};
///
/// let parts = ["flour", "sugar", "butter"];
/// let space = Space::new(parts.map(|name| Parameter::real(name, 0.0, 1.0).step(0.5)).into())?
///     .constrained(vec![Constraint::sum(parts.map(|name| (name, 1.0))).equals(1.0)])?;
/// assert_eq!(space.enumerate(100).map(|all| all.len()), Some(6));
/// # Ok::<(), bo_core::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Constraint {
    /// Parameters' names, each with its coefficient.
    pub terms: Vec<(String, f64)>,
    /// The least that the sum may be.
    pub at_least: Option<f64>,
    /// The most that the sum may be.
    pub at_most: Option<f64>,
}

impl Constraint {
    /// A weighted sum that has no limit yet.
    pub fn sum(terms: impl IntoIterator<Item = (impl Into<String>, f64)>) -> Self {
        let terms = terms.into_iter().map(|(name, coefficient)| (name.into(), coefficient)).collect();
        Self { terms, at_least: None, at_most: None }
    }

    /// Keeps the sum at or above `limit`.
    #[must_use]
    pub fn at_least(self, limit: f64) -> Self {
        Self { at_least: Some(limit), ..self }
    }

    /// Keeps the sum at or below `limit`.
    #[must_use]
    pub fn at_most(self, limit: f64) -> Self {
        Self { at_most: Some(limit), ..self }
    }

    /// Fixes the sum.
    #[must_use]
    pub fn equals(self, total: f64) -> Self {
        self.at_least(total).at_most(total)
    }
}
