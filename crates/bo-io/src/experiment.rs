use crate::{Result, read_text, space_file};
use bo_core::{Goal, Outputs, Space};
use std::collections::HashMap;
use std::path::Path;

/// What a space file says: what may be varied, and what is measured.
#[derive(Debug, Clone, PartialEq)]
pub struct Experiment {
    /// The name of the result, and of its column.
    pub objective: String,
    /// The direction in which results get better.
    pub goal: Goal,
    /// The parameters and constraints.
    pub space: Space,
    /// By name, the `column` of each parameter or result that states one.
    pub(crate) headings: HashMap<String, String>,
}

impl Experiment {
    /// Reads a space file.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        Self::parse(&read_text(path.as_ref())?).map_err(|error| error.of(path.as_ref()))
    }

    /// Reads the text of a space file.
    pub fn parse(text: &str) -> Result<Self> {
        space_file::parse(text)
    }

    /// What a row measures.
    pub fn outputs(&self) -> Outputs {
        Outputs::single(&self.objective, self.goal)
    }

    /// What a table calls each of the [`columns`](Self::columns): its `column` in the space file, or else its name.
    pub fn headings(&self) -> Vec<&str> {
        self.columns().map(|name| self.headings.get(name).map_or(name, String::as_str)).collect()
    }

    /// The parameters' names, then the objective's.
    pub fn columns(&self) -> impl Iterator<Item = &str> {
        self.space
            .parameters()
            .iter()
            .map(|parameter| parameter.name.as_str())
            .chain([self.objective.as_str()])
    }
}
