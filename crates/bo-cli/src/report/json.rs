//! An analysis for programs.

use super::{Analysis, Findings, Row};
use crate::Belief;
use bo_core::{Domain, Outcome, Parameter};
use serde_json::{Map, Value, json};

impl Analysis {
    /// The findings as a JSON object. What needs a model is null or empty until there is one.
    pub fn json(&self) -> String {
        let name = &self.experiment.objective;
        let findings = self.findings.as_ref();
        let untried = self.untried();
        let untried = self.by_parameter(|j, p| untried[j].iter().map(|&value| setting(p, value)).collect());
        let models: Map<_, _> =
            findings.iter().map(|findings| (name.clone(), self.model(findings))).collect();
        let count = |outcome| self.count(outcome);
        let all = json!({
            "recommended": self.row(&self.best),
            "predicted_best": findings.map(|findings| json!({
                "settings": self.by_parameter(|j, p| setting(p, findings.optimum[j])),
                "outcomes": { name: belief(findings.at_optimum) },
                "chance_of_success": findings.chance_of_success,
            })),
            "front": self.front(),
            "best_rows": self.leaders.iter().map(|row| self.row(row)).collect::<Value>(),
            "untried": untried,
            "models": models,
            "rows": {
                "results": self.history.results().count(),
                "failed": count(Outcome::Failed),
                "under_way": count(Outcome::Pending),
            },
        });
        format!("{all:#}")
    }

    fn row(&self, row: &Row) -> Value {
        let mut outcome = row.belief.map_or(json!({ "mean": row.value, "low": null, "high": null }), belief);
        outcome["measured"] = row.value.into();
        json!({
            "line": row.line,
            "settings": self.by_parameter(|j, p| setting(p, row.point[j])),
            "outcomes": { &self.experiment.objective: outcome },
            "is_inside": row.is_inside,
        })
    }

    fn model(&self, findings: &Findings) -> Value {
        let Findings { validation, effects, .. } = findings;
        let range = |j: usize, p: &Parameter| match p.domain {
            Domain::Choice(_) => Value::Null,
            _ => json!(effects[j].range),
        };
        json!({
            "r2": validation.explained(),
            "coverage": validation.covered() as f64 / validation.pairs.len() as f64,
            "noise": findings.noise,
            "importance": self.by_parameter(|j, _| effects[j].importance.into()),
            "importance_ranges": self.by_parameter(range),
            "suspect_lines": findings.suspects.iter().map(|row| row.line).collect::<Value>(),
        })
    }

    /// The lines of the feasible, trusted rows whose result no other such row beats.
    fn front(&self) -> Vec<usize> {
        let trials = &self.history.trials;
        let is_acceptable =
            |&i: &usize| self.experiment.space.admits(&trials[i].point) && !self.is_suspect(self.lines[i]);
        let mut ranked =
            self.experiment.outputs().ranked(&self.history).into_iter().filter(is_acceptable).peekable();
        let best = ranked.peek().map(|&i| &trials[i].outcome);
        ranked.take_while(|&i| Some(&trials[i].outcome) == best).map(|i| self.lines[i]).collect()
    }

    fn by_parameter(&self, value: impl Fn(usize, &Parameter) -> Value) -> Value {
        self.experiment.space.parameters().iter().enumerate().map(|(j, p)| (&p.name, value(j, p))).collect()
    }
}

fn belief(belief: Belief) -> Value {
    json!({ "mean": belief.mean, "low": belief.low, "high": belief.high })
}

/// A label as text, a whole number on a grid as an integer, and any other as a float.
fn setting(parameter: &Parameter, value: f64) -> Value {
    let is_whole = |x: &f64| x.fract() == 0.0 && x.abs() < 1e15;
    match &parameter.domain {
        Domain::Choice(labels) => labels[value as usize].as_str().into(),
        &Domain::Range { low, step: Some(step), .. } if [low, step, value].iter().all(is_whole) => {
            json!(value as i64)
        }
        Domain::Levels(levels) if levels.iter().chain([&value]).all(is_whole) => json!(value as i64),
        _ => value.into(),
    }
}
