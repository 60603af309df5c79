//! The tables, figures and report that a study leaves in its folder.

pub(crate) mod plots;
mod report;
mod tables;

use crate::{Error, Result, files};
use bo_report::Page;
use bo_study::analysis::Analysis;
use bo_study::{Plan, Results, Runner, Study};
use std::io::ErrorKind;
use std::path::Path;

const FILES: [&str; 5] = ["runs.csv", "failures.csv", "summary.csv", "comparisons.csv", "report.html"];

/// Makes the runs that `folder` lacks, and records the study there for a later merge.
pub fn run(study: &Study, runner: Runner, folder: &Path) -> Result<Results> {
    adopt(&study.plan()?, folder)?;
    Ok(runner.store(folder).run(study)?)
}

/// Analyses a complete study, and writes its tables, figures and report to `folder`.
pub fn publish(results: &Results, title: &str, folder: &Path) -> Result<Analysis> {
    let [runs, failures, summary, comparisons, _] = FILES.map(|name| folder.join(name));
    results.check_complete()?;
    // The raw results come first, so that they are there even if the analysis fails.
    tables::write_runs(results, &runs)?;
    tables::write_failures(results, &failures)?;
    let analysis = results.analyze()?;
    tables::write_summary(&analysis, &summary)?;
    tables::write_comparisons(&analysis, &comparisons)?;
    save_page(&report::page(&analysis, title), folder)?;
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

pub(crate) fn save_page(page: &Page, folder: &Path) -> Result<()> {
    for (stem, svg) in page.figures() {
        files::write(&folder.join(format!("figures/{stem}.svg")), svg.as_bytes())?;
    }
    files::write(&folder.join("report.html"), page.html().as_bytes())
}

/// Makes `folder` a result folder, unless it holds files of the user's that results would overwrite.
pub fn claim(folder: &Path) -> Result<()> {
    let taken = FILES.into_iter().chain(["figures", "slurm"]).find(|name| folder.join(name).exists());
    match taken.filter(|_| !bo_study::is_result_folder(folder)) {
        Some(name) => Err(Error::Invalid(format!(
            "{} is not a result folder, and its `{name}` could be overwritten: choose another folder",
            folder.display()
        ))),
        None => Ok(bo_study::make_result_folder(folder)?),
    }
}

/// Makes `plan` the folder's study. What was written for another would pass for this one's, so it goes.
pub(crate) fn adopt(plan: &Plan, folder: &Path) -> Result<()> {
    claim(folder)?;
    match Plan::load(folder) {
        Ok(old) if old == *plan => return Ok(()),
        Ok(old) => {
            let figures = report::figure_stems(&old).map(|stem| format!("figures/{stem}.svg"));
            for path in FILES.map(String::from).into_iter().chain(figures).map(|name| folder.join(name)) {
                match std::fs::remove_file(&path) {
                    Err(error) if error.kind() != ErrorKind::NotFound => return Err(Error::io(&path)(error)),
                    _ => {}
                }
            }
        }
        // The folder is new, or its plan is damaged.
        Err(_) => {}
    }
    Ok(plan.save(folder)?)
}
