//! The loop that suggests, starts a command and records its result.

use crate::matching::pending_row;
use crate::recorder::Recorder;
use crate::{Campaign, Ending, Error, Event, Result, Run};
use bo_core::{History, Outcome, Trial};
use bo_io::CommandError;
use bo_optimizer::Asked;
use std::sync::atomic::Ordering;
use std::sync::mpsc;

pub(crate) fn run(
    campaign: &Campaign,
    run: &Run,
    observe: &mut dyn FnMut(Event),
) -> Result<(Ending, History)> {
    let recorder = Recorder::open(campaign, run.recover, observe)?;
    observe(Event::Started { history: recorder.history() });
    let mut run_loop = RunLoop {
        campaign,
        run,
        observe,
        recorder,
        running: Vec::new(),
        started: 0,
        doubtful: Vec::new(),
        is_outage: false,
        fault: None,
        ending: Ending::Complete,
    };
    run_loop.evaluate_all();
    run_loop.close()
}

#[derive(Clone)]
struct Job {
    /// How many jobs were started before it.
    number: usize,
    row: usize,
    point: Vec<f64>,
    /// Whether it only reruns a finished row, to show that the command still works.
    is_check: bool,
}

struct Failure {
    point: Vec<f64>,
    /// The number of the first job to start after it.
    next_job: usize,
}

struct RunLoop<'a> {
    campaign: &'a Campaign,
    run: &'a Run,
    observe: &'a mut dyn FnMut(Event),
    recorder: Recorder<'a>,
    running: Vec<Job>,
    /// How many jobs have been started.
    started: usize,
    /// Failures that an outage may have caused. One is final once a job that started after it has succeeded.
    doubtful: Vec<Failure>,
    /// Whether a setting that had worked has failed too.
    is_outage: bool,
    /// After a fault nothing new is started, but evaluations under way are seen to their end.
    fault: Option<Error>,
    ending: Ending,
}

impl RunLoop<'_> {
    fn evaluate_all(&mut self) {
        let (campaign, run) = (self.campaign, self.run);
        let (sender, results) = mpsc::channel();
        std::thread::scope(|scope| {
            loop {
                // Results that are already in go first, so that they are safe and inform the next point.
                results.try_iter().for_each(|(job, result)| self.finish(job, result));
                match self.next_job() {
                    Ok(Some(job)) => {
                        self.running.push(job.clone());
                        self.started += 1;
                        let seed = campaign.seed.derive("command").index(job.row as u64);
                        let sender = sender.clone();
                        scope.spawn(move || {
                            let result =
                                run.command.run(&campaign.experiment.space, &job.point, seed, &run.stop);
                            sender.send((job, result))
                        });
                    }
                    Err(error) => self.fault = Some(error),
                    Ok(None) if self.running.is_empty() => return,
                    Ok(None) => results.iter().take(1).for_each(|(job, result)| self.finish(job, result)),
                }
            }
        });
    }

    fn is_stopped(&self) -> bool {
        self.run.stop.load(Ordering::Relaxed)
    }

    /// A new row, or else a check, after a streak of failures or when the last rows have failed.
    fn next_job(&mut self) -> Result<Option<Job>> {
        if self.running.len() >= self.run.jobs || self.fault.is_some() || self.is_outage || self.is_stopped()
        {
            return Ok(None);
        }
        let number = self.started;
        if self.doubtful.len() < self.run.max_failures.max(1)
            && let Some((row, point)) = self.next()?
        {
            return Ok(Some(Job { number, row, point, is_check: false }));
        }
        if self.doubtful.is_empty() || !self.running.is_empty() {
            return Ok(None);
        }
        let trials = &self.recorder.history().trials;
        let has_worked = |trial: &Trial| {
            trial.outcome.value().is_some() && self.campaign.experiment.space.admits(&trial.point)
        };
        let Some(row) = trials.iter().rposition(has_worked) else { return Ok(None) };
        let point = trials[row].point.clone();
        (self.observe)(Event::Checking { point: &point });
        Ok(Some(Job { number, row, point, is_check: true }))
    }

    /// The next row to evaluate, and its point.
    fn next(&mut self) -> Result<Option<(usize, Vec<f64>)>> {
        let (mut history, mut taken) = (self.recorder.history().clone(), Vec::new());
        for Job { point, .. } in self.running.iter().filter(|job| !job.is_check) {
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
        let Asked { point, replicate_of, .. } = match self.campaign.optimizer(&history)?.ask_trial() {
            Err(bo_optimizer::Error::Exhausted) => {
                self.ending = Ending::Exhausted;
                return Ok(None);
            }
            trial => trial?,
        };
        if replicate_of.is_some() {
            (self.observe)(Event::Replicating { point: &point });
        }
        self.recorder.begin(&point, self.observe)?;
        Ok(Some((history.len(), point)))
    }

    fn finish(&mut self, job: Job, result: Result<f64, CommandError>) {
        self.running.retain(|running| running.number != job.number);
        let Job { number, point, is_check, .. } = job;
        let (outcome, reason) = match result {
            Ok(value) => (Outcome::from(value), None),
            // The signal that stops the run may have reached the command first.
            Err(_) if self.is_stopped() => return,
            Err(CommandError::Failed { ref reason, .. }) => (Outcome::Failed, Some(reason.as_str())),
            Err(error) => {
                self.fault.get_or_insert(Error::Command(error));
                return;
            }
        };
        if result.is_ok() {
            self.doubtful.retain(|failure| failure.next_job > number);
        }
        if is_check {
            self.is_outage = result.is_err();
            return;
        }
        if result.is_err() {
            self.doubtful.push(Failure { point: point.clone(), next_job: self.started });
        }
        if let Err(error) = self.recorder.record(&point, outcome, reason, self.observe) {
            self.fault.get_or_insert(error);
        }
        (self.observe)(Event::Evaluated { point: &point, result: &result, history: self.recorder.history() });
    }

    fn close(mut self) -> Result<(Ending, History)> {
        // Failures of a broken command say nothing about their points, and must not steer the search.
        let count = self.doubtful.len();
        if count > 0 {
            let points: Vec<_> = self.doubtful.drain(..).map(|failure| failure.point).collect();
            self.recorder.retract(&points, self.observe)?;
            if !self.is_stopped() {
                self.fault.get_or_insert(if self.is_outage {
                    Error::Outage { count }
                } else {
                    Error::KeepsFailing { count }
                });
            }
        }
        let ending = if self.is_stopped() { Ending::Interrupted } else { self.ending };
        let history = self.recorder.history().clone();
        self.recorder.close(self.observe)?;
        self.fault.map_or(Ok((ending, history)), Err)
    }
}
