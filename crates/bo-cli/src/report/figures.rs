//! The figures of a report.

use super::{Analysis, Findings, Validation};
use crate::Belief;
use bo_core::{Domain, Goal, Outcome};
use bo_report::{Figure, Plot, Series};

// The palette's numbers.
const BLUE: usize = 0;
const VERMILION: usize = 1;
const PURPLE: usize = 3;
const ORANGE: usize = 4;
const GREY: usize = 6;

/// The part of an axis of results that is drawn, so that one outlier does not flatten the others.
#[derive(Clone, Copy)]
struct Window {
    low: f64,
    high: f64,
}

impl Window {
    fn of(values: impl IntoIterator<Item = f64>) -> Self {
        let all = Self { low: f64::MAX, high: f64::MIN };
        values
            .into_iter()
            .fold(all, |window, value| Self { low: window.low.min(value), high: window.high.max(value) })
    }

    fn holds(self, value: f64) -> bool {
        (self.low..=self.high).contains(&value)
    }

    fn clamp(self, value: f64) -> f64 {
        value.clamp(self.low, self.high)
    }

    /// Wider at each end by this share of its width.
    fn widened(self, share: f64) -> Self {
        let width = if self.low < self.high { self.high - self.low } else { self.low.abs().max(1.0) };
        let margin = share * width.min(f64::MAX);
        Self { low: (self.low - margin).max(f64::MIN), high: (self.high + margin).min(f64::MAX) }
    }

    fn worst(self, goal: Goal) -> f64 {
        if goal == Goal::Maximize { self.low } else { self.high }
    }
}

impl Analysis {
    /// Whether the results begin in a rising or falling order that is too long to be chance.
    pub(super) fn is_sorted_by_result(&self) -> bool {
        let mut values: Vec<f64> = self.history.results().map(|(_, value)| value).collect();
        values.dedup();
        values.truncate(8);
        values.len() >= 4 && (values.is_sorted() || values.iter().rev().is_sorted())
    }

    /// The lines and results of the rows that are no suspects.
    fn trusted(&self) -> Vec<(f64, f64)> {
        let rows = self.lines.iter().zip(&self.history.trials).filter(|(line, _)| !self.is_suspect(**line));
        rows.filter_map(|(&line, trial)| Some((line as f64, trial.outcome.value()?))).collect()
    }

    /// It holds the trusted results, except bad ones that lie far beyond nine tenths of them.
    fn window(&self) -> Window {
        const FAR: f64 = 3.0;
        let goal = self.experiment.goal;
        let mut values: Vec<f64> = self.trusted().into_iter().map(|(_, value)| value).collect();
        values.sort_by(|a, b| goal.loss(*a).total_cmp(&goal.loss(*b)));
        let bulk = Window::of(values[..(9 * values.len() / 10).max(1)].iter().copied());
        let is_near = |value: &f64| bulk.low == bulk.high || bulk.widened(FAR).holds(*value);
        Window::of(values.into_iter().filter(is_near))
    }

    pub(super) fn results_plot(&self) -> Plot {
        let goal = self.experiment.goal;
        let trusted = self.trusted();
        let whole = Window::of(trusted.iter().map(|(_, value)| *value));
        let spans_decades = goal == Goal::Minimize && whole.low > 0.0 && whole.high > 100.0 * whole.low;
        // What has no place on the scale is drawn just beyond it.
        let (window, edges) = match spans_decades {
            true => (whole, Window { low: whole.low / 2.0, high: whole.high * 2.0 }),
            false => (self.window(), self.window().widened(0.08)),
        };
        let mut plot = Plot::new().x_label("line").y_label(&self.experiment.objective);
        if !self.is_sorted_by_result() {
            let better = if goal == Goal::Maximize { f64::max } else { f64::min };
            let best = trusted.iter().scan(trusted[0].1, |best, &(_, value)| {
                *best = better(*best, value);
                Some(edges.clamp(*best))
            });
            plot =
                plot.series(Series::steps("best so far", trusted.iter().map(|row| row.0), best).color(BLUE));
        }
        let (shown, beyond): (Vec<_>, Vec<_>) =
            trusted.into_iter().partition(|(_, value)| window.holds(*value));
        let suspects = self.findings.iter().flat_map(|findings| &findings.suspects);
        let failed =
            self.lines.iter().zip(&self.history.trials).filter(|(_, trial)| trial.outcome == Outcome::Failed);
        let kinds = [
            ("result", GREY, shown),
            ("off the scale", PURPLE, beyond),
            ("left out", ORANGE, suspects.map(|row| (row.line as f64, row.value)).collect()),
            ("failed", VERMILION, failed.map(|(&line, _)| (line as f64, edges.worst(goal))).collect()),
        ];
        for (name, color, rows) in kinds.into_iter().filter(|(.., rows)| !rows.is_empty()) {
            let series =
                Series::points(name, rows.iter().map(|row| row.0), rows.iter().map(|row| edges.clamp(row.1)));
            plot = plot.series(if color == GREY { series.hollow() } else { series }.color(color));
        }
        if spans_decades { plot.log_y() } else { plot }
    }

    pub(super) fn importances_plot(&self, findings: &Findings) -> Plot {
        let parameters = self.experiment.space.parameters();
        let ranked = by_importance(findings);
        let label =
            |&j: &usize| format!("{} ({})", parameters[j].name, self.range(j, findings.effects[j].range));
        let importances = ranked.iter().map(|&j| 100.0 * findings.effects[j].importance);
        Plot::new()
            .x_label("importance (%)")
            .y_categories(ranked.iter().map(label))
            .series(Series::horizontal_bars("", importances))
    }

    pub(super) fn effects_figure(&self, findings: &Findings) -> Figure {
        let Window { low, high } = self.window();
        let limits = Window::of([low, high, findings.at_optimum.mean]).widened(0.25);
        let curves = findings.effects.iter().flat_map(|effect| &effect.curve);
        let drawn =
            Window::of(curves.flat_map(|(_, belief)| [belief.low, belief.high].map(|end| limits.clamp(end))));
        let panel = |j: usize| {
            let window = drawn.widened(0.1);
            let failures = drawn.widened(0.05).worst(self.experiment.goal);
            self.effect_plot(findings, j, failures).y_range(window.low, window.high)
        };
        Figure::grid(3, by_importance(findings).into_iter().map(panel)).share_y()
    }

    /// Runs that failed are marked at the height `failures`.
    fn effect_plot(&self, findings: &Findings, j: usize, failures: f64) -> Plot {
        let parameter = &self.experiment.space.parameters()[j];
        let curve = &findings.effects[j].curve;
        let values = || curve.iter().map(|(value, _)| *value);
        let means = curve.iter().map(|(_, belief)| belief.mean);
        let with_band = |series| with_intervals(series, curve.iter().map(|(_, belief)| belief)).color(BLUE);
        let failed = self.history.trials.iter().filter(|trial| trial.outcome == Outcome::Failed);
        let mut failed: Vec<f64> = failed.map(|trial| trial.point[j]).collect();
        failed.sort_by(f64::total_cmp);
        failed.dedup();

        let plot = Plot::new().x_label(&parameter.name).y_label(&self.experiment.objective);
        let is_listed = !matches!(parameter.domain, Domain::Range { .. });
        let plot = if parameter.is_categorical() || (is_listed && curve.len() <= 12) {
            let place = |value: &f64| values().position(|listed| listed == *value).map(|place| place as f64);
            failed = failed.iter().filter_map(place).collect();
            plot.x_categories(values().map(|value| bo_io::format_value(parameter, value)))
                .series(with_band(Series::points("", (0..).map(f64::from).take(curve.len()), means)))
        } else {
            failed.retain(|&value| Window::of(values()).holds(value));
            let plot =
                plot.series(with_band(Series::line("", values(), means))).vline(findings.optimum[j], "");
            if matches!(parameter.domain, Domain::Range { log: true, .. }) { plot.log_x() } else { plot }
        };
        match failed.len() {
            0 => plot,
            count => plot.series(Series::points("failed", failed, vec![failures; count]).color(VERMILION)),
        }
    }

    pub(super) fn validation_plot(&self, validation: &Validation) -> Plot {
        let name = &self.experiment.objective;
        let window = self.window();
        let shown = || validation.pairs.iter().filter(|(measured, _)| window.holds(*measured));
        let points = Series::points("", shown().map(|pair| pair.0), shown().map(|pair| pair.1.mean));
        let Window { low, high } = window.widened(0.2);
        let plot = Plot::new()
            .x_label(format!("measured {name}"))
            .y_label(format!("predicted {name}"))
            .x_range(low, high)
            .y_range(low, high)
            .diagonal()
            .series(with_intervals(points, shown().map(|(_, belief)| belief)));
        match validation.pairs.len() - shown().count() {
            0 => plot,
            hidden => plot.note(format!("Off the scale: {hidden} of {} results.", validation.pairs.len())),
        }
    }
}

/// The parameters' indices, most important first.
fn by_importance(findings: &Findings) -> Vec<usize> {
    let mut ranked: Vec<usize> = (0..findings.effects.len()).collect();
    ranked.sort_by(|&a, &b| findings.effects[b].importance.total_cmp(&findings.effects[a].importance));
    ranked
}

fn with_intervals<'a>(series: Series, beliefs: impl Iterator<Item = &'a Belief> + Clone) -> Series {
    series.interval(beliefs.clone().map(|belief| belief.low), beliefs.map(|belief| belief.high))
}
