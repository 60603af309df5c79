//! Keeps a run's results in the data file, whatever else happens to that file.

use crate::data_file::DataFile;
use crate::journal::{Entry, Journal};
use crate::matching::{finished_at, is_present, place};
use crate::{Campaign, Error, Event, Result};
use bo_core::{History, Outcome};
use bo_io::ResultTable;
use std::io::ErrorKind;

pub(crate) struct Recorder<'a> {
    campaign: &'a Campaign,
    file: DataFile,
    journal: Journal,
    /// The data file's rows, with every entry in them.
    table: ResultTable,
    /// The file's content when the table last took it in.
    base: Vec<u8>,
    /// The results that must be in the data file when the run ends.
    entries: Vec<Entry>,
    /// Whether the file is out of reach for now, so that the run goes on from memory.
    is_detached: bool,
    is_journal_whole: bool,
}

impl<'a> Recorder<'a> {
    /// Takes the lock, and puts back what a run that was cut short left in the journal.
    pub fn open(campaign: &'a Campaign, recover: bool, observe: &mut dyn FnMut(Event)) -> Result<Self> {
        let mut file = DataFile::new(&campaign.data);
        file.check_closed()?;
        let base = file.read()?.to_vec();
        let mut table = campaign.parse(&base)?;
        let space = &campaign.experiment.space;
        let (mut journal, past) =
            Journal::open(file.sibling("journal"), &campaign.data, &campaign.experiment)?;
        // Deleting the data file is the way to start over.
        let fresh = !campaign.data.exists() && !recover;
        journal.start(fresh)?;
        let entries = match (fresh, recover) {
            (true, _) => Vec::new(),
            (_, true) => [past.delivered, past.undelivered].concat(),
            _ => {
                match past.delivered.iter().filter(|entry| !is_present(table.history(), entry, space)).count()
                {
                    0 => {}
                    count => observe(Event::Missing { count }),
                }
                past.undelivered
            }
        };
        restore_all(&mut table, &entries, campaign, observe);
        let mut recorder = Self {
            campaign,
            file,
            journal,
            table,
            base,
            entries,
            is_detached: false,
            is_journal_whole: true,
        };
        recorder.save(|_| {}, observe)?;
        Ok(recorder)
    }

    pub fn history(&self) -> &History {
        self.table.history()
    }

    /// Adds a row that is about to be evaluated.
    pub fn begin(&mut self, point: &[f64], observe: &mut dyn FnMut(Event)) -> Result<()> {
        self.update(|table| table.push(point, Outcome::Pending), observe)
    }

    /// Tries both the journal and the data file, so that a result is lost only if neither can be written.
    /// The journal also keeps the `reason` for a failure.
    pub fn record(
        &mut self,
        point: &[f64],
        outcome: Outcome,
        reason: Option<&str>,
        observe: &mut dyn FnMut(Event),
    ) -> Result<()> {
        let campaign = self.campaign;
        // The user may have typed a result for this very point meanwhile. A fault shows again below.
        let _ = self.refresh(observe);
        let entry = Entry { point: point.to_vec(), outcome, replicate: finished_at(self.history(), point) };
        let journalled = self.journal.record(&entry, reason, &campaign.experiment);
        self.is_journal_whole &= journalled.is_ok();
        let updated = self.update(|table| place(table, &entry, &campaign.experiment.space), observe);
        self.entries.push(entry);
        journalled.and(updated)
    }

    /// Makes the rows pending again that last failed at these `points`.
    pub fn retract(&mut self, points: &[Vec<f64>], observe: &mut dyn FnMut(Event)) -> Result<()> {
        let mut retracted = Vec::new();
        for point in points {
            let last = self
                .entries
                .iter()
                .rposition(|entry| entry.point == *point && entry.outcome == Outcome::Failed);
            retracted.extend(last.map(|i| self.entries.remove(i)));
        }
        let clear = |table: &mut ResultTable| {
            for Entry { point, outcome, .. } in &retracted {
                let trials = &table.history().trials;
                if let Some(row) =
                    trials.iter().rposition(|row| row.point == *point && row.outcome == *outcome)
                {
                    table.set_outcome(row, Outcome::Pending);
                }
            }
        };
        self.update(clear, observe)
    }

    pub fn close(mut self, observe: &mut dyn FnMut(Event)) -> Result<()> {
        match self.save(|_| {}, observe) {
            Ok(()) => self.journal.end(),
            Err(cause) if !self.is_journal_whole => Err(cause),
            Err(cause) => Err(Error::Unsaved { cause: cause.into(), journal: self.journal.path }),
        }
    }

    /// Saves a change. A typing error in the file, or a spreadsheet that holds it open, does not stop the run.
    fn update(&mut self, change: impl Fn(&mut ResultTable), observe: &mut dyn FnMut(Event)) -> Result<()> {
        let was_detached = std::mem::take(&mut self.is_detached);
        match self.save(change, observe) {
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

    /// Even if this fails, the table in memory has the change.
    fn save(&mut self, change: impl Fn(&mut ResultTable), observe: &mut dyn FnMut(Event)) -> Result<()> {
        loop {
            let refreshed = self.refresh(observe);
            let before = self.table.clone();
            change(&mut self.table);
            refreshed?;
            if self.file.replace(self.table.as_bytes())? {
                self.base = self.table.as_bytes().into();
                return Ok(());
            }
            self.table = before;
        }
    }

    /// Takes in the user's edits. A file that has vanished, or has not changed, leaves the table as it is.
    fn refresh(&mut self, observe: &mut dyn FnMut(Event)) -> Result<()> {
        let content = self.file.read()?;
        if !content.is_empty() && content != self.base {
            self.table = self.campaign.parse(content)?;
            self.base = content.into();
            restore_all(&mut self.table, &self.entries, self.campaign, observe);
        }
        Ok(())
    }
}

fn restore_all(
    table: &mut ResultTable,
    entries: &[Entry],
    campaign: &Campaign,
    observe: &mut dyn FnMut(Event),
) {
    let (space, mut count) = (&campaign.experiment.space, 0);
    for entry in entries {
        if !is_present(table.history(), entry, space) {
            place(table, entry, space);
            count += 1;
        }
    }
    if count > 0 {
        observe(Event::Restored { count });
    }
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
