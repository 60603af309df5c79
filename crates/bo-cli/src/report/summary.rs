//! An analysis in words and tables.

use super::{Analysis, Findings, Row, Validation, rounding};
use crate::Belief;
use bo_core::{Domain, Outcome, Parameter, PointSet};
use bo_io::{format_number, format_value};
use bo_optimizer::Model;
use bo_report::{Table, interval, number};
use std::fmt;

/// The most items in one sentence.
const LISTED: usize = 12;

impl fmt::Display for Analysis {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let parts = [
            self.advice(),
            self.settings().to_string(),
            format!("The best rows:\n{}", self.leading_rows()),
            self.remarks().join("\n"),
        ];
        f.write_str(&parts.each_ref().map(|part| part.trim_end()).join("\n\n"))
    }
}

impl Analysis {
    pub(super) fn count(&self, outcome: Outcome) -> usize {
        self.history.trials.iter().filter(|trial| trial.outcome == outcome).count()
    }

    fn is_exact(&self) -> bool {
        self.findings.as_ref().is_some_and(|findings| findings.is_exact)
    }

    /// The row to use, and the run to try.
    pub(super) fn advice(&self) -> String {
        let Row { line, value, belief, is_inside, .. } = &self.best;
        let name = &self.experiment.objective;
        let measured = result(*value);
        let mut lines = vec![match belief.filter(|_| !self.is_exact()) {
            Some(belief) => format!(
                "Use line {line}. It measured {measured}, and its true {name} is put at {} (95% interval).",
                spelt(belief)
            ),
            None => format!("Use line {line}. Its {name} is {measured}."),
        }];
        if !is_inside {
            lines.push("Like every row with a result, it lies outside the bounds or constraints.".into());
        }
        match &self.findings {
            None => lines.push(format!(
                "Predictions need at least {} results that differ in their settings and their values.",
                Self::MIN_RESULTS
            )),
            Some(findings) => {
                lines.push(self.run_to_confirm(findings));
                lines.push(self.trust(&findings.validation).into());
                lines.extend(findings.suspects.iter().take(LISTED).map(|row| suspicion(row, name)));
                if findings.suspects.len() > LISTED {
                    let others = findings.suspects[LISTED..].iter().map(|row| format!("line {}", row.line));
                    lines.push(format!("The model also leaves out {}.", listed(others)));
                }
            }
        }
        lines.join("\n")
    }

    fn run_to_confirm(&self, findings: &Findings) -> String {
        if findings.optimum == self.best.point {
            return "The model predicts no better settings than those.".into();
        }
        let name = &self.experiment.objective;
        let risk = findings.chance_of_success.map_or(String::new(), |chance| {
            format!(" Its chance of not failing is about {}.", percent(chance.min(0.99)))
        });
        format!(
            "Run the predicted best to confirm it: its {name} is put at {}.{risk}",
            spelt(findings.at_optimum)
        )
    }

    fn trust(&self, validation: &Validation) -> &'static str {
        let count = validation.pairs.len();
        let is_covered = validation.covered() as f64 >= 0.8 * count as f64;
        match validation.explained() {
            ..Validation::POOR => {
                "The model predicts poorly so far: do not rely on its predictions or importances."
            }
            // So few results can be matched by chance.
            _ if count < 2 * self.experiment.space.dim() + 4 => {
                "There are few results for so many parameters, so take the predictions as rough."
            }
            Validation::GOOD.. if is_covered => "The model predicts the results so far well.",
            _ => "The model catches the trend, but take its predictions as rough.",
        }
    }

    /// The row to use beside the predicted best.
    pub(super) fn settings(&self) -> Table {
        let parameters = self.experiment.space.parameters();
        let name = &self.experiment.objective;
        let heading = format!("line {}", self.best.line);
        let tried = |j: usize| vec![parameters[j].name.clone(), setting(&parameters[j], self.best.point[j])];
        let Some(findings) = &self.findings else {
            let rows = (0..parameters.len()).map(tried);
            return Table::new(["", &heading]).rows(rows).row([name, &result(self.best.value)]);
        };
        let row = |j: usize| {
            let parameter = &parameters[j];
            let effect = &findings.effects[j];
            let mut cells = tried(j);
            cells.push(match findings.optimum == self.best.point {
                true => cells[1].clone(),
                false => format_value(parameter, findings.optimum[j]),
            });
            cells.extend([percent(effect.importance), self.range(j, effect.range)]);
            cells
        };
        let at_row = self.best.belief.filter(|_| !findings.is_exact).map_or(result(self.best.value), spelt);
        let at_optimum =
            if findings.optimum == self.best.point { at_row.clone() } else { spelt(findings.at_optimum) };
        Table::new(["", &heading, "predicted best", "importance", "over"])
            .rows((0..parameters.len()).map(row))
            .row([name, &at_row, &at_optimum])
    }

    /// The values of parameter `j` that its importance covers.
    pub(super) fn range(&self, j: usize, (low, high): (f64, f64)) -> String {
        let parameter = &self.experiment.space.parameters()[j];
        match &parameter.domain {
            _ if low == high => format!("{} only", setting(parameter, low)),
            Domain::Choice(labels) => {
                let is_tried = |&i: &usize| self.history.results().any(|(point, _)| point[j] == i as f64);
                format!("{} of {} values", (0..labels.len()).filter(is_tried).count(), labels.len())
            }
            _ => [low, high]
                .map(|end| format_value(parameter, rounding::setting(parameter, end, 0)))
                .join(" to "),
        }
    }

    /// The best rows, with their settings if those fit on a line.
    pub(super) fn leading_rows(&self) -> Table {
        let parameters = self.experiment.space.parameters();
        let shown = if parameters.len() <= LISTED { parameters } else { &[] };
        let name = &self.experiment.objective;
        let mut header = vec![String::new(), format!("measured {name}")];
        header.extend(self.best.belief.filter(|_| !self.is_exact()).map(|_| format!("true {name}")));
        header.extend(shown.iter().map(|parameter| parameter.name.clone()));
        Table::new(header).rows(self.leaders.iter().map(|row| {
            let mut cells = vec![format!("line {}", row.line), result(row.value)];
            cells.extend(row.belief.filter(|_| !self.is_exact()).map(spelt));
            cells.extend(shown.iter().zip(&row.point).map(|(parameter, &value)| setting(parameter, value)));
            cells
        }))
    }

    /// A sentence for each value of a choice that has failed twice or more, and never given a result.
    fn always_failing(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for (j, parameter) in self.experiment.space.parameters().iter().enumerate() {
            let Domain::Choice(labels) = &parameter.domain else { continue };
            let mut failures = vec![0; labels.len()];
            let failed = self.history.trials.iter().filter(|trial| trial.outcome == Outcome::Failed);
            failed.for_each(|trial| failures[trial.point[j] as usize] += 1);
            self.history.results().for_each(|(point, _)| failures[point[j] as usize] = 0);
            for (label, count) in labels.iter().zip(failures).filter(|(_, count)| *count > 1) {
                lines.push(format!("All {count} runs with {} = {label} failed.", parameter.name));
            }
        }
        lines
    }

    fn noise(&self, findings: &Findings) -> String {
        if findings.is_exact {
            return "The results fit without noise.".into();
        }
        let mut seen = PointSet::default();
        let is_measured = self.history.results().any(|(point, _)| !seen.insert(point));
        let doubt = if is_measured { "" } else { " No row has been repeated, so that is a rough guess." };
        format!("The noise in one result is about {} (standard deviation).{doubt}", number(findings.noise))
    }

    pub(super) fn remarks(&self) -> Vec<String> {
        let mut lines = vec![format!(
            "Rows: {} with a result, {} failed, {} under way.",
            self.history.results().count(),
            self.count(Outcome::Failed),
            self.count(Outcome::Pending)
        )];
        let parameters = self.experiment.space.parameters();
        for (parameter, values) in
            parameters.iter().zip(self.untried()).filter(|(_, values)| !values.is_empty())
        {
            let values = listed(values.into_iter().map(|value| format_value(parameter, value)));
            lines.push(format!("Not yet tried for {}: {values}.", parameter.name));
        }
        lines.extend(self.always_failing());
        let Some(findings) = &self.findings else { return lines };
        lines.push(self.noise(findings));
        let validation = &findings.validation;
        lines.push(format!(
            "Left out in turn, results are predicted with R² = {:.2}, and {} of {} are in their 95% interval.",
            validation.explained().max(-99.0),
            validation.covered(),
            validation.pairs.len()
        ));
        if self.history.results().count()
            > validation.pairs.len().max(Model::MAX_RESULTS) + findings.suspects.len()
        {
            lines.push(
                "The model uses that many of the rows, chosen without looking at their results.".into(),
            );
        }
        let is_limiting = |&j: &usize| {
            findings.effects[j].importance >= 0.05 && is_at_bound(&parameters[j], findings.optimum[j])
        };
        let limiting: Vec<_> =
            (0..parameters.len()).filter(is_limiting).map(|j| parameters[j].name.clone()).collect();
        if !limiting.is_empty() {
            lines.push(format!(
                "The predicted best is at a bound of {}: a wider range may do better.",
                listed(limiting)
            ));
        }
        lines
    }
}

fn suspicion(row: &Row, name: &str) -> String {
    let expected =
        row.belief.map_or(String::new(), |belief| format!(", where the others point to {}", spelt(belief)));
    format!(
        "Check line {}: its {name} is {}{expected}. The model leaves it out; if it is right, run it again.",
        row.line,
        result(row.value)
    )
}

/// A bound of zero is nearly always nature's, and cannot be widened.
fn is_at_bound(parameter: &Parameter, value: f64) -> bool {
    match parameter.domain {
        Domain::Range { low, high, .. } => low < high && value != 0.0 && (value == low || value == high),
        _ => false,
    }
}

/// A tried setting, to about a thousandth of its range. Its line has every digit.
fn setting(parameter: &Parameter, value: f64) -> String {
    format_value(parameter, rounding::setting(parameter, value, 1))
}

/// A measured result, to seven digits.
fn result(value: f64) -> String {
    format_number(format!("{value:.6e}").parse().unwrap_or(value))
}

fn spelt(belief: Belief) -> String {
    if belief.low < belief.high {
        interval(belief.mean, belief.low, belief.high)
    } else {
        result(belief.mean)
    }
}

fn percent(share: f64) -> String {
    format!("{:.0}%", 100.0 * share)
}

fn listed(items: impl IntoIterator<Item = String>) -> String {
    let items: Vec<String> = items.into_iter().collect();
    match items.len().checked_sub(LISTED) {
        None | Some(0) => items.join(", "),
        Some(more) => format!("{} and {more} more", items[..LISTED].join(", ")),
    }
}
