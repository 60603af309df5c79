//! The CSV files. Their rows follow the study's order, whatever the order in which the runs ended.

use crate::{Error, Result};
use bo_io::spreadsheet_text as text;
use bo_study::analysis::{Analysis, Metric};
use bo_study::stats::Interval;
use bo_study::{Drafts, Results, Run};
use std::fs::File;
use std::path::Path;

type Rows<'a> = dyn FnMut(&[&str]) -> Result<()> + 'a;

fn write(
    path: &Path,
    drafts: &mut Drafts,
    header: &[&str],
    fill: impl FnOnce(&mut Rows) -> Result<()>,
) -> Result<()> {
    drafts.write_with(path, |file: &mut File| {
        let mut writer = csv::Writer::from_writer(file);
        let mut row =
            |cells: &[&str]| writer.write_record(cells).map_err(|error| Error::io(path)(error.into()));
        row(header)?;
        fill(&mut row)?;
        writer.flush().map_err(Error::io(path))
    })
}

/// The shortest text that reads back the same. What is unknown is left empty.
fn number(value: Option<f64>) -> String {
    value.filter(|value| value.is_finite()).map_or_else(String::new, |value| format!("{value:?}"))
}

fn interval(interval: Option<Interval>) -> [String; 3] {
    interval.map_or([None; 3], |Interval { value, low, high }| [value, low, high].map(Some)).map(number)
}

fn column(metric: Metric) -> String {
    metric.name().replace(' ', "_")
}

fn cells(owned: &[String]) -> Vec<&str> {
    owned.iter().map(String::as_str).collect()
}

fn each_run(results: &Results, mut visit: impl FnMut([&str; 3], Run) -> Result<()>) -> Result<()> {
    for problem in &results.plan().problems {
        for arm in &results.plan().arms {
            let names = [text(&problem.name), text(arm)];
            for run in results.runs(&problem.name, arm) {
                let run = run?;
                visit([&names[0], &names[1], &run.seed.to_string()], run)?;
            }
        }
    }
    Ok(())
}

pub(super) fn write_runs(results: &Results, path: &Path, drafts: &mut Drafts) -> Result<()> {
    write(path, drafts, &["problem", "arm", "seed", "evaluation", "value", "best"], |row| {
        each_run(results, |[problem, arm, seed], run| {
            let end_of_failed_run = run.failure.as_ref().map(|_| (None, None));
            let evaluations = run.values.iter().copied().zip(run.best_so_far());
            // A run with no success already ends in such a row.
            let ending = end_of_failed_run.filter(|_| run.values.is_empty() || run.best().is_some());
            for (i, (value, best)) in evaluations.chain(ending).enumerate() {
                let value = if value.is_some() { number(value) } else { "failed".into() };
                row(&[problem, arm, seed, &(i + 1).to_string(), &value, &number(best)])?;
            }
            Ok(())
        })
    })
}

pub(super) fn write_outcomes(results: &Results, path: &Path, drafts: &mut Drafts) -> Result<()> {
    write(path, drafts, &["problem", "arm", "seed", "evaluation", "outcome", "value"], |row| {
        each_run(results, |[problem, arm, seed], run| {
            for (evaluation, outcome) in (1usize..).zip(&run.outcomes) {
                for (i, output) in run.outputs.iter().flat_map(|outputs| outputs.as_slice()).enumerate() {
                    row(&[
                        problem,
                        arm,
                        seed,
                        &evaluation.to_string(),
                        &text(&output.name),
                        &number(outcome.get(i)),
                    ])?;
                }
            }
            Ok(())
        })
    })
}

pub(super) fn write_failures(results: &Results, path: &Path, drafts: &mut Drafts) -> Result<()> {
    write(path, drafts, &["problem", "arm", "seed", "run", "failed_evaluations", "reason"], |row| {
        each_run(results, |[problem, arm, seed], run| {
            let Some(reason) = run.failure.as_ref().or(run.evaluation_failure.as_ref()) else {
                return Ok(());
            };
            let state = if run.failure.is_some() { "failed" } else { "finished" };
            let count = run.values.iter().filter(|value| value.is_none()).count();
            row(&[problem, arm, seed, state, &count.to_string(), &text(reason)])
        })
    })
}

pub(super) fn write_summary(analysis: &Analysis, path: &Path, drafts: &mut Drafts) -> Result<()> {
    let mut header =
        ["problem", "arm", "runs", "failed_runs", "failed_evaluations"].map(String::from).to_vec();
    for name in ["best".into()].into_iter().chain(Metric::ALL.map(column)).chain(["rank".into()]) {
        header.extend(["", "_low", "_high"].map(|suffix| format!("{name}{suffix}")));
    }
    header.push("median_final_gap".into());
    write(path, drafts, &cells(&header), |row| {
        for (problem, summary) in analysis.plan.problems.iter().zip(&analysis.problems) {
            for ((name, arm), &rank) in analysis.plan.arms.iter().zip(&summary.arms).zip(&summary.ranks) {
                let mut line = vec![text(&problem.name), text(name)];
                line.extend([analysis.plan.seeds, arm.failed, arm.failed_evaluations].map(|n| n.to_string()));
                let means = [arm.best].into_iter().chain(Metric::ALL.map(|metric| arm.mean(metric)));
                line.extend(means.chain([Some(rank)]).flat_map(interval));
                line.push(number(arm.median_final_gap));
                row(&cells(&line))?;
            }
        }
        Ok(())
    })
}

pub(super) fn write_comparisons(analysis: &Analysis, path: &Path, drafts: &mut Drafts) -> Result<()> {
    let header =
        ["problem", "metric", "arm", "versus", "pairs", "difference", "low", "high", "adjusted_p", "better"];
    write(path, drafts, &header, |row| {
        let name = |arm: usize| text(&analysis.plan.arms[arm]);
        analysis.comparisons.iter().try_for_each(|comparison| {
            let mut line = match comparison.problem {
                Some(p) => vec![text(&analysis.plan.problems[p].name), column(comparison.metric)],
                None => vec![String::new(), "rank".into()],
            };
            line.extend(comparison.arms.map(name));
            line.push(comparison.pairs.to_string());
            line.extend(interval(Some(comparison.difference)));
            line.push(number(Some(comparison.adjusted_p)));
            line.push(comparison.order().map_or_else(String::new, |[better, _]| name(better)));
            row(&cells(&line))
        })
    })
}
