//! The kinds of figure that the experiments share.

use super::case::{ARMS, Case, STEPS, instance};
use super::fits::Fits;
use super::paired::bootstrap;
use super::search::Searches;
use crate::{Error, Result};
use bo_report::{Figure, Heatmap, Plot, Series};
use bo_study::stats::Interval;

pub(super) fn with_ends(series: Series, intervals: &[Interval]) -> Series {
    series.interval(intervals.iter().map(|i| i.low), intervals.iter().map(|i| i.high))
}

/// One row of a forest plot for each interval.
pub(super) fn forest(name: impl Into<String>, intervals: &[Interval]) -> Series {
    with_ends(Series::intervals(name, intervals.iter().map(|i| i.value)), intervals)
}

/// The thesis's own figures in a forest plot.
pub(super) fn thesis_marks(name: impl Into<String>, values: impl IntoIterator<Item = f64>) -> Series {
    Series::intervals(name, values).hollow()
}

fn mean_curve(name: impl Into<String>, curves: impl Iterator<Item = Vec<f64>>) -> Result<Series> {
    let means = bootstrap().curve(&curves.collect())?;
    let line = Series::line(name, (0..means.len()).map(|i| i as f64), means.iter().map(|i| i.value));
    Ok(with_ends(line, &means))
}

/// Each design's gap, as the mean over the cases.
pub(super) fn gaps(searches: &Searches) -> Result<Plot> {
    let plot = Plot::new().x_label("Iteration").y_label("Mean gap").log_y();
    ARMS.iter().enumerate().try_fold(plot, |plot, (arm, (name, _))| {
        let cases = searches.gaps.len() as f64;
        let of_seed = |seed: usize| {
            let at = |i: usize| searches.gaps.iter().map(|case| case[arm][seed][i] / cases).sum();
            (0..searches.gaps[0][arm][seed].len()).map(at).collect()
        };
        Ok(plot.series(mean_curve(*name, (0..searches.gaps[0][arm].len()).map(of_seed))?))
    })
}

/// For each case, the gap from the 5th percentile less that from the 95th, with a line for each of `searches`.
pub(super) fn differences(searches: &[(String, &Searches)]) -> Result<Vec<Plot>> {
    let panel = |case: usize| {
        let plot = Plot::new().x_label("Iteration").y_label("Gap, 5th − 95th").hline(0.0, "");
        searches.iter().try_fold(plot, |plot, (name, searches)| {
            let pairs = searches.gaps[case][0].iter().zip(&searches.gaps[case][1]);
            let curves = pairs.map(|(less, more)| less.iter().zip(more).map(|(a, b)| a - b).collect());
            Ok(plot.series(mean_curve(name, curves)?))
        })
    };
    (0..searches[0].1.gaps.len()).map(panel).collect()
}

/// For each case and arm, the instances' mean lengthscales in units of the optimal one.
pub(super) fn relative_lengthscales(fits: &Fits) -> Vec<[Vec<f64>; 2]> {
    fits.average(|fit, optimal| fit.lengthscale / optimal).0
}

/// Boxes of [`relative_lengthscales`].
pub(super) fn lengthscales(ratios: &[[Vec<f64>; 2]], names: impl IntoIterator<Item = impl ToString>) -> Plot {
    let plot = Plot::new().x_categories(names).y_label("Lengthscale / optimal").log_y().hline(1.0, "optimal");
    ARMS.iter().enumerate().fold(plot, |plot, (arm, (name, _))| {
        plot.series(Series::boxes(*name, ratios.iter().map(|case| case[arm].clone())))
    })
}

/// Sixteen panels in the order of [`Case::wildcat_grid`].
pub(super) fn family_grid(plots: impl IntoIterator<Item = Plot>) -> Figure {
    Figure::grid(4, plots)
        .row_titles(STEPS.map(|s| format!("smoothness {s}")))
        .column_titles(STEPS.map(|a| format!("amplitude {a}")))
        .share_x()
        .share_y()
}

/// The first instance of each wildcat family.
pub(super) fn gallery() -> Result<Figure> {
    let panel = |case: &Case| {
        let (problem, _) = instance(&case.problem, 0)?;
        let points = (0..=100).flat_map(|y| (0..=100).map(move |x| [x, y].map(f64::from)));
        let values: Result<Vec<f64>, _> = points.map(|point| problem.noiseless(&point)).collect();
        let map = Heatmap::new(101, values.map_err(Error::experiment)?).extent((0.0, 100.0), (0.0, 100.0));
        let best = problem.optimum_location();
        let optimum = Series::points("optimum", [best[0]], [best[1]]).color(1);
        Ok(Plot::new().heatmap(map.range(0.0, 100.0).label("Value")).series(optimum))
    };
    let panels = Case::wildcat_grid().iter().map(panel).collect::<Result<Vec<_>>>()?;
    Ok(family_grid(panels).panel_size(160.0, 160.0))
}

pub(super) const GALLERY_CAPTION: &str =
    "One instance of each family of wildcat wells, to be maximised (the thesis's figure 3.1).";
