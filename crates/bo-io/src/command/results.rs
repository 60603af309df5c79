//! The results on the last line that a command prints.

use crate::error::{listed, quoted};
use crate::names::{Names, trim};
use crate::number::means_failure;
use anstream::adapter::strip_str;
use bo_core::{Outcome, Outputs};
use serde_json::{Map, Value};

/// The outcome on the last line that is not blank, or what was printed instead.
///
/// The line is `name=value` for each output, or a JSON object. For one output it may be the number alone.
pub(super) fn outcome(stdout: &str, outputs: &Outputs) -> Result<Outcome, String> {
    let mut lines = stdout.rsplit(['\n', '\r']).map(|line| trim(&strip_str(line).to_string()).to_owned());
    let line = lines.find(|line| !line.is_empty()).ok_or("printed nothing")?;
    let names: Vec<&str> = outputs.as_slice().iter().map(|output| &*output.name).collect();
    let refusal = |cause: String| format!("printed {} as its last line, which {cause}", quoted(&line));
    let outcome = match number(&line) {
        Some(value) if names.len() == 1 || value.is_nan() => Outcome::from(value),
        _ if line.starts_with('{') => {
            by_name(&json_pairs(&line).map_err(refusal)?, &names).map_err(refusal)?
        }
        _ if line.contains('=') => by_name(&pairs(&line, &names), &names).map_err(refusal)?,
        _ if names.len() == 1 => return Err(refusal("should be a number alone".into())),
        _ => {
            let example: Vec<String> = names.iter().map(|name| format!("{name}=1.5")).collect();
            return Err(refusal(format!("should name each result, as in {}", quoted(&example.join(" ")))));
        }
    };
    if outcome.is_measured() { Ok(outcome) } else { Err(format!("printed {}", quoted(&line))) }
}

/// It is NaN for a word that means failure.
fn number(text: &str) -> Option<f64> {
    // Fortran writes D before the exponent of a double.
    let value = text.replace(['D', 'd'], "e").parse().ok();
    value
        .filter(|value: &f64| value.is_finite())
        .or_else(|| (value.is_some() || means_failure(text)).then_some(f64::NAN))
}

/// A missing name is more likely a slip than a measurement that was left out, so each must be there.
fn by_name(pairs: &[(String, String)], names: &[&str]) -> Result<Outcome, String> {
    let index = Names::new(names);
    let is_exact = |place: usize| pairs.iter().any(|(name, _)| index.find_exact(name) == Some(place));
    let mut values = vec![None; names.len()];
    for (name, text) in pairs {
        let place = index.find_exact(name).or_else(|| index.find(name).filter(|&place| !is_exact(place)));
        let Some(place) = place else { continue };
        let value = number(text)
            .ok_or_else(|| format!("gives {} for {}, and no number", quoted(text), quoted(name)))?;
        if values[place].replace(value).is_some() {
            return Err(format!("gives {} twice", quoted(name)));
        }
    }
    match listed(names.iter().zip(&values).filter(|(_, value)| value.is_none()).map(|(name, _)| name)) {
        missing if missing.is_empty() => Ok(Outcome::measured(values)),
        missing => Err(format!("lacks {missing}")),
    }
}

/// The names and values of a line such as `mass = 3.2, peak stress = 180`.
fn pairs(line: &str, names: &[&str]) -> Vec<(String, String)> {
    let is_gap = |c: char| c.is_whitespace() || c == ',' || c == ';';
    let index = Names::new(names);
    let pieces: Vec<&str> = line.split('=').map(trim).collect();
    let pair = |(i, sides): (usize, &[&str])| {
        // Before a name stands the value of the pair before it.
        let words = if i == 0 { sides[0] } else { split_value(sides[0]).1 };
        let starts = [0].into_iter().chain(words.match_indices(is_gap).map(|(at, gap)| at + gap.len()));
        // The longest name that fits, since a name may have several words.
        let name = starts.map(|start| trim(&words[start..])).find(|name| index.find(name).is_some())?;
        Some((name.into(), split_value(sides[1]).0.into()))
    };
    pieces.windows(2).enumerate().filter_map(pair).collect()
}

/// The value that `text` starts with, and the rest. A comma before a digit is part of it, so that 3,2 is never 3.
fn split_value(text: &str) -> (&str, &str) {
    let ends = |&(at, c): &(usize, char)| {
        c.is_whitespace()
            || c == ';'
            || (c == ',' && !text[at + 1..].starts_with(|next: char| next.is_ascii_digit()))
    };
    text.split_at(text.char_indices().find(ends).map_or(text.len(), |(at, _)| at))
}

fn json_pairs(line: &str) -> Result<Vec<(String, String)>, String> {
    // Python writes these for numbers that JSON lacks.
    let mut standard = line.to_owned();
    for word in ["NaN", "-Infinity", "Infinity"] {
        standard = standard.replace(&format!(": {word}"), ": null").replace(&format!(":{word}"), ":null");
    }
    let object: Map<String, Value> =
        serde_json::from_str(&standard).map_err(|error| format!("is no JSON object: {error}"))?;
    let text = |value: Value| match value {
        Value::Null => "nan".into(),
        Value::String(text) => text,
        other => other.to_string(),
    };
    Ok(object.into_iter().map(|(name, value)| (name, text(value))).collect())
}
