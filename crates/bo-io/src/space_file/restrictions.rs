//! The `[[constraint]]` and `[[forbid]]` sections, and the clauses that those share with a parameter's `when`.

use super::parameters::{label, number};
use super::{CANDIDATES_FIRST, Source};
use crate::cell::Column;
use crate::error::{listed, quoted};
use crate::names::{Names, trim};
use crate::sheet::Cell;
use crate::{Error, Result};
use bo_core::{Clause, Constraint, Domain, Parameter, Rule, Space};
use serde::Deserialize;
use std::collections::BTreeMap;
use toml::{Spanned, Value};

/// By a parameter's name: a value, a list of them, or a table of limits.
pub(super) type Clauses = BTreeMap<String, Spanned<Value>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[constraint]] section")]
pub(super) struct ConstraintEntry {
    terms: Option<BTreeMap<String, f64>>,
    formula: Option<Spanned<String>>,
    nonzero: Option<Vec<String>>,
    equals: Option<f64>,
    at_least: Option<f64>,
    at_most: Option<f64>,
    when: Option<Spanned<Clauses>>,
}

enum Restriction {
    Sum(Constraint),
    Rule(Rule),
}

/// Finds parameters and their values as people type them.
pub(super) struct Wording<'a> {
    parameters: &'a [Parameter],
    names: Names,
    columns: Vec<Column<'a>>,
}

impl<'a> Wording<'a> {
    pub fn new(parameters: &'a [Parameter]) -> Self {
        let names = Names::new(parameters.iter().map(|parameter| &parameter.name));
        Self { parameters, names, columns: parameters.iter().map(Column::new).collect() }
    }

    /// A parameter's own spelling of a name. One that is unknown is left for the space to refuse.
    fn name(&self, text: &str) -> String {
        self.names.find(trim(text)).map_or(text, |index| &self.parameters[index].name).into()
    }

    /// The same for a value of the parameter at `index`, or for a list of them.
    pub fn values(&self, index: usize, values: &Value) -> Result<Vec<String>, String> {
        let Parameter { name, domain, .. } = &self.parameters[index];
        let spelt = |value: &Value| {
            let text = label(value)?;
            let Domain::Choice(labels) = domain else { return Ok(text) };
            let found = self.columns[index].label(&Cell::new(text.as_str().into(), 0..0));
            let unknown = || {
                format!("{} is not a value of {}, which has {}", quoted(&text), quoted(name), listed(labels))
            };
            Ok(labels[found.ok_or_else(unknown)?].clone())
        };
        values.as_array().map_or(std::slice::from_ref(values), Vec::as_slice).iter().map(spelt).collect()
    }

    fn clause(&self, name: &str, value: &Value) -> Result<Clause, String> {
        let Some(index) = self.names.find(trim(name)) else {
            let names = listed(self.parameters.iter().map(|parameter| &parameter.name));
            let unknown = format!("{} is not one of the parameters {names}", quoted(name));
            return Err(if name == "candidates" { CANDIDATES_FIRST.into() } else { unknown });
        };
        let name = &self.parameters[index].name;
        let Some(limits) = value.as_table() else { return Ok(Clause::is(name, self.values(index, value)?)) };
        if let Some(key) = limits.keys().find(|key| !["at_least", "at_most"].contains(&key.as_str())) {
            return Err(format!("{} is neither `at_least` nor `at_most`", quoted(key)));
        }
        let limit = |key: &str| {
            let unread = || format!("`{key}` takes a number without quotes");
            limits.get(key).map(|value| number(value).ok_or_else(unread)).transpose()
        };
        Ok(Clause::between(name, limit("at_least")?, limit("at_most")?))
    }
}

impl Source<'_> {
    pub(super) fn clauses(&self, clauses: &Spanned<Clauses>, wording: &Wording) -> Result<Vec<Clause>> {
        let clause = |(name, value): (&String, &Spanned<Value>)| {
            wording.clause(name, value.get_ref()).map_err(|reason| self.error(value.span(), reason))
        };
        clauses.get_ref().iter().map(clause).collect()
    }

    pub(super) fn restricted(
        &self,
        space: Space,
        constraints: &[Spanned<ConstraintEntry>],
        forbidden: &[Spanned<Clauses>],
    ) -> Result<Space> {
        let wording = Wording::new(space.parameters());
        // Each with where it stands, and what a message calls it.
        let mut sums = Vec::new();
        let mut rules = Vec::new();
        for (number, entry) in (1..).zip(constraints) {
            let span = entry.get_ref().formula.as_ref().map_or(entry.span(), Spanned::span);
            let origin = (span, format!("constraint {number}"));
            match self.restriction(entry, &wording)? {
                Restriction::Sum(sum) => sums.push((sum, origin)),
                Restriction::Rule(rule) => rules.push((rule, origin)),
            }
        }
        for entry in forbidden {
            rules.push((
                Rule::forbid(self.clauses(entry, &wording)?),
                (entry.span(), "this [[forbid]]".into()),
            ));
        }
        let (sums, sum_origins): (Vec<_>, Vec<_>) = sums.into_iter().unzip();
        let (rules, rule_origins): (Vec<_>, Vec<_>) = rules.into_iter().unzip();
        space.constrained(sums).and_then(|space| space.restricted(rules)).map_err(|error| {
            let ((span, name), reason) = match &error {
                bo_core::Error::Constraint { index, reason } => (&sum_origins[*index], reason),
                bo_core::Error::Rule { index, reason } => (&rule_origins[*index], reason),
                _ => return Error::file(error.to_string()),
            };
            self.error(span.clone(), format!("{name}: {reason}"))
        })
    }

    fn restriction(&self, entry: &Spanned<ConstraintEntry>, wording: &Wording) -> Result<Restriction> {
        let &ConstraintEntry { ref terms, ref formula, ref nonzero, equals, at_least, at_most, ref when } =
            entry.get_ref();
        let fault = |reason: &str| Err(self.error(entry.span(), reason.into()));
        let rule = match (terms, formula, nonzero) {
            (Some(_), None, None) if when.is_some() => {
                return fault("`when` goes with a `formula`, not with `terms`");
            }
            (Some(_), None, None) if equals.is_some() == at_least.or(at_most).is_some() => {
                return fault(
                    "a constraint takes either `equals`, or one or both of `at_least` and `at_most`",
                );
            }
            (Some(terms), None, None) => {
                return Ok(Restriction::Sum(Constraint {
                    terms: terms.iter().map(|(name, &factor)| (wording.name(name), factor)).collect(),
                    at_least: equals.or(at_least),
                    at_most: equals.or(at_most),
                }));
            }
            (None, Some(formula), None) if equals.or(at_least).or(at_most).is_none() => {
                Rule::formula(formula.get_ref())
            }
            (None, Some(_), None) => {
                return fault("a formula holds its own limit, as in \"width * height <= 40\"");
            }
            (None, None, Some(names)) => match (at_most, equals.or(at_least)) {
                (Some(count @ 0.0..), None) if count.fract() == 0.0 => {
                    Rule::nonzero_at_most(count as usize, names.iter().map(|name| wording.name(name)))
                }
                _ => return fault("`nonzero` takes only `at_most`, with a whole number"),
            },
            _ => return fault("a constraint takes one of `terms`, `formula` and `nonzero`"),
        };
        let clauses = when.as_ref().map(|when| self.clauses(when, wording)).transpose()?;
        Ok(Restriction::Rule(clauses.into_iter().flatten().fold(rule, Rule::when)))
    }
}
