//! The TOML form of an experiment.

mod outputs;

use crate::error::{listed, quoted};
use crate::names::{Names, folded, trim};
use crate::number::format_number;
use crate::{Error, Experiment, MAX_CONSTRAINTS, MAX_PARAMETERS, Result};
use bo_core::{Constraint, Domain, Parameter, Space};
use outputs::{LimitEntry, Objectives};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::ops::Range;
use toml::{Spanned, Value};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(default)]
    objective: Objectives,
    #[serde(default)]
    limit: Vec<LimitEntry>,
    #[serde(default)]
    parameter: Vec<Spanned<ParameterEntry>>,
    #[serde(default)]
    constraint: Vec<Spanned<ConstraintEntry>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[parameter]] section")]
struct ParameterEntry {
    name: Spanned<String>,
    column: Option<Spanned<String>>,
    r#type: Spanned<String>,
    low: Option<f64>,
    high: Option<f64>,
    step: Option<f64>,
    log: Option<bool>,
    values: Option<Vec<Value>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[constraint]] section")]
struct ConstraintEntry {
    terms: BTreeMap<String, f64>,
    equals: Option<f64>,
    at_least: Option<f64>,
    at_most: Option<f64>,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Real,
    Integer,
    Choice,
}

pub(crate) fn parse(text: &str) -> Result<Experiment> {
    let source = Source(text);
    let file: File = toml::from_str(text).map_err(|error| source.syntax_error(&error))?;
    let parameter_names: Vec<_> =
        file.parameter.iter().map(|entry| trim(entry.get_ref().name.get_ref())).collect();
    let stated = source.stated(&file.objective, &file.limit, &parameter_names)?;
    match file.parameter.len() {
        0 => return Err(Error::file("it has no [[parameter]] section")),
        1..=MAX_PARAMETERS => {}
        count => {
            return Err(Error::file(format!("it has {count} parameters; the limit is {MAX_PARAMETERS}")));
        }
    }
    if file.constraint.len() > MAX_CONSTRAINTS {
        return Err(Error::file(format!("it has more constraints than the limit of {MAX_CONSTRAINTS}")));
    }
    let mut entries: Vec<_> = stated.iter().map(|stated| (stated.name, stated.column)).collect();
    entries
        .extend(file.parameter.iter().map(|entry| (&entry.get_ref().name, entry.get_ref().column.as_ref())));
    let names = source.distinct("name", entries.iter().map(|&(name, _)| name))?;
    let headings = source.distinct("column", entries.iter().map(|&(name, column)| column.unwrap_or(name)))?;
    let headings = names.iter().zip(headings).map(|(&name, heading)| (name.into(), heading.into())).collect();
    let parameters = file.parameter.iter().map(|entry| source.parameter(entry)).collect::<Result<_>>()?;
    let constraints = file.constraint.iter().map(|entry| source.constraint(entry, &parameter_names));
    let constraints = constraints.collect::<Result<_>>()?;
    let space = Space::new(parameters).and_then(|space| space.constrained(constraints));
    let space = space.map_err(|error| match error {
        bo_core::Error::Constraint { index, .. } => {
            source.error(file.constraint[index].span(), error.to_string())
        }
        _ => Error::file(error.to_string()),
    })?;
    let outputs = source.outputs(&stated)?;
    let goal = outputs.first_objective().1.goal().unwrap_or_default();
    Ok(Experiment { outputs, goal, space, headings })
}

/// The file's text, to find the lines of faults.
struct Source<'a>(&'a str);

impl Source<'_> {
    fn line(&self, span: &Range<usize>) -> usize {
        1 + self.0.bytes().take(span.start).filter(|&byte| byte == b'\n').count()
    }

    fn error(&self, span: Range<usize>, reason: String) -> Error {
        Error::line(self.line(&span), reason)
    }

    fn syntax_error(&self, error: &toml::de::Error) -> Error {
        let reason = match error.message().replace("expected f64", "expected a number without quotes") {
            reason if reason.contains("map, expected a sequence") => {
                "this section needs [[double brackets]]".into()
            }
            reason => reason,
        };
        let Some(span) = error.span() else { return Error::file(reason) };
        let line = self.0.lines().nth(self.line(&span) - 1).unwrap_or_default();
        self.error(span, format!("{reason}, in {}", quoted(line.trim())))
    }

    /// The texts without surrounding spaces, if none is empty and no two are the same.
    fn distinct<'a>(
        &self,
        key: &str,
        texts: impl Iterator<Item = &'a Spanned<String>>,
    ) -> Result<Vec<&'a str>> {
        let mut seen = Vec::new();
        for text in texts {
            let trimmed = trim(text.get_ref());
            let fault = if trimmed.is_empty() {
                "is empty".into()
            } else if seen.contains(&trimmed) {
                format!("{} is used twice", quoted(trimmed))
            } else {
                seen.push(trimmed);
                continue;
            };
            return Err(self.error(text.span(), format!("the {key} {fault}")));
        }
        Ok(seen)
    }

    fn keyword<T: Copy>(&self, key: &str, word: &Spanned<String>, valid: &[(&str, T)]) -> Result<T> {
        let typed = folded(word.get_ref()).replace("ise", "ize");
        valid.iter().find(|(name, _)| *name == typed).map(|&(_, value)| value).ok_or_else(|| {
            let valid = listed(valid.iter().map(|(name, _)| name));
            self.error(word.span(), format!("the {key} {} is not one of {valid}", quoted(word.get_ref())))
        })
    }

    fn parameter(&self, entry: &Spanned<ParameterEntry>) -> Result<Parameter> {
        let fields = entry.get_ref();
        let kinds = [("real", Kind::Real), ("integer", Kind::Integer), ("choice", Kind::Choice)];
        let domain = match self.keyword("type", &fields.r#type, &kinds)? {
            Kind::Choice => fields.choice(),
            kind => fields.range(kind),
        };
        let name = trim(fields.name.get_ref());
        let domain = domain
            .map_err(|reason| self.error(entry.span(), format!("parameter {}: {reason}", quoted(name))))?;
        let parameter = Parameter::new(name, domain);
        Space::new(vec![parameter.clone()]).map_err(|error| self.error(entry.span(), error.to_string()))?;
        Ok(parameter)
    }

    fn constraint(&self, entry: &Spanned<ConstraintEntry>, names: &[&str]) -> Result<Constraint> {
        let &ConstraintEntry { ref terms, equals, at_least, at_most } = entry.get_ref();
        if equals.is_some() == at_least.or(at_most).is_some() {
            let reason = "a constraint takes either `equals`, or one or both of `at_least` and `at_most`";
            return Err(self.error(entry.span(), reason.into()));
        }
        let index = Names::new(names);
        let term =
            |(name, &factor): (&String, _)| (index.find(name).map_or(&**name, |i| names[i]).into(), factor);
        Ok(Constraint {
            terms: terms.iter().map(term).collect(),
            at_least: equals.or(at_least),
            at_most: equals.or(at_most),
        })
    }
}

impl ParameterEntry {
    fn range(&self, kind: Kind) -> Result<Domain, String> {
        if self.values.is_some() {
            return Err("`values` goes with type = \"choice\"".into());
        }
        let (low, high) = (self.low.ok_or("`low` is missing")?, self.high.ok_or("`high` is missing")?);
        let mut step = self.step;
        if kind == Kind::Integer {
            let numbers = [("low", low), ("high", high), ("step", *step.get_or_insert(1.0))];
            if let Some((key, value)) = numbers.iter().find(|(_, value)| value.fract() != 0.0) {
                return Err(format!("an integer's `{key}` must be whole, not {value}"));
            }
        }
        Ok(Domain::Range { low, high, log: self.log.unwrap_or(false), step })
    }

    fn choice(&self) -> Result<Domain, String> {
        if self.low.or(self.high).or(self.step).is_some() || self.log.is_some() {
            return Err("a choice takes `values`, and no `low`, `high`, `step` or `log`".into());
        }
        let values = self.values.as_ref().ok_or("`values` is missing")?;
        let number = |value: &Value| match *value {
            Value::Integer(n) if n.unsigned_abs() < 1 << 53 => Some(n as f64),
            _ => value.as_float(),
        };
        if let Some(numbers) = values.iter().map(number).collect() {
            return Ok(Domain::Levels(numbers));
        }
        let label = |value: &Value| match value {
            Value::String(text) if trim(text).is_empty() => {
                Err("a value is empty, like a cell that was forgotten: name it, say \"none\"".into())
            }
            Value::String(text) => Ok(trim(text).into()),
            Value::Float(number) => Ok(format_number(*number)),
            Value::Integer(number) => Ok(number.to_string()),
            Value::Boolean(flag) => Ok(flag.to_string()),
            other => Err(format!("values are strings, numbers or booleans, not a TOML {}", other.type_str())),
        };
        values.iter().map(label).collect::<Result<_, _>>().map(Domain::Choice)
    }
}
