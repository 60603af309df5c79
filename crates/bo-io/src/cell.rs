//! One cell's text and the value that it stands for.

use crate::error::listed;
use crate::header::encoding_hint;
use crate::names::Names;
use crate::number::{Notation, Reading, format_decimal, format_number, means_failure};
use bo_core::{Domain, Outcome, Parameter};

/// A value as text: a choice's label, a stepped number at its step's precision, any other number in full.
pub fn format_value(parameter: &Parameter, value: f64) -> String {
    let decimals = |x: f64| x.to_string().split_once('.').map_or(0, |(_, digits)| digits.len());
    match &parameter.domain {
        Domain::Choice(labels) if (value as usize) < labels.len() => labels[value as usize].clone(),
        &Domain::Range { low, step: Some(step), .. } => {
            let text = format!("{:.*}", decimals(low).max(decimals(step)), value + 0.0);
            let digits = text.bytes().filter(u8::is_ascii_digit).count();
            let is_exact = digits <= f64::DIGITS as usize && text.parse() == Ok(value);
            if is_exact { text } else { format_decimal(value) }
        }
        _ => format_decimal(value),
    }
}

/// Reads the cells of one parameter's column.
pub(crate) struct Column<'a> {
    parameter: &'a Parameter,
    labels: Names,
}

impl<'a> Column<'a> {
    pub fn new(parameter: &'a Parameter) -> Self {
        let labels = match &parameter.domain {
            Domain::Choice(labels) => Names::new(labels),
            _ => Names::default(),
        };
        Self { parameter, labels }
    }

    /// A label is settled at once. A number may have to wait for the file's notation.
    pub fn reading(&self, text: &str) -> Result<Reading, String> {
        let Domain::Choice(labels) = &self.parameter.domain else {
            return Reading::of(text).ok_or_else(|| "is not a number".into());
        };
        // A spreadsheet respells labels that look like numbers.
        let as_number = || {
            let number: f64 = text.replace(',', ".").parse().ok()?;
            let mut equal = (0..labels.len()).filter(|&i| labels[i].parse() == Ok(number));
            equal.next().filter(|_| equal.next().is_none())
        };
        match self.labels.find(text).or_else(as_number) {
            Some(index) => Ok(Reading::Plain(index as f64)),
            None => Err(format!("is not one of {}{}", listed(labels), encoding_hint(text))),
        }
    }

    pub fn is_numeric(&self) -> bool {
        !self.parameter.is_categorical()
    }

    pub fn in_range(&self, value: f64) -> bool {
        match &self.parameter.domain {
            &Domain::Range { low, high, .. } => (low..=high).contains(&value),
            Domain::Levels(levels) => levels.contains(&value),
            Domain::Choice(_) => false,
        }
    }

    pub fn value(&self, reading: Reading, notation: Notation) -> Result<f64, String> {
        let value = notation.value(reading)?;
        let Domain::Levels(levels) = &self.parameter.domain else { return Ok(value) };
        // Spreadsheets keep 15 digits, and formulas leave errors in the last of them.
        let is_near = |level: &&f64| (*level - value).abs() <= 1e-14 * level.abs();
        let level = levels.iter().find(|&&level| level == value).or_else(|| levels.iter().find(is_near));
        level
            .copied()
            .ok_or_else(|| format!("is not one of {}", listed(levels.iter().map(|&x| format_number(x)))))
    }
}

/// A result cell's number, which is NaN for a failure, or `None` while it is under way.
pub(crate) fn result_reading(text: &str) -> Result<Option<Reading>, String> {
    match Reading::of(text) {
        None if text.is_empty() => Ok(None),
        None if means_failure(text) => Ok(Some(Reading::Plain(f64::NAN))),
        None => {
            Err("is not a result: write a plain number, `failed`, or nothing while it is under way".into())
        }
        reading => Ok(reading),
    }
}

pub(crate) fn format_outcome(outcome: &Outcome) -> String {
    match outcome.value() {
        Some(value) => format_decimal(value),
        None if *outcome == Outcome::Pending => String::new(),
        None => "failed".into(),
    }
}
