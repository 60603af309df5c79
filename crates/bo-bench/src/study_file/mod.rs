//! Studies as TOML files.

mod command;
mod inputs;
mod problem;
mod table;

pub(crate) use problem::built_in;
pub(crate) use table::{Column, lookup};

use crate::{Error, Result, new_study};
use bo_study::stage::Stage;
use bo_study::{Arm, Study};
use problem::{Entry, Loaded, NameOrEntry};
use serde::Deserialize;
use std::ops::Range;
use std::path::Path;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct StudyFile {
    seeds: Spanned<u64>,
    budget: Spanned<usize>,
    #[serde(default)]
    seed: u64,
    stop_at_gap: Option<Spanned<f64>>,
    #[serde(default)]
    problems: Vec<Spanned<NameOrEntry>>,
    #[serde(default)]
    problem: Vec<Spanned<Entry>>,
    #[serde(default)]
    arm: Vec<Spanned<ArmEntry>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an [[arm]] table")]
struct ArmEntry {
    name: String,
    #[serde(default)]
    stages: Vec<Stage>,
}

/// Reads and checks a study file, and the tables and space files that it names.
pub fn read(path: &Path) -> Result<Study> {
    let text = bo_io::read_text(path)?;
    let full = std::path::absolute(path).map_err(Error::io(path))?;
    parse(&text, full.parent().unwrap_or(&full))
        .map_err(|error| Error::Invalid(format!("{}: {error}", path.display())))
}

/// Where the first `nan` or `inf` is. A stage's settings pass through JSON, which would take it for one left out.
fn non_finite(value: &Spanned<DeValue>) -> Option<Range<usize>> {
    match value.get_ref() {
        DeValue::Float(number) => (!number.as_str().parse().is_ok_and(f64::is_finite)).then(|| value.span()),
        DeValue::Array(values) => values.iter().find_map(non_finite),
        DeValue::Table(table) => table.values().find_map(non_finite),
        _ => None,
    }
}

/// Reads and checks the text of a study file. Its paths are relative to `folder`.
pub fn parse(text: &str, folder: &Path) -> Result<Study> {
    let at = |span: Range<usize>, reason: &str| located(text, span.start, reason);
    let invalid = |error: toml::de::Error| at(error.span().unwrap_or(0..0), error.message());
    let document = DeTable::parse(text).map_err(|error| syntax_error(text, &error))?;
    if let Some(span) = document.get_ref().values().find_map(non_finite) {
        return Err(at(span, "a number must be finite"));
    }
    let file = StudyFile::deserialize(toml::de::Deserializer::from(document)).map_err(invalid)?;
    let budget = *file.budget.get_ref();
    for (key, span, number) in
        [("seeds", file.seeds.span(), *file.seeds.get_ref()), ("budget", file.budget.span(), budget as u64)]
    {
        if number == 0 {
            return Err(at(span, &format!("`{key}` must be at least 1")));
        }
    }

    let listed = file.problems.into_iter().map(|entry| (entry.span(), entry.into_inner().0));
    let entries = listed.chain(file.problem.into_iter().map(|entry| (entry.span(), entry.into_inner())));
    let load =
        |(span, entry): (_, Entry)| entry.load(folder, budget).map_err(|error| at(span, &error.to_string()));
    let problems: Vec<Loaded> = entries.map(load).collect::<Result<_>>()?;

    let mut study = new_study(budget).seeds(file.seeds.into_inner()).seed(file.seed);
    if let Some(gap) = file.stop_at_gap {
        if let Some(unknown) = problems.iter().find(|loaded| !loaded.has_optimum) {
            let reason = format!("`stop_at_gap` needs the `optimum` of problem `{}`", unknown.problem.name());
            return Err(at(gap.span(), &reason));
        }
        study = study.stop_at_gap(gap.into_inner());
    }
    for entry in file.arm {
        let span = entry.span();
        study = study.arm(arm(entry.into_inner(), &problems).map_err(|error| at(span, &error.to_string()))?);
    }
    let study = study.problems(problems.into_iter().map(|loaded| loaded.problem.budget(loaded.budget)));
    study.plan()?;
    Ok(study)
}

fn arm(ArmEntry { name, stages }: ArmEntry, problems: &[Loaded]) -> Result<Arm> {
    for Loaded { problem, dim, budget, .. } in problems.iter().filter(|_| !stages.is_empty()) {
        let total = stages
            .iter()
            .try_fold(0usize, |total, stage| Some(total.saturating_add(stage.least_length(*dim)?)));
        if let Some(total) = total.filter(|total| total < budget) {
            return Err(Error::Invalid(format!(
                "arm `{name}` may end after {total} of the {budget} evaluations on `{}`: leave out the length \
                 of its last stage, which then takes the rest",
                problem.name()
            )));
        }
    }
    Ok(Arm::from_stages(name, stages)?)
}

/// Text pasted from a web page may hold a special space, which the line in the message would not show.
fn syntax_error(text: &str, error: &toml::de::Error) -> Error {
    let offset = error.span().map_or(0, |span| span.start);
    let line = text.lines().nth(lines_before(text, offset)).unwrap_or_default();
    let hint = match line.chars().find(|c| c.is_whitespace() && !c.is_ascii()) {
        Some(space) => format!(". Replace the special space U+{:04X} with a plain one", u32::from(space)),
        None => String::new(),
    };
    located(text, offset, &format!("{}{hint}", error.message()))
}

fn lines_before(text: &str, offset: usize) -> usize {
    text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

/// An error that gives the number and the start of the line at `offset`.
fn located(text: &str, offset: usize, reason: &str) -> Error {
    let before = lines_before(text, offset);
    let line = text.lines().nth(before).unwrap_or_default().trim();
    let shown: String = line.chars().filter(|c| !c.is_control()).take(160).collect();
    // These are serde's words for a key, a name and a count.
    let reason = reason.replace("unknown field", "unknown key").replace("unknown variant", "unknown name");
    let count = "expected a whole number that is not negative";
    let reason = reason.replace("expected usize", count).replace("expected u64", count);
    let in_stage = reason.starts_with("unknown key") && reason.contains("`until_stalled`");
    let hint =
        if in_stage { ". A part's settings follow its name: `design.dpp = { percentile = 5 }`" } else { "" };
    let reason = reason + hint;
    Error::Invalid(match reason.strip_prefix("missing field") {
        Some(key) if offset == 0 => format!("the key{key} is missing"),
        _ => format!("line {}: {}\n    {shown}", before + 1, reason.replace("missing field", "missing key")),
    })
}
