mod faults;
mod layout_checks;
mod parse;

pub(crate) use parse::Parsed;

use crate::candidates::Candidates;
use crate::cell::{outcome_values, setting_values};
use crate::error::quoted;
use crate::names::Names;
use crate::sheet::{BYTE_ORDER_MARK, Changes, Sheet, Value, blank_workbook};
use crate::{Error, Experiment, MAX_ROWS, Result, read_file};
use bo_core::{Domain, History, Outcome, Parameter, Points, Space};
use std::path::Path;
use std::sync::Arc;

/// A user's table of trials, with the delimited text or the `.xlsx` workbook that it was read from.
///
/// Changes touch only the cell or row concerned. In text they follow the table's own separator, decimal mark, line
/// ends and order of columns.
#[derive(Debug, Clone)]
pub struct ResultTable {
    space: Space,
    candidates: Option<Arc<Candidates>>,
    /// The column for each of the candidates' other ones, if it has one.
    copies: Vec<Option<usize>>,
    /// For each row that was read, its cell in the first of those.
    names: Vec<Option<String>>,
    parsed: Parsed,
}

impl ResultTable {
    /// A comma-separated table that holds only its header.
    pub fn new(experiment: &Experiment) -> Self {
        let has_accents = accented_text(&experiment.space, experiment.candidates.as_deref()).is_some();
        let text = Sheet::blank_text(&new_headings(experiment), has_accents);
        Self::from_bytes(text, None, experiment).expect("a header of different names can be read")
    }

    /// A table that holds only its header, for a file of this name: a workbook if it ends in `.xlsx`.
    pub fn for_file(path: &Path, sheet: Option<&str>, experiment: &Experiment) -> Result<Self> {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        let parameters = experiment.space.parameters();
        let bytes = match extension.to_str() {
            Some("xlsx") => {
                let headings = new_headings(experiment);
                let first = headings.len() - experiment.columns().count();
                let parameter = |column: usize| parameters.get(column.checked_sub(first)?);
                let is_text = |column| parameter(column).is_some_and(Parameter::is_categorical);
                blank_workbook(sheet_name(sheet)?, &headings, is_text)
            }
            Some("xls" | "xlsm" | "xlsb" | "ods") => {
                return Err(Error::file("a new data file is text, or a workbook that ends in .xlsx"));
            }
            _ => Self::new(experiment).as_bytes().into(),
        };
        Self::from_bytes(bytes, sheet, experiment)
    }

    /// Reads a file.
    pub fn read(path: impl AsRef<Path>, experiment: &Experiment) -> Result<Self> {
        Self::parse_file(path.as_ref(), read_file(path.as_ref())?, None, experiment)
    }

    /// Reads a workbook, or delimited UTF-8 text in which columns that the experiment does not name may hold any
    /// bytes. Blank text is a table with no rows.
    pub fn parse(bytes: impl Into<Vec<u8>>, experiment: &Experiment) -> Result<Self> {
        let bytes = bytes.into();
        if is_blank(&bytes) { Ok(Self::new(experiment)) } else { Self::from_bytes(bytes, None, experiment) }
    }

    /// As [`parse`](Self::parse), for the content of the file at `path`. A `sheet` must be named if several of a
    /// workbook's have the experiment's columns.
    pub fn parse_file(
        path: &Path,
        bytes: Vec<u8>,
        sheet: Option<&str>,
        experiment: &Experiment,
    ) -> Result<Self> {
        let table = match is_blank(&bytes) {
            true => Self::for_file(path, sheet, experiment),
            false => Self::from_bytes(bytes, sheet, experiment),
        };
        table.map_err(|error| error.of(path))
    }

    fn from_bytes(bytes: Vec<u8>, sheet: Option<&str>, experiment: &Experiment) -> Result<Self> {
        let mut parsed = Parsed::new(bytes, sheet, &experiment.space, &experiment.headings(), MAX_ROWS)?;
        let candidates = experiment.candidates.clone();
        let present = Names::new(&parsed.header);
        let copy = |heading: &String| present.find(heading).filter(|column| !parsed.columns.contains(column));
        let copies: Vec<_> =
            candidates.iter().flat_map(|candidates| &candidates.headings).map(copy).collect();
        let mut names = Vec::new();
        if let (Some(candidates), Some(&Some(column))) = (&candidates, copies.first()) {
            let cells = parsed.sheet.cells(&parsed.lines, &[column])?;
            names = cells.iter().map(|cell| cell.text().map(String::from)).collect();
            candidates.restore(&mut parsed.history, &names);
        }
        Ok(Self { space: experiment.space.clone(), candidates, copies, names, parsed })
    }

    /// The trials, in the order of their rows and in the user's units.
    pub fn history(&self) -> &History {
        &self.parsed.history
    }

    /// The line, counted from 1, on which a trial's row starts. In a workbook it is the row's number.
    pub fn line(&self, trial: usize) -> Option<usize> {
        self.parsed.lines.get(trial).copied()
    }

    /// What a trial's row has in the first of the candidates' other columns, which is mostly a name.
    pub fn name(&self, trial: usize) -> Option<&str> {
        self.names.get(trial)?.as_deref()
    }

    /// The name of its sheet, if it is in a workbook.
    pub fn sheet(&self) -> Option<&str> {
        self.parsed.sheet.worksheet().map(|worksheet| &*worksheet.name)
    }

    /// The names of that workbook's other sheets.
    pub fn other_sheets(&self) -> &[String] {
        self.parsed.sheet.worksheet().map_or(&[], |worksheet| &worksheet.others)
    }

    /// The line on which the next row would start.
    pub fn next_line(&self) -> usize {
        self.parsed.sheet.next_line()
    }

    /// The table as it would be saved.
    pub fn as_bytes(&self) -> &[u8] {
        self.parsed.sheet.as_bytes()
    }

    /// The table's header and a row for each point, as text that is ready to be pasted below its other rows.
    ///
    /// Those of the candidates' columns that the table lacks come last.
    pub fn format_rows(&self, points: &Points) -> Vec<u8> {
        let mut table = self.clone();
        table.add_copies();
        let mut lines = vec![self.parsed.header_line];
        for point in points {
            let cells = table.cells(point);
            lines.push(table.parsed.sheet.append(cells));
        }
        table.parsed.sheet.printed(lines)
    }

    /// Fails if a new row could put UTF-8 beside text in another encoding, or has no place in a workbook.
    pub fn check_new_rows(&self) -> Result<()> {
        let is_foreign = self.parsed.sheet.is_foreign_text();
        match is_foreign.then(|| accented_text(&self.space, self.candidates.as_deref())).flatten() {
            None => self.parsed.sheet.check_room(),
            Some(label) => Err(Error::file(format!(
                "it is not UTF-8 text, so {} cannot be added to it: save it as \"CSV UTF-8\"",
                quoted(label)
            ))),
        }
    }

    /// Fails if a result would have to replace a formula, or go into a merged cell.
    pub fn check_new_results(&self) -> Result<()> {
        let reason = "a formula or a merged cell stands where a command's result would go: clear it";
        self.parsed.waiting_formula.map_or(Ok(()), |line| Err(Error::line(line, reason)))
    }

    /// Adds a row at the end. Delimited text first gains the candidates' columns that it lacks.
    pub fn push(&mut self, point: &[f64], outcome: Outcome) {
        if self.parsed.sheet.worksheet().is_none() {
            self.add_copies();
        }
        let line = self.parsed.sheet.append(self.cells(point));
        self.parsed.lines.push(line);
        self.parsed.history.push(point.to_vec(), Outcome::Pending);
        if outcome != Outcome::Pending {
            self.set_outcome(self.parsed.lines.len() - 1, outcome);
        }
    }

    /// Rewrites one trial's results.
    ///
    /// # Panics
    /// If there is no such trial.
    pub fn set_outcome(&mut self, trial: usize, outcome: Outcome) {
        let Parsed { sheet, columns, lines, history, .. } = &mut self.parsed;
        for (&column, value) in columns[self.space.dim()..].iter().zip(outcome_values(&outcome)) {
            sheet.set(lines[trial], column, value);
        }
        history.trials[trial].outcome = outcome;
    }

    fn cells(&self, point: &[f64]) -> Changes {
        let settings = self.parsed.columns.iter().copied().zip(setting_values(&self.space, point));
        let details = self.candidates.iter().flat_map(|candidates| candidates.cells_of(point, None));
        let details =
            self.copies.iter().zip(details).filter_map(|(&column, cell)| Some((column?, cell.clone())));
        settings.chain(details).filter(|(_, value)| *value != Value::Empty).collect()
    }

    fn add_copies(&mut self) {
        let headings = self.candidates.iter().flat_map(|candidates| &candidates.headings);
        for (column, heading) in self.copies.iter_mut().zip(headings) {
            column.get_or_insert_with(|| self.parsed.sheet.add_column(self.parsed.header_line, heading));
        }
    }
}

/// The header of a new table: the candidates' other columns, the settings, and the results.
fn new_headings(experiment: &Experiment) -> Vec<&str> {
    let others = experiment.candidates.iter().flat_map(|candidates| &candidates.headings);
    others.map(String::as_str).chain(experiment.headings()).collect()
}

fn is_blank(bytes: &[u8]) -> bool {
    bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(bytes).trim_ascii().is_empty()
}

/// The name of a new sheet, if Excel allows it.
fn sheet_name(wish: Option<&str>) -> Result<&str> {
    let name = wish.unwrap_or("Runs").trim();
    let is_barred = |c: char| c.is_control() || r"\/?*:[]'".contains(c);
    if (1..=31).contains(&name.chars().count()) && !name.contains(is_barred) {
        Ok(name)
    } else {
        Err(Error::file(r"a new sheet's name has 1 to 31 characters, and none of \ / ? * : [ ] '"))
    }
}

/// The first text that a new row could hold, and that goes beyond ASCII.
fn accented_text<'a>(space: &'a Space, candidates: Option<&'a Candidates>) -> Option<&'a String> {
    let labels = space.parameters().iter().flat_map(|parameter| match &parameter.domain {
        Domain::Choice(labels) => &labels[..],
        _ => &[],
    });
    labels.chain(candidates.into_iter().flat_map(Candidates::texts)).find(|text| !text.is_ascii())
}
