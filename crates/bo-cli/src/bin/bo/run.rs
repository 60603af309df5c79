//! `bo run`: its arguments, and how it ends.

use crate::arguments::Files;
use crate::progress::{Progress, results, settings};
use crate::{Exit, campaign, counted, say};
use bo_cli::{Campaign, Command, Ending, Error, History, Result, Run, Template};
use clap::Args;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

#[derive(Args)]
#[command(after_help = "\
The command is started with no shell, and {name} stands for a parameter's value. Its result is the last
line that it prints: a number or, for several results, `mass=3.2 stress=180` or a JSON object.
Rows that have no result are evaluated first. To resume, give the same command again.

Examples:
  bo run --budget 40 -- ./simulate --t {temperature} --solvent={solvent}
  bo run --budget 200 --jobs 4 --timeout 10m -- python3 train.py {rate} {layers}
  bo run --budget 60 --template model.inp -- ./solver model.inp
  bo run --budget 200 --jobs 20 --slurm --sbatch=--mem=4G -- ./simulate {x}")]
pub struct Arguments {
    #[command(flatten)]
    files: Files,
    /// How many rows the data file should have in the end
    #[arg(long, value_name = "B")]
    budget: NonZeroUsize,
    /// How many evaluations run side by side
    #[arg(long, value_name = "J", default_value = "1")]
    jobs: NonZeroUsize,
    /// Count a longer evaluation as failed: seconds, or a time such as 90s, 10m or 2h
    #[arg(long, value_name = "T", value_parser = duration)]
    timeout: Option<Duration>,
    /// After this many failures in a row, stop unless a setting that worked still does
    #[arg(long, value_name = "N", default_value = "5")]
    max_failures: NonZeroUsize,
    /// First put back earlier runs' results that the data file has lost
    #[arg(long)]
    recover: bool,
    /// Fill in a copy of this file or folder for each row, and run the command beside it. May be repeated
    #[arg(long, value_name = "FILE")]
    template: Vec<PathBuf>,
    /// Run each evaluation as a Slurm batch job
    #[arg(long)]
    slurm: bool,
    /// An option for sbatch, such as --sbatch=--mem=4G. It implies --slurm, and may be repeated
    #[arg(long, value_name = "OPTION", allow_hyphen_values = true)]
    sbatch: Vec<String>,
    /// The program and its arguments
    #[arg(last = true, required = true)]
    command: Vec<String>,
}

pub fn execute(arguments: Arguments) -> Result<Exit> {
    let Arguments { files, budget, jobs, timeout, max_failures, recover, template, slurm, sbatch, command } =
        arguments;
    let campaign = campaign(files, Some(budget))?;
    let slurm = (slurm || !sbatch.is_empty()).then_some(sbatch);
    if slurm.is_none() {
        check_scheduler(&command[0])?;
    }
    let templates = template.iter().map(|path| Template::read(path, &campaign.experiment.space));
    let options = Run {
        jobs: jobs.get(),
        max_failures: max_failures.get(),
        recover,
        templates: templates.collect::<Result<_, _>>()?,
        slurm,
        ..Run::new(Command::new(command).timeout(timeout))
    };
    check_placeholders(&campaign, &options)?;
    run(&campaign, &options)
}

/// Points those who call Slurm themselves to `--slurm`.
fn check_scheduler(program: &str) -> Result<()> {
    match Path::new(program).file_name().and_then(|name| name.to_str()) {
        Some("sbatch") => {
            let reason =
                "sbatch prints a job's number, not its result: use --slurm, and give the program itself";
            return Err(Error::Setting(reason.into()));
        }
        // Inside an allocation, srun is the way to use its nodes.
        Some("srun") if std::env::var_os("SLURM_JOB_ID").is_none() => {
            say(
                "Note: srun's jobs end with this run. With --slurm, jobs go on, and the next run takes them up.",
            );
        }
        _ => {}
    }
    Ok(())
}

fn check_placeholders(campaign: &Campaign, run: &Run) -> Result<()> {
    let space = &campaign.experiment.space;
    if let Some((option, parameter)) = run.command.dangling_option(space) {
        let name = &parameter.name;
        say(format_args!(
            "Warning: where `{name}` does not exist, {option} is left without it. If they belong together, write \
             {option}={{{name}}}."
        ));
    }
    let unused = space.parameters().iter().filter(|parameter| {
        !run.command.mentions(parameter) && !run.templates.iter().any(|template| template.mentions(parameter))
    });
    let unused: Vec<_> = unused.map(|parameter| format!("{{{}}}", parameter.name)).collect();
    // A candidate's name tells a command all that it needs.
    let is_used = |name: &String| {
        run.command.has_placeholder(name)
            || run.templates.iter().any(|template| template.has_placeholder(name))
    };
    if unused.is_empty() || campaign.experiment.other_columns().iter().any(is_used) {
        return Ok(());
    }
    let unused = unused.join(", ");
    let in_command = run.command.stray_placeholder(space).map(|stray| ("the command", stray));
    let mut in_templates =
        run.templates.iter().filter_map(|template| Some(("a template", template.stray_placeholder(space)?)));
    if let Some((place, stray)) = in_command.or_else(|| in_templates.next()) {
        return Err(Error::Setting(format!(
            "{place} has {stray}, which is no parameter, and lacks {unused}"
        )));
    }
    let subject =
        if run.templates.is_empty() { "the command does" } else { "the command and its templates do" };
    say(format_args!("Warning: {subject} not use {unused}."));
    Ok(())
}

fn run(campaign: &Campaign, run: &Run) -> Result<Exit> {
    bo_io::stop_on_signals(&run.stop);
    let mut progress = Progress::new(campaign);
    let (ending, history) = campaign.run(run, move |event| progress.show(event))?;
    let outputs = &campaign.experiment.outputs;
    let result = history.measured().next();
    // A row under another fixed value, or with an unavailable one, is no answer to this run.
    let space = &campaign.experiment.space;
    let inside =
        History { trials: history.measured().filter(|trial| space.admits(&trial.point)).cloned().collect() };
    let history = if inside.is_empty() { &history } else { &inside };
    match outputs.best(history).map(|best| &history.trials[best]) {
        Some(_) if outputs.has_front() => {
            say(format_args!(
                "The front has {}. `bo report` shows it.",
                counted(outputs.front(history).len(), "row")
            ));
        }
        Some(best) => say(format_args!(
            "Best: {} at {}",
            results(campaign, &best.outcome),
            settings(campaign, &best.point)
        )),
        None if result.is_some() => say("No row meets every limit yet. `bo report` shows the nearest."),
        None => {}
    }
    let (message, exit) = match (ending, result) {
        (Ending::Interrupted, _) => ("Interrupted. The same command resumes the run.", Exit::Interrupted),
        (_, None) => {
            ("Error: every evaluation failed. Clear a row's result to have it tried again.", Exit::Command)
        }
        (Ending::Exhausted, _) => ("Every point of the space has been tried.", Exit::Done),
        (Ending::Complete, _) => ("The budget is spent. A larger --budget goes on from here.", Exit::Done),
    };
    say(message);
    Ok(exit)
}

fn duration(text: &str) -> Result<Duration, &'static str> {
    let units =
        [("ms", 1e-3), ("s", 1.0), ("min", 60.0), ("m", 60.0), ("h", 3600.0), ("d", 86_400.0), ("", 1.0)];
    let seconds = units
        .iter()
        .find_map(|(unit, size)| Some(text.strip_suffix(unit)?.trim().parse::<f64>().ok()? * size));
    let duration = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration
        .filter(|duration| !duration.is_zero())
        .ok_or("write a time above zero, such as 90, 90s, 10m or 2h")
}
