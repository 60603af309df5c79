//! A study file's problems: by name, from a table, or from a space file and a command.

use super::command::{self, Program};
use super::table::{Column, lookup};
use crate::{Error, Result};
use bo_core::{Goal, Objective, Seed};
use bo_study::Problem;
use bo_testfns::ProblemName;
use serde::Deserialize;
use serde::de::value::MapAccessDeserializer;
use serde::de::{Deserializer, MapAccess, Visitor};
use std::fmt;
use std::path::{Path, PathBuf};

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[problem]] table")]
pub(super) struct Entry {
    name: Option<String>,
    budget: Option<usize>,
    table: Option<PathBuf>,
    sheet: Option<String>,
    value: Option<Column>,
    parameters: Option<Vec<Column>>,
    goal: Option<String>,
    space: Option<PathBuf>,
    command: Option<Vec<String>>,
    timeout: Option<f64>,
    optimum: Option<f64>,
    reference: Option<Vec<f64>>,
    inputs: Option<Vec<PathBuf>>,
    version: Option<String>,
}

/// A problem, with what the rest of the file is checked against.
pub(crate) struct Loaded {
    pub problem: Problem,
    pub dim: usize,
    pub budget: usize,
    pub has_optimum: bool,
}

impl Loaded {
    /// `make` turns a name and the objective into a problem, as [`Problem::fixed`] does.
    fn new<O: Objective>(
        make: fn(String, O) -> Problem,
        name: String,
        objective: O,
        settings: String,
        budget: usize,
    ) -> Self {
        let dim = objective.space().dim();
        let has_optimum = objective.optimum().is_some();
        Self { problem: make(name, objective).settings(settings), dim, budget, has_optimum }
    }
}

impl Entry {
    pub fn load(self, folder: &Path, budget: usize) -> Result<Loaded> {
        self.check_keys()?;
        let budget = self.budget.unwrap_or(budget);
        let name_or_stem = |path: &Path| {
            self.name.clone().unwrap_or_else(|| path.file_stem().unwrap_or_default().to_string_lossy().into())
        };
        match (&self.table, &self.space, self.command, &self.name) {
            (Some(table), ..) => {
                let no_value =
                    || invalid("a table needs `value`: the name or number of the column to optimise");
                let value = self.value.ok_or_else(no_value)?;
                let goal = self.goal.as_deref().map_or(Ok(Goal::Minimize), goal)?;
                let (objective, settings) = lookup(
                    &folder.join(table),
                    self.sheet.as_deref(),
                    &value,
                    self.parameters.as_deref(),
                    goal,
                )?;
                Ok(Loaded::new(Problem::fixed, name_or_stem(table), objective, settings, budget))
            }
            (None, Some(space), Some(words), _) => {
                let Self { timeout, optimum, reference, inputs, version, .. } = self;
                let program = Program { words, timeout, optimum, reference, inputs, version };
                let (objective, settings) = command::load(&folder.join(space), program, folder)?;
                Ok(Loaded::new(Problem::external, name_or_stem(space), objective, settings, budget))
            }
            (None, None, None, Some(name)) => built_in(name, budget),
            _ => Err(invalid(
                "a problem needs a `name` from `bo-bench list`, a `table`, or a `space` and a `command`",
            )),
        }
    }

    /// A key that would be ignored is a mistake.
    fn check_keys(&self) -> Result<()> {
        let of_table =
            self.sheet.is_some() || self.value.is_some() || self.parameters.is_some() || self.goal.is_some();
        let of_command = self.timeout.is_some()
            || self.optimum.is_some()
            || self.reference.is_some()
            || self.inputs.is_some()
            || self.version.is_some();
        let has_command = self.space.is_some() || self.command.is_some();
        if self.table.is_some() && has_command {
            Err(invalid("a problem has a `table`, or a `space` and a `command`, but not both"))
        } else if of_table && self.table.is_none() {
            Err(invalid("`sheet`, `value`, `parameters` and `goal` go with a `table`"))
        } else if of_command && !has_command {
            Err(invalid("`timeout`, `optimum`, `reference`, `inputs` and `version` go with a `command`"))
        } else {
            Ok(())
        }
    }
}

fn invalid(reason: &str) -> Error {
    Error::Invalid(reason.into())
}

fn goal(word: &str) -> Result<Goal> {
    match word.trim().to_lowercase().as_str() {
        "minimize" | "minimise" => Ok(Goal::Minimize),
        "maximize" | "maximise" => Ok(Goal::Maximize),
        _ => Err(Error::unknown("goal", word, ["minimize", "maximize"])),
    }
}

/// A test function from the catalogue.
pub(crate) fn built_in(name: &str, budget: usize) -> Result<Loaded> {
    let parsed: ProblemName = name.parse()?;
    let sample = parsed.build(Seed::new(0))?;
    // Letter case must not pick other instances, which derive from the name.
    let problem = Problem::new(name.to_lowercase().replace(' ', ""), move |seed| parsed.build(seed));
    Ok(Loaded { problem, dim: sample.space().dim(), budget, has_optimum: true })
}

/// An item of `problems`. An untagged enum would hide which key is wrong.
pub(super) struct NameOrEntry(pub Entry);

impl<'de> Deserialize<'de> for NameOrEntry {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either;

        impl<'de> Visitor<'de> for Either {
            type Value = Entry;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a problem's name, or a table of its keys")
            }

            fn visit_str<E>(self, name: &str) -> Result<Entry, E> {
                Ok(Entry { name: Some(name.into()), ..Entry::default() })
            }

            fn visit_map<M: MapAccess<'de>>(self, map: M) -> Result<Entry, M::Error> {
                Entry::deserialize(MapAccessDeserializer::new(map))
            }
        }

        deserializer.deserialize_any(Either).map(Self)
    }
}
