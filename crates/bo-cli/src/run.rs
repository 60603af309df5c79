//! The loop that suggests, starts a command and records its result.

use crate::campaign::check_rows;
use crate::matching::pending_row;
use crate::recorder::Recorder;
use crate::{Campaign, Command, Error, Result};
use bo_core::{History, Outcome};
use bo_io::CommandError;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};

/// How [`Campaign::run`] evaluates points.
#[derive(Debug, Clone)]
pub struct Run {
    /// The program that gives each result.
    pub command: Command,
    /// How many evaluations run side by side, up to [`Run::MAX_JOBS`].
    pub jobs: usize,
    /// The run stops if this many evaluations fail before any succeeds.
    pub max_failures: usize,
    /// Whether to put back every result in the journal that the data file lacks, even from finished runs.
    pub recover: bool,
    /// Setting this ends the commands and the run. Their rows stay pending.
    pub stop: Arc<AtomicBool>,
}

impl Run {
    /// Each job holds four pipe ends, and a process may often have only 1,024 files open.
    pub const MAX_JOBS: usize = 128;

    /// One job at a time, which may fail five times from the first.
    pub fn new(command: Command) -> Self {
        Self { command, jobs: 1, max_failures: 5, recover: false, stop: Arc::default() }
    }
}

/// Something to tell the user during a run.
#[derive(Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// The data file is read, and evaluations begin.
    Started {
        /// Its rows.
        history: &'a History,
    },
    /// An evaluation has ended. This comes even if its result could not be saved.
    Evaluated {
        /// Its point, in the user's units.
        point: &'a [f64],
        /// Its result.
        result: &'a Result<f64, CommandError>,
        /// The rows, with this one.
        history: &'a History,
    },
    /// Results were missing from the data file, and are put back.
    Restored {
        /// How many.
        count: usize,
    },
    /// Results of earlier runs are missing from the data file. [`Run::recover`] would put them back.
    Missing {
        /// How many.
        count: usize,
    },
    /// The data file cannot be used for now. The run goes on, and its results wait in the journal.
    Detached {
        /// What is wrong with the file.
        cause: &'a Error,
    },
}

/// Why a run is over.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    /// The data file has as many rows as the budget, and all are finished.
    Complete,
    /// Every point of the space has been tried.
    Exhausted,
    /// [`Run::stop`] was set.
    Interrupted,
}

impl Campaign {
    /// Evaluates the rows that have no result, then new ones until the data file has `budget` rows.
    ///
    /// The file is created if need be, and may be edited meanwhile. Returns its rows at the end.
    pub fn run(&self, run: &Run, mut observe: impl FnMut(Event)) -> Result<(Ending, History)> {
        check_rows(self.budget.unwrap_or(0))?;
        if !(1..=Run::MAX_JOBS).contains(&run.jobs) {
            return Err(Error::Setting(format!(
                "there can be 1 to {} jobs, not {}",
                Run::MAX_JOBS,
                run.jobs
            )));
        }
        let recorder = Recorder::open(self, run.recover, &mut observe)?;
        observe(Event::Started { history: recorder.history() });
        let (running, first_failures, fault, ending) = (Vec::new(), Some(0), None, Ending::Complete);
        let mut session = Session {
            campaign: self,
            run,
            observe: &mut observe,
            recorder,
            running,
            first_failures,
            fault,
            ending,
        };
        session.evaluate_all();
        session.close()
    }
}

struct Session<'a> {
    campaign: &'a Campaign,
    run: &'a Run,
    observe: &'a mut dyn FnMut(Event),
    recorder: Recorder<'a>,
    running: Vec<Vec<f64>>,
    /// How many evaluations have failed, while none has succeeded.
    first_failures: Option<usize>,
    /// After a fault nothing new is started, but evaluations under way are seen to their end.
    fault: Option<Error>,
    ending: Ending,
}

impl Session<'_> {
    fn evaluate_all(&mut self) {
        let (campaign, run) = (self.campaign, self.run);
        let (sender, results) = mpsc::channel();
        std::thread::scope(|scope| {
            loop {
                // Results that are already in go first, so that they are safe and inform the next point.
                results.try_iter().for_each(|(point, result)| self.finish(point, result));
                let may_start =
                    self.running.len() < run.jobs && self.fault.is_none() && !self.keeps_failing();
                let next = if may_start && !self.is_stopped() { self.next() } else { Ok(None) };
                match next {
                    Ok(Some((row, point))) => {
                        self.running.push(point.clone());
                        let (seed, sender) =
                            (campaign.seed.derive("command").index(row as u64), sender.clone());
                        scope.spawn(move || {
                            let result = run.command.run(&campaign.experiment.space, &point, seed, &run.stop);
                            sender.send((point, result))
                        });
                    }
                    Err(error) => self.fault = Some(error),
                    Ok(None) if self.running.is_empty() => return,
                    Ok(None) => results.iter().take(1).for_each(|(point, result)| self.finish(point, result)),
                }
            }
        });
    }

    fn is_stopped(&self) -> bool {
        self.run.stop.load(Ordering::Relaxed)
    }

    fn keeps_failing(&self) -> bool {
        self.first_failures.is_some_and(|count| count >= self.run.max_failures.max(1))
    }

    /// The next row to evaluate, and its point.
    fn next(&mut self) -> Result<Option<(usize, Vec<f64>)>> {
        let (mut history, mut taken) = (self.recorder.history().clone(), Vec::new());
        for point in &self.running {
            // An edit may have removed the row of an evaluation that is under way.
            taken.push(pending_row(&history, point, &self.campaign.experiment.space, &taken).unwrap_or_else(
                || {
                    history.push(point.clone(), Outcome::Pending);
                    history.len() - 1
                },
            ));
        }
        let is_waiting =
            |row: &usize| history.trials[*row].outcome == Outcome::Pending && !taken.contains(row);
        if let Some(row) = (0..history.len()).find(is_waiting) {
            return Ok(Some((row, history.trials.swap_remove(row).point)));
        }
        if history.len() >= self.campaign.budget.unwrap_or(bo_io::MAX_ROWS) {
            return Ok(None);
        }
        let point = match self.campaign.optimizer(&history)?.ask() {
            Err(bo_optimizer::Error::Exhausted) => {
                self.ending = Ending::Exhausted;
                return Ok(None);
            }
            point => point?,
        };
        self.recorder.begin(&point, self.observe)?;
        Ok(Some((history.len(), point)))
    }

    fn finish(&mut self, point: Vec<f64>, result: Result<f64, CommandError>) {
        if let Some(job) = self.running.iter().position(|running| *running == point) {
            self.running.remove(job);
        }
        let outcome = match result {
            Ok(value) => Outcome::Value(value),
            // The signal that stops the run may have reached the command first.
            Err(_) if self.is_stopped() => return,
            Err(CommandError::Failed { .. }) => Outcome::Failed,
            Err(error) => {
                self.fault.get_or_insert(Error::Command(error));
                return;
            }
        };
        self.first_failures = self.first_failures.filter(|_| result.is_err()).map(|count| count + 1);
        if let Err(error) = self.recorder.record(&point, outcome, self.observe) {
            self.fault.get_or_insert(error);
        }
        (self.observe)(Event::Evaluated { point: &point, result: &result, history: self.recorder.history() });
    }

    fn close(mut self) -> Result<(Ending, History)> {
        if let Some(count) = self.first_failures.filter(|_| self.keeps_failing()) {
            // Failures of a broken command say nothing about their points, and must not steer the search.
            self.recorder.retract(count, self.observe)?;
            self.fault.get_or_insert(Error::KeepsFailing { count });
        }
        let ending = if self.is_stopped() { Ending::Interrupted } else { self.ending };
        let history = self.recorder.history().clone();
        let closed = self.recorder.close(self.observe);
        match (self.fault, closed) {
            // A journal that could not be written may not be said to hold the results.
            (Some(fault @ Error::Write { .. }), _) | (Some(fault), Ok(())) | (_, Err(fault)) => Err(fault),
            (None, Ok(())) => Ok((ending, history)),
        }
    }
}
