//! An append-only record of every result, beside the data file. Its lock keeps a second run out.

use crate::lock::Lock;
use crate::{Error, Experiment, Result};
use bo_core::{Domain, Outcome, Parameter};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use std::fs::{File, TryLockError};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// One line of JSON. Lines that are torn, or of a kind added later, are skipped.
#[derive(Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "lowercase")]
enum Line {
    /// A run began. `fresh` says that the data file did not exist, so earlier results belong to another campaign.
    Start { fresh: bool },
    /// Cells by column, with `null` as the result of a failure, whose reason follows.
    Result {
        row: Map<String, Value>,
        replicate: usize,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        reason: Option<String>,
    },
    /// A run ended with all its results in the data file.
    End,
}

/// A finished evaluation.
#[derive(Debug, Clone)]
pub(crate) struct Entry {
    pub point: Vec<f64>,
    pub outcome: Outcome,
    /// How many rows at the same point were finished before it.
    pub replicate: usize,
}

/// What earlier runs recorded.
#[derive(Default)]
pub(crate) struct Past {
    /// From runs that ended in order. If the data file lacks these, they may have been removed on purpose.
    pub delivered: Vec<Entry>,
    /// From runs that were cut short.
    pub undelivered: Vec<Entry>,
}

pub(crate) struct Journal {
    pub path: PathBuf,
    _lock: Lock,
    file: File,
    /// Whether the last line may lack its end.
    is_torn: bool,
}

impl Journal {
    /// Locks the journal of `data`, and reads it.
    pub fn open(path: PathBuf, data: &Path, experiment: &Experiment) -> Result<(Self, Past)> {
        let file = File::options().read(true).append(true).create(true).open(&path);
        let mut file = file.map_err(Error::writing(&path))?;
        let lock = lock(&file, path.with_extension("run-lock"), data)?;
        let (mut text, mut past) = (Vec::new(), Past::default());
        file.read_to_end(&mut text).map_err(Error::writing(&path))?;
        for line in text.split(|&byte| byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok()) {
            match line {
                Line::Start { fresh: true } => past = Past::default(),
                Line::Start { .. } => {}
                Line::Result { row, replicate, .. } => {
                    past.undelivered.extend(entry(&row, replicate, experiment))
                }
                Line::End => {
                    past.delivered.extend(past.undelivered.drain(..).filter(|e| e.outcome != Outcome::Failed))
                }
            }
        }
        Ok((Self { path, _lock: lock, file, is_torn: text.last().is_some_and(|&byte| byte != b'\n') }, past))
    }

    pub fn start(&mut self, fresh: bool) -> Result<()> {
        self.write(&Line::Start { fresh })
    }

    pub fn record(&mut self, entry: &Entry, reason: Option<&str>, experiment: &Experiment) -> Result<()> {
        let cell = |(parameter, &value): (&Parameter, &f64)| match &parameter.domain {
            Domain::Choice(labels) => labels[value as usize].as_str().into(),
            _ => Value::from(value),
        };
        let cells = experiment.space.parameters().iter().zip(&entry.point).map(cell);
        let row = experiment.columns().map(String::from).zip(cells.chain([entry.outcome.value().into()]));
        self.write(&Line::Result {
            row: row.collect(),
            replicate: entry.replicate,
            reason: reason.map(String::from),
        })
    }

    pub fn end(&mut self) -> Result<()> {
        self.write(&Line::End)
    }

    fn write(&mut self, line: &Line) -> Result<()> {
        let json = serde_json::to_string(line).expect("a line has only strings as keys");
        let text = format!("{}{json}\n", if self.is_torn { "\n" } else { "" });
        let written = self.file.write_all(text.as_bytes()).and_then(|()| self.file.sync_data());
        self.is_torn = written.is_err();
        written.map_err(Error::writing(&self.path))
    }
}

/// The system's own lock, where there is one, tells at once and for certain whether a run on this computer is alive.
/// It does no harm on an SMB mount, since the journal is read and written through this one descriptor.
fn lock(journal: &File, path: PathBuf, data: &Path) -> Result<Lock> {
    match journal.try_lock() {
        Ok(()) => Lock::clear_local(&path)?,
        Err(TryLockError::WouldBlock) => return Err(Error::Busy(data.into())),
        Err(TryLockError::Error(_)) => {}
    }
    Lock::take(path, data, Duration::ZERO)
}

/// `None` if the row does not fit the space as it is now.
fn entry(row: &Map<String, Value>, replicate: usize, experiment: &Experiment) -> Option<Entry> {
    let value = |parameter: &Parameter| match (&parameter.domain, row.get(&parameter.name)?) {
        (Domain::Choice(labels), cell) => labels.iter().position(|label| cell == label).map(|i| i as f64),
        (_, cell) => cell.as_f64(),
    };
    let point: Vec<_> = experiment.space.parameters().iter().map(value).collect::<Option<_>>()?;
    experiment.space.encode(&point).ok()?;
    let outcome = row.get(&experiment.objective)?.as_f64().map_or(Outcome::Failed, Outcome::from);
    Some(Entry { point, outcome, replicate })
}
