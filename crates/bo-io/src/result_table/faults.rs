//! The cells that are refused, so that one message can list them all.

use crate::sheet::Record;
use crate::{Error, Result};
use std::collections::BTreeMap;

/// Why a cell is refused, with the position of its heading among the experiment's.
pub(super) type Fault = (usize, String);

/// By line.
#[derive(Default)]
pub(super) struct Faults(BTreeMap<usize, Vec<Fault>>);

impl Faults {
    const LISTED: usize = 50;

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn add(&mut self, line: usize, faults: Vec<Fault>) {
        self.0.insert(line, faults);
    }

    /// The first of them, with their texts, which are found again among the `records`.
    pub fn error<'a>(
        self,
        records: impl Iterator<Item = Result<Record<'a>>>,
        headings: &[&str],
        columns: &[usize],
    ) -> Error {
        let mut errors = Vec::new();
        for record in records.map_while(Result::ok) {
            for (i, reason) in self.0.get(&record.line).into_iter().flatten() {
                errors.push(Error::cell(record.line, headings[*i], record.text(columns[*i]), reason));
            }
            if errors.len() >= Self::LISTED {
                break;
            }
        }
        errors.truncate(Self::LISTED);
        let unlisted = self.0.values().map(Vec::len).sum::<usize>() - errors.len();
        let mut first = errors.remove(0);
        if let Error::Content { reason, .. } = &mut first {
            reason.extend(errors.iter().map(|error| format!("\n{error}")));
            if unlisted > 0 {
                reason.push_str(&format!("\n{unlisted} more cells are at fault"));
            }
        }
        first
    }
}

/// A row's cells, or the faults in any of them.
pub(super) fn all_cells<T>(cells: impl Iterator<Item = Result<T, String>>) -> Result<Vec<T>, Vec<Fault>> {
    let mut values = Vec::new();
    let mut faults = Vec::new();
    for (i, cell) in cells.enumerate() {
        match cell {
            Ok(value) => values.push(value),
            Err(reason) => faults.push((i, reason)),
        }
    }
    if faults.is_empty() { Ok(values) } else { Err(faults) }
}
