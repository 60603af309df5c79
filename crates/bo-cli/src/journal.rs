//! An append-only record of every result, beside the data file. Its lock keeps a second run out.

use crate::lock::Lock;
use crate::{Error, Experiment, Result};
use bo_core::{Domain, Parameter, Trial};
use bo_io::ResultTable;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use std::collections::HashMap;
use std::fs::{File, TryLockError};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Duration;

/// One line of JSON. Lines that are torn, or of a kind added later, are skipped.
#[derive(Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "lowercase")]
pub(crate) enum Line {
    /// A run began.
    Start {
        /// Whether the earlier lines belong to another campaign.
        fresh: bool,
        /// The names of the columns, in the order of the space file.
        #[serde(default)]
        columns: Vec<String>,
        /// The sheet, in a workbook. Each has its own campaigns.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        sheet: Option<String>,
        /// The folders of the earlier Slurm jobs that rows still wait for.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        jobs: Vec<String>,
    },
    /// A row is about to be handed to Slurm.
    Submit(Evaluation),
    /// An evaluation ended.
    Result(Evaluation),
    /// The results so far have reached the data file.
    Saved,
    /// An outage may have caused the last failures, so none is to be put back.
    Retract,
    /// A run ended with all its results in the data file.
    End,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Evaluation {
    /// Cells by column, with `null` where there is no result.
    pub row: Map<String, Value>,
    /// How many rows at the same point were finished before it.
    pub replicate: usize,
    /// Its place among the data file's rows, from 0.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub index: Option<usize>,
    /// The name of its own folder.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub folder: Option<String>,
    /// Why it failed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

/// Stands for one result that an evaluation lacks, where it gave others.
pub(crate) const MISSING: &str = "missing";

/// A trial's cells by column.
pub(crate) fn named_cells(trial: &Trial, experiment: &Experiment) -> Map<String, Value> {
    let cell = |(parameter, &value): (&Parameter, &f64)| match &parameter.domain {
        Domain::Choice(labels) => labels[value as usize].as_str().into(),
        _ => Value::from(value),
    };
    let settings = experiment.space.parameters().iter().zip(&trial.point).map(cell);
    let result = |i: usize| match trial.outcome.get(i) {
        None if trial.outcome.is_measured() => MISSING.into(),
        value => Value::from(value),
    };
    experiment.columns().map(String::from).zip(settings.chain((0..).map(result))).collect()
}

/// How far an evaluation has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Stage {
    /// Slurm may still be working on it.
    Submitted,
    /// Its result is only in the journal.
    Journalled,
    /// Its result has been in the data file.
    Saved,
    /// Its run ended in order. If the data file lacks it, it may have been removed on purpose.
    Delivered,
}

/// An evaluation of an earlier run.
pub(crate) struct Record {
    pub evaluation: Evaluation,
    pub stage: Stage,
    /// The columns of its run in their order, if the journal has them.
    pub columns: Rc<[String]>,
    /// How many campaigns were begun after its own.
    pub age: usize,
}

pub(crate) struct Journal {
    pub path: PathBuf,
    // It is released before the file's own lock, so that the next run never finds it in use.
    _lock: Lock,
    file: File,
    /// Whether the last line may lack its end.
    is_torn: bool,
}

impl Journal {
    /// Locks the journal of `data`, and reads what it says of `table`.
    pub fn open(path: PathBuf, data: &Path, table: &ResultTable) -> Result<(Self, Vec<Record>)> {
        let file = File::options().read(true).append(true).create(true).open(&path);
        let mut file = file.map_err(Error::writing(&path))?;
        let lock = lock(&file, path.with_extension("run-lock"), data)?;
        let mut text = Vec::new();
        file.read_to_end(&mut text).map_err(Error::writing(&path))?;
        let is_torn = text.last().is_some_and(|&byte| byte != b'\n');
        Ok((Self { path, _lock: lock, file, is_torn }, records(&text, table)))
    }

    pub fn write(&mut self, line: &Line) -> Result<()> {
        let json = serde_json::to_string(line).expect("a line has only strings as keys");
        let text = format!("{}{json}\n", if self.is_torn { "\n" } else { "" });
        let mut written = self.file.write_all(text.as_bytes());
        // Nothing is lost with this line, so it can wait for the next one to reach the disk.
        if !matches!(line, Line::Saved) {
            written = written.and_then(|()| self.file.sync_data());
        }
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

/// The results in their order, and then the jobs that have none yet. A failure counts only until it is in the data
/// file, since emptying its cell there is the way to have it run again.
pub(crate) fn records(text: &[u8], table: &ResultTable) -> Vec<Record> {
    let mut results: Vec<Record> = Vec::new();
    let mut jobs: HashMap<String, Record> = HashMap::new();
    let mut columns: Rc<[String]> = Rc::default();
    // How many results there were at the last line of each of these kinds, and at each fresh start.
    let mut saved = 0;
    let mut retracted = 0;
    let mut delivered = 0;
    let mut campaigns = Vec::new();
    let mut is_ours = true;
    for line in text.split(|&byte| byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok()) {
        if let Line::Start { sheet, .. } = &line {
            // A sheet that has gone may be ours under an earlier name.
            is_ours = sheet.as_ref().is_none_or(|sheet| !table.other_sheets().contains(sheet));
        }
        if !is_ours {
            continue;
        }
        let record = |evaluation, stage| Record { evaluation, stage, columns: columns.clone(), age: 0 };
        match line {
            Line::Start { fresh, columns: names, jobs: awaited, .. } => {
                columns = names.into();
                jobs = awaited.iter().filter_map(|folder| jobs.remove_entry(folder)).collect();
                if fresh {
                    campaigns.push(results.len());
                }
            }
            Line::Submit(job) => {
                jobs.extend(job.folder.clone().map(|folder| (folder, record(job, Stage::Submitted))));
            }
            Line::Result(result) => {
                if let Some(folder) = &result.folder {
                    jobs.remove(folder);
                }
                results.push(record(result, Stage::Journalled));
            }
            Line::Saved => saved = results.len(),
            Line::Retract => retracted = results.len(),
            Line::End => delivered = results.len(),
        }
    }
    let place = |(i, mut record): (usize, Record)| {
        record.age = campaigns.len() - campaigns.partition_point(|&start| start <= i);
        if i < delivered {
            record.stage = Stage::Delivered;
        } else if i < saved {
            record.stage = Stage::Saved;
        }
        let is_failure = record.evaluation.row.values().any(Value::is_null);
        let is_settled = record.stage != Stage::Journalled || i < retracted;
        (!(is_failure && is_settled)).then_some(record)
    };
    let mut jobs: Vec<_> = jobs.into_values().collect();
    jobs.sort_by_key(|job| job.evaluation.index);
    results.into_iter().enumerate().filter_map(place).chain(jobs).collect()
}
