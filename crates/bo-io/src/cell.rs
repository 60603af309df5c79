//! One cell's text and the value that it stands for.

use crate::error::listed;
use crate::names::Names;
use crate::number::{Reading, format_decimal, means_failure};
use crate::sheet::{Cell, Content, Value, encoding_hint};
use bo_core::{Domain, Outcome, Parameter, Space, last_digit};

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

/// Each value of a point as text, or `None` for a parameter that does not exist there.
pub fn format_point(space: &Space, point: &[f64]) -> Vec<Option<String>> {
    let settings = space.parameters().iter().zip(point).zip(space.active(point));
    settings
        .map(|((parameter, &value), is_active)| is_active.then(|| format_value(parameter, value)))
        .collect()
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
    pub fn reading(&self, cell: &Cell) -> Result<Reading, String> {
        let text = &*cell.text;
        let Domain::Choice(labels) = &self.parameter.domain else {
            return cell.reading().ok_or_else(|| cell.fault_or("is not a number"));
        };
        match self.label(cell) {
            Some(index) => Ok(Reading::Plain(index as f64)),
            None => Err(cell.fault_or(format!("is not one of {}{}", listed(labels), encoding_hint(text)))),
        }
    }

    /// The index of the label that a cell holds, if it does.
    pub fn label(&self, cell: &Cell) -> Option<usize> {
        let Domain::Choice(labels) = &self.parameter.domain else { return None };
        // A spreadsheet respells labels that look like numbers.
        let as_number = || {
            let number: f64 = cell.text.replace(',', ".").parse().ok()?;
            let mut equal = (0..labels.len()).filter(|&i| labels[i].parse() == Ok(number));
            equal.next().filter(|_| equal.next().is_none())
        };
        self.labels.find(&cell.text).or_else(as_number)
    }

    /// Whether its cell may be empty.
    pub fn is_conditional(&self) -> bool {
        self.parameter.is_conditional()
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

    /// The listed number that a spreadsheet has rounded to `value`, or else `value`: what the run really had.
    pub fn meant(&self, value: f64) -> f64 {
        /// Two significant digits are at most this far off. A coarser number is taken at its word.
        const MOST_ERROR: f64 = 0.05;
        let Domain::Levels(levels) = &self.parameter.domain else { return value };
        if levels.contains(&value) {
            return value;
        }
        // Spreadsheets keep 15 digits, and formulas leave errors in the last of them.
        let slack = (0.5 * last_digit(value)).min(MOST_ERROR * value.abs()) + 1e-14 * value.abs();
        let mut near = levels.iter().filter(|&level| (level - value).abs() <= slack);
        match (near.next(), near.next()) {
            (Some(&level), None) => level,
            _ => value,
        }
    }
}

/// A result cell's number, which is NaN for a failure, or `None` while it is under way.
pub(crate) fn result_reading(cell: &Cell) -> Result<Option<Reading>, String> {
    match cell.reading() {
        None if cell.is_empty() => Ok(None),
        None if cell.content == Content::Text && means_failure(&cell.text) => {
            Ok(Some(Reading::Plain(f64::NAN)))
        }
        None => Err(cell
            .fault_or("is not a result: write a plain number, `failed`, or nothing while it is under way")),
        reading => Ok(reading),
    }
}

/// What goes into each of a row's cells of settings.
pub(crate) fn setting_values(space: &Space, point: &[f64]) -> impl Iterator<Item = Value> {
    format_point(space, point).into_iter().zip(space.parameters()).map(|(text, parameter)| match text {
        None => Value::Empty,
        Some(text) if parameter.is_categorical() => Value::Text(text),
        Some(text) => Value::Number(text),
    })
}

/// What goes into each of a row's result cells.
pub(crate) fn outcome_values(outcome: &Outcome) -> impl Iterator<Item = Value> {
    (0..).map(move |i| match outcome {
        Outcome::Pending => Value::Empty,
        _ => {
            outcome.get(i).map_or(Value::Text("failed".into()), |value| Value::Number(format_decimal(value)))
        }
    })
}
