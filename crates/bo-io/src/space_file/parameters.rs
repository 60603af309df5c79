//! The `[[parameter]]` sections.

use super::Source;
use super::restrictions::{Clauses, Wording};
use crate::descriptors::described;
use crate::error::quoted;
use crate::names::trim;
use crate::number::format_number;
use crate::{Error, Result};
use bo_core::{Domain, Parameter, Space};
use serde::Deserialize;
use std::path::Path;
use toml::{Spanned, Value};

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[parameter]] section")]
pub(super) struct ParameterEntry {
    pub name: Spanned<String>,
    pub column: Option<Spanned<String>>,
    r#type: Spanned<String>,
    low: Option<f64>,
    high: Option<f64>,
    step: Option<f64>,
    log: Option<bool>,
    values: Option<Vec<Value>>,
    descriptors: Option<Spanned<String>>,
    unavailable: Option<Spanned<Value>>,
    when: Option<Spanned<Clauses>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Real,
    Integer,
    Choice,
}

impl Source<'_> {
    pub(super) fn space(&self, entries: &[Spanned<ParameterEntry>], folder: &Path) -> Result<Space> {
        let plain: Vec<_> =
            entries.iter().map(|entry| self.parameter(entry, folder)).collect::<Result<_>>()?;
        let wording = Wording::new(&plain);
        let mut parameters = Vec::new();
        for (index, entry) in entries.iter().map(Spanned::get_ref).enumerate() {
            let mut parameter = plain[index].clone();
            if let Some(values) = &entry.unavailable {
                let texts = wording
                    .values(index, values.get_ref())
                    .map_err(|reason| self.error(values.span(), reason))?;
                parameter = parameter.unavailable(texts);
            }
            if let Some(when) = &entry.when {
                parameter = self.clauses(when, &wording)?.into_iter().fold(parameter, Parameter::when);
            }
            parameters.push(parameter);
        }
        Space::new(parameters).map_err(|error| match &error {
            bo_core::Error::Parameter { name, .. } => {
                let index = plain.iter().position(|parameter| parameter.name == *name).unwrap_or(0);
                self.error(entries[index].span(), error.to_string())
            }
            _ => Error::file(error.to_string()),
        })
    }

    /// A parameter, without what it says of values.
    fn parameter(&self, entry: &Spanned<ParameterEntry>, folder: &Path) -> Result<Parameter> {
        let fields = entry.get_ref();
        let name = trim(fields.name.get_ref());
        let fault =
            |reason: String| self.error(entry.span(), format!("parameter {}: {reason}", quoted(name)));
        let kinds = [("real", Kind::Real), ("integer", Kind::Integer), ("choice", Kind::Choice)];
        match (self.keyword("type", &fields.r#type, &kinds)?, &fields.descriptors) {
            (Kind::Choice, None) => Ok(Parameter::new(name, fields.choice().map_err(fault)?)),
            (kind, None) => Ok(Parameter::new(name, fields.range(kind).map_err(fault)?)),
            (Kind::Choice, Some(file)) => {
                let labels = fields.labels().map_err(fault)?;
                described(name, labels, &folder.join(file.get_ref()))
                    .map_err(|error| self.if_unreadable(file, error))
            }
            _ => Err(fault("`descriptors` goes with type = \"choice\"".into())),
        }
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
        let labels = self.labels()?.ok_or("`values` is missing")?;
        let numbers: Option<_> = self.values.iter().flatten().map(number).collect();
        Ok(numbers.map_or(Domain::Choice(labels), Domain::Levels))
    }

    fn labels(&self) -> Result<Option<Vec<String>>, String> {
        if self.low.or(self.high).or(self.step).is_some() || self.log.is_some() {
            return Err("a choice takes `values`, and no `low`, `high`, `step` or `log`".into());
        }
        self.values.as_ref().map(|values| values.iter().map(label).collect()).transpose()
    }
}

pub(super) fn number(value: &Value) -> Option<f64> {
    match *value {
        Value::Integer(n) if n.unsigned_abs() < 1 << 53 => Some(n as f64),
        _ => value.as_float(),
    }
}

pub(super) fn label(value: &Value) -> Result<String, String> {
    match value {
        Value::String(text) if trim(text).is_empty() => {
            Err("a value is empty, like a cell that was forgotten: name it, say \"none\"".into())
        }
        Value::String(text) => Ok(trim(text).into()),
        Value::Float(number) => Ok(format_number(*number)),
        Value::Integer(number) => Ok(number.to_string()),
        Value::Boolean(flag) => Ok(flag.to_string()),
        other => Err(format!("values are strings, numbers or booleans, not a TOML {}", other.type_str())),
    }
}
