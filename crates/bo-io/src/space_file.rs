//! The TOML form of an experiment.

mod outputs;
mod parameters;
mod restrictions;

use crate::candidates::Candidates;
use crate::error::{listed, quoted};
use crate::names::{folded, trim};
use crate::{Error, Experiment, MAX_CONSTRAINTS, MAX_FORBIDDEN, MAX_PARAMETERS, Result};
use outputs::{LimitEntry, Objectives};
use parameters::ParameterEntry;
use restrictions::{Clauses, ConstraintEntry};
use serde::Deserialize;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;
use toml::Spanned;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    candidates: Option<Spanned<String>>,
    #[serde(default)]
    objective: Objectives,
    #[serde(default)]
    limit: Vec<LimitEntry>,
    #[serde(default)]
    parameter: Vec<Spanned<ParameterEntry>>,
    #[serde(default)]
    constraint: Vec<Spanned<ConstraintEntry>>,
    #[serde(default)]
    forbid: Vec<Spanned<Clauses>>,
}

/// The files that it names are sought from `folder`.
pub(crate) fn parse(text: &str, folder: &Path) -> Result<Experiment> {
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
    if file.forbid.len() > MAX_FORBIDDEN {
        return Err(Error::file(format!(
            "it has more [[forbid]] sections than the limit of {MAX_FORBIDDEN}"
        )));
    }
    let mut entries: Vec<_> = stated.iter().map(|stated| (stated.name, stated.column)).collect();
    entries
        .extend(file.parameter.iter().map(|entry| (&entry.get_ref().name, entry.get_ref().column.as_ref())));
    let names = source.distinct("name", entries.iter().map(|&(name, _)| name))?;
    let headings = source.distinct("column", entries.iter().map(|&(name, column)| column.unwrap_or(name)))?;
    let outputs = source.outputs(&stated)?;
    let mut space = source.space(&file.parameter, folder)?;

    let mut candidates = None;
    if let Some(name) = &file.candidates {
        let (of_outputs, of_parameters) = headings.split_at(stated.len());
        let ours = [of_parameters, of_outputs, &names[..stated.len()]].concat();
        let list = Candidates::read(&folder.join(name.get_ref()), &space, &ours);
        let list = list.map_err(|error| source.if_unreadable(name, error))?;
        space = space.among(&list.points).map_err(|error| source.error(name.span(), error.to_string()))?;
        candidates = Some(Arc::new(list));
    }
    Ok(Experiment {
        space: source.restricted(space, &file.constraint, &file.forbid)?,
        goal: outputs.first_objective().1.goal().unwrap_or_default(),
        headings: names.iter().zip(headings).map(|(&name, heading)| (name.into(), heading.into())).collect(),
        outputs,
        candidates,
    })
}

const CANDIDATES_FIRST: &str = "`candidates` belongs at the top of the file, above every section";

/// The file's text, to find the lines of faults.
struct Source<'a>(&'a str);

impl Source<'_> {
    fn line(&self, span: &Range<usize>) -> usize {
        1 + self.0.bytes().take(span.start).filter(|&byte| byte == b'\n').count()
    }

    fn error(&self, span: Range<usize>, reason: String) -> Error {
        Error::line(self.line(&span), reason)
    }

    /// A file that cannot be read is a fault of the line that names it.
    fn if_unreadable(&self, name: &Spanned<String>, error: Error) -> Error {
        match error {
            Error::Read { .. } => self.error(name.span(), error.to_string()),
            error => error,
        }
    }

    fn syntax_error(&self, error: &toml::de::Error) -> Error {
        let reason = match error.message().replace("expected f64", "expected a number without quotes") {
            reason if reason.contains("map, expected a sequence") => {
                "this section needs [[double brackets]]".into()
            }
            reason if reason.starts_with("unknown field `candidates`") => CANDIDATES_FIRST.into(),
            reason if reason.starts_with("unknown field `name`, expected one of `terms`") => {
                "a [[constraint]] is on parameters: write [[limit]] for something that you measure".into()
            }
            reason => reason,
        };
        let Some(span) = error.span() else { return Error::file(reason) };
        let line = self.0.lines().nth(self.line(&span) - 1).unwrap_or_default();
        let is_second_section = reason.starts_with("duplicate key") && line.trim().starts_with('[');
        let hint = if is_second_section { ": to have several, give each [[double brackets]]" } else { "" };
        self.error(span, format!("{reason}, in {}{hint}", quoted(line.trim())))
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
}
