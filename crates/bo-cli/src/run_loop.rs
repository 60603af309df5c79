//! The loop that suggests, starts a command and records its result.

use crate::matching::pending_row;
use crate::recorder::Recorder;
use crate::{Campaign, Ending, Error, Event, Result, Run};
use bo_core::{History, Outcome};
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
    let (running, first_failures, fault, ending) = (Vec::new(), Some(0), None, Ending::Complete);
    let mut run_loop = RunLoop { campaign, run, observe, recorder, running, first_failures, fault, ending };
    run_loop.evaluate_all();
    run_loop.close()
}

struct RunLoop<'a> {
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

impl RunLoop<'_> {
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

    fn finish(&mut self, point: Vec<f64>, result: Result<f64, CommandError>) {
        if let Some(job) = self.running.iter().position(|running| *running == point) {
            self.running.remove(job);
        }
        let outcome = match result {
            Ok(value) => Outcome::from(value),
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
        self.recorder.close(self.observe)?;
        self.fault.map_or(Ok((ending, history)), Err)
    }
}
