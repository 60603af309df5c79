//! Finds rows again after the user has sorted, rounded or corrected the table.
//!
//! Rows have no names, so they are recognised by their cells. The surest rule goes first, and each later one sees
//! only the rows that are left.

use crate::Experiment;
use crate::rounding::{is_distinctive, pair, shows};
use bo_core::{Domain, History, Outcome, Parameter, Space, Trial};
use std::collections::HashMap;

/// A row as it was.
#[derive(Debug, Clone)]
pub(crate) struct Known {
    pub trial: Trial,
    /// Its place among the rows, if that was recorded.
    pub index: Option<usize>,
    /// How many rows at the same point were finished before it.
    pub replicate: usize,
    /// Only a row that has been in the data file can have been rounded or corrected there.
    pub may_be_edited: bool,
}

/// Where a known row is now.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Found {
    pub row: usize,
    /// Whether its settings are the same, apart from rounding.
    pub has_settings: bool,
    /// The same for its result.
    pub has_result: bool,
    /// Whether a number with many digits is the same, so that the likeness is no chance.
    pub is_certain: bool,
}

/// What the known rows are.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Among {
    /// The whole table before an edit, so that any row which is left over is new or corrected.
    AllRows,
    /// Some of its rows. Those that are left over may be the user's own.
    SomeRows,
}

/// What became of each known row. Earlier ones win a tie.
pub(crate) fn locate(
    known: &[Known],
    among: Among,
    history: &History,
    experiment: &Experiment,
) -> Vec<Option<Found>> {
    let mut matcher = Matcher::new(known, history, experiment);
    let space = &experiment.space;
    let counts = finished_counts(history);
    // Equal rows are told apart by counting. A second result is not in the file while its point has only one.
    let is_counted = |known: &Known| match known.trial.outcome {
        Outcome::Pending => true,
        _ => counts.get(&key(&known.trial.point)).is_some_and(|&count| count > known.replicate),
    };
    let is_waiting = |row: &Trial| row.outcome == Outcome::Pending;
    let limits = limits(experiment);
    let exact = vec![0.0; limits.len()];
    let settings = ..space.dim();

    // Rows that have not changed.
    matcher.pair(&exact, is_counted, |_| true);
    // Rows that still wait for their result.
    matcher.pair(&exact[settings], |known| !is_counted(known), is_waiting);
    // Rows that were rounded.
    matcher.pair(&limits, |known| known.may_be_edited, |row| !is_waiting(row));
    // Rows whose result was typed or corrected.
    matcher.pair(&exact[settings], |known| known.may_be_edited && is_counted(known), |row| !is_waiting(row));
    // Rows that were rounded while they waited. Those that wait still come first, so that no result goes into them.
    matcher.pair(&waiting_limits(experiment), |known| is_waiting(&known.trial), is_waiting);
    matcher.pair(&waiting_limits(experiment), |_| true, is_waiting);
    matcher.pair_corrected(among);
    matcher.found
}

/// A row as numbers: its settings, and then its results. The infinities stand for a result that is no number.
pub(crate) fn cells(trial: &Trial, experiment: &Experiment) -> Vec<f64> {
    let other = if trial.outcome == Outcome::Pending { f64::INFINITY } else { f64::NEG_INFINITY };
    let results = (0..experiment.outputs.as_slice().len()).map(|i| trial.outcome.get(i).unwrap_or(other));
    trial.point.iter().copied().chain(results).collect()
}

/// Any number may have been rounded to two decimals.
const TWO_DECIMALS: f64 = 0.005 + 1e-9;

/// How far rounding may have moved each of a row's [`cells`]. A setting that is off by over a twentieth of its range
/// is another setting.
pub(crate) fn limits(experiment: &Experiment) -> Vec<f64> {
    let limit = |parameter: &Parameter| match parameter.domain {
        Domain::Range { low, high, .. } => TWO_DECIMALS.max((high - low) / 20.0),
        Domain::Levels(_) => TWO_DECIMALS,
        Domain::Choice(_) => 0.0,
    };
    let results = experiment.outputs.as_slice().iter().map(|_| f64::INFINITY);
    experiment.space.parameters().iter().map(limit).chain(results).collect()
}

/// With no result to confirm it, a coarse rounding could as well be a correction, or the next step.
fn waiting_limits(experiment: &Experiment) -> Vec<f64> {
    let limit = |(parameter, limit): (&Parameter, f64)| match parameter.is_continuous() {
        // A hundredth of the range.
        true => TWO_DECIMALS.max(limit / 5.0),
        false => limit.min(TWO_DECIMALS),
    };
    experiment.space.parameters().iter().zip(limits(experiment)).map(limit).collect()
}

fn key(point: &[f64]) -> Vec<u64> {
    // Adding zero makes the two zeros one.
    point.iter().map(|value| (value + 0.0).to_bits()).collect()
}

fn finished_counts(history: &History) -> HashMap<Vec<u64>, usize> {
    let mut counts = HashMap::new();
    for row in history.trials.iter().filter(|row| row.outcome != Outcome::Pending) {
        *counts.entry(key(&row.point)).or_default() += 1;
    }
    counts
}

struct Matcher<'a> {
    known: &'a [Known],
    rows: &'a [Trial],
    space: &'a Space,
    limits: Vec<f64>,
    waiting_limits: Vec<f64>,
    known_cells: Vec<Vec<f64>>,
    row_cells: Vec<Vec<f64>>,
    found: Vec<Option<Found>>,
    is_taken: Vec<bool>,
}

impl<'a> Matcher<'a> {
    fn new(known: &'a [Known], history: &'a History, experiment: &'a Experiment) -> Self {
        Self {
            known,
            rows: &history.trials,
            space: &experiment.space,
            limits: limits(experiment),
            waiting_limits: waiting_limits(experiment),
            known_cells: known.iter().map(|known| cells(&known.trial, experiment)).collect(),
            row_cells: history.trials.iter().map(|trial| cells(trial, experiment)).collect(),
            found: vec![None; known.len()],
            is_taken: vec![false; history.len()],
        }
    }

    fn known_left(&self, admits: impl Fn(&Known) -> bool) -> Vec<usize> {
        (0..self.known.len()).filter(|&i| self.found[i].is_none() && admits(&self.known[i])).collect()
    }

    fn rows_left(&self, admits: impl Fn(&Trial) -> bool) -> Vec<usize> {
        (0..self.rows.len()).filter(|&row| !self.is_taken[row] && admits(&self.rows[row])).collect()
    }

    /// Pairs those that agree within `limits`, among the known rows and the present ones that are admitted.
    fn pair(&mut self, limits: &[f64], known: impl Fn(&Known) -> bool, rows: impl Fn(&Trial) -> bool) {
        let known = self.known_left(known);
        let rows = self.rows_left(rows);
        let values: Vec<_> = known.iter().map(|&i| &self.known_cells[i][..]).collect();
        let cells: Vec<_> = rows.iter().map(|&row| &self.row_cells[row][..]).collect();
        for (i, row) in pair(&values, &cells, limits) {
            self.join(known[i], rows[row]);
        }
    }

    fn join(&mut self, known: usize, row: usize) {
        let agrees = self.agreement(known, row);
        let (settings, result) = agrees.split_at(self.space.dim());
        self.found[known] = Some(Found {
            row,
            has_settings: !settings.contains(&false),
            has_result: !result.contains(&false),
            is_certain: self.telling_signs(row, &agrees) > 0,
        });
        self.is_taken[row] = true;
    }

    /// Which of a row's cells show those of a known row.
    fn agreement(&self, known: usize, row: usize) -> Vec<bool> {
        let is_waiting = self.rows[row].outcome == Outcome::Pending;
        let stricter = if is_waiting { &self.waiting_limits[..] } else { &[] };
        let limits = stricter.iter().chain(&self.limits[stricter.len()..]);
        let pairs = self.row_cells[row].iter().zip(&self.known_cells[known]).zip(limits);
        pairs.map(|((&cell, &value), &limit)| shows(cell, value, limit)).collect()
    }

    /// Pairs the rows that somebody has corrected. Those are few, or else still in order, so each known row is compared
    /// only with its neighbours in order, as many as a fixed amount of work allows.
    fn pair_corrected(&mut self, among: Among) {
        const CELLS_COMPARED: usize = 2_000_000;
        let known = self.known_left(|known| known.may_be_edited);
        let rows = self.rows_left(|_| true);
        let reach = 1 + CELLS_COMPARED / (1 + known.len() * self.limits.len());
        for (rank, &i) in known.iter().enumerate() {
            let neighbours = rows.iter().skip(rank.saturating_sub(reach)).take(2 * reach);
            let free = neighbours.filter(|&&row| !self.is_taken[row]);
            let scored = free.map(|&row| (self.signs(i, row, among), self.known[i].index == Some(row), row));
            if let Some((2.., _, row)) = scored.max() {
                self.join(i, row);
            }
        }
    }

    /// How many signs there are that a row is a corrected copy of a known one. One alone may be chance.
    fn signs(&self, known: usize, row: usize, among: Among) -> usize {
        let Known { trial, index, .. } = &self.known[known];
        let agrees = self.agreement(known, row);
        let is_in_place = match (among, &trial.outcome) {
            // A stale copy lacks the newest rows, and the user may have added others in their places.
            (Among::AllRows, Outcome::Pending) => *index == Some(row) && self.rows.len() == self.known.len(),
            (Among::AllRows, _) => true,
            (Among::SomeRows, _) => *index == Some(row),
        };
        let is_close = agrees.iter().filter(|&&agrees| !agrees).count() <= 1;
        usize::from(is_in_place) + usize::from(is_close) + self.telling_signs(row, &agrees)
    }

    /// One sign if a setting with many digits is among the cells that agree, and one if such a result is.
    fn telling_signs(&self, row: usize, agrees: &[bool]) -> usize {
        let parameters = self.space.parameters();
        let is_telling = |column: usize| agrees[column] && is_distinctive(self.row_cells[row][column]);
        let has_setting =
            (0..parameters.len()).any(|column| parameters[column].is_continuous() && is_telling(column));
        let has_result = (parameters.len()..agrees.len()).any(is_telling);
        usize::from(has_setting) + usize::from(has_result)
    }
}
