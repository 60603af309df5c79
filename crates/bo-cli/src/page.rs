//! An analysis as a web page.

use crate::{Analysis, Effect, Estimate, Findings, Validation};
use bo_core::{Domain, Goal, Parameter};
use bo_report::{Figure, Page, Plot, Series};

impl Analysis {
    /// A page that needs no other file: convergence, effects, importances and a check of the model.
    pub fn html(&self) -> String {
        let name = &self.experiment.objective;
        let verb = if self.experiment.goal == Goal::Maximize { "Maximising" } else { "Minimising" };
        let page = Page::new(format!("{verb} {name}"))
            .verdict(self.verdict())
            .table(self.settings(), self.counts())
            .heading("Convergence")
            .figure(
                "convergence",
                self.convergence(),
                "Each result, in the order of the rows, and the best so far.",
            );
        let Some(findings) = &self.findings else { return page.html() };
        let giving_way = match self.experiment.space.constraints() {
            [] => "",
            _ => " Parameters that share a constraint with it give way as little as they must.",
        };
        page.heading("Importance")
            .figure(
                "importance",
                self.importances(findings),
                format!(
                    "How much the predicted {name} changes, over the ranges that the rows cover, when one \
                     parameter is set at random. Interactions count for each parameter in them.{giving_way}"
                ),
            )
            .heading("Effects")
            .figure(
                "effects",
                self.effects(findings),
                format!(
                    "The predicted {name}, with its 95% interval, as one parameter varies and the others stay \
                     at the predicted best (the vertical line).{giving_way}"
                ),
            )
            .heading("Leave-one-out check")
            .figure(
                "leave-one-out",
                validation(&findings.validation, name),
                "Each result against what the other results predict for it, with a 95% interval. \
                 A sound model keeps near the diagonal, and about 19 of 20 bars cross it.",
            )
            .html()
    }

    fn convergence(&self) -> Plot {
        let rows = self.history.trials.iter().zip(1..);
        let (rows, values): (Vec<f64>, Vec<f64>) =
            rows.filter_map(|(trial, row)| Some((f64::from(row), trial.outcome.value()?))).unzip();
        let better = if self.experiment.goal == Goal::Maximize { f64::max } else { f64::min };
        let best = values.iter().scan(values[0], |best, &value| {
            *best = better(*best, value);
            Some(*best)
        });
        let plot = Plot::new()
            .x_label("run")
            .y_label(&self.experiment.objective)
            .series(Series::steps("best so far", rows.iter().copied(), best))
            .series(Series::points("result", rows, values.iter().copied()).hollow().color(6));
        let (least, most) = values.iter().fold((f64::INFINITY, 0.0), |(a, b), &y| (y.min(a), y.max(b)));
        let spans_decades = self.experiment.goal == Goal::Minimize && least > 0.0 && most > 100.0 * least;
        if spans_decades { plot.log_y() } else { plot }
    }

    /// The parameters with their effects and predicted best values, most important first.
    fn ranked<'a>(&'a self, findings: &'a Findings) -> Vec<(&'a Parameter, &'a Effect, f64)> {
        let parameters = self.experiment.space.parameters().iter().enumerate();
        let mut ranked: Vec<_> =
            parameters.map(|(j, p)| (p, &findings.effects[j], findings.optimum[j])).collect();
        ranked.sort_by(|a, b| b.1.importance.total_cmp(&a.1.importance));
        ranked
    }

    fn importances(&self, findings: &Findings) -> Plot {
        let ranked = self.ranked(findings);
        Plot::new()
            .x_label("importance (%)")
            .y_categories(ranked.iter().map(|(parameter, ..)| &parameter.name))
            .series(Series::horizontal_bars(
                "",
                ranked.iter().map(|(_, effect, _)| 100.0 * effect.importance),
            ))
    }

    fn effects(&self, findings: &Findings) -> Figure {
        let panel = |(parameter, effect, best): (&Parameter, &Effect, f64)| {
            let plot = Plot::new().x_label(&parameter.name).y_label(&self.experiment.objective);
            let (xs, ys) = (effect.curve.iter().map(|c| c.0), effect.curve.iter().map(|c| c.1.value));
            let with_band = |series| with_intervals(series, effect.curve.iter().map(|c| c.1)).color(0);
            let plot = match &parameter.domain {
                Domain::Choice(labels) => {
                    return plot.x_categories(labels).series(with_band(Series::points("", xs, ys)));
                }
                Domain::Levels(_) if xs.len() <= 12 => {
                    let places = (0..).map(f64::from).take(xs.len());
                    return plot
                        .x_categories(xs.map(bo_io::format_number))
                        .series(with_band(Series::points("", places, ys)));
                }
                Domain::Range { log: true, .. } => plot.log_x(),
                _ => plot,
            };
            plot.series(with_band(Series::line("", xs, ys))).vline(best, "")
        };
        Figure::grid(3, self.ranked(findings).into_iter().map(panel)).share_y()
    }
}

fn validation(validation: &Validation, name: &str) -> Plot {
    let pairs = validation.pairs.iter();
    let points = Series::points("", pairs.clone().map(|pair| pair.0), pairs.clone().map(|pair| pair.1.value));
    Plot::new()
        .x_label(format!("measured {name}"))
        .y_label(format!("predicted {name}"))
        .diagonal()
        .series(with_intervals(points, pairs.map(|pair| pair.1)))
}

fn with_intervals(series: Series, estimates: impl Iterator<Item = Estimate> + Clone) -> Series {
    series.interval(estimates.clone().map(|estimate| estimate.low), estimates.map(|estimate| estimate.high))
}
