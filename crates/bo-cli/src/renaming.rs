//! Reads the journal's rows in the space as it is now, in which columns may have been renamed.

use crate::Experiment;
use crate::journal::{MISSING, Record, Stage};
use crate::matching::{cells, limits};
use crate::rounding::{pair, shows};
use bo_core::{Domain, History, Outcome, Trial};
use serde_json::Value;
use std::cmp::Reverse;
use std::collections::HashMap;

/// Each record as a trial, or `None` if it does not fit the space.
pub(crate) fn trials(records: &[Record], experiment: &Experiment, history: &History) -> Vec<Option<Trial>> {
    let mut groups: HashMap<Vec<&str>, Vec<usize>> = HashMap::new();
    for (i, record) in records.iter().enumerate() {
        groups.entry(record.evaluation.row.keys().map(String::as_str).collect()).or_default().push(i);
    }
    let mut trials = vec![None; records.len()];
    for members in groups.values() {
        let group = Group { records: members.iter().map(|&i| &records[i]).collect(), experiment };
        if let Some(names) = group.old_names(history) {
            members.iter().for_each(|&i| trials[i] = group.trial(&records[i], &names));
        }
    }
    trials
}

/// Records that have the same names for their columns.
struct Group<'a> {
    records: Vec<&'a Record>,
    experiment: &'a Experiment,
}

/// A record, and the cells of the row that it became.
type Twin<'a> = (&'a Record, Vec<f64>);

impl<'a> Group<'a> {
    /// The records' name for each of today's columns.
    ///
    /// A column that has gone may have been renamed, or replaced by another quantity. The rows that are in both the
    /// journal and the data file show which. If there are none, its place and its range have to do.
    fn old_names(&self, history: &History) -> Option<Vec<&'a str>> {
        let row = &self.records[0].evaluation.row;
        let mut names: Vec<_> =
            self.experiment.columns().map(|name| Some(name).filter(|&name| row.contains_key(name))).collect();
        let new: Vec<_> = (0..names.len()).filter(|&column| names[column].is_none()).collect();
        let gone: Vec<_> =
            row.keys().map(String::as_str).filter(|&name| !names.contains(&Some(name))).collect();
        if new.is_empty() || gone.len() < new.len() {
            return names.into_iter().collect();
        }
        let twins = self.twins(&names, history);
        let mut candidates = Vec::new();
        for &column in &new {
            for &name in &gone {
                let is_in_place = self.records[0].columns.get(column).is_some_and(|old| old == name);
                let share = self.share_that_agrees(name, column, &twins);
                let is_plausible = match share {
                    Some(percent) => percent >= 50,
                    None => (is_in_place || gone.len() == 1) && self.is_in_range(name, column),
                };
                if is_plausible {
                    candidates.push((Reverse((share, is_in_place)), column, name));
                }
            }
        }
        candidates.sort();
        for (_, column, name) in candidates {
            if names[column].is_none() && !names.contains(&Some(name)) {
                names[column] = Some(name);
            }
        }
        names.into_iter().collect()
    }

    /// Some of the records that the data file has too, going by the columns that have kept their `names`.
    fn twins(&self, names: &[Option<&str>], history: &History) -> Vec<Twin<'a>> {
        const ENOUGH: usize = 100;
        let kept: Vec<_> =
            names.iter().enumerate().filter_map(|(column, name)| Some((column, (*name)?))).collect();
        if kept.is_empty() {
            return Vec::new();
        }
        let project = |cells: &[f64]| kept.iter().map(|&(column, _)| cells[column]).collect::<Vec<_>>();
        let readable = |&record: &&'a Record| {
            let cells = kept.iter().map(|&(column, name)| self.cell(record, name, column));
            Some((record, cells.collect::<Option<Vec<_>>>()?))
        };
        let (records, values): (Vec<_>, Vec<_>) =
            self.records.iter().filter_map(readable).take(ENOUGH).unzip();
        let rows: Vec<_> = history.trials.iter().map(|row| project(&cells(row, self.experiment))).collect();
        let values: Vec<_> = values.iter().map(Vec::as_slice).collect();
        let rows: Vec<_> = rows.iter().map(Vec::as_slice).collect();
        let pairs = pair(&values, &rows, &project(&limits(self.experiment)));
        pairs.into_iter().map(|(i, row)| (records[i], cells(&history.trials[row], self.experiment))).collect()
    }

    /// The percentage of twins whose `column` shows what the record has under `name`, if any has a number there.
    fn share_that_agrees(&self, name: &str, column: usize, twins: &[Twin]) -> Option<usize> {
        let limit = limits(self.experiment)[column];
        let filled = twins.iter().filter(|(_, cells)| cells[column].is_finite());
        let agreeing = filled.clone().filter(|(record, cells)| {
            self.cell(record, name, column).is_some_and(|value| shows(cells[column], value, limit))
        });
        (100 * agreeing.count()).checked_div(filled.count())
    }

    fn is_in_range(&self, name: &str, column: usize) -> bool {
        let domain = self.experiment.space.parameters().get(column).map(|parameter| &parameter.domain);
        let is_allowed = |value: f64| match domain {
            Some(&Domain::Range { low, high, .. }) => (low..=high).contains(&value),
            Some(Domain::Levels(levels)) => levels.contains(&value),
            _ => true,
        };
        self.records.iter().all(|record| self.cell(record, name, column).is_some_and(is_allowed))
    }

    /// What a record has under `name`, as one of a row's [`cells`].
    fn cell(&self, record: &Record, name: &str, column: usize) -> Option<f64> {
        let domain = self.experiment.space.parameters().get(column).map(|parameter| &parameter.domain);
        match (domain, record.evaluation.row.get(name)?) {
            (Some(Domain::Choice(labels)), cell) => {
                labels.iter().position(|label| cell == label).map(|i| i as f64)
            }
            (None, Value::Null) if record.stage == Stage::Submitted => Some(f64::INFINITY),
            (None, Value::Null) => Some(f64::NEG_INFINITY),
            (None, cell) if cell == MISSING => Some(f64::NEG_INFINITY),
            (_, cell) => cell.as_f64(),
        }
    }

    fn trial(&self, record: &Record, names: &[&str]) -> Option<Trial> {
        let space = &self.experiment.space;
        let cells = names.iter().enumerate().map(|(column, name)| self.cell(record, name, column));
        let mut point = cells.collect::<Option<Vec<_>>>()?;
        let result = point.split_off(space.dim());
        space.canonicalize(&mut point);
        // A row this far outside the ranges would make the data file unreadable.
        space.encode(&point).ok().filter(|unit| unit.iter().all(|u| u.abs() <= bo_io::MAX_DISTANCE))?;
        let outcome = match record.stage {
            Stage::Submitted => Outcome::Pending,
            _ => Outcome::measured(result.into_iter().map(Some)),
        };
        Some(Trial { point, outcome })
    }
}
