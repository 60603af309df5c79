//! The plots of a study's analysis.

use bo_report::{Plot, Series};
use bo_study::analysis::{Analysis, Comparison};
use bo_study::stats::Interval;

fn line(analysis: &Analysis, arm: usize, values: &[f64]) -> Series {
    let evaluations = (1..=values.len()).map(|count| count as f64);
    Series::line(&analysis.plan.arms[arm], evaluations, values.iter().copied()).color(arm)
}

/// The mean gap of each arm, with its band.
pub(crate) fn gap_curves(analysis: &Analysis, problem: usize) -> Plot {
    let plot = Plot::new().x_label("Evaluations").y_label("Mean gap");
    analysis.problems[problem].arms.iter().enumerate().fold(plot, |plot, (i, arm)| {
        let means: Vec<f64> = arm.curve.iter().map(|gap| gap.value).collect();
        let (lows, highs) = (arm.curve.iter().map(|gap| gap.low), arm.curve.iter().map(|gap| gap.high));
        plot.series(line(analysis, i, &means).interval(lows, highs))
    })
}

/// The same on a logarithmic axis: the first plot of Morar et al.
pub(crate) fn log_gap_curves(analysis: &Analysis, problem: usize) -> Plot {
    gap_curves(analysis, problem).log_y().y_label("Mean gap (log scale)")
}

/// Their second plot: the log of the mean gap, standardised across the arms at each evaluation.
pub(crate) fn standardised_curves(analysis: &Analysis, problem: usize) -> Plot {
    let arms = &analysis.problems[problem].arms;
    let means: Vec<Vec<f64>> =
        arms.iter().map(|arm| arm.curve.iter().map(|gap| gap.value).collect()).collect();
    let plot = Plot::new().x_label("Evaluations").y_label("Log mean gap, standardised").hline(0.0, "");
    standardised_logs(&means)
        .iter()
        .enumerate()
        .fold(plot, |plot, (i, curve)| plot.series(line(analysis, i, curve)))
}

/// A gap of zero has no logarithm, and counts as the least gap that has one.
fn standardised_logs(curves: &[Vec<f64>]) -> Vec<Vec<f64>> {
    let floor = curves.iter().flatten().copied().filter(|&gap| gap > 0.0).reduce(f64::min).unwrap_or(1.0);
    let log = |gap: f64| gap.max(floor).ln();
    let standardise = |(position, &gap): (usize, &f64)| {
        let logs: Vec<f64> =
            curves.iter().filter_map(|curve| curve.get(position).copied().map(log)).collect();
        let mean = logs.iter().sum::<f64>() / logs.len() as f64;
        let deviation = (logs.iter().map(|x| (x - mean).powi(2)).sum::<f64>() / logs.len() as f64).sqrt();
        // Arms that agree but for rounding stay at zero.
        if deviation > 1e-12 { (log(gap) - mean) / deviation } else { 0.0 }
    };
    curves.iter().map(|curve| curve.iter().enumerate().map(standardise).collect()).collect()
}

fn intervals(name: &str, rows: &[Option<Interval>]) -> Series {
    let part = |pick: fn(&Interval) -> f64| rows.iter().map(move |row| row.as_ref().map_or(f64::NAN, pick));
    Series::intervals(name, part(|row| row.value)).interval(part(|row| row.low), part(|row| row.high))
}

pub(crate) fn ranks(analysis: &Analysis) -> Plot {
    let rows: Vec<_> = analysis.ranks.iter().copied().map(Some).collect();
    let plot = Plot::new().y_categories(analysis.plan.arms.clone());
    plot.x_label(format!("Mean rank by {} (1 is best)", analysis.headline.name()))
        .series(intervals("", &rows))
}

/// Paired differences, filled where the arms can be told apart.
pub(crate) fn differences(analysis: &Analysis, comparisons: &[&Comparison]) -> Plot {
    let rows = |apart: bool| -> Vec<_> {
        comparisons.iter().map(|c| (c.order().is_some() == apart).then_some(c.difference)).collect()
    };
    let mut plot = Plot::new()
        .y_categories(comparisons.iter().map(|comparison| pair_name(analysis, comparison)))
        .x_label(format!("Difference in {}", analysis.headline.name()))
        .vline(0.0, "");
    for (apart, name) in [(true, "told apart"), (false, "not told apart")] {
        let rows = rows(apart);
        if rows.iter().any(Option::is_some) {
            let series = intervals(name, &rows).color(0);
            plot = plot.series(if apart { series } else { series.hollow() });
        }
    }
    plot
}

pub(crate) fn pair_name(analysis: &Analysis, comparison: &Comparison) -> String {
    comparison.arms.map(|arm| analysis.plan.arms[arm].as_str()).join(" − ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn logs_are_standardised_across_the_arms_that_have_runs() {
        let curves = [vec![5.0, 100.0, 1.0], vec![5.0, 10.0, 0.0], vec![5.0, 1.0, 0.0], vec![]];
        let (found, z) = (standardised_logs(&curves), 1.5f64.sqrt());
        let expected = [[0.0, z, 0.0], [0.0, 0.0, 0.0], [0.0, -z, 0.0]];
        assert!(found.concat().iter().zip(expected.concat()).all(|(a, b)| (a - b).abs() < 1e-12));
        assert!(found[3].is_empty());
    }
}
