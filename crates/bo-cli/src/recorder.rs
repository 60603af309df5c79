//! Keeps a run's results in the data file, whatever else happens to that file.

use crate::data_file::DataFile;
use crate::journal::{Evaluation, Journal, Line, named_cells};
use crate::recovery::{self, EarlierJob};
use crate::tracking::{Ticket, Tracker};
use crate::{Campaign, Error, Event, Result, Run};
use bo_core::{History, Outcome, Trial};
use bo_io::ResultTable;
use std::io::ErrorKind;

pub(crate) struct Recorder<'a> {
    campaign: &'a Campaign,
    file: DataFile,
    journal: Journal,
    pub rows: Tracker<'a>,
    /// The file's content when the table last took it in.
    base: Vec<u8>,
    /// Whether the file is out of reach for now, so that the run goes on from memory.
    is_detached: bool,
    is_journal_whole: bool,
    /// Whether the journal has results that it does not know to be in the data file.
    has_unsaved: bool,
}

impl<'a> Recorder<'a> {
    /// Takes the lock, and puts back what a run that was cut short left in the journal. Also returns the Slurm jobs
    /// that it left, each with the name of its folder.
    pub fn open(
        campaign: &'a Campaign,
        run: &Run,
        observe: &mut dyn FnMut(Event),
    ) -> Result<(Self, Vec<(Ticket, String)>)> {
        let mut file = DataFile::new(&campaign.data);
        file.check_closed()?;
        let base = file.read()?.to_vec();
        let mut table = parse(campaign, &base)?;
        let (mut journal, records) = Journal::open(file.sibling("journal"), &campaign.data, &table)?;
        let legacy = recovery::restore(records, &mut table, campaign, run.recover, observe);
        journal.write(&Line::Start {
            fresh: legacy.is_fresh,
            columns: campaign.experiment.columns().map(String::from).collect(),
            sheet: table.sheet().map(String::from),
            jobs: legacy.jobs.iter().map(|job| job.folder.clone()).collect(),
        })?;
        let has_unsaved = !legacy.results.is_empty();
        let mut rows = Tracker::new(table, &campaign.experiment);
        for (row, trial) in legacy.results {
            rows.track(row, trial);
        }
        let track = |EarlierJob { row, point, folder }| (rows.track(row, pending(point)), folder);
        let count = legacy.jobs.len();
        let jobs = legacy.jobs.into_iter().filter(|_| run.slurm.is_some()).map(track).collect();
        if count > 0 {
            observe(Event::EarlierJobs { count, are_awaited: run.slurm.is_some() });
        }
        let mut recorder = Self {
            campaign,
            file,
            journal,
            rows,
            base,
            is_detached: false,
            is_journal_whole: true,
            has_unsaved,
        };
        recorder.save(&[], observe)?;
        Ok((recorder, jobs))
    }

    pub fn history(&self) -> &History {
        self.rows.history()
    }

    /// Takes the first row that waits to be evaluated.
    pub fn take_waiting(&mut self) -> Option<Ticket> {
        let row = self.rows.waiting().next()?;
        Some(self.rows.track(row, self.history().trials[row].clone()))
    }

    /// Adds a row that is about to be evaluated.
    pub fn begin(&mut self, point: Vec<f64>, observe: &mut dyn FnMut(Event)) -> Result<Ticket> {
        // `suggest --append` may have added this very point meanwhile. A fault shows again below.
        let _ = self.refresh(observe);
        let trial = pending(point);
        let waiting = self.rows.waiting().find(|&row| self.history().trials[row] == trial);
        let row = waiting.unwrap_or(self.history().len());
        recovery::put(&mut self.rows.table, row, &trial);
        let ticket = self.rows.track(row, trial);
        self.update(observe)?;
        Ok(ticket)
    }

    /// Notes where the next run can find a Slurm job, should this one not see its end.
    pub fn submit(&mut self, ticket: Ticket, folder: Option<String>) -> Result<()> {
        self.journal.write(&Line::Submit(Evaluation { folder, ..self.evaluation(ticket) }))
    }

    /// Tries both the journal and the data file, so that a result is lost only if neither can be written.
    /// The journal also keeps the evaluation's `folder`, and the `reason` for a failure.
    pub fn record(
        &mut self,
        ticket: Ticket,
        outcome: Outcome,
        folder: Option<String>,
        reason: Option<String>,
        observe: &mut dyn FnMut(Event),
    ) -> Result<()> {
        // The user may have typed a result for this very point meanwhile. A fault shows again below.
        let _ = self.refresh(observe);
        self.rows.finish(ticket, outcome);
        let journalled =
            self.journal.write(&Line::Result(Evaluation { folder, reason, ..self.evaluation(ticket) }));
        self.is_journal_whole &= journalled.is_ok();
        self.has_unsaved = true;
        if self.rows.row(ticket).is_none() {
            observe(Event::Superseded { point: &self.rows.trial(ticket).point });
        }
        journalled.and(self.update(observe))
    }

    fn evaluation(&self, ticket: Ticket) -> Evaluation {
        let trial = self.rows.trial(ticket);
        let index = self.rows.row(ticket);
        let is_replicate = |&(i, row): &(usize, &Trial)| {
            Some(i) != index && row.outcome != Outcome::Pending && row.point == trial.point
        };
        Evaluation {
            row: named_cells(trial, &self.campaign.experiment),
            replicate: self.history().trials.iter().enumerate().filter(is_replicate).count(),
            index,
            folder: None,
            reason: None,
        }
    }

    /// Saves for the last time, with the cells of the `retracted` failures empty, and returns the rows.
    pub fn close(mut self, retracted: &[Ticket], observe: &mut dyn FnMut(Event)) -> Result<History> {
        if !retracted.is_empty() {
            // The data file matters more, and a full disk shows again below.
            let _ = self.journal.write(&Line::Retract);
        }
        match self.save(retracted, observe) {
            Ok(()) => self.journal.write(&Line::End).map(|()| self.history().clone()),
            Err(cause) if !self.is_journal_whole => Err(cause),
            Err(cause) => Err(Error::Unsaved { cause: cause.into(), journal: self.journal.path }),
        }
    }

    /// Saves if it can. A typing error in the file, or a spreadsheet that holds it open, does not stop the run.
    fn update(&mut self, observe: &mut dyn FnMut(Event)) -> Result<()> {
        let was_detached = std::mem::take(&mut self.is_detached);
        match self.save(&[], observe) {
            Err(cause) if may_pass(&cause) => {
                self.is_detached = true;
                if !was_detached {
                    observe(Event::Detached { cause: &cause });
                }
                Ok(())
            }
            saved => saved,
        }
    }

    fn save(&mut self, retracted: &[Ticket], observe: &mut dyn FnMut(Event)) -> Result<()> {
        for _ in 0..DataFile::ATTEMPTS {
            self.refresh(observe)?;
            retracted.iter().for_each(|&ticket| self.rows.retract(ticket));
            let content = self.rows.table.as_bytes();
            if self.file.replace(content)? {
                self.base = content.into();
                self.note_saved(observe);
                return Ok(());
            }
        }
        Err(self.file.keeps_changing())
    }

    fn note_saved(&mut self, observe: &mut dyn FnMut(Event)) {
        self.rows.mark_saved();
        if self.has_unsaved {
            // No result depends on this line, so it can wait for the next save.
            self.has_unsaved = self.journal.write(&Line::Saved).is_err();
        }
        if self.file.take_parted_links() {
            observe(Event::PartedLinks);
        }
    }

    /// Takes in the user's edits. A file that has vanished, or has not changed, leaves the table as it is.
    fn refresh(&mut self, observe: &mut dyn FnMut(Event)) -> Result<()> {
        let content = self.file.read()?;
        if !content.is_empty() && content != self.base {
            self.rows.follow(parse(self.campaign, content)?, observe);
            self.base = content.into();
        }
        Ok(())
    }
}

/// Reads a table that results will be written into.
fn parse(campaign: &Campaign, content: &[u8]) -> Result<ResultTable> {
    let table = campaign.parse(content)?;
    table.check_new_results().map_err(|error| error.of(&campaign.data))?;
    Ok(table)
}

fn pending(point: Vec<f64>) -> Trial {
    Trial { point, outcome: Outcome::Pending }
}

fn may_pass(error: &Error) -> bool {
    /// Windows's code for a file that another program has open.
    const SHARING_VIOLATION: i32 = 32;
    match error {
        Error::Write { source, .. } => {
            matches!(source.kind(), ErrorKind::PermissionDenied | ErrorKind::ResourceBusy)
                || (cfg!(windows) && source.raw_os_error() == Some(SHARING_VIOLATION))
        }
        _ => matches!(error, Error::Input(_) | Error::Locked { .. } | Error::OpenElsewhere { .. }),
    }
}
