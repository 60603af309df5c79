//! The sweep of the switch point, and switching on a condition beside the best fixed switch.

use super::series::SWITCH_POINTS;
use crate::Result;
use bo_report::{Figure, Plot, Series, Table, interval, number};
use bo_study::analysis::{Analysis, Metric};
use bo_study::stats::{Bootstrap, Interval, holm, sign_flip_test};
use bo_study::{Results, Run};

pub(super) const CAPTION: &str = "The final gap of switching on a stall, minus that of the best fixed switch, \
    with 95% intervals. The best is picked on the even seeds for use on the odd ones, and the other way round, \
    so that hindsight does not favour it.";

pub(super) fn sweep(analysis: &Analysis) -> Figure {
    let panels = analysis.plan.problems.iter().zip(&analysis.problems).map(|(problem, summary)| {
        let plot = Plot::new().title(&problem.name).x_categories(SWITCH_POINTS).log_y();
        let plot = plot.x_label("Random points").y_label("Mean gap");
        [Metric::HalfwayGap, Metric::FinalGap].into_iter().fold(plot, |plot, metric| {
            let part = |pick: fn(Interval) -> f64| {
                summary.arms[..SWITCH_POINTS.len()]
                    .iter()
                    .map(move |arm| arm.mean(metric).map_or(f64::NAN, pick))
            };
            let line =
                Series::line(metric.name(), (0..SWITCH_POINTS.len()).map(|i| i as f64), part(|i| i.value));
            plot.series(line.interval(part(|i| i.low), part(|i| i.high)))
        })
    });
    Figure::grid(3, panels)
}

pub(super) fn against_best_fixed(results: &Results) -> Result<Table> {
    let (fixed, stalled) = results.plan().arms.split_at(SWITCH_POINTS.len());
    let (mut rows, mut p_values) = (Vec::new(), Vec::new());
    for problem in &results.plan().problems {
        let final_gaps = |arm: &String| -> Result<Vec<f64>> {
            Ok(results.completed(&problem.name, arm)?.iter().map(Run::final_gap).collect())
        };
        let (picks, best) = cross_validated(&fixed.iter().map(final_gaps).collect::<Result<Vec<_>>>()?);
        for arm in stalled {
            let differences: Vec<f64> = final_gaps(arm)?.iter().zip(&best).map(|(a, b)| a - b).collect();
            let Interval { value, low, high } = Bootstrap::new(0).mean(&differences)?;
            let picked = picks.map(|pick| SWITCH_POINTS[pick].to_string()).join(", ");
            rows.push([problem.name.clone(), arm.clone(), picked, interval(value, low, high)]);
            p_values.push(sign_flip_test(&differences, 0)?);
        }
    }
    let rows = rows.into_iter().zip(holm(&p_values)).map(|(row, p)| row.into_iter().chain([number(p)]));
    Ok(Table::new(["Problem", "Arm", "Best fixed", "Final gap minus the best fixed", "Adjusted p"])
        .rows(rows))
}

/// The best arm on the even and on the odd seeds, and each seed's score under the pick of the other half.
fn cross_validated(arms: &[Vec<f64>]) -> ([usize; 2], Vec<f64>) {
    let picks = [0, 1].map(|parity| {
        let total = |arm: usize| arms[arm].iter().skip(parity).step_by(2).sum::<f64>();
        (0..arms.len()).min_by(|&a, &b| total(a).total_cmp(&total(b))).unwrap_or(0)
    });
    (picks, (0..arms[0].len()).map(|seed| arms[picks[1 - seed % 2]][seed]).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_seed_is_scored_by_the_arm_that_it_picked() {
        let arms = [vec![0.0, 5.0, 0.0, 6.0], vec![7.0, 0.0, 8.0, 0.0]];
        assert_eq!(cross_validated(&arms), ([0, 1], vec![7.0, 5.0, 8.0, 6.0]));
    }
}
