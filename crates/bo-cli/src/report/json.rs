//! An analysis for programs.

use super::{Analysis, Estimates, OutputFindings, Row};
use bo_core::{Domain, Parameter};
use serde_json::{Map, Value, json};

impl Analysis {
    /// The findings as a JSON object. What needs a model is null or empty until there is one.
    pub fn json(&self) -> String {
        let untried = self.untried();
        let untried = self.by_parameter(|j, p| untried[j].iter().map(|&value| setting(p, value)).collect());
        let model = |found: &OutputFindings| (self.outputs()[found.index].name.clone(), self.model(found));
        let rows = |rows: &[Row]| rows.iter().map(|row| self.row(row)).collect::<Value>();
        let [results, failed, pending] = self.counts();
        let all = json!({
            "recommended": self.best().map(|row| self.row(row)),
            "predicted_best": self.findings.as_ref().filter(|findings| findings.has_optimum).map(|findings| json!({
                "settings": self.settings_at(&findings.optimum),
                "candidate": self.details_at(&findings.optimum, None),
                "outcomes": self.by_output(|i| estimate(&findings.at_optimum, i)),
                "chance_of_limits": findings.at_optimum.chance_of_limits(),
                "chance_of_success": findings.chance_of_success,
            })),
            "front": self.front.iter().map(|row| row.line).collect::<Value>(),
            "best_rows": rows(&self.leaders),
            "nearest_rows": rows(&self.nearest),
            "untried": untried,
            "models": self.output_findings().map(model).collect::<Map<_, _>>(),
            "rows": { "results": results, "failed": failed, "under_way": pending },
        });
        format!("{all:#}")
    }

    fn row(&self, row: &Row) -> Value {
        let outcome = |i: usize| {
            let measured = row.outcome.get(i);
            let mut outcome = estimate(&row.estimates, i);
            if outcome["mean"].is_null() {
                outcome["mean"] = measured.into();
            }
            outcome["measured"] = measured.into();
            outcome
        };
        json!({
            "line": row.line,
            "settings": self.settings_at(&row.point),
            "candidate": self.details_at(&row.point, row.name.as_deref()),
            "outcomes": self.by_output(outcome),
            "chance_of_limits": row.estimates.chance_of_limits(),
            "is_inside": row.is_inside,
        })
    }

    /// A parameter that does not exist is null.
    fn settings_at(&self, point: &[f64]) -> Value {
        let is_active = self.experiment.space.active(point);
        self.by_parameter(|j, p| if is_active[j] { setting(p, point[j]) } else { Value::Null })
    }

    fn details_at(&self, point: &[f64], name: Option<&str>) -> Value {
        let details = self.experiment.details(point, name);
        if details.is_empty() { Value::Null } else { details.into_iter().collect() }
    }

    fn model(&self, found: &OutputFindings) -> Value {
        let OutputFindings { validation, effects, .. } = found;
        let range = |j: usize, p: &Parameter| match p.domain {
            Domain::Choice(_) => Value::Null,
            _ => json!(effects[j].range),
        };
        json!({
            "r2": validation.explained(),
            "coverage": validation.covered() as f64 / validation.pairs.len() as f64,
            "noise": found.noise,
            "importance": self.by_parameter(|j, _| effects[j].importance.into()),
            "importance_ranges": self.by_parameter(range),
            "suspect_lines": found.suspects.iter().map(|row| row.line).collect::<Value>(),
        })
    }

    fn by_output(&self, value: impl Fn(usize) -> Value) -> Value {
        self.outputs().iter().enumerate().map(|(i, output)| (&output.name, value(i))).collect()
    }

    fn by_parameter(&self, value: impl Fn(usize, &Parameter) -> Value) -> Value {
        self.experiment.space.parameters().iter().enumerate().map(|(j, p)| (&p.name, value(j, p))).collect()
    }
}

fn estimate(estimates: &Estimates, index: usize) -> Value {
    let belief = estimates.belief(index);
    let mut value = json!({
        "mean": belief.map(|belief| belief.mean),
        "low": belief.map(|belief| belief.low),
        "high": belief.map(|belief| belief.high),
    });
    if let Some(chance) = estimates.chance(index) {
        value["chance"] = chance.into();
    }
    value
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
