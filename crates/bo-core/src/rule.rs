use crate::Clause;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::sync::Arc;

/// A restriction of any shape on the points that are suggested. [`Space::restricted`](crate::Space::restricted)
/// checks it.
///
/// ```
/// use bo_core::{Clause, Parameter, Rule, Space};
///
/// let space = Space::new(vec![
///     Parameter::choice("steel", ["mild", "spring"]),
///     Parameter::integer("width", 1, 4),
///     Parameter::integer("height", 1, 4),
/// ])?
/// .restricted(vec![
///     Rule::formula("width * height <= 4"),
///     Rule::forbid([Clause::is("steel", ["spring"]), Clause::between("width", 2.0, None)]),
/// ])?;
/// assert_eq!(space.enumerate(100).map(|all| all.len()), Some(8 + 4));
/// # Ok::<(), bo_core::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Rule {
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) when: Vec<Clause>,
    pub(crate) demand: Demand,
}

/// What a rule asks of the points that it applies to.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Demand {
    Never,
    Formula(String),
    Nonzero {
        names: Vec<String>,
        at_most: usize,
    },
    #[serde(skip)]
    Predicate(Predicate),
}

impl Rule {
    /// No point meets all of these clauses at once.
    pub fn forbid(clauses: impl IntoIterator<Item = Clause>) -> Self {
        Self { when: clauses.into_iter().collect(), demand: Demand::Never }
    }

    /// Every point meets a comparison, such as `width * height <= 40` or `1 < a / b < 3`.
    ///
    /// It may hold numbers, numeric parameters, `pi`, `+ - * / ^`, brackets, and the functions `abs`, `sqrt`, `exp`,
    /// `ln`, `log2`, `log10`, `sin`, `cos`, `tan`, `min` and `max`. A name with spaces or signs goes in {braces}.
    /// A parameter that does not exist counts as 0.
    pub fn formula(text: impl Into<String>) -> Self {
        Self { when: Vec::new(), demand: Demand::Formula(text.into()) }
    }

    /// At most `count` of these parameters are above 0, which must be the least value of each.
    pub fn nonzero_at_most(count: usize, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let names = names.into_iter().map(Into::into).collect();
        Self { when: Vec::new(), demand: Demand::Nonzero { names, at_most: count } }
    }

    /// `is_allowed` holds for every point, in the user's units. A space with such a rule cannot be serialised.
    pub fn predicate(is_allowed: impl Fn(&[f64]) -> bool + Send + Sync + 'static) -> Self {
        Self { when: Vec::new(), demand: Demand::Predicate(Predicate(Arc::new(is_allowed))) }
    }

    /// Applies it only where the clause holds, along with any earlier ones.
    #[must_use]
    pub fn when(mut self, clause: Clause) -> Self {
        self.when.push(clause);
        self
    }
}

type IsAllowed = dyn Fn(&[f64]) -> bool + Send + Sync;

#[derive(Clone)]
pub(crate) struct Predicate(pub Arc<IsAllowed>);

impl fmt::Debug for Predicate {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("Predicate")
    }
}

impl PartialEq for Predicate {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}
