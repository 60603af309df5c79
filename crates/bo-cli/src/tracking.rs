//! Follows a run's rows through the user's edits, and puts back what a stale copy lacks.

use crate::Event;
use crate::matching::{Among, Found, Known, locate};
use crate::recovery::put;
use bo_core::{History, Outcome, Trial};
use bo_io::{Experiment, ResultTable};

/// Stands for one evaluation, wherever its row goes.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Ticket(usize);

struct Tracked {
    trial: Trial,
    /// `None` once the user has given the row other settings, or asked for it to be run again.
    row: Option<usize>,
    /// Whether its result has been in the data file.
    is_saved: bool,
}

/// The data file's rows, with every evaluation of this run in them.
pub(crate) struct Tracker<'a> {
    pub table: ResultTable,
    experiment: &'a Experiment,
    tracked: Vec<Tracked>,
    /// How many of the table's rows the data file has had.
    saved_rows: usize,
}

impl<'a> Tracker<'a> {
    pub fn new(table: ResultTable, experiment: &'a Experiment) -> Self {
        Self { table, experiment, tracked: Vec::new(), saved_rows: 0 }
    }

    pub fn history(&self) -> &History {
        self.table.history()
    }

    pub fn track(&mut self, row: usize, trial: Trial) -> Ticket {
        self.tracked.push(Tracked { trial, row: Some(row), is_saved: false });
        Ticket(self.tracked.len() - 1)
    }

    pub fn trial(&self, ticket: Ticket) -> &Trial {
        &self.tracked[ticket.0].trial
    }

    pub fn row(&self, ticket: Ticket) -> Option<usize> {
        self.tracked[ticket.0].row
    }

    /// The rows that have no result, and no evaluation either.
    pub fn waiting(&self) -> impl Iterator<Item = usize> {
        let under_way = self.tracked.iter().filter(|tracked| tracked.trial.outcome == Outcome::Pending);
        let taken: Vec<_> = under_way.filter_map(|tracked| tracked.row).collect();
        let rows = &self.history().trials;
        (0..rows.len()).filter(move |row| rows[*row].outcome == Outcome::Pending && !taken.contains(row))
    }

    pub fn finish(&mut self, ticket: Ticket, outcome: Outcome) {
        let Tracked { trial, row, is_saved } = &mut self.tracked[ticket.0];
        trial.outcome = outcome;
        *is_saved = false;
        if let Some(row) = *row {
            put(&mut self.table, row, trial);
        }
    }

    /// Empties the cell of a failure, unless the user has put something else there.
    pub fn retract(&mut self, ticket: Ticket) {
        if let Some(row) = self.row(ticket)
            && self.history().trials[row].outcome == Outcome::Failed
        {
            self.table.set_outcome(row, Outcome::Pending);
        }
    }

    /// Notes that the data file now equals the table.
    pub fn mark_saved(&mut self) {
        self.saved_rows = self.history().len();
        self.tracked.iter_mut().for_each(|tracked| tracked.is_saved = true);
    }

    /// Goes on with a table that the user has edited.
    pub fn follow(&mut self, edited: ResultTable, observe: &mut dyn FnMut(Event)) {
        let found = locate(&self.known(), Among::AllRows, edited.history(), self.experiment);
        self.table = edited;
        self.saved_rows = self.history().len();
        let mut count = 0;
        for tracked in &mut self.tracked {
            let Some(old_row) = tracked.row else { continue };
            let is_finished = tracked.trial.outcome != Outcome::Pending;
            match fate(tracked, found[old_row], self.table.history()) {
                Fate::Stays(row) => tracked.row = Some(row),
                Fate::Corrected(row) => {
                    tracked.trial.point.clone_from(&self.table.history().trials[row].point);
                    tracked.row = Some(row);
                }
                Fate::Returns(row) => {
                    put(&mut self.table, row, &tracked.trial);
                    tracked.row = Some(row);
                    count += usize::from(is_finished);
                }
                Fate::Released => {
                    tracked.row = None;
                    if is_finished && !tracked.is_saved {
                        observe(Event::Superseded { point: &tracked.trial.point });
                    }
                }
            }
        }
        if count > 0 {
            observe(Event::Restored { count });
        }
    }

    /// The table's rows. Ours have all their digits, even if an earlier edit rounded them.
    fn known(&self) -> Vec<Known> {
        let known = |(row, trial): (usize, &Trial)| Known {
            trial: trial.clone(),
            index: Some(row),
            replicate: 0,
            may_be_edited: row < self.saved_rows,
        };
        let mut known: Vec<_> = self.history().trials.iter().enumerate().map(known).collect();
        for Tracked { trial, row, .. } in &self.tracked {
            if let Some(row) = *row {
                known[row].trial.clone_from(trial);
            }
        }
        known
    }
}

/// What an edit means for an evaluation.
enum Fate {
    Stays(usize),
    /// Its finished row has other settings, which the user knows better.
    Corrected(usize),
    /// It goes back into this row, which may be a new one.
    Returns(usize),
    /// Its row is to be run afresh.
    Released,
}

fn fate(tracked: &Tracked, found: Option<Found>, history: &History) -> Fate {
    let Some(Found { row, has_settings, .. }) = found else { return Fate::Returns(history.len()) };
    let is_empty = history.trials[row].outcome == Outcome::Pending;
    match tracked.trial.outcome {
        // A result must never stand beside settings that did not give it.
        _ if is_empty && !has_settings => Fate::Released,
        Outcome::Pending if is_empty => Fate::Stays(row),
        // The user has typed a result of their own, so ours will be a replicate.
        Outcome::Pending => Fate::Returns(history.len()),
        Outcome::Failed if is_empty && tracked.is_saved => Fate::Released,
        _ if is_empty => Fate::Returns(row),
        _ if has_settings => Fate::Stays(row),
        _ => Fate::Corrected(row),
    }
}
