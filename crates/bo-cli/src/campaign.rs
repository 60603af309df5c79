use crate::{Design, Error, Experiment, Result};
use bo_core::{History, Outcome, Points, Seed};
use bo_io::{MAX_ROWS, ResultTable};
use bo_optimizer::{Optimizer, Plate};
use std::io::Write;
use std::path::{Path, PathBuf};

/// The most rows that are suggested at once.
pub const MAX_BATCH: usize = 1000;

/// An experiment and the data file that is its whole state.
#[derive(Debug, Clone, PartialEq)]
pub struct Campaign {
    /// What may be varied, and what is measured.
    pub experiment: Experiment,
    /// The data file.
    pub data: PathBuf,
    /// Its sheet, if it is a workbook in which several have the experiment's columns.
    pub sheet: Option<String>,
    /// The seed of every random choice.
    pub seed: Seed,
    /// How many rows there will be in all, if that is known.
    pub budget: Option<usize>,
    /// The parameters of which all rows of a suggestion share one value.
    pub same: Vec<String>,
}

/// The next rows to try.
#[derive(Debug, Clone, PartialEq)]
pub struct Suggestion {
    /// The points, in the user's units. There are fewer than were asked for only if the space has run out.
    pub points: Points,
    /// The same under the data file's header, in its dialect.
    pub csv: Vec<u8>,
    /// The trials from which they follow.
    pub history: History,
    /// The lines of rows beyond the bounds or constraints. They inform the model, but may be typing errors.
    pub outside: Vec<usize>,
    /// The row that repeats an earlier one on purpose, if there is one.
    pub replicate: Option<Replicate>,
    /// How many results of a run are only in the journal, and so had no part in this.
    pub unsaved: usize,
    /// The line of the data file on which the first of them belongs.
    pub line: usize,
    /// Whether adding the rows parted the data file from its hard links, which keep the old content.
    pub parted_links: bool,
}

/// A row that is to be run a second time, to show how noisy the results are.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Replicate {
    /// Its place among the suggested rows, from 0.
    pub index: usize,
    /// The line of the row that it repeats.
    pub line: usize,
}

impl Campaign {
    /// A campaign with seed 0 and no stated budget.
    pub fn new(experiment: Experiment, data: impl Into<PathBuf>) -> Self {
        Self {
            experiment,
            data: data.into(),
            sheet: None,
            seed: Seed::default(),
            budget: None,
            same: Vec::new(),
        }
    }

    /// The next `count` rows. The same files and settings give the same rows.
    pub fn suggest(&self, count: usize) -> Result<Suggestion> {
        self.suggest_after(&self.read()?, count)
    }

    pub(crate) fn suggest_after(&self, table: &ResultTable, count: usize) -> Result<Suggestion> {
        let history = table.history().clone();
        if count > MAX_BATCH {
            return Err(Error::Setting(format!(
                "at most {MAX_BATCH} rows can be suggested at once, not {count}"
            )));
        }
        check_rows(history.len() + count)?;
        let space = &self.experiment.space;
        let trials =
            self.optimizer(&history)?.ask_plate(&self.same.iter().fold(Plate::new(count), Plate::same))?;
        let points = Points::from_rows(space.dim(), trials.iter().map(|trial| &trial.point))?;
        let mut replicates = trials
            .iter()
            .enumerate()
            .filter_map(|(index, trial)| Some(Replicate { index, line: table.line(trial.replicate_of?)? }));
        let replicate = replicates.next();
        let modelled = space.relaxed();
        let outside = history.points().enumerate().filter(|(_, point)| !modelled.admits(point));
        let outside = outside.filter_map(|(trial, _)| table.line(trial)).collect();
        Ok(Suggestion {
            csv: table.format_rows(&points),
            points,
            history,
            outside,
            replicate,
            line: table.next_line(),
            unsaved: self.unsaved_results(table),
            parted_links: false,
        })
    }

    pub(crate) fn read(&self) -> Result<ResultTable> {
        self.table(bo_io::read_file(&self.data)?)
    }

    /// Reads a table that rows will be added to.
    pub(crate) fn parse(&self, bytes: &[u8]) -> Result<ResultTable> {
        let table = self.table(bytes.into())?;
        table.check_new_rows().map_err(|error| error.of(&self.data))?;
        Ok(table)
    }

    fn table(&self, bytes: Vec<u8>) -> Result<ResultTable> {
        Ok(ResultTable::parse_file(&self.data, bytes, self.sheet.as_deref(), &self.experiment)?)
    }

    pub(crate) fn optimizer(&self, history: &History) -> Result<Optimizer> {
        let optimizer =
            Optimizer::new(self.experiment.space.clone()).outputs(self.experiment.outputs.clone());
        let mut optimizer = optimizer.seed(self.seed).budget(self.budget);
        history.trials.iter().try_for_each(|trial| optimizer.add(&trial.point, trial.outcome.clone()))?;
        Ok(optimizer)
    }
}

pub(crate) fn check_rows(count: usize) -> Result<()> {
    match count {
        0..=MAX_ROWS => Ok(()),
        _ => Err(Error::Setting(format!("a data file can have at most {MAX_ROWS} rows, not {count}"))),
    }
}

/// A new data file's table: `count` rows chosen with no model, or as many as the space has.
pub fn design(experiment: &Experiment, design: Design, count: usize, seed: Seed) -> Result<ResultTable> {
    check_rows(count)?;
    let (space, mut table) = (&experiment.space, ResultTable::new(experiment));
    for unit in &design.generate(space, count, &Points::new(space.dim()), seed)? {
        table.push(&space.decode(unit), Outcome::Pending);
    }
    Ok(table)
}

/// The experiment with one random value for the named parameters, under which it has `count` points if any value does.
pub fn sharing(mut experiment: Experiment, names: &[String], count: usize, seed: Seed) -> Result<Experiment> {
    const ATTEMPTS: usize = 50;
    let whole = experiment.space.clone();
    let mut rng = seed.derive("same").rng();
    let mut most = 0;
    for _ in 0..if names.is_empty() { 0 } else { ATTEMPTS } {
        let point = whole.decode(&whole.sample(&mut rng));
        let part = whole.clone().sharing(names, &point).map_err(|error| Error::Setting(error.to_string()))?;
        let size = part.enumerate(count).map_or(count, |all| all.len());
        if size > most {
            most = size;
            experiment.space = part;
        }
        if most == count {
            break;
        }
    }
    Ok(experiment)
}

impl Campaign {
    /// Starts the data file with a table's rows, such as a [`design`]'s. It is a workbook if its name ends in `.xlsx`.
    /// A file that exists is never overwritten.
    pub fn start(&self, rows: &ResultTable) -> Result<()> {
        let path = &self.data;
        let mut table = ResultTable::for_file(path, self.sheet.as_deref(), &self.experiment)
            .map_err(|error| error.of(path))?;
        rows.history().trials.iter().for_each(|trial| table.push(&trial.point, trial.outcome.clone()));
        create(path, table.as_bytes())
    }
}

/// Writes a commented example of a space file, unless the file exists.
pub fn init(path: &Path) -> Result<()> {
    create(path, include_bytes!("template.toml"))
}

fn create(path: &Path, content: &[u8]) -> Result<()> {
    let mut file = std::fs::File::create_new(path).map_err(Error::writing(path))?;
    let written = file.write_all(content).and_then(|()| file.sync_all());
    if written.is_err() {
        // Half a file would pass for a whole one. The first error is the one to report.
        let _ = std::fs::remove_file(path);
    }
    written.map_err(Error::writing(path))
}
