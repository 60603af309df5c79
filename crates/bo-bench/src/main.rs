//! The `bo-bench` command.

use bo_bench::slurm::Submission;
use bo_bench::{Result, paper};
use bo_study::analysis::Analysis;
use bo_study::{Progress, Runner, Shard};
use clap::{Parser, Subcommand};
use indicatif::{ProgressBar, ProgressStyle};
use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

const EXAMPLES: &str = r#"Examples:
  bo-bench run study.toml --out results
  bo-bench submit study.toml --out results --shards 20 -- --time=1:00:00
  bo-bench paper morar

A study file:
  seeds = 20
  budget = 50
  problems = ["branin", "rastrigin-2d"]

  [[arm]]
  name = "random-10"
  stages = [{ design = "random", count = 10 }, { acquisition = "ei" }]

  [[arm]]
  name = "default"

Exit codes: 0 done, 1 error, 2 wrong usage, 3 done but some runs failed, 130 interrupted."#;

/// Compares Bayesian optimisers on your problems, and reruns published comparisons.
#[derive(Parser)]
#[command(name = "bo-bench", version, after_help = EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run a study, or resume it, and write its tables and report
    Run {
        /// The study file
        study: PathBuf,
        /// The result folder
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
        /// The number of threads [default: one per core]
        #[arg(long, value_name = "N")]
        threads: Option<usize>,
        /// Make only part I of N of the runs, counting from 0, for `merge` to join
        #[arg(long, value_name = "I/N")]
        shard: Option<Shard>,
    },
    /// Join a study's shards, and write its tables and report
    Merge {
        /// The result folder
        dir: PathBuf,
        /// The folders of shards that ran elsewhere, to copy into it
        shards: Vec<PathBuf>,
    },
    /// Run a study as a Slurm job array, followed by a merge
    Submit {
        /// The study file
        study: PathBuf,
        /// The result folder, on a file system that the nodes share
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
        /// The number of tasks in the array
        #[arg(long, value_name = "N", default_value_t = 10)]
        shards: u64,
        /// The most tasks that may run at once
        #[arg(long, value_name = "N")]
        at_once: Option<u64>,
        /// Options to pass on to sbatch
        #[arg(last = true)]
        sbatch: Vec<OsString>,
    },
    /// Show the problems, the parts of an arm and the papers' experiments
    List,
    /// Rerun an experiment from a paper, or resume it
    Paper {
        /// The experiment, as `list` names it
        name: String,
        /// Run at the paper's own scale
        #[arg(long)]
        full: bool,
        /// Use this many seeds
        #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
        seeds: Option<u64>,
        /// The result folder [default: results/NAME]
        #[arg(long, value_name = "DIR")]
        out: Option<PathBuf>,
        /// The number of threads [default: one per core]
        #[arg(long, value_name = "N")]
        threads: Option<usize>,
        /// The folder that holds lda.csv and svm.csv
        #[arg(long, value_name = "DIR")]
        tables: Option<PathBuf>,
    },
}

/// What to print, and how many runs failed.
type Outcome = (String, u64);

fn main() -> ExitCode {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} runs{msg}, {eta} left");
    let bar = ProgressBar::no_length().with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    let outcome = execute(Arguments::parse().command, &bar);
    bar.finish_and_clear();
    // A closed pipe or a full disk must not turn a message into a panic.
    match outcome {
        Ok((text, failed)) => {
            let _ = writeln!(std::io::stdout(), "{}", text.trim_end());
            ExitCode::from(if failed > 0 { 3 } else { 0 })
        }
        Err(bo_bench::Error::Study(bo_study::Error::Interrupted)) => {
            let _ = writeln!(std::io::stderr(), "Interrupted. The same command resumes the study.");
            ExitCode::from(130)
        }
        Err(error) => {
            let _ = writeln!(std::io::stderr(), "error: {}", error.to_string().trim_end());
            ExitCode::FAILURE
        }
    }
}

fn execute(command: Command, bar: &ProgressBar) -> Result<Outcome> {
    match command {
        Command::Run { study, out, threads, shard } => {
            let study = bo_bench::study_file::read(&study)?;
            let stop = Arc::default();
            // With no simulators to end, a signal may as well end the process at once.
            if study.has_external_problem() {
                bo_io::stop_on_signals(&stop);
            }
            let last = std::sync::Mutex::new(Progress::default());
            let runner = Runner::new().threads(threads.unwrap_or(0)).shard(shard.unwrap_or(Shard::WHOLE));
            let runner = runner.stop(stop).progress(|progress| {
                show(bar, progress);
                _ = last.lock().map(|mut last| *last = progress);
            });
            let results = bo_bench::run(&study, runner, &out)?;
            let Progress { total, reused, failed, .. } = last.into_inner().unwrap_or_default();
            let counts =
                format!("{total} runs: {reused} reused, {} made, {failed} failed.", total - reused - failed);
            if let Some(shard) = shard {
                return Ok((
                    format!("Shard {shard} has {counts} Join the shards with `bo-bench merge`."),
                    failed,
                ));
            }
            let (text, failed) = describe(&bo_bench::publish(&results, "Study results", &out)?, &out);
            Ok((format!("{counts}\n\n{text}"), failed))
        }
        Command::Merge { dir, shards } => {
            if !shards.is_empty() {
                bo_bench::claim(&dir)?;
            }
            let results = bo_study::Results::gather(&dir, &shards)?;
            Ok(describe(&bo_bench::publish(&results, "Study results", &dir)?, &dir))
        }
        Command::Submit { study, out, shards, at_once, sbatch } => {
            let program = std::env::current_exe().map_err(bo_bench::Error::experiment)?;
            let logs = out.join("slurm");
            let jobs = Submission { program, study, out, shards, at_once, options: sbatch }.submit()?;
            Ok((
                format!(
                    "Submitted job array {} and merge job {}. Logs: {}",
                    jobs.array,
                    jobs.merge,
                    logs.display()
                ),
                0,
            ))
        }
        Command::List => Ok((bo_bench::catalog(), 0)),
        Command::Paper { name, full, seeds, out, threads, tables } => {
            let (paper, bar) = (paper::find(&name)?, bar.clone());
            let out = out.unwrap_or_else(|| Path::new("results").join(paper.name));
            bo_bench::claim(&out)?;
            let any_failed = Arc::new(AtomicBool::new(false));
            let flag = any_failed.clone();
            let progress = Box::new(move |progress: Progress| {
                show(&bar, progress);
                flag.fetch_or(progress.failed > 0, Relaxed);
            });
            let options =
                paper::Options { full, seeds, out, threads: threads.unwrap_or(0), tables, progress };
            let findings = (paper.run)(&options)?;
            Ok((
                format!("{}\n\nResults: {}", findings.trim_end(), options.out.display()),
                any_failed.load(Relaxed).into(),
            ))
        }
    }
}

fn show(bar: &ProgressBar, progress: Progress) {
    bar.set_position(progress.done);
    if progress.done == progress.reused {
        // Reused runs took no time, and must not count toward the rate.
        bar.set_length(progress.total);
        bar.reset_eta();
    }
    if progress.failed > 0 {
        bar.set_message(format!(" ({} failed)", progress.failed));
    }
}

fn describe(analysis: &Analysis, folder: &Path) -> Outcome {
    let failed = analysis.problems.iter().flat_map(|problem| &problem.arms).map(|arm| arm.failed).sum();
    (bo_bench::describe(analysis, folder), failed)
}
