//! An analysis in words.

use crate::{Analysis, Estimate, Findings};
use bo_core::{Domain, Outcome, Parameter};
use bo_io::{format_number, format_value};
use bo_report::{Table, interval, number};
use std::fmt;

impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&interval(self.value, self.low, self.high))
    }
}

impl fmt::Display for Analysis {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}\n\n{}\n\n{}", self.counts(), self.settings().to_string().trim_end(), self.verdict())
    }
}

impl Analysis {
    pub(crate) fn counts(&self) -> String {
        let count = |outcome| self.history.trials.iter().filter(|trial| trial.outcome == outcome).count();
        let (results, failed, pending) =
            (self.history.results().count(), count(Outcome::Failed), count(Outcome::Pending));
        format!("Rows: {results} with a result, {failed} failed, {pending} under way.")
    }

    /// The best row beside the predicted best.
    pub(crate) fn settings(&self) -> Table {
        let parameters = self.experiment.space.parameters();
        let heading = format!("best row (line {})", self.best.line);
        let measured =
            |j: usize| vec![parameters[j].name.clone(), format_value(&parameters[j], self.best.point[j])];
        let result = vec![self.experiment.objective.clone(), format_number(self.best.value)];
        let Some(findings) = &self.findings else {
            return Table::new(["", &heading]).rows((0..parameters.len()).map(measured)).row(result);
        };
        let row = |j: usize| {
            let importance = percent(findings.effects[j].importance);
            [measured(j), vec![format_value(&parameters[j], findings.optimum[j]), importance]].concat()
        };
        Table::new(["", &heading, "predicted best", "importance"])
            .rows((0..parameters.len()).map(row))
            .row([result, vec![findings.at_optimum.to_string(), String::new()]].concat())
    }

    pub(crate) fn verdict(&self) -> String {
        let mut lines = match &self.findings {
            Some(findings) => self.conclusions(findings),
            None => vec![format!(
                "Predictions need at least {} results that are not all the same.",
                Self::MIN_RESULTS
            )],
        };
        if !self.best.is_inside {
            lines.insert(0, "The best row lies outside the bounds or constraints of the space file.".into());
        }
        lines.join("\n")
    }

    fn conclusions(&self, findings: &Findings) -> Vec<String> {
        let Findings { validation, at_best_row, at_optimum, .. } = findings;
        let (explained, covered, count) =
            (validation.explained(), validation.covered(), validation.pairs.len());
        // So few results can be matched by chance, since the model's settings are fitted to all of them.
        let is_thin = count < 2 * self.experiment.space.dim() + 4;
        let trust = match explained {
            _ if is_thin => "There are few results for so many parameters, so take the predictions as rough.",
            0.8.. if covered as f64 >= 0.8 * count as f64 => "The model predicts well.",
            0.4.. => "The model catches the trend, but take its intervals as rough.",
            _ => "The model predicts poorly so far: do not rely on its predictions or importances.",
        };
        let (name, gain, noise) =
            (&self.experiment.objective, number(findings.expected_gain), number(findings.noise));
        let mut lines = vec![
            format!("The predicted best {name} is {at_optimum} (95% interval)."),
            format!(
                "Without noise, the best row's {name} is put at {at_best_row}; the noise in one result is about {noise}."
            ),
            format!(
                "One more run is expected to gain {}.",
                if findings.expected_gain > 1e-6 * findings.noise { &gain } else { "about 0" }
            ),
            format!(
                "Left out in turn, results are predicted with R² = {explained:.2}, and {covered} of {count} are in their 95% interval."
            ),
            trust.into(),
        ];
        // A bound of zero is nearly always nature's, and cannot be widened.
        let at_bound = |(parameter, &value): (&Parameter, &f64)| match parameter.domain {
            Domain::Range { low, high, .. }
                if low < high && value != 0.0 && (value == low || value == high) =>
            {
                Some(parameter.name.clone())
            }
            _ => None,
        };
        let settings =
            self.experiment.space.parameters().iter().zip(&findings.optimum).zip(&findings.effects);
        let limiting: Vec<_> =
            settings.filter(|(_, e)| e.importance >= 0.05).filter_map(|(s, _)| at_bound(s)).collect();
        if !limiting.is_empty() {
            lines.push(format!(
                "The predicted best is at a bound of {}: a wider range may do better.",
                limiting.join(", ")
            ));
        }
        lines
    }
}

fn percent(share: f64) -> String {
    format!("{:.0}%", 100.0 * share)
}
