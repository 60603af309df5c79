use crate::{Result, read_text, space_file};
use bo_core::{Goal, Outputs, Space};
use std::collections::HashMap;
use std::path::Path;

/// What a space file says: what may be varied, and what is measured.
#[derive(Debug, Clone, PartialEq)]
pub struct Experiment {
    /// The objectives, and then the other results that have limits.
    pub outputs: Outputs,
    /// The direction in which the first objective gets better. For a target, that is a smaller distance.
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

    /// What a table calls each of the [`columns`](Self::columns): its `column` in the space file, or else its name.
    pub fn headings(&self) -> Vec<&str> {
        self.columns().map(|name| self.headings.get(name).map_or(name, String::as_str)).collect()
    }

    /// The parameters' names, then the outputs'.
    pub fn columns(&self) -> impl Iterator<Item = &str> {
        let parameters = self.space.parameters().iter().map(|parameter| &*parameter.name);
        parameters.chain(self.outputs.as_slice().iter().map(|output| &*output.name))
    }
}
