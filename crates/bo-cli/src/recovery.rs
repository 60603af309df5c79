//! Decides which of the journal's results belong in the data file, and puts them there.
//!
//! A journal outlives its data file, and so may hold several campaigns. The data file has no mark of its own. It
//! continues a campaign if it has results of that campaign or, where none ever reached it, one of its rows.

use crate::journal::{Record, Stage, records};
use crate::matching::{Among, Found, Known, locate};
use crate::whole_file::{sibling, target};
use crate::{Campaign, Event, renaming};
use bo_core::{Outcome, Trial};
use bo_io::{Experiment, ResultTable};
use std::collections::BTreeMap;

/// What a run takes over from earlier ones.
#[derive(Default)]
pub(crate) struct Legacy {
    /// Whether the data file begins a new campaign.
    pub is_fresh: bool,
    /// The results that were in doubt and are now in the table, each with its row.
    pub results: Vec<(usize, Trial)>,
    /// The Slurm jobs that rows wait for.
    pub jobs: Vec<EarlierJob>,
}

pub(crate) struct EarlierJob {
    pub row: usize,
    /// With all its digits, which the row may have lost.
    pub point: Vec<f64>,
    pub folder: String,
}

struct Entry {
    known: Known,
    stage: Stage,
    folder: Option<String>,
}

/// The entries of one campaign.
#[derive(Default)]
struct Chapter {
    entries: Vec<Entry>,
    /// How many of its results are wanted, but do not fit the space.
    unfit: usize,
    /// How many of its results have been in a data file.
    saved: usize,
    /// Whether the data file continues it.
    is_continued: bool,
}

/// Puts back the results of a run that was cut short and, to `recover`, those of finished runs too.
pub(crate) fn restore(
    records: Vec<Record>,
    table: &mut ResultTable,
    campaign: &Campaign,
    recover: bool,
    observe: &mut dyn FnMut(Event),
) -> Legacy {
    let experiment = &campaign.experiment;
    let mut chapters = chapters(records, table, campaign, recover);
    mark_continued(&mut chapters, table, experiment);
    let mut recovery = Recovery { table, experiment, legacy: Legacy::default(), restored: 0, missing: 0 };
    // The oldest go first, so that rows return in their order.
    for (&age, chapter) in chapters.iter().rev().filter(|(_, chapter)| chapter.is_continued) {
        recovery.take(chapter, |stage| recover || (age == 0 && stage < Stage::Delivered));
    }
    let mut others = chapters.iter_mut().filter(|(_, chapter)| !chapter.is_continued);
    let mut unfit = 0;
    if recover {
        // An earlier campaign comes back only if nothing else does, since then it must be what the user is after.
        while recovery.restored == 0
            && let Some((_, chapter)) = others.next()
        {
            // A row at the same point with another result is no correction here, but a run of its own.
            chapter.entries.iter_mut().for_each(|entry| entry.known.may_be_edited = false);
            recovery.take(chapter, |_| true);
            chapter.is_continued = true;
        }
    } else if let Some((0, last)) = others.next()
        && campaign.data.exists()
    {
        // The file may be a copy from before the first result, rather than a new campaign.
        recovery.take(last, |_| false);
        unfit += last.unfit;
    }
    let left_out: usize = others.map(|(_, chapter)| chapter.entries.len()).sum();
    unfit +=
        chapters.values().filter(|chapter| chapter.is_continued).map(|chapter| chapter.unfit).sum::<usize>();

    let Recovery { legacy, restored, missing, .. } = recovery;
    if restored > 0 {
        observe(Event::Restored { count: restored });
    }
    if missing > 0 {
        observe(Event::Missing { count: missing });
    }
    if unfit > 0 {
        observe(Event::Unfit { count: unfit });
    }
    if recover && left_out > 0 {
        observe(Event::Earlier { count: left_out });
    }
    Legacy { is_fresh: !chapters.get(&0).is_some_and(|last| last.is_continued), ..legacy }
}

/// The campaigns by their age.
fn chapters(
    records: Vec<Record>,
    table: &ResultTable,
    campaign: &Campaign,
    recover: bool,
) -> BTreeMap<usize, Chapter> {
    let trials = renaming::trials(&records, &campaign.experiment, table.history());
    let mut chapters: BTreeMap<usize, Chapter> = BTreeMap::new();
    for (Record { evaluation, stage, age, .. }, trial) in records.into_iter().zip(trials) {
        let chapter = chapters.entry(age).or_default();
        chapter.saved += usize::from(stage >= Stage::Saved);
        let Some(trial) = trial else {
            chapter.unfit += usize::from(recover || stage < Stage::Delivered);
            continue;
        };
        // Journals that give no index do not say what was saved, either.
        let may_be_edited = stage >= Stage::Saved || evaluation.index.is_none();
        let known = Known { trial, index: evaluation.index, replicate: evaluation.replicate, may_be_edited };
        chapter.entries.push(Entry { known, stage, folder: evaluation.folder });
    }
    chapters
}

/// Two campaigns with one seed may have equal rows. So all are matched at once, and the newest gets such a row.
fn mark_continued(chapters: &mut BTreeMap<usize, Chapter>, table: &ResultTable, experiment: &Experiment) {
    let entries = chapters.values().flat_map(|chapter| &chapter.entries);
    let known: Vec<_> = entries.map(|entry| entry.known.clone()).collect();
    let mut found = locate(&known, Among::SomeRows, table.history(), experiment).into_iter();
    let results = table.history().results().count();
    for (&age, chapter) in chapters {
        let rows: Vec<_> = found.by_ref().take(chapter.entries.len()).flatten().collect();
        let is_measured =
            |found: &&Found| matches!(table.history().trials[found.row].outcome, Outcome::Measured(_));
        let shared: Vec<_> = rows.iter().filter(is_measured).filter(|found| found.has_result).collect();
        // Among rows with few digits, one may look like an old result by chance, but not half of them.
        let has_most = !shared.is_empty() && 2 * shared.len() >= chapter.saved.min(results);
        let has_unsaved_row = age == 0 && chapter.saved == 0 && !rows.iter().all(|found| is_measured(&found));
        chapter.is_continued = has_most || has_unsaved_row || shared.iter().any(|found| found.is_certain);
    }
}

struct Recovery<'a> {
    table: &'a mut ResultTable,
    experiment: &'a Experiment,
    legacy: Legacy,
    restored: usize,
    missing: usize,
}

impl Recovery<'_> {
    /// Takes over a campaign's entries at the stages that are `wanted`, and counts the others that the table lacks.
    fn take(&mut self, chapter: &Chapter, wanted: impl Fn(Stage) -> bool) {
        let known: Vec<_> = chapter.entries.iter().map(|entry| entry.known.clone()).collect();
        let found = locate(&known, Among::SomeRows, self.table.history(), self.experiment);
        for (Entry { known: Known { trial, .. }, stage, folder }, found) in chapter.entries.iter().zip(found)
        {
            let waiting =
                found.filter(|found| self.table.history().trials[found.row].outcome == Outcome::Pending);
            if waiting.is_some_and(|found| !found.has_settings) {
                // The user wants this row run with other settings.
                continue;
            }
            let is_lacking = found.is_none() || waiting.is_some();
            if *stage == Stage::Submitted {
                let job = waiting.zip(folder.clone()).filter(|_| wanted(*stage));
                let job = job.map(|(Found { row, .. }, folder)| EarlierJob {
                    row,
                    point: trial.point.clone(),
                    folder,
                });
                self.legacy.jobs.extend(job);
            } else if wanted(*stage) {
                let row = found.map_or(self.table.history().len(), |found| found.row);
                if is_lacking {
                    put(self.table, row, trial);
                    self.restored += 1;
                }
                self.legacy.results.push((row, trial.clone()));
            } else if is_lacking {
                self.missing += 1;
            }
        }
    }
}

/// Gives a row a trial's result. The row after the last is added.
pub(crate) fn put(table: &mut ResultTable, row: usize, trial: &Trial) {
    if row < table.history().len() {
        table.set_outcome(row, trial.outcome.clone());
    } else {
        table.push(&trial.point, trial.outcome.clone());
    }
}

impl Campaign {
    /// How many results the last run could not put into `table`, as when a spreadsheet held the file open.
    pub(crate) fn unsaved_results(&self, table: &ResultTable) -> usize {
        // With no journal that can be read, there is nothing to tell.
        let text = std::fs::read(sibling(&target(&self.data), "journal")).unwrap_or_default();
        let is_unsaved = |record: &Record| {
            record.age == 0 && record.stage == Stage::Journalled && record.evaluation.index.is_some()
        };
        records(&text, table).into_iter().filter(is_unsaved).count()
    }
}
