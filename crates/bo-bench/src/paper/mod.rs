//! The published experiments that `bo-bench paper` reruns.

mod morar;
pub mod thesis;

use crate::{Error, Result, SOURCE_DIGEST, output};
use bo_report::Page;
use bo_study::{Drafts, Progress, Runner};
use serde_json::json;
use std::path::{Path, PathBuf};

/// An experiment that reproduces, or extends, part of a paper.
#[derive(Debug, Clone, Copy)]
pub struct Paper {
    /// Its name on the command line.
    pub name: &'static str,
    /// What it does, in one line.
    pub description: &'static str,
    /// Runs it, writes its tables and figures, and returns its findings as text.
    pub run: fn(&Options) -> Result<String>,
}

/// Every experiment.
pub fn all() -> impl Iterator<Item = &'static Paper> {
    thesis::PAPERS.iter().chain(morar::PAPERS)
}

/// The experiment with this name.
pub fn find(name: &str) -> Result<&'static Paper> {
    let found = all().find(|paper| paper.name == name);
    found.ok_or_else(|| Error::unknown("experiment", name, all().map(|paper| paper.name)))
}

/// The scale of an experiment, and where it runs.
pub struct Options {
    /// Whether to run at the paper's own scale.
    pub full: bool,
    /// A number of seeds to use in place of the scale's.
    pub seeds: Option<u64>,
    /// The folder for this experiment's results.
    pub out: PathBuf,
    /// The number of threads. Zero means one per core.
    pub threads: usize,
    /// The folder that holds `lda.csv` and `svm.csv`.
    pub tables: Option<PathBuf>,
    /// Told of every run that ends.
    pub progress: Box<dyn Fn(Progress) + Sync>,
}

impl Options {
    /// The small scale on every core, with no progress reports.
    pub fn new(out: impl Into<PathBuf>) -> Self {
        Self {
            full: false,
            seeds: None,
            out: out.into(),
            threads: 0,
            tables: None,
            progress: Box::new(|_| ()),
        }
    }

    /// The number of seeds to run, given the numbers for the two scales.
    pub(crate) fn seeds(&self, quick: u64, full: u64) -> u64 {
        self.seeds.unwrap_or(if self.full { full } else { quick })
    }

    /// A runner that stores its results in the experiment's folder.
    pub(crate) fn runner(&self) -> Runner<'_> {
        Runner::new().threads(self.threads).store(&self.out).progress(&self.progress)
    }

    /// Writes an experiment's page, and its `summary.csv` if it has one. What another experiment, scale or version
    /// of the code left in the folder moves to a subfolder.
    pub(crate) fn save(&self, title: &str, page: &Page, summary: Option<&[u8]>) -> Result<()> {
        let plan = json!({
            "paper": title,
            "version": env!("CARGO_PKG_VERSION"),
            "code": SOURCE_DIGEST,
            "full": self.full,
            "seeds": self.seeds,
            "tables": self.tables.as_deref().map(Path::to_string_lossy),
        });
        output::adopt(&plan, &self.out)?;
        let mut drafts = Drafts::default();
        if let Some(summary) = summary {
            drafts.write(&self.out.join("summary.csv"), summary)?;
        }
        output::write_page(page, &self.out, &mut drafts)?;
        Ok(drafts.commit()?)
    }
}
