//! The figures of a report.

use super::window::Window;
use super::{Analysis, Findings, OutputFindings};
use crate::Belief;
use bo_core::{Aim, Domain, Outcome, Output, Parameter};
use bo_report::{Figure, Plot, Series};

// The palette's numbers.
pub(super) const BLUE: usize = 0;
pub(super) const VERMILION: usize = 1;
const GREEN: usize = 2;
const PURPLE: usize = 3;
pub(super) const ORANGE: usize = 4;
pub(super) const GREY: usize = 6;

impl Analysis {
    /// Whether the results begin in a rising or falling order that is too long to be chance.
    pub(super) fn is_sorted_by_result(&self) -> bool {
        let mut values: Vec<f64> = self
            .history
            .results_of(self.experiment.outputs.first_objective().0)
            .map(|(_, value)| value)
            .collect();
        values.dedup();
        values.truncate(8);
        values.len() >= 4 && (values.is_sorted() || values.iter().rev().is_sorted())
    }

    /// The first objective's results, in the order of the rows.
    pub(super) fn results_plot(&self) -> Plot {
        let (index, aim) = self.experiment.outputs.first_objective();
        let trusted = self.trusted(index);
        let whole = Window::of(trusted.iter().map(|(_, value)| *value));
        let spans_decades = aim == Aim::Minimize && whole.low > 0.0 && whole.high > 100.0 * whole.low;
        // What has no place on the scale is drawn just beyond it.
        let (window, edges) = match spans_decades {
            true => (whole, Window { low: whole.low / 2.0, high: whole.high * 2.0 }),
            false => (self.window(index), self.window(index).widened(0.08)),
        };
        let outcome =
            |line: usize| &self.history.trials[self.lines.partition_point(|&other| other < line)].outcome;
        let (acceptable, unacceptable): (Vec<_>, Vec<_>) =
            trusted.into_iter().partition(|&(line, _)| self.experiment.outputs.is_acceptable(outcome(line)));
        let mut plot = Plot::new().x_label("line").y_label(&self.outputs()[index].name);
        if let Some(&(_, first)) = acceptable.first().filter(|_| !self.is_sorted_by_result()) {
            let best = acceptable.iter().scan(first, |best, &(_, value)| {
                if aim.loss(value) < aim.loss(*best) {
                    *best = value;
                }
                Some(edges.clamp(*best))
            });
            let lines = acceptable.iter().map(|row| row.0 as f64);
            plot = plot.series(Series::steps("best so far", lines, best).color(BLUE));
        }
        let (shown, beyond): (Vec<_>, Vec<_>) =
            acceptable.into_iter().partition(|(_, value)| window.holds(*value));
        let suspects =
            self.output_findings().filter(|found| found.index == index).flat_map(|found| &found.suspects);
        let failed = self.lines.iter().filter(|&&line| *outcome(line) == Outcome::Failed);
        let kinds = [
            ("result", GREY, shown),
            ("not within the limits", GREEN, unacceptable),
            ("off the scale", PURPLE, beyond),
            (
                "left out",
                ORANGE,
                suspects.filter_map(|row| Some((row.line, row.outcome.get(index)?))).collect(),
            ),
            ("failed", VERMILION, failed.map(|&line| (line, edges.worst(self.goal(index)))).collect()),
        ];
        for (name, color, rows) in kinds.into_iter().filter(|(.., rows)| !rows.is_empty()) {
            let series = Series::points(
                name,
                rows.iter().map(|row| row.0 as f64),
                rows.iter().map(|row| edges.clamp(row.1)),
            );
            plot = plot.series(if color == GREY { series.hollow() } else { series }.color(color));
        }
        let plot = with_marks(plot, &self.outputs()[index], |plot, at, label| plot.hline(at, label));
        if spans_decades { plot.log_y() } else { plot }
    }

    pub(super) fn importances_plot(&self, found: &OutputFindings) -> Plot {
        let parameters = self.experiment.space.parameters();
        let ranked = by_importance(found);
        let label =
            |&j: &usize| format!("{} ({})", parameters[j].name, self.range(j, found.effects[j].range));
        let importances = ranked.iter().map(|&j| 100.0 * found.effects[j].importance);
        Plot::new()
            .x_label("importance (%)")
            .y_categories(ranked.iter().map(label))
            .series(Series::horizontal_bars("", importances))
    }

    pub(super) fn effects_figure(&self, findings: &Findings, found: &OutputFindings) -> Figure {
        let output = &self.outputs()[found.index];
        let Window { low, high } = self.window(found.index);
        let at_optimum = findings.at_optimum.belief(found.index).map(|belief| belief.mean);
        let limits = Window::of([low, high].into_iter().chain(at_optimum)).widened(0.25);
        let curves = found.effects.iter().flat_map(|effect| &effect.curve);
        let drawn =
            Window::of(curves.flat_map(|(_, belief)| [belief.low, belief.high].map(|end| limits.clamp(end))));
        let panel = |j: usize| {
            let along = self.along(findings, found, j);
            let beliefs = along.shown.iter().map(|&i| &found.effects[j].curve[i].1);
            let series = with_intervals(along.series(beliefs.clone().map(|belief| belief.mean)), beliefs);
            let mut plot = along.plot(series).y_label(&output.name);
            let failed = self.failed_places(&along, j);
            if !failed.is_empty() {
                let heights = vec![drawn.widened(0.05).worst(self.goal(found.index)); failed.len()];
                plot = plot.series(Series::points("failed", failed, heights).color(VERMILION));
            }
            let window = drawn.widened(0.1);
            with_marks(plot, output, |plot, at, label| plot.hline(at, label)).y_range(window.low, window.high)
        };
        Figure::grid(3, by_importance(found).into_iter().map(panel)).share_y()
    }

    fn along(&self, findings: &Findings, found: &OutputFindings, j: usize) -> Along<'_> {
        /// Of a choice with more values, only so many of the best are drawn.
        const MOST_LABELS: usize = 16;
        let space = &self.experiment.space;
        let parameter = &space.parameters()[j];
        let curve = &found.effects[j].curve;
        let mut shown: Vec<usize> = (0..curve.len()).collect();
        let mut label = parameter.name.clone();
        if parameter.is_categorical() && curve.len() > MOST_LABELS {
            let loss = |i: usize| self.goal(found.index).loss(curve[i].1.mean);
            shown.sort_by(|&a, &b| loss(a).total_cmp(&loss(b)));
            shown.truncate(MOST_LABELS);
            label += &format!(" (best {MOST_LABELS} of {})", curve.len());
        }
        let is_listed = !matches!(parameter.domain, Domain::Range { .. });
        Along {
            parameter,
            label,
            values: shown.iter().map(|&i| curve[i].0).collect(),
            shown,
            centre: space.active(&findings.optimum)[j].then_some(findings.optimum[j]),
            has_categories: parameter.is_categorical() || (is_listed && curve.len() <= 12),
        }
    }

    fn failed_places(&self, along: &Along, j: usize) -> Vec<f64> {
        let failed = self.history.trials.iter().filter(|trial| trial.outcome == Outcome::Failed);
        let mut places: Vec<f64> =
            self.values_among(failed, j).filter_map(|value| along.place(value)).collect();
        places.sort_by(f64::total_cmp);
        places.dedup();
        places
    }

    pub(super) fn chances_figure(&self, findings: &Findings, found: &OutputFindings) -> Figure {
        let panel = |j: usize| {
            let along = self.along(findings, found, j);
            let series = along.series(along.shown.iter().map(|&i| 100.0 * found.chances[j][i]));
            along.plot(series).y_label("chance (%)").y_range(-5.0, 105.0)
        };
        Figure::grid(3, by_importance(found).into_iter().map(panel)).share_y()
    }

    pub(super) fn validation_plot(&self, found: &OutputFindings) -> Plot {
        let name = &self.outputs()[found.index].name;
        let pairs = &found.validation.pairs;
        let window = self.window(found.index);
        let shown = || pairs.iter().filter(|(measured, _)| window.holds(*measured));
        let points = Series::points("", shown().map(|pair| pair.0), shown().map(|pair| pair.1.mean));
        let Window { low, high } = window.widened(0.2);
        let plot = Plot::new()
            .x_label(format!("measured {name}"))
            .y_label(format!("predicted {name}"))
            .x_range(low, high)
            .y_range(low, high)
            .diagonal()
            .series(with_intervals(points, shown().map(|(_, belief)| belief)));
        match pairs.len() - shown().count() {
            0 => plot,
            hidden => plot.note(format!("Off the scale: {hidden} of {} results.", pairs.len())),
        }
    }
}

/// An axis along one parameter: a line of numbers or, for a short list, a row of categories.
struct Along<'a> {
    parameter: &'a Parameter,
    label: String,
    /// The places on its effect's curve that are drawn, and its value at each.
    shown: Vec<usize>,
    values: Vec<f64>,
    /// Its value at the predicted best, if it exists there.
    centre: Option<f64>,
    has_categories: bool,
}

impl Along<'_> {
    fn place(&self, value: f64) -> Option<f64> {
        match self.has_categories {
            true => self.values.iter().position(|&listed| listed == value).map(|place| place as f64),
            false => Window::of(self.values.iter().copied()).holds(value).then_some(value),
        }
    }

    fn series(&self, heights: impl Iterator<Item = f64>) -> Series {
        match self.has_categories {
            true => Series::points("", (0..).map(f64::from), heights).color(BLUE),
            false => Series::line("", self.values.iter().copied(), heights).color(BLUE),
        }
    }

    fn plot(&self, series: Series) -> Plot {
        let plot = Plot::new().x_label(&self.label).series(series);
        let marked = |plot: Plot| self.centre.into_iter().fold(plot, |plot, centre| plot.vline(centre, ""));
        match self.parameter.domain {
            _ if self.has_categories => {
                plot.x_categories(self.values.iter().map(|&value| bo_io::format_value(self.parameter, value)))
            }
            Domain::Range { log: true, .. } => marked(plot).log_x(),
            _ => marked(plot),
        }
    }
}

/// Draws an output's limits and its target, each as a `line`.
pub(super) fn with_marks(plot: Plot, output: &Output, line: impl Fn(Plot, f64, &str) -> Plot) -> Plot {
    let target = if let Some(Aim::Match(target)) = output.aim { Some(target) } else { None };
    let marks = [(output.at_least, "limit"), (output.at_most, "limit"), (target, "target")];
    marks
        .into_iter()
        .fold(plot, |plot, (at, label)| at.into_iter().fold(plot, |plot, at| line(plot, at, label)))
}

/// The parameters' indices, most important first.
fn by_importance(found: &OutputFindings) -> Vec<usize> {
    let mut ranked: Vec<usize> = (0..found.effects.len()).collect();
    ranked.sort_by(|&a, &b| found.effects[b].importance.total_cmp(&found.effects[a].importance));
    ranked
}

fn with_intervals<'a>(series: Series, beliefs: impl Iterator<Item = &'a Belief> + Clone) -> Series {
    series.interval(beliefs.clone().map(|belief| belief.low), beliefs.map(|belief| belief.high))
}
