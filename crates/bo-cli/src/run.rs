//! A run's settings, and what it reports.

use crate::campaign::check_rows;
use crate::{Campaign, Command, Error, Result, Template, run_loop};
use bo_core::{History, Outcome};
use bo_io::CommandError;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

/// How [`Campaign::run`] evaluates points.
#[derive(Debug, Clone)]
pub struct Run {
    /// The program that gives each result.
    pub command: Command,
    /// How many evaluations run side by side, up to [`Run::MAX_JOBS`].
    pub jobs: usize,
    /// After this many failures in a row, a setting that worked is run again. If it fails too, or there is none, the
    /// run stops.
    pub max_failures: usize,
    /// Whether to put back every result in the journal that the data file lacks, even from finished runs.
    pub recover: bool,
    /// Files to fill in for each evaluation, in a folder of its own where the command is then started.
    pub templates: Vec<Template>,
    /// If set, each evaluation is a Slurm batch job, and `sbatch` gets these options.
    pub slurm: Option<Vec<String>>,
    /// Setting this ends the commands and the run. Their rows stay pending. Slurm's jobs go on, for the next run.
    pub stop: Arc<AtomicBool>,
}

impl Run {
    /// Each job holds six pipe ends, and a process may often have only 1,024 files open.
    pub const MAX_JOBS: usize = 128;

    /// One job at a time, which may fail five times from the first.
    pub fn new(command: Command) -> Self {
        Self {
            command,
            jobs: 1,
            max_failures: 5,
            recover: false,
            templates: Vec::new(),
            slurm: None,
            stop: Arc::default(),
        }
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
        result: &'a Result<Outcome, CommandError>,
        /// The rows, with this one.
        history: &'a History,
    },
    /// The next evaluation repeats a row on purpose, to show how noisy the results are.
    Replicating {
        /// Its point, in the user's units.
        point: &'a [f64],
    },
    /// After failures, a row that has a result is run again, to see whether the command still works.
    Checking {
        /// Its point, in the user's units.
        point: &'a [f64],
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
    /// The journal has results with columns or values that the space lacks now. They stay there.
    Unfit {
        /// How many.
        count: usize,
    },
    /// [`Run::recover`] left out the results of earlier campaigns. Asking again brings back the latest of those.
    Earlier {
        /// How many.
        count: usize,
    },
    /// The user gave a row other settings while it was evaluated. The old settings' result is only in the journal.
    Superseded {
        /// The old settings, in the user's units.
        point: &'a [f64],
    },
    /// The data file had hard links, which keep its old content.
    PartedLinks,
    /// The evaluation that has just failed had a folder of its own.
    FailedIn {
        /// The folder.
        folder: &'a Path,
    },
    /// Rows wait for Slurm jobs of an earlier run.
    EarlierJobs {
        /// How many.
        count: usize,
        /// Whether this run takes them up. It does if it uses Slurm too.
        are_awaited: bool,
    },
    /// The run has ended, and left Slurm jobs for the next one to take up.
    JobsLeft {
        /// How many.
        count: usize,
        /// What `squeue` and `scancel` know them by.
        name: &'a str,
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
        let mut names: Vec<_> = run.templates.iter().map(Template::name).collect();
        names.sort();
        if let Some(pair) = names.windows(2).find(|pair| pair[0] == pair[1]) {
            let name = pair[0].display();
            return Err(Error::Setting(format!(
                "two templates are called {name}: give their folders instead"
            )));
        }
        run_loop::run(self, run, &mut observe)
    }
}
