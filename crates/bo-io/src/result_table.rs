mod parse;

pub(crate) use parse::Parsed;

use crate::cell::{format_outcome, format_value};
use crate::error::quoted;
use crate::names::spreadsheet_text;
use crate::number::{Mark, Reading};
use crate::records::{BYTE_ORDER_MARK, escaped};
use crate::{Error, Experiment, Result, read_file};
use bo_core::{Domain, History, Outcome, Parameter, Points};
use std::ops::Range;
use std::path::Path;

/// A user's table of trials, with the text that it was read from.
///
/// Changes touch only the cell or row concerned, and follow the table's own separator, decimal mark, line
/// ends and order of columns. Every other byte stays as it was.
#[derive(Debug, Clone)]
pub struct ResultTable {
    bytes: Vec<u8>,
    parameters: Vec<Parameter>,
    layout: Layout,
    history: History,
    places: Vec<Place>,
}

#[derive(Debug, Clone)]
pub(crate) struct Layout {
    pub header: Range<usize>,
    pub separator: u8,
    mark: Mark,
    line_end: &'static str,
    pub width: usize,
    /// The column of each parameter, then that of the result.
    columns: Vec<usize>,
}

impl Layout {
    /// Respells a number that was printed with a point, so that it cannot be read as thousands.
    pub fn number(&self, text: String) -> String {
        let is_doubtful =
            self.separator != b',' && matches!(Reading::of(&text), Some(Reading::Doubtful { .. }));
        self.mark.spell(if is_doubtful { text + "0" } else { text })
    }

    /// A terminal would print lines that end in a bare carriage return over each other.
    pub fn printed_line_end(&self) -> &'static str {
        if self.line_end == "\r\n" { "\r\n" } else { "\n" }
    }
}

/// Where a trial stands in the text.
#[derive(Debug, Clone)]
pub(crate) struct Place {
    pub line: usize,
    pub start: usize,
    result: Range<usize>,
    /// The separators that a short row lacks before its result.
    missing_separators: usize,
}

impl ResultTable {
    /// A comma-separated table that holds only its header.
    pub fn new(experiment: &Experiment) -> Self {
        let names: Vec<_> = experiment.columns().map(|name| escaped(spreadsheet_text(name), b',')).collect();
        let header = names.join(",");
        let parameters = experiment.space.parameters().to_vec();
        // Without this mark, Excel reads the file in the computer's own code page.
        let start =
            if header.is_ascii() && accented_label(&parameters).is_none() { &[] } else { BYTE_ORDER_MARK };
        let layout = Layout {
            header: start.len()..start.len() + header.len(),
            separator: b',',
            mark: Mark::Point,
            line_end: "\n",
            width: names.len(),
            columns: (0..names.len()).collect(),
        };
        Self {
            bytes: [start, header.as_bytes(), b"\n"].concat(),
            parameters,
            layout,
            history: History::default(),
            places: vec![],
        }
    }

    /// Reads a file.
    pub fn read(path: impl AsRef<Path>, experiment: &Experiment) -> Result<Self> {
        Self::parse(read_file(path.as_ref())?, experiment).map_err(|error| error.of(path.as_ref()))
    }

    /// The trials, in the order of their rows and in the user's units.
    pub fn history(&self) -> &History {
        &self.history
    }

    /// The line, counted from 1, on which a trial's row starts.
    pub fn line(&self, trial: usize) -> Option<usize> {
        self.places.get(trial).map(|place| place.line)
    }

    /// The table as it would be saved.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The table's header and a row for each point, ready to be pasted below its other rows.
    pub fn format_rows(&self, points: &Points) -> Vec<u8> {
        let line_end = self.layout.printed_line_end();
        let mut text = [&self.bytes[self.layout.header.clone()], line_end.as_bytes()].concat();
        for point in points {
            text.extend((self.cells(point).join(&self.separators(1)) + line_end).bytes());
        }
        text
    }

    /// Fails if a new row could put UTF-8 beside text in another encoding.
    pub fn check_encoding(&self) -> Result<()> {
        match accented_label(&self.parameters).filter(|_| str::from_utf8(&self.bytes).is_err()) {
            None => Ok(()),
            Some(label) => Err(Error::file(format!(
                "it is not UTF-8 text, so {} cannot be added to it: save it as \"CSV UTF-8\"",
                quoted(label)
            ))),
        }
    }

    /// Adds a row at the end.
    pub fn push(&mut self, point: &[f64], outcome: Outcome) {
        if !self.bytes.ends_with(b"\n") && !self.bytes.ends_with(b"\r") {
            self.bytes.extend(self.layout.line_end.bytes());
        }
        let (from, line) = self.places.last().map_or((0, 1), |last| (last.start, last.line));
        let breaks = String::from_utf8_lossy(&self.bytes[from..]).replace("\r\n", "\n");
        let line = line + breaks.matches(['\r', '\n']).count();
        let (cells, row_start) = (self.cells(point), self.bytes.len());
        let start = row_start + cells[..self.result_column()].iter().map(|c| c.len() + 1).sum::<usize>();
        self.bytes.extend((cells.join(&self.separators(1)) + self.layout.line_end).bytes());
        self.places.push(Place { line, start: row_start, result: start..start, missing_separators: 0 });
        self.history.push(point.to_vec(), Outcome::Pending);
        self.set_outcome(self.places.len() - 1, outcome);
    }

    /// Rewrites one trial's result cell.
    ///
    /// # Panics
    /// If there is no such trial.
    pub fn set_outcome(&mut self, trial: usize, outcome: Outcome) {
        let Place { line, start, result: old, missing_separators } = self.places[trial].clone();
        let cell = escaped(self.layout.number(format_outcome(&outcome)), self.layout.separator);
        let text = self.separators(missing_separators) + &cell;
        self.bytes.splice(old.clone(), text.bytes());
        let end = old.start + text.len();
        self.places[trial] = Place { line, start, result: end - cell.len()..end, missing_separators: 0 };
        let moved = |offset: usize| offset + end - old.end;
        for Place { start, result, .. } in &mut self.places[trial + 1..] {
            (*start, *result) = (moved(*start), moved(result.start)..moved(result.end));
        }
        self.history.trials[trial].outcome = outcome;
    }

    fn result_column(&self) -> usize {
        self.layout.columns[self.parameters.len()]
    }

    fn separators(&self, count: usize) -> String {
        char::from(self.layout.separator).to_string().repeat(count)
    }

    fn cells(&self, point: &[f64]) -> Vec<String> {
        let mut cells = vec![String::new(); self.layout.width];
        for ((parameter, &value), &column) in self.parameters.iter().zip(point).zip(&self.layout.columns) {
            let text = format_value(parameter, value);
            let text =
                if parameter.is_categorical() { spreadsheet_text(&text) } else { self.layout.number(text) };
            cells[column] = escaped(text, self.layout.separator);
        }
        cells
    }
}

/// The first label that goes beyond ASCII.
fn accented_label(parameters: &[Parameter]) -> Option<&String> {
    parameters.iter().find_map(|parameter| match &parameter.domain {
        Domain::Choice(labels) => labels.iter().find(|label| !label.is_ascii()),
        _ => None,
    })
}
