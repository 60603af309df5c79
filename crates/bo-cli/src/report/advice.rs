//! What to do, in sentences.

use super::words::{LISTED, chance, listed, percent, result, spelt};
use super::{Analysis, Findings, OutputFindings, Row, Validation};
use bo_optimizer::{Aim, Model};
use std::fmt;

impl fmt::Display for Analysis {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut parts = vec![self.advice()];
        parts.extend(self.settings().map(|table| table.to_string()));
        parts.push(format!("{}:\n{}", self.leading_title(), self.leading_rows()));
        parts.extend(self.importances().map(|table| format!("Importances:\n{table}")));
        parts.push(self.remarks().join("\n"));
        f.write_str(&parts.iter().map(|part| part.trim_end()).collect::<Vec<_>>().join("\n\n"))
    }
}

impl Analysis {
    /// The row to use, and the run to try.
    pub(super) fn advice(&self) -> String {
        let mut lines = vec![match (self.best(), self.leaders.len()) {
            (Some(best), _) => self.row_to_use(best),
            (None, 0) => self.nothing_to_use(),
            (None, 1) => format!(
                "Use line {}: no other acceptable row beats it on any objective.",
                self.leaders[0].line
            ),
            (None, count) => {
                let lines = listed(self.leaders.iter().map(|row| format!("line {}", row.line)));
                format!(
                    "Choose among the {count} rows of the front: {lines}. Each gives up something to gain another."
                )
            }
        }];
        if self.leaders.first().is_some_and(|row| !row.is_inside) {
            lines.push(
                "Like every acceptable row with a result, it lies outside the bounds or constraints.".into(),
            );
        }
        lines.extend(self.tempting_row());
        let Some(findings) = &self.findings else {
            let least = Self::MIN_RESULTS;
            lines.push(format!(
                "Predictions need at least {least} results that differ in their settings and their values."
            ));
            return lines.join("\n");
        };
        lines.extend(self.run_to_confirm(findings));
        lines.extend(self.trust(findings));
        lines.extend(findings.outputs.iter().flat_map(|found| self.suspicions(found)));
        lines.join("\n")
    }

    fn row_to_use(&self, row: &Row) -> String {
        let (index, _) = self.experiment.outputs.first_objective();
        let name = &self.outputs()[index].name;
        let named = self.name_of(row).map_or(String::new(), |(heading, text)| format!(" ({heading} {text})"));
        let line = format!("{}{named}", row.line);
        let measured = row.outcome.get(index).map(result).unwrap_or_default();
        let mut objective = match row.estimates.belief(index).filter(|_| self.is_noisy(index)) {
            Some(belief) => format!(
                "Use line {line}. It measured {measured}, and its true {name} is put at {} (95% interval).",
                spelt(belief)
            ),
            None => format!("Use line {line}. Its {name} is {measured}."),
        };
        if let Some(Aim::Match(target)) = self.outputs()[index].aim {
            objective += &format!(" That is the nearest to the target of {}.", result(target));
        }
        match row.estimates.chance_of_limits() {
            _ if !self.experiment.outputs.has_limits() => objective,
            Some(sure) if self.has_noisy_limit() => {
                format!("{objective} Its chance of truly meeting the limits is {}.", chance(sure.min(0.99)))
            }
            _ => format!("{objective} It was measured within the limits."),
        }
    }

    pub(super) fn has_noisy_limit(&self) -> bool {
        self.outputs().iter().enumerate().any(|(index, output)| output.has_limit() && self.is_noisy(index))
    }

    fn nothing_to_use(&self) -> String {
        let outputs = &self.experiment.outputs;
        let cause = if self.count(|outcome| outputs.objective_losses(outcome).is_some()) > 0 {
            format!(
                "no row is {} sure to meet the limits, given the noise and any strays",
                percent(Model::SURE)
            )
        } else if self.count(|outcome| outputs.is_acceptable(outcome)) > 0 {
            "no acceptable row has a result for every objective".into()
        } else {
            "no row meets every limit".into()
        };
        format!("There is no row to use yet: {cause}. The nearest is line {}.", self.nearest[0].line)
    }

    /// A row that measured better than the row to use, and that a replicate could clear.
    fn tempting_row(&self) -> Option<String> {
        self.best()?;
        let row = self.front.first()?;
        let sure = row.estimates.chance_of_limits().filter(|&sure| sure < Model::SURE)?;
        Some(format!(
            "Line {} measured better, but its chance of truly meeting the limits is only {}. Run it again to be surer.",
            row.line,
            chance(sure)
        ))
    }

    fn run_to_confirm(&self, findings: &Findings) -> Option<String> {
        let (index, _) = self.experiment.outputs.first_objective();
        let belief = findings.at_optimum.belief(index).filter(|_| findings.has_optimum)?;
        if self.best().is_some_and(|best| best.point == findings.optimum) {
            return Some(match self.experiment.outputs.has_limits() {
                true => format!(
                    "The model predicts no better settings that are {} sure to meet the limits.",
                    percent(Model::SURE)
                ),
                false => "The model predicts no better settings than those.".into(),
            });
        }
        let name = &self.outputs()[index].name;
        let details = self.experiment.details(&findings.optimum, None);
        let which = details.first().map_or(String::new(), |(heading, text)| format!(" ({heading} {text})"));
        let mut text =
            format!("Run the predicted best{which} to confirm it: its {name} is put at {}.", spelt(belief));
        if let Some(sure) = findings.at_optimum.chance_of_limits() {
            text += &format!(" Its chance of meeting the limits is {}.", chance(sure.min(0.99)));
        }
        if let Some(chance) = findings.chance_of_success {
            text += &format!(" Its chance of not failing is about {}.", percent(chance.min(0.99)));
        }
        Some(text)
    }

    /// A sentence for each degree of trust that some output's model earns.
    fn trust(&self, findings: &Findings) -> Vec<String> {
        let sentence = |trust: Trust| {
            let earning = findings.outputs.iter().filter(|found| self.trust_in(&found.validation) == trust);
            let names: Vec<String> = earning.map(|found| self.outputs()[found.index].name.clone()).collect();
            match names.len() {
                0 => None,
                count if count == self.outputs().len() => Some(capitalized(trust.verdict())),
                _ => Some(format!("For {}, {}", listed(names), trust.verdict())),
            }
        };
        [Trust::Poor, Trust::Few, Trust::Rough, Trust::Good].into_iter().filter_map(sentence).collect()
    }

    fn trust_in(&self, validation: &Validation) -> Trust {
        let count = validation.pairs.len();
        let is_covered = validation.covered() as f64 >= 0.8 * count as f64;
        match validation.explained() {
            ..Validation::POOR => Trust::Poor,
            // So few results can be matched by chance.
            _ if count < 2 * self.experiment.space.dim() + 4 => Trust::Few,
            Validation::GOOD.. if is_covered => Trust::Good,
            _ => Trust::Rough,
        }
    }

    fn suspicions(&self, found: &OutputFindings) -> Vec<String> {
        let name = &self.outputs()[found.index].name;
        let suspicion = |row: &Row| {
            let belief = row.estimates.belief(found.index);
            let expected = belief
                .map_or(String::new(), |belief| format!(", where the others point to {}", spelt(belief)));
            format!(
                "Check line {}: its {name} is {}{expected}. The model leaves it out; if it is right, run it again.",
                row.line,
                row.outcome.get(found.index).map(result).unwrap_or_default()
            )
        };
        let mut lines: Vec<String> = found.suspects.iter().take(LISTED).map(suspicion).collect();
        if found.suspects.len() > LISTED {
            let others = found.suspects[LISTED..].iter().map(|row| format!("line {}", row.line));
            lines.push(format!("The model also leaves out {}.", listed(others)));
        }
        lines
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Trust {
    Poor,
    Few,
    Rough,
    Good,
}

impl Trust {
    fn verdict(self) -> &'static str {
        match self {
            Self::Poor => "the model predicts poorly so far: do not rely on its predictions or importances.",
            Self::Few => "there are few results for so many parameters, so take the predictions as rough.",
            Self::Rough => "the model catches the trend, but take its predictions as rough.",
            Self::Good => "the model predicts the results so far well.",
        }
    }
}

/// For a sentence that starts with one of our own words.
pub(super) fn capitalized(sentence: &str) -> String {
    sentence[..1].to_uppercase() + &sentence[1..]
}
