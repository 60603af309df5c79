//! The tables, figures and report that a study leaves in its folder.

pub(crate) mod plots;
mod report;
mod tables;

use crate::{Error, Result};
use bo_report::Page;
use bo_study::analysis::Analysis;
use bo_study::{Drafts, Results, Runner, Study};
use serde::Serialize;
use std::path::Path;

/// What is made from a plan's runs.
const OUTPUTS: [&str; 7] =
    ["runs.csv", "failures.csv", "summary.csv", "comparisons.csv", "outcomes.csv", "report.html", "figures"];

/// Makes the runs that `folder` lacks, and records the study there for a later merge.
pub fn run(study: &Study, runner: Runner, folder: &Path) -> Result<Results> {
    let plan = study.plan()?;
    claim(folder)?;
    adopt(&plan, folder)?;
    Ok(runner.store(folder).run(study)?)
}

/// Analyses a complete study, and writes its tables, figures and report to `folder`.
pub fn publish(results: &Results, title: &str, folder: &Path) -> Result<Analysis> {
    let [runs, failures, summary, comparisons, outcomes, ..] = OUTPUTS.map(|name| folder.join(name));
    results.check_complete()?;
    let mut drafts = Drafts::default();
    tables::write_runs(results, &runs, &mut drafts)?;
    tables::write_failures(results, &failures, &mut drafts)?;
    let analysis = match results.analyze() {
        Ok(analysis) => analysis,
        Err(error) => {
            // The raw results are of use even without an analysis.
            drafts.commit()?;
            return Err(error.into());
        }
    };
    if analysis.problems.iter().any(|problem| problem.outputs.is_some()) {
        tables::write_outcomes(results, &outcomes, &mut drafts)?;
    }
    tables::write_summary(&analysis, &summary, &mut drafts)?;
    tables::write_comparisons(&analysis, &comparisons, &mut drafts)?;
    write_page(&report::page(&analysis, title), folder, &mut drafts)?;
    drafts.commit()?;
    Ok(analysis)
}

/// A short account of a study that was published to `folder`, for a terminal.
pub fn describe(analysis: &Analysis, folder: &Path) -> String {
    let mut arms = analysis.problems.iter().flat_map(|problem| &problem.arms);
    let mut lines = vec![report::summary_table(analysis).to_string().trim_end().into(), String::new()];
    lines.extend(analysis.verdict());
    lines.push(String::new());
    if arms.any(|arm| arm.failed + arm.failed_evaluations > 0) {
        lines.push(format!("Reasons for the failures: {}", folder.join("failures.csv").display()));
    }
    lines.push(format!("Report: {}", folder.join("report.html").display()));
    lines.join("\n")
}

pub(crate) fn write_page(page: &Page, folder: &Path, drafts: &mut Drafts) -> Result<()> {
    for (stem, svg) in page.figures() {
        drafts.write(&folder.join(format!("figures/{stem}.svg")), svg.as_bytes())?;
    }
    Ok(drafts.write(&folder.join("report.html"), page.html().as_bytes())?)
}

/// Makes `folder` a result folder, unless it holds files of the user's that results would overwrite.
pub fn claim(folder: &Path) -> Result<()> {
    let taken = OUTPUTS.into_iter().chain(["slurm"]).find(|name| folder.join(name).exists());
    match taken.filter(|_| !bo_study::is_result_folder(folder)) {
        Some(name) => Err(Error::Invalid(format!(
            "{} is not a result folder, and its `{name}` could be overwritten: choose another folder",
            folder.display()
        ))),
        None => Ok(bo_study::make_result_folder(folder)?),
    }
}

/// Makes `plan` the folder's. The tables and report of any other move to a subfolder, with their plan.
pub(crate) fn adopt(plan: &impl Serialize, folder: &Path) -> Result<()> {
    Ok(bo_study::adopt(folder, plan, &OUTPUTS)?)
}
