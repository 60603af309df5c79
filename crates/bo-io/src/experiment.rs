use crate::candidates::Candidates;
use crate::cell::Column;
use crate::error::{listed, quoted};
use crate::names::{Names, trim};
use crate::number::Evidence;
use crate::sheet::Cell;
use crate::{Error, Result, read_text, space_file};
use bo_core::{Goal, Outputs, Space};
use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

/// What a space file says: what may be varied, and what is measured.
#[derive(Debug, Clone, PartialEq)]
pub struct Experiment {
    /// The objectives, and then the other results that have limits.
    pub outputs: Outputs,
    /// The direction in which the first objective gets better. For a target, that is a smaller distance.
    pub goal: Goal,
    /// The parameters, and the settings of them that may be suggested.
    pub space: Space,
    /// By name, the `column` of each parameter or result that states one.
    pub(crate) headings: HashMap<String, String>,
    pub(crate) candidates: Option<Arc<Candidates>>,
}

impl Experiment {
    /// Reads a space file, and the files that it names.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let folder = path.parent().unwrap_or(Path::new(""));
        space_file::parse(&read_text(path)?, folder).map_err(|error| error.of(path))
    }

    /// Reads the text of a space file. The files that it names are sought in the working folder.
    pub fn parse(text: &str) -> Result<Self> {
        space_file::parse(text, Path::new(""))
    }

    /// The name of the parameter that a user means by a name or a heading, in any letter case.
    pub fn parameter_named(&self, text: &str) -> Result<&str> {
        let parameters = self.space.parameters();
        let names = || self.columns().take(parameters.len());
        let by_heading = || Names::new(&self.headings()[..parameters.len()]).find(trim(text));
        let index = Names::new(names()).find(trim(text)).or_else(by_heading);
        let unknown =
            || Error::file(format!("{} is not one of the parameters {}", quoted(text), listed(names())));
        Ok(&parameters[index.ok_or_else(unknown)?].name)
    }

    /// Fixes a parameter at a value, which is read as a cell of a data file is. See [`Space::pinned`].
    pub fn pinned(mut self, name: &str, value: &str) -> Result<Self> {
        let name = self.parameter_named(name)?.to_owned();
        let parameter = self.space.parameters().iter().find(|parameter| parameter.name == name);
        let column = Column::new(parameter.expect("it was found by that name"));
        let mut evidence = Evidence::default();
        let number = column.reading(&Cell::new(trim(value).into(), 0..0)).and_then(|reading| {
            evidence.add(reading, |number| column.in_range(number));
            evidence.notation(b',').value(reading)
        });
        let unread =
            |reason| Error::file(format!("cannot fix {}: {} {reason}", quoted(&name), quoted(value)));
        let number = column.meant(number.map_err(unread)?);
        self.space = self.space.pinned(&name, number).map_err(|error| Error::file(error.to_string()))?;
        Ok(self)
    }

    /// The headings of the candidates' columns that are neither settings nor results, such as a name.
    pub fn other_columns(&self) -> &[String] {
        self.candidates.as_ref().map_or(&[], |candidates| &candidates.headings)
    }

    /// Those headings, each with its text for the candidate at `point`. A `name` tells equal candidates apart.
    pub fn details(&self, point: &[f64], name: Option<&str>) -> Vec<(&str, &str)> {
        let Some(candidates) = &self.candidates else { return Vec::new() };
        let listed = self.space.identify(point).ok().filter(|unit| self.space.contains(unit));
        let point = listed.map_or_else(|| point.to_vec(), |unit| self.space.decode(&unit));
        let cells = candidates.headings.iter().zip(candidates.cells_of(&point, name));
        cells.filter_map(|(heading, cell)| Some((&**heading, cell.text()?))).collect()
    }

    /// How many rows of the list of candidates cannot be suggested.
    pub fn left_out(&self) -> usize {
        let lists = self.candidates.as_ref().zip(self.space.candidates());
        lists.map_or(0, |(all, kept)| all.points.len() - kept.len())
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
