//! Tells a point that fails from an outage, such as a lost licence server.
//!
//! A finished run is reused for good, so none of its failures may come from an outage, however short. A failure
//! therefore counts only if it happens twice, with a success at another point in between.

use crate::runner::lock;
use crate::{Attempt, External, Halt};
use bo_core::Seed;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

/// How often in a row a point that had worked must fail to show an outage. Once would fail most runs of a program
/// that crashes now and then.
const CHECKS: usize = 3;

#[derive(Clone)]
struct Evaluation {
    point: Vec<f64>,
    seed: Seed,
}

/// An external objective, and its latest success in any run.
pub(crate) struct Monitor {
    objective: Arc<dyn External>,
    last_success: Mutex<Option<Evaluation>>,
}

impl Monitor {
    pub fn new(objective: Arc<dyn External>) -> Self {
        Self { objective, last_success: Mutex::new(None) }
    }

    pub fn evaluator<'a>(&'a self, stop: &'a AtomicBool) -> Evaluator<'a> {
        Evaluator { monitor: self, stop, unconfirmed: Vec::new() }
    }
}

/// Makes the evaluations of one run.
pub(crate) struct Evaluator<'a> {
    monitor: &'a Monitor,
    stop: &'a AtomicBool,
    /// Failures from before anything had worked. If nothing ever does, the run fails as a whole.
    unconfirmed: Vec<Evaluation>,
}

impl Evaluator<'_> {
    pub fn evaluate(&mut self, point: &[f64], seed: Seed) -> Attempt {
        let evaluation = Evaluation { point: point.to_vec(), seed };
        let mut outcome = self.attempt(&evaluation)?;
        if outcome.is_err() {
            let Some(success) = lock(&self.monitor.last_success).clone() else {
                self.unconfirmed.push(evaluation);
                return Ok(outcome);
            };
            self.check_still_works(&success)?;
            outcome = self.attempt(&evaluation)?;
        }
        self.confirm_early_failures()?;
        Ok(outcome)
    }

    fn check_still_works(&self, success: &Evaluation) -> Result<(), Halt> {
        let mut failures = 0;
        while let Err(failure) = self.attempt(success)? {
            failures += 1;
            if failures == CHECKS {
                return Err(Halt::Run(format!("an outage: a setting that had worked now fails: {failure}")));
            }
        }
        Ok(())
    }

    /// The optimiser has already been told of these failures, so a false one spoils the run.
    fn confirm_early_failures(&mut self) -> Result<(), Halt> {
        for evaluation in std::mem::take(&mut self.unconfirmed) {
            if self.attempt(&evaluation)?.is_ok() {
                return Err(Halt::Run("an outage: a setting that had failed now works".into()));
            }
        }
        Ok(())
    }

    fn attempt(&self, evaluation: &Evaluation) -> Attempt {
        let attempt = self.monitor.objective.attempt(&evaluation.point, evaluation.seed, self.stop);
        if let Ok(Ok(_)) = attempt {
            *lock(&self.monitor.last_success) = Some(evaluation.clone());
        } else if self.stop.load(Relaxed) {
            // The signal that stops the study may have reached the program first.
            return Err(Halt::Interrupted);
        }
        attempt
    }
}
