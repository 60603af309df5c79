//! The sections that say what is measured: `[objective]` or `[[objective]]`, and `[[limit]]`.

use super::Source;
use crate::error::quoted;
use crate::names::{Names, trim};
use crate::{Error, Result};
use bo_core::{Aim, Output, Outputs};
use serde::Deserialize;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{Deserializer, MapAccess, SeqAccess, Visitor};
use std::fmt;
use toml::Spanned;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an [objective] section with a name and a goal")]
struct ObjectiveEntry {
    name: Spanned<String>,
    column: Option<Spanned<String>>,
    goal: Spanned<String>,
    target: Option<f64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[limit]] section")]
pub(super) struct LimitEntry {
    name: Spanned<String>,
    column: Option<Spanned<String>>,
    at_least: Option<f64>,
    at_most: Option<f64>,
}

/// One section or a list of them. An untagged enum would hide which key is wrong.
#[derive(Default)]
pub(super) struct Objectives(Vec<ObjectiveEntry>);

/// An output, and where the file names it and its column.
pub(super) struct Stated<'a> {
    output: Output,
    pub name: &'a Spanned<String>,
    pub column: Option<&'a Spanned<String>>,
}

impl Source<'_> {
    /// The objectives, and then the other outputs that have limits.
    pub(super) fn stated<'a>(
        &self,
        objectives: &'a Objectives,
        limits: &'a [LimitEntry],
        parameters: &[&str],
    ) -> Result<Vec<Stated<'a>>> {
        if objectives.0.is_empty() {
            return Err(Error::file("it has no [objective] section with a name and a goal"));
        }
        if limits.len() > 2 * Outputs::MAX_LIMITS {
            return Err(Error::file(format!(
                "there can be limits on at most {} outcomes",
                Outputs::MAX_LIMITS
            )));
        }
        let mut stated =
            objectives.0.iter().map(|entry| self.objective(entry)).collect::<Result<Vec<_>>>()?;
        for entry in limits {
            let name = trim(entry.name.get_ref());
            let refusal = |reason: &str| {
                self.error(entry.name.span(), format!("the limit on {} {reason}", quoted(name)))
            };
            if parameters.contains(&name) {
                return Err(refusal("names a parameter: change its bounds, or write a [[constraint]]"));
            }
            if entry.at_least.or(entry.at_most).is_none() {
                return Err(refusal("needs `at_least`, `at_most` or both"));
            }
            let known = Names::new(stated.iter().map(|stated| &stated.output.name)).find(name);
            // `CO` is not `Co`, but `Yield` is surely the objective `yield`.
            let known = known.filter(|&i| stated[i].output.aim.is_some() || stated[i].output.name == name);
            let place = known.unwrap_or_else(|| {
                stated.push(Stated { output: Output::measured(name), name: &entry.name, column: None });
                stated.len() - 1
            });
            let Stated { output, column, .. } = &mut stated[place];
            let is_restated =
                output.at_least.and(entry.at_least).or(output.at_most.and(entry.at_most)).is_some();
            if is_restated || column.zip(entry.column.as_ref()).is_some_and(|(old, new)| old != new) {
                return Err(refusal("repeats a key of an earlier section"));
            }
            output.at_least = output.at_least.or(entry.at_least);
            output.at_most = output.at_most.or(entry.at_most);
            *column = column.or(entry.column.as_ref());
        }
        Ok(stated)
    }

    pub(super) fn outputs(&self, stated: &[Stated]) -> Result<Outputs> {
        Outputs::new(stated.iter().map(|stated| stated.output.clone()).collect()).map_err(|error| {
            let is_at_fault = |stated: &&Stated| matches!(&error, bo_core::Error::Output { name, .. } if *name == stated.output.name);
            match stated.iter().find(is_at_fault) {
                Some(stated) => self.error(stated.name.span(), error.to_string()),
                None => Error::file(error.to_string()),
            }
        })
    }

    fn objective<'a>(&self, entry: &'a ObjectiveEntry) -> Result<Stated<'a>> {
        let goals = [("minimize", Some(Aim::Minimize)), ("maximize", Some(Aim::Maximize)), ("match", None)];
        let aim = match (self.keyword("goal", &entry.goal, &goals)?, entry.target) {
            (Some(aim), None) => aim,
            (None, Some(target)) => Aim::Match(target),
            (None, None) => {
                return Err(self.error(entry.goal.span(), "the goal \"match\" needs a `target`".into()));
            }
            (Some(_), Some(_)) => {
                return Err(self.error(entry.goal.span(), "a `target` goes with goal = \"match\"".into()));
            }
        };
        let output = Output::objective(trim(entry.name.get_ref()), aim);
        Ok(Stated { output, name: &entry.name, column: entry.column.as_ref() })
    }
}

impl<'de> Deserialize<'de> for Objectives {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct OneOrMore;

        impl<'de> Visitor<'de> for OneOrMore {
            type Value = Vec<ObjectiveEntry>;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("an [objective] section with a name and a goal")
            }

            fn visit_map<M: MapAccess<'de>>(self, map: M) -> Result<Self::Value, M::Error> {
                Ok(vec![ObjectiveEntry::deserialize(MapAccessDeserializer::new(map))?])
            }

            fn visit_seq<S: SeqAccess<'de>>(self, list: S) -> Result<Self::Value, S::Error> {
                Vec::deserialize(SeqAccessDeserializer::new(list))
            }
        }

        deserializer.deserialize_any(OneOrMore).map(Self)
    }
}
