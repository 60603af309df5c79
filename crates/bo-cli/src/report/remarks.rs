//! What else a reader should know: the rows, the noise, and the checks of the model.

use super::words::listed;
use super::{Analysis, Findings, OutputFindings};
use bo_core::{Domain, Outcome, Parameter, PointSet};
use bo_io::format_value;
use bo_optimizer::Model;
use bo_report::number;

impl Analysis {
    pub(super) fn remarks(&self) -> Vec<String> {
        let [results, failed, pending] = self.counts();
        let mut lines = vec![format!("Rows: {results} with a result, {failed} failed, {pending} under way.")];
        lines.extend(self.failed_limits());
        lines.extend(self.passed_over());
        let parameters = self.experiment.space.parameters();
        for (parameter, values) in
            parameters.iter().zip(self.untried()).filter(|(_, values)| !values.is_empty())
        {
            let values = listed(values.into_iter().map(|value| format_value(parameter, value)));
            lines.push(format!("Not yet tried for {}: {values}.", parameter.name));
        }
        lines.extend(self.always_failing());
        let Some(findings) = &self.findings else { return lines };
        for (index, output) in self.outputs().iter().enumerate() {
            match findings.outputs.iter().find(|found| found.index == index).map(|found| self.checks(found)) {
                Some(checks) if self.outputs().len() == 1 => lines.extend(checks),
                Some(checks) => lines.push(format!("{}: {}", output.name, checks.join(" "))),
                None => lines
                    .push(format!("{}: Its results are too few to analyse, or all the same.", output.name)),
            }
        }
        lines.extend(self.limiting_bounds(findings));
        lines
    }

    /// The best row of all, if it is none to use only for a value that is unavailable or not the fixed one.
    fn passed_over(&self) -> Option<String> {
        let space = &self.experiment.space;
        let place = self
            .experiment
            .outputs
            .best(&self.history)
            .filter(|_| self.best().is_some_and(|row| row.is_inside))?;
        let point = &self.history.trials[place].point;
        (!space.admits(point) && space.relaxed().admits(point)).then(|| {
            format!(
                "Line {} measured better, but with a value that is unavailable or not the fixed one.",
                self.lines[place]
            )
        })
    }

    fn failed_limits(&self) -> Option<String> {
        let outputs = &self.experiment.outputs;
        let acceptable = self.count(|outcome| outputs.is_acceptable(outcome));
        let failures = self.outputs().iter().enumerate().filter_map(|(index, output)| {
            let count =
                self.history.results_of(index).filter(|&(_, value)| output.excess(value) > 0.0).count();
            (count > 0).then(|| format!("{count} on {}", output.name))
        });
        let failures = match listed(failures) {
            none if none.is_empty() => none,
            some => format!(" Rows that fail a limit: {some}."),
        };
        outputs.has_limits().then(|| format!("Rows measured within every limit: {acceptable}.{failures}"))
    }

    /// A sentence for each value of a choice that has failed twice or more, and never given a result.
    fn always_failing(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for (j, parameter) in self.experiment.space.parameters().iter().enumerate() {
            let Domain::Choice(labels) = &parameter.domain else { continue };
            let mut failures = vec![0; labels.len()];
            let failed = self.history.trials.iter().filter(|trial| trial.outcome == Outcome::Failed);
            self.values_among(failed, j).for_each(|label| failures[label as usize] += 1);
            self.values_among(self.history.measured(), j).for_each(|label| failures[label as usize] = 0);
            for (label, count) in labels.iter().zip(failures).filter(|(_, count)| *count > 1) {
                lines.push(format!("All {count} runs with {} = {label} failed.", parameter.name));
            }
        }
        lines
    }

    fn checks(&self, found: &OutputFindings) -> Vec<String> {
        let validation = &found.validation;
        let mut lines = vec![self.noise(found)];
        lines.push(format!(
            "Left out in turn, results are predicted with R² = {:.2}, and {} of {} are in their 95% interval.",
            validation.explained().max(-99.0),
            validation.covered(),
            validation.pairs.len()
        ));
        let used = validation.pairs.len().max(Model::MAX_RESULTS) + found.suspects.len();
        if self.history.results_of(found.index).count() > used {
            lines.push(
                "The model uses that many of the rows, chosen without looking at their results.".into(),
            );
        }
        lines
    }

    fn noise(&self, found: &OutputFindings) -> String {
        if found.is_exact {
            return "The results fit without noise.".into();
        }
        let mut seen = PointSet::default();
        let is_measured = self.history.results_of(found.index).any(|(point, _)| !seen.insert(point));
        let doubt = if is_measured { "" } else { " No row has been repeated, so that is a rough guess." };
        format!("The noise in one result is about {} (standard deviation).{doubt}", number(found.noise))
    }

    fn limiting_bounds(&self, findings: &Findings) -> Option<String> {
        let parameters = self.experiment.space.parameters();
        let (index, aim) = self.experiment.outputs.first_objective();
        let found = findings.outputs.iter().find(|found| found.index == index)?;
        let is_limiting = |&j: &usize| {
            found.effects[j].importance >= 0.05
                && !self.experiment.space.is_pinned(j)
                && is_at_bound(&parameters[j], findings.optimum[j])
        };
        let names = listed((0..parameters.len()).filter(is_limiting).map(|j| parameters[j].name.clone()));
        let may_gain = findings.has_optimum && aim.goal().is_some() && !names.is_empty();
        may_gain.then(|| format!("The predicted best is at a bound of {names}: a wider range may do better."))
    }
}

/// A bound of zero is nearly always nature's, and cannot be widened.
fn is_at_bound(parameter: &Parameter, value: f64) -> bool {
    match parameter.domain {
        Domain::Range { low, high, .. } => low < high && value != 0.0 && (value == low || value == high),
        _ => false,
    }
}
