//! The experiments, each as a page that sums up several series.

use super::series::{self, Series};
use super::{problems, switch};
use crate::Result;
use crate::output::{self, plots};
use crate::paper::Options;
use bo_report::{Figure, Page, Table};
use bo_study::analysis::Analysis;
use bo_study::{Arm, Results, Study};

pub(super) fn published(options: &Options) -> Result<String> {
    let mut report = Report::new("Initialisation as a portfolio", options, options.seeds(20, 100))?;
    report.add(series::designs())?;
    report.add(series::acquisitions())?;
    report.finish()
}

pub(super) fn proposals(options: &Options) -> Result<String> {
    let mut report =
        Report::new("Initialisation as a portfolio: the proposals", options, options.seeds(15, 100))?;
    report.add(series::sizes())?;
    report.add(series::chain())?;
    let (results, analysis) = report.add(series::switch())?;
    let against_best = switch::against_best_fixed(&results)?;
    report.text += &format!("\n{against_best}\n");
    report.page = report
        .page
        .figure(
            "sweep",
            switch::sweep(&analysis),
            "The mean gap by the length of the random stage, with 95% bands.",
        )
        .table(against_best, switch::CAPTION);
    report.finish()
}

/// A page and a text that sum up several series, each of which also gets a folder like any study's.
struct Report<'a> {
    title: &'a str,
    options: &'a Options,
    without_arms: Study,
    page: Page,
    text: String,
}

impl<'a> Report<'a> {
    fn new(title: &'a str, options: &'a Options, seeds: u64) -> Result<Self> {
        let mut text = format!(
            "Seeds: {seeds}. The GP follows the standard protocol, with a Matérn 5/2 kernel but one lengthscale per \
             parameter. Arms are named by their stages; d is the number of parameters."
        );
        if options.tables.is_none() {
            text +=
                " The SVM and LDA problems are left out: give --tables the folder with svm.csv and lda.csv.";
        }
        let without_arms = problems::study(options, seeds)?;
        Ok(Self { title, options, without_arms, page: Page::new(title).paragraph(&text), text: text + "\n" })
    }

    /// The series share one store, so an arm that is in several runs once.
    fn add(&mut self, Series { name, title, claim, arms }: Series) -> Result<(Results, Analysis)> {
        let arms = arms.into_iter().map(|(name, stages)| Arm::from_stages(name, stages));
        let study = self.without_arms.clone().arms(arms.collect::<Result<Vec<_>, _>>()?);
        let results = self.options.runner().run(&study)?;
        let folder = self.options.out.join(name);
        output::adopt(results.plan(), &folder)?;
        let analysis = output::publish(&results, title, &folder)?;

        let (ranks, verdict) = (rank_table(&analysis), analysis.verdict());
        self.text +=
            &format!("\n{title}. {claim}\n\nMean rank by final gap:\n{ranks}\n{}\n", verdict.join("\n"));
        let page = self.page.clone().heading(title).paragraph(claim);
        self.page = page
            .verdict(verdict.join("\n"))
            .table(
                ranks,
                format!("Mean rank by final gap, from 1 for the best. {name}/report.html has the details."),
            )
            .figure(
                name,
                curves(&analysis),
                "Left: the mean gap with its 95% band. Right: its logarithm, standardised across the arms.",
            );
        Ok((results, analysis))
    }

    fn finish(self) -> Result<String> {
        self.options.save(self.title, &self.page, None)?;
        Ok(self.text)
    }
}

fn curves(analysis: &Analysis) -> Figure {
    let problems = &analysis.plan.problems;
    let row = |p| [plots::log_gap_curves(analysis, p), plots::standardised_curves(analysis, p)];
    Figure::grid(2, (0..problems.len()).flat_map(row))
        .row_titles(problems.iter().map(|problem| &problem.name))
}

fn rank_table(analysis: &Analysis) -> Table {
    let problems = analysis.plan.problems.iter().map(|problem| problem.name.as_str());
    let rows = analysis.plan.arms.iter().enumerate().map(|(arm, name)| {
        let ranks = analysis.problems.iter().map(move |problem| format!("{:.2}", problem.ranks[arm].value));
        [name.clone()].into_iter().chain(ranks).chain([analysis.ranks[arm].to_string()])
    });
    Table::new(["Arm"].into_iter().chain(problems).chain(["All, with 95% interval"])).rows(rows)
}
