//! The `bo` command: arguments in, messages and exit codes out.

mod arguments;
mod progress;
mod run;

use arguments::{Files, Method, SpaceFile, Verb};
use bo_cli::{Campaign, Design, Error, Experiment, Replicate, Result, Validation};
use bo_core::Outcome;
use bo_io::CommandError;
use clap::Parser;
#[cfg(unix)]
use signal_hook::{consts, flag};
use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
#[cfg(unix)]
use std::sync::{Arc, atomic::AtomicBool};

#[derive(Clone, Copy)]
enum Exit {
    Done = 0,
    Failed = 1,
    Arguments = 2,
    Input = 3,
    Command = 4,
    Busy = 5,
    Nothing = 6,
    Interrupted = 130,
}

fn main() -> ExitCode {
    // With a handler, a quota on file sizes gives an error rather than a sudden death.
    #[cfg(unix)]
    flag::register(consts::SIGXFSZ, Arc::<AtomicBool>::default()).expect("this signal can be handled");
    let verb = Verb::parse();
    let is_prediction = matches!(verb, Verb::Predict { .. });
    let exit = execute(verb).unwrap_or_else(|error| {
        let (exit, advice) = classify(&error, is_prediction);
        say(format_args!("Error: {error}{advice}"));
        exit
    });
    ExitCode::from(exit as u8)
}

fn execute(verb: Verb) -> Result<Exit> {
    match verb {
        Verb::Init { space } => {
            bo_cli::init(&space)?;
            say(format_args!("Wrote {}. Edit it to describe your experiment.", space.display()));
            Ok(Exit::Done)
        }
        Verb::Design { space, count, same, method, percentile, seed, out } => {
            let method = design(method, percentile)?;
            let experiment = experiment(&space)?;
            let same = parameters_named(&experiment, &same)?;
            let experiment = bo_cli::sharing(experiment, &same, count.get(), seed.into())?;
            let table = bo_cli::design(&experiment, method, count.get(), seed.into())?;
            if table.history().len() < count.get() {
                let points = counted(table.history().len(), "point");
                let of_kind =
                    if same.is_empty() && space.fix.is_empty() { "" } else { " with such a setting" };
                say(format_args!("Note: the space has only {points}{of_kind}."));
            }
            if let Some(out) = out {
                Campaign::new(experiment, &out).start(&table)?;
                say(format_args!("Wrote {} to {}.", counted(table.history().len(), "row"), out.display()));
                return Ok(Exit::Done);
            }
            // A script that reads the output expects no byte-order mark.
            print(table.as_bytes().strip_prefix("\u{feff}".as_bytes()).unwrap_or(table.as_bytes()))
        }
        Verb::Suggest { files, count, same, budget, append } => {
            let mut campaign = campaign(files, budget)?;
            campaign.same = parameters_named(&campaign.experiment, &same)?;
            suggest(&campaign, count.get(), append)
        }
        Verb::Run(arguments) => run::execute(arguments),
        Verb::Report { files, out, json } => report(files, out, json),
        Verb::Predict { files, file, file_sheet } => {
            predict(&campaign(files, None)?, &file, file_sheet.as_deref())
        }
    }
}

fn experiment(space: &SpaceFile) -> Result<Experiment> {
    let experiment = Experiment::read(&space.path)?;
    if experiment.left_out() > 0 {
        say(format_args!(
            "Note: left out {} beyond the bounds or restrictions, or with the same settings as an earlier one.",
            counted(experiment.left_out(), "candidate")
        ));
    }
    let fixed = |experiment: Experiment, (name, value): &(String, String)| experiment.pinned(name, value);
    space.fix.iter().try_fold(experiment, fixed).map_err(|error| Error::Setting(error.to_string()))
}

fn parameters_named(experiment: &Experiment, texts: &[String]) -> Result<Vec<String>> {
    let names = texts.iter().map(|text| experiment.parameter_named(text).map(String::from));
    names.collect::<Result<_, _>>().map_err(|error| Error::Setting(format!("--same: {error}")))
}

fn campaign(files: Files, budget: Option<NonZeroUsize>) -> Result<Campaign> {
    Ok(Campaign {
        sheet: files.sheet,
        seed: files.seed.into(),
        budget: budget.map(usize::from),
        ..Campaign::new(experiment(&files.space)?, files.data)
    })
}

fn design(method: Option<Method>, percentile: Option<f64>) -> Result<Design> {
    Ok(match (method, percentile) {
        (Some(Method::Dpp) | None, Some(percentile @ 0.0..=100.0)) => Design::dpp_percentile(percentile),
        (_, Some(_)) => {
            return Err(Error::Setting("--percentile is from 0 to 100, and goes with --method dpp".into()));
        }
        (Some(Method::Dpp), None) => Design::dpp_percentile(95.0),
        (Some(Method::Lhs) | None, None) => Design::LatinHypercube,
        (Some(Method::Random), None) => Design::Random,
        (Some(Method::Sobol), None) => Design::Sobol,
        (Some(Method::Kdpp), None) => Design::KDpp,
        (Some(Method::Clustered), None) => Design::CLUSTERED,
    })
}

fn suggest(campaign: &Campaign, count: usize, append: bool) -> Result<Exit> {
    let suggestion = if append { campaign.append(count) } else { campaign.suggest(count) }?;
    let (data, found, rows) = (campaign.data.display(), suggestion.points.len(), &suggestion.history.trials);
    print(&suggestion.csv)?;
    warn_of_unsaved(suggestion.unsaved);
    if let [first, ..] = suggestion.outside[..] {
        let rows = counted(suggestion.outside.len(), "row");
        say(format_args!(
            "Note: the model also uses {rows} outside the bounds or constraints, from line {first}."
        ));
    }
    if let Some(Replicate { index, line }) = suggestion.replicate {
        say(format_args!(
            "Note: suggested row {} is a replicate of line {line}. Run it afresh: the difference shows the noise.",
            index + 1
        ));
    }
    match rows.iter().filter(|row| row.outcome == Outcome::Pending).count() {
        0 => {}
        pending => {
            say(format_args!("Note: {} with no result counted as under way.", counted(pending, "row")))
        }
    }
    if let Some(budget) = campaign.budget.filter(|&budget| rows.len() + found > budget) {
        say(format_args!("Note: this goes beyond the budget of {}.", counted(budget, "row")));
    }
    let space = &campaign.experiment.space;
    let is_plate = !campaign.same.is_empty() || (0..space.dim()).any(|j| space.is_pinned(j));
    let of_kind = if is_plate { " with such a setting" } else { "" };
    if found == 0 {
        say(format_args!("Every point of the space{of_kind} has been tried or is under way."));
        return Ok(Exit::Nothing);
    }
    if found < count {
        say(format_args!("Note: the space has only {}{of_kind} left.", counted(found, "untried point")));
    }
    if append {
        say(format_args!("Added {} to {data}, from line {}.", counted(found, "row"), suggestion.line));
    }
    if suggestion.parted_links {
        say(parted_links(&campaign.data));
    }
    Ok(Exit::Done)
}

fn report(files: Files, out: Option<PathBuf>, json: bool) -> Result<Exit> {
    let out = out.unwrap_or_else(|| files.data.with_extension("report.html"));
    let is_out =
        |path: &Path| path.canonicalize().is_ok_and(|path| out.canonicalize().is_ok_and(|out| out == path));
    if is_out(&files.data) || is_out(&files.space.path) {
        return Err(Error::Setting(format!("the page would overwrite {}", out.display())));
    }
    let analysis = campaign(files, None)?.analyze()?;
    let findings = if json { analysis.json() } else { analysis.to_string() };
    print((findings + "\n").as_bytes())?;
    warn_of_unsaved(analysis.unsaved);
    if bo_cli::write_whole(&out, analysis.html().as_bytes())?.parted_links {
        say(parted_links(&out));
    }
    say(format_args!("Wrote {}.", out.display()));
    Ok(Exit::Done)
}

fn predict(campaign: &Campaign, file: &Path, sheet: Option<&str>) -> Result<Exit> {
    let predictions = campaign.predict(file, sheet)?;
    print(&predictions.csv)?;
    if let [first, ..] = predictions.outside[..] {
        let rows = counted(predictions.outside.len(), "row");
        let file = file.display();
        say(format_args!("Note: {file} has {rows} outside the bounds or constraints, from line {first}."));
    }
    if predictions.explained < Validation::POOR {
        say(format_args!(
            "Note: the model predicts poorly so far (R² = {:.2}), so go by the intervals.",
            predictions.explained
        ));
    }
    Ok(Exit::Done)
}

fn classify(error: &Error, is_prediction: bool) -> (Exit, &'static str) {
    match error {
        Error::Input(bo_io::Error::Read { path, source }) if source.kind() == ErrorKind::NotFound => {
            match path.extension().is_some_and(|extension| extension == "toml") {
                true => (Exit::Input, "\n`bo init` writes a space file to start from."),
                false if is_prediction => (Exit::Input, ""),
                false => (Exit::Input, "\n`bo suggest --append` starts a new data file."),
            }
        }
        Error::Input(bo_io::Error::SeveralSheets { .. }) if is_prediction => (
            Exit::Input,
            "\nName the sheet of runs with --sheet, and that of settings to predict with --file-sheet.",
        ),
        Error::Input(bo_io::Error::SeveralSheets { .. }) => (Exit::Input, "\nChoose one with --sheet."),
        Error::Input(_) => (Exit::Input, ""),
        Error::Setting(_) | Error::Design(_) => (Exit::Arguments, ""),
        Error::Command(CommandError::Unavailable) | Error::Outage { .. } => {
            (Exit::Command, "\nOnce the command works again, the same `bo run` resumes.")
        }
        Error::Command(CommandError::Start { .. }) => {
            (Exit::Command, "\nThere is no shell: write ./name for a program in this folder.")
        }
        Error::Command(_) => (Exit::Command, ""),
        Error::KeepsFailing { .. } => {
            (Exit::Command, "\nMend the command or, if those points really do fail, raise --max-failures.")
        }
        Error::Unsaved { cause, .. } => (classify(cause, is_prediction).0, ""),
        Error::Busy(_) | Error::Locked { .. } | Error::OpenElsewhere { .. } => (Exit::Busy, ""),
        Error::Optimizer(bo_optimizer::Error::NoResults) | Error::TooFewResults => {
            (Exit::Nothing, "\nThe data file needs more rows with a number as their result.")
        }
        _ => (Exit::Failed, ""),
    }
}

fn print(text: &[u8]) -> Result<Exit> {
    match io::stdout().write_all(text).and_then(|()| io::stdout().flush()) {
        Err(source) if source.kind() != ErrorKind::BrokenPipe => {
            Err(Error::Write { path: "the output".into(), source })
        }
        _ => Ok(Exit::Done),
    }
}

/// Unlike `eprintln!`, this lets a run go on when its log can no longer be written.
fn say(message: impl Display) {
    let _ = io::stderr().write_all(format!("{message}\n").as_bytes());
}

fn warn_of_unsaved(count: usize) {
    if count > 0 {
        let results = counted(count, "result");
        say(format_args!(
            "Warning: the data file may lack {results} of the last run. The next `bo run` puts them in."
        ));
    }
}

fn parted_links(file: &Path) -> String {
    format!(
        "Note: {} had a hard link, which keeps the old content. A symbolic link would follow every change.",
        file.display()
    )
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
