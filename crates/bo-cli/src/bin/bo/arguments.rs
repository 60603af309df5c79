//! The command line.

use crate::run;
use clap::{Args, Parser, ValueEnum};
use std::num::NonZeroUsize;
use std::path::PathBuf;

/// Find the best settings for an experiment or a simulation in few runs.
///
/// A space file says what may vary. A CSV file or an Excel workbook holds the runs and their results, and is the whole state.
#[derive(Parser)]
#[command(
    name = "bo",
    version,
    after_help = "\
Examples:
  bo init                             Write space.toml, to be edited
  bo suggest --count 4 --append       Add four runs to results.csv; fill in their results and repeat
  bo run --budget 40 -- ./simulate --t {temperature}
  bo report                           Show the best settings, and write a page of figures
  bo predict ideas.csv                Predict the results of settings that you have not tried

Exit codes:
  0 done, 1 cannot write or compute, 2 wrong arguments, 3 fault in the space file or data file,
  4 the command does not work, 5 another run has the file, 6 nothing to suggest or report, 130 interrupted"
)]
pub enum Verb {
    /// Write a commented space file, to be edited
    #[command(after_help = "Example:\n  bo init --space bread.toml")]
    Init {
        /// The space file to create
        #[arg(long, value_name = "FILE", default_value = "space.toml")]
        space: PathBuf,
    },
    /// Print runs that cover the space, as a new data file
    #[command(after_help = "\
Examples:
  bo design --count 12 --out results.csv
  bo design --count 12 --out plan.xlsx
  bo design --count 10 --method dpp --percentile 5 --seed 2")]
    Design {
        #[command(flatten)]
        space: SpaceFile,
        /// How many rows
        #[arg(long, value_name = "N")]
        count: NonZeroUsize,
        /// Give all rows one value of this parameter, chosen at random. It may be repeated
        #[arg(long, value_name = "NAME")]
        same: Vec<String>,
        /// How they are chosen [default: lhs, or dpp with --percentile]
        #[arg(long, ignore_case = true)]
        method: Option<Method>,
        /// For dpp: how diverse the rows are, from 0 (clumped) to 100 (spread out) [default: 95]
        #[arg(long, value_name = "P")]
        percentile: Option<f64>,
        /// The seed of every random choice
        #[arg(long, value_name = "N", default_value_t = 0)]
        seed: u64,
        /// Write them to a new file, which is a workbook if it ends in .xlsx
        #[arg(long, value_name = "FILE")]
        out: Option<PathBuf>,
    },
    /// Print the next runs to make
    #[command(after_help = "\
In the data file, a result is a number, `failed`, or empty while its run is under way.

Examples:
  bo suggest --count 4 --append
  bo suggest --count 8 --same temperature --fix humidity=40
  bo suggest --space bread.toml --data bakes.csv --budget 30")]
    Suggest {
        #[command(flatten)]
        files: Files,
        /// How many runs to make side by side
        #[arg(long, value_name = "N", default_value = "1")]
        count: NonZeroUsize,
        /// Give all rows one value of this parameter, which the search chooses. It may be repeated
        #[arg(long, value_name = "NAME")]
        same: Vec<String>,
        /// How many rows you plan in all, so that the search can pace itself
        #[arg(long, value_name = "B")]
        budget: Option<NonZeroUsize>,
        /// Also add the rows to the data file, which is created if need be
        #[arg(long)]
        append: bool,
    },
    /// Optimise the number that a command prints
    Run(run::Arguments),
    /// Print the best settings, and write a page of figures
    #[command(
        after_help = "Examples:\n  bo report\n  bo report --json\n  bo report --data bakes.csv --out bakes.html"
    )]
    Report {
        #[command(flatten)]
        files: Files,
        /// The page to write [default: the data file's name, ending in .report.html]
        #[arg(long, value_name = "FILE")]
        out: Option<PathBuf>,
        /// Print the findings as JSON
        #[arg(long)]
        json: bool,
    },
    /// Print a file's rows, with the predicted result of each
    #[command(after_help = "\
Each row gains the prediction and the ends of its 95% interval, which leaves out the noise of a single run.

Example:
  bo predict ideas.csv > predicted.csv")]
    Predict {
        #[command(flatten)]
        files: Files,
        /// The settings: a CSV file or a workbook with a column for each parameter
        file: PathBuf,
        /// The sheet that holds them, if several could
        #[arg(long, value_name = "NAME")]
        file_sheet: Option<String>,
    },
}

#[derive(Args)]
pub struct SpaceFile {
    /// The space file
    #[arg(long = "space", value_name = "FILE", default_value = "space.toml")]
    pub path: PathBuf,
    /// Keep to this value of a parameter. Rows with other values still inform the model. It may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    pub fix: Vec<(String, String)>,
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) =
        text.split_once('=').ok_or("write a parameter and its value, such as temperature=70")?;
    Ok((name.into(), value.into()))
}

#[derive(Args)]
pub struct Files {
    #[command(flatten)]
    pub space: SpaceFile,
    /// The data file, CSV or .xlsx: one row per run, with a column for each parameter and one for the result
    #[arg(long, value_name = "FILE", default_value = "results.csv")]
    pub data: PathBuf,
    /// The sheet that holds the runs, if several in a workbook could
    #[arg(long, value_name = "NAME")]
    pub sheet: Option<String>,
    /// The seed of every random choice
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Method {
    /// Independent uniform points
    Random,
    /// A Latin hypercube: each parameter's range is covered evenly
    Lhs,
    /// A scrambled Sobol sequence
    Sobol,
    /// A random set at a chosen percentile of diversity
    Dpp,
    /// A draw from a determinantal point process, which favours diverse sets
    Kdpp,
    /// Well-spread points, some with a close neighbour
    Clustered,
}
