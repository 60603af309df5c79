//! The loop that suggests, starts a command and records its result.

use crate::recorder::Recorder;
use crate::row_folders::RowFolders;
use crate::tracking::Ticket;
use crate::{Campaign, Ending, Error, Event, Result, Run};
use bo_core::{History, Outcome, Trial};
use bo_io::{CommandError, Slurm, Workplace};
use bo_optimizer::Asked;
use std::sync::atomic::Ordering;
use std::sync::mpsc;

pub(crate) fn run(
    campaign: &Campaign,
    run: &Run,
    observe: &mut dyn FnMut(Event),
) -> Result<(Ending, History)> {
    let folders = RowFolders::new(&campaign.data)?;
    let slurm = run.slurm.clone().map(|options| Slurm::new(folders.job_name(), options));
    let slurm = slurm.transpose().map_err(|error| Error::Setting(error.to_string()))?;
    let (recorder, earlier_jobs) = Recorder::open(campaign, run, observe)?;
    observe(Event::Started { history: recorder.history() });
    let mut run_loop = RunLoop {
        campaign,
        run,
        folders: &folders,
        slurm: slurm.as_ref(),
        observe,
        recorder,
        running: 0,
        started: 0,
        left_on_slurm: 0,
        doubtful: Vec::new(),
        is_outage: false,
        fault: None,
        ending: Ending::Complete,
    };
    run_loop.evaluate_all(earlier_jobs);
    run_loop.close()
}

struct Job {
    /// How many jobs were started before it.
    number: usize,
    row: usize,
    point: Vec<f64>,
    /// `None` if it only reruns a finished row, to show that the command still works.
    ticket: Option<Ticket>,
    /// The name of its own folder, if it needs one.
    folder: Option<String>,
}

struct Failure {
    ticket: Ticket,
    /// The number of the first job to start after it.
    next_job: usize,
}

struct RunLoop<'a> {
    campaign: &'a Campaign,
    run: &'a Run,
    folders: &'a RowFolders,
    slurm: Option<&'a Slurm>,
    observe: &'a mut dyn FnMut(Event),
    recorder: Recorder<'a>,
    running: usize,
    /// How many jobs have been started.
    started: usize,
    left_on_slurm: usize,
    /// Failures that an outage may have caused. One is final once a job that started after it has succeeded.
    doubtful: Vec<Failure>,
    /// Whether a setting that had worked has failed too.
    is_outage: bool,
    /// After a fault nothing new is started, but evaluations under way are seen to their end.
    fault: Option<Error>,
    ending: Ending,
}

impl RunLoop<'_> {
    fn evaluate_all(&mut self, earlier_jobs: Vec<(Ticket, String)>) {
        let Self { campaign, run, folders, slurm, .. } = *self;
        let evaluate = |job: &Job| {
            let experiment = &campaign.experiment;
            let seed = campaign.seed.derive("command").index(job.row as u64);
            let Some(name) = &job.folder else {
                return run.command.run(experiment, &job.point, seed, &run.stop);
            };
            let workplace = Workplace { folder: &folders.path(name), templates: &run.templates, slurm };
            run.command.run_in(workplace, experiment, &job.point, seed, &run.stop)
        };
        let (sender, results) = mpsc::channel();
        std::thread::scope(|scope| {
            let start = |job: Job| {
                let sender = sender.clone();
                scope.spawn(move || {
                    let result = evaluate(&job);
                    sender.send((job, result)).expect("the receiver outlives every job");
                });
            };
            for (ticket, folder) in earlier_jobs {
                let (row, point) = self.setting(ticket);
                start(self.job(row, point, Some(ticket), Some(folder)));
            }
            loop {
                // Results that are already in go first, so that they are safe and inform the next point.
                results.try_iter().for_each(|(job, result)| self.finish(job, result));
                match self.next_job() {
                    Ok(Some(job)) => start(job),
                    Err(error) => self.fault = Some(error),
                    Ok(None) if self.running == 0 => return,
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
        if self.running >= self.run.jobs || self.fault.is_some() || self.is_outage || self.is_stopped() {
            return Ok(None);
        }
        if self.doubtful.len() < self.run.max_failures.max(1)
            && let Some(ticket) = self.next_row()?
        {
            let (row, point) = self.setting(ticket);
            let folder = self.new_folder(row)?;
            if self.slurm.is_some() {
                self.recorder.submit(ticket, folder.clone())?;
            }
            return Ok(Some(self.job(row, point, Some(ticket), folder)));
        }
        if self.doubtful.is_empty() || self.running > 0 {
            return Ok(None);
        }
        let trials = &self.recorder.history().trials;
        let has_worked = |trial: &Trial| {
            trial.outcome.is_measured() && self.campaign.experiment.space.admits(&trial.point)
        };
        let Some(row) = trials.iter().rposition(has_worked) else { return Ok(None) };
        let point = trials[row].point.clone();
        (self.observe)(Event::Checking { point: &point });
        let folder = self.new_folder(row)?;
        Ok(Some(self.job(row, point, None, folder)))
    }

    /// A job that is about to start.
    fn job(&mut self, row: usize, point: Vec<f64>, ticket: Option<Ticket>, folder: Option<String>) -> Job {
        let number = self.started;
        self.started += 1;
        self.running += 1;
        Job { number, row, point, ticket, folder }
    }

    /// An evaluation's row and point.
    fn setting(&self, ticket: Ticket) -> (usize, Vec<f64>) {
        let rows = &self.recorder.rows;
        (rows.row(ticket).unwrap_or(rows.history().len()), rows.trial(ticket).point.clone())
    }

    fn new_folder(&self, row: usize) -> Result<Option<String>> {
        let is_needed = self.slurm.is_some() || !self.run.templates.is_empty();
        let line = self.recorder.rows.table.line(row).unwrap_or_default();
        is_needed.then(|| self.folders.create(line)).transpose()
    }

    /// The next row to evaluate: one that waits, or else a new one.
    fn next_row(&mut self) -> Result<Option<Ticket>> {
        if let Some(ticket) = self.recorder.take_waiting() {
            return Ok(Some(ticket));
        }
        let history = self.recorder.history();
        if history.len() >= self.campaign.budget.unwrap_or(bo_io::MAX_ROWS) {
            return Ok(None);
        }
        let Asked { point, replicate_of, .. } = match self.campaign.optimizer(history)?.ask_trial() {
            Err(bo_optimizer::Error::Exhausted) => {
                self.ending = Ending::Exhausted;
                return Ok(None);
            }
            trial => trial?,
        };
        if replicate_of.is_some() {
            (self.observe)(Event::Replicating { point: &point });
        }
        self.recorder.begin(point, self.observe).map(Some)
    }

    fn finish(&mut self, job: Job, result: Result<Outcome, CommandError>) {
        self.running -= 1;
        let Job { number, point, ticket, folder, .. } = job;
        let (outcome, reason) = match result {
            Ok(ref outcome) => (outcome.clone(), None),
            // The signal that stops the run may have reached the command first.
            Err(_) if self.is_stopped() => {
                self.left_on_slurm += usize::from(self.slurm.is_some());
                return;
            }
            Err(CommandError::Failed { ref reason, .. }) => (Outcome::Failed, Some(reason.clone())),
            Err(error) => {
                self.fault.get_or_insert(Error::Command(error));
                return;
            }
        };
        if result.is_ok() {
            self.doubtful.retain(|failure| failure.next_job > number);
        }
        let Some(ticket) = ticket else {
            self.is_outage = result.is_err();
            return;
        };
        if result.is_err() {
            self.doubtful.push(Failure { ticket, next_job: self.started });
        }
        if let Err(error) = self.recorder.record(ticket, outcome, folder.clone(), reason, self.observe) {
            self.fault.get_or_insert(error);
        }
        (self.observe)(Event::Evaluated { point: &point, result: &result, history: self.recorder.history() });
        if let Some(name) = folder.filter(|_| result.is_err()) {
            (self.observe)(Event::FailedIn { folder: &self.folders.path(&name) });
        }
    }

    fn close(mut self) -> Result<(Ending, History)> {
        if let Some(slurm) = self.slurm.filter(|_| self.left_on_slurm > 0) {
            (self.observe)(Event::JobsLeft { count: self.left_on_slurm, name: slurm.job_name() });
        }
        // Failures of a broken command say nothing about their points, and must not steer the search.
        let retracted: Vec<_> = self.doubtful.iter().map(|failure| failure.ticket).collect();
        let count = retracted.len();
        if count > 0 && !self.is_stopped() {
            let error = if self.is_outage { Error::Outage { count } } else { Error::KeepsFailing { count } };
            self.fault.get_or_insert(error);
        }
        let ending = if self.is_stopped() { Ending::Interrupted } else { self.ending };
        let history = self.recorder.close(&retracted, self.observe)?;
        self.fault.map_or(Ok((ending, history)), Err)
    }
}
