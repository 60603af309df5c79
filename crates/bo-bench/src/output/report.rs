//! A study's HTML report.

use super::plots;
use bo_report::{Figure, Page, Table, number};
use bo_study::Plan;
use bo_study::analysis::{Analysis, Comparison, Metric};
use bo_study::stats::Interval;

/// With more pairs than this, the report shows those of the best-ranked arm. `comparisons.csv` has all.
const MOST_PAIRS: usize = 15;

pub(super) fn page(analysis: &Analysis, title: &str) -> Page {
    let mut page = Page::new(title).verdict(analysis.verdict().join("\n"));
    page = page.paragraph(method(analysis)).table(
        summary_table(analysis),
        "Means over the finished runs, with 95% intervals. Ranks are among the runs on the same instance.",
    );
    if analysis.plan.arms.len() > 1 {
        page = page.heading("Ranks").figure(
            "ranks",
            plots::ranks(analysis),
            "Each arm's mean rank over all problems and seeds, with its 95% interval.",
        );
        let overall = shown(analysis, None, &analysis.ranks);
        if !overall.is_empty() {
            page = page.table(differences_table(analysis, &overall), "Paired differences in rank.");
        }
    }
    (0..analysis.problems.len()).fold(page, |page, problem| problem_section(page, analysis, problem))
}

fn method(analysis: &Analysis) -> String {
    let Plan { seeds, stop_at_gap, version, .. } = &analysis.plan;
    let stop = stop_at_gap.map_or_else(String::new, |gap| format!(" Runs stop at a gap of {gap}."));
    let arms = analysis.plan.arms.len();
    let abridged = arms * (arms - 1) / 2 > MOST_PAIRS;
    let pairs = if abridged {
        " Only the pairs of the best-ranked arm are shown; comparisons.csv has all."
    } else {
        ""
    };
    let sets: Vec<&str> = analysis.instruction_sets.iter().map(String::as_str).collect();
    format!(
        "Seeds per arm and problem: {seeds}. The gap is the distance from the best value so far to the \
         optimum, and the cumulative gap is its sum over the budget.{stop} Intervals come from the \
         bootstrap, and each stands alone. Arms are told apart by a paired sign-flip test, with Holm's \
         allowance for the number of comparisons.{pairs} Made by release {version} on {}.",
        sets.join(" and ")
    )
}

fn problem_section(mut page: Page, analysis: &Analysis, p: usize) -> Page {
    let (problem, summary) = (&analysis.plan.problems[p], &analysis.problems[p]);
    let [curves, differences] = ["curves", "differences"].map(|figure| stem(p, &problem.name, figure));
    page = page.heading(&problem.name);
    if summary.arms.iter().all(|arm| arm.finished == 0) {
        return page.paragraph("No run finished. The reasons are in failures.csv.");
    }
    if let Some(outputs) = &summary.outputs {
        page = page.paragraph(match (outputs.has_front(), outputs.has_limits()) {
            (true, _) => "A run's value is the hypervolume that its acceptable evaluations dominate.",
            (_, true) => "A run's value is its best within the limits, or the problem's reference value until it has one.",
            _ => "A run's value is its least distance from the target.",
        });
    }
    if let Some(best) = summary.stand_in_optimum {
        page = page
            .paragraph(format!("The optimum is unknown, so gaps are to the best value of any run, {best}."));
    }
    let mut panels = vec![plots::gap_curves(analysis, p), plots::log_gap_curves(analysis, p)];
    let mut caption = "The mean gap with its 95% band, on a linear and on a logarithmic scale.".to_owned();
    if summary.arms.len() > 1 {
        panels.push(plots::standardised_curves(analysis, p));
        caption += " The last panel standardises the logarithm across the arms at each evaluation, which \
                    shows their order but not how far apart they are.";
    }
    page = page.figure(curves, Figure::grid(panels.len(), panels), caption);
    let comparisons = shown(analysis, Some(p), &summary.ranks);
    if comparisons.is_empty() {
        return page;
    }
    let caption = "Paired differences with 95% intervals. Below zero, the first arm did better.";
    page.figure(differences, plots::differences(analysis, &comparisons), caption).table(
        differences_table(analysis, &comparisons),
        format!("Paired differences in {}.", analysis.headline.name()),
    )
}

fn shown<'a>(analysis: &'a Analysis, problem: Option<usize>, ranks: &[Interval]) -> Vec<&'a Comparison> {
    let mut comparisons: Vec<_> = analysis.compared(problem, analysis.headline).collect();
    let leader = (0..ranks.len()).min_by(|&a, &b| ranks[a].value.total_cmp(&ranks[b].value));
    if let Some(leader) = leader.filter(|_| comparisons.len() > MOST_PAIRS) {
        comparisons.retain(|comparison| comparison.arms.contains(&leader));
    }
    comparisons
}

fn interval(interval: Option<Interval>) -> String {
    match interval {
        Some(Interval { value, low, high }) if low.is_finite() => bo_report::interval(value, low, high),
        Some(Interval { value, .. }) => number(value),
        None => "none".into(),
    }
}

pub(super) fn summary_table(analysis: &Analysis) -> Table {
    let header =
        ["Problem", "Arm", "Final gap", "Cumulative gap", "Rank", "Failed runs", "Failed evaluations"];
    let arms = analysis.problems.iter().flat_map(|problem| &problem.arms);
    let any_failed = arms.clone().any(|arm| arm.failed + arm.failed_evaluations > 0);
    let columns = if any_failed { header.len() } else { header.len() - 2 };
    let mut table = Table::new(header.into_iter().take(columns));
    for (problem, summary) in analysis.plan.problems.iter().zip(&analysis.problems) {
        for ((name, arm), rank) in analysis.plan.arms.iter().zip(&summary.arms).zip(&summary.ranks) {
            let cells = [
                problem.name.clone(),
                name.clone(),
                interval(arm.mean(Metric::FinalGap)),
                interval(arm.mean(Metric::CumulativeGap)),
                format!("{:.2}", rank.value),
                arm.failed.to_string(),
                arm.failed_evaluations.to_string(),
            ];
            table = table.row(cells.into_iter().take(columns));
        }
    }
    table
}

fn differences_table(analysis: &Analysis, comparisons: &[&Comparison]) -> Table {
    Table::new(["Arms", "Pairs", "Difference", "Adjusted p", "Better"]).rows(comparisons.iter().map(
        |comparison| {
            let better = comparison.order().map_or("cannot tell", |[better, _]| &analysis.plan.arms[better]);
            [
                plots::pair_name(analysis, comparison),
                comparison.pairs.to_string(),
                interval(Some(comparison.difference)),
                number(comparison.adjusted_p),
                better.into(),
            ]
        },
    ))
}

/// A file name that is safe, whatever the problem is called, and that no other problem has.
fn stem(position: usize, problem: &str, figure: &str) -> String {
    let safe = |c: char| if c.is_ascii_alphanumeric() { c.to_ascii_lowercase() } else { '-' };
    format!("{}-{}-{figure}", position + 1, problem.chars().take(60).map(safe).collect::<String>())
}
