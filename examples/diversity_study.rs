//! Does a diverse initial design help a Bayesian optimiser?
//!
//! This reruns the three experiments in chapter 4 of Kamrah's thesis, and writes `results/diversity_study/`.
//! Finished runs are kept there, so an interrupted study resumes.
//!
//! ```text
//! cargo run --example diversity_study             # 10 seeds
//! cargo run --example diversity_study -- --full   # the thesis's 100
//! ```

use bo_bench::paper::Options;
use bo_bench::paper::thesis::{Case, Experiments, Lab, Method};
use bo_optimizer::Protocol;
use indicatif::{ProgressBar, ProgressStyle};
use std::error::Error;
use std::process::ExitCode;

fn study(options: &Options, bar: &ProgressBar) -> bo_bench::Result<String> {
    // Sixteen families of random landscapes, from smooth to rugged. On each instance, the lab compares
    // 10 points that huddle (the 5th percentile of diversity) with 10 that spread out (the 95th).
    let families = Case::wildcat_grid();
    let lab = Lab::new(options);

    // How the GP is set up decides the answer, so we ask twice: the authors' way, and the usual way.
    let mut experiments = Vec::new();
    for protocol in [Protocol::Published, Protocol::Standard] {
        // 1. Optimise from both designs, refitting the GP at every step. Which closes the gap sooner?
        bar.set_message(format!("{protocol:?} protocol, experiment 1"));
        let fitted = lab.search(&families, protocol, Method::FITTED)?;

        // 2. Fit the GP to the designs alone. Which comes nearer the lengthscale that 1,000 points give?
        bar.set_message(format!("{protocol:?} protocol, experiment 2"));
        let fits = lab.fit(&families, protocol)?;

        // 3. Give both the optimal hyper-parameters, so that only their coverage of the space differs.
        bar.set_message(format!("{protocol:?} protocol, experiment 3"));
        let fixed = lab.search(&families, protocol, Method::FIXED)?;

        experiments.push(Experiments { fitted, fits, fixed });
    }

    // Pair the designs by instance, bootstrap the intervals, and write the table and the report.
    lab.report(&experiments)
}

fn run() -> Result<(), Box<dyn Error>> {
    let full = match &std::env::args_os().skip(1).collect::<Vec<_>>()[..] {
        [] => false,
        [flag] if flag == "--full" => true,
        _ => return Err("the only option is --full".into()),
    };
    let bar =
        ProgressBar::no_length().with_style(ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}")?);
    let shown = bar.clone();
    let mut options = Options { full, ..Options::new("results/diversity_study") };
    options.progress = Box::new(move |progress| {
        shown.set_length(progress.total);
        shown.set_position(progress.done);
    });

    let findings = study(&options, &bar);
    bar.finish_and_clear();
    println!("{}\n\nThe figures are in {}", findings?, options.out.join("report.html").display());
    Ok(())
}

fn main() -> ExitCode {
    run().inspect_err(|error| eprintln!("error: {error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
