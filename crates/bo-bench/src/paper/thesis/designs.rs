//! Every kind of design against uniform random points (sections 6.3 and 6.6).

use super::case::Case;
use super::lab::Lab;
use super::method::{Method, PROTOCOLS, protocol_name};
use super::plots;
use super::report::{Key, PROTOCOL_TERMS, Report, show};
use super::search::{Start, percentile_start};
use crate::Result;
use crate::paper::Options;
use bo_optimizer::{Design, Protocol};
use bo_report::{Plot, Table};
use bo_study::stats::Interval;

/// The first is the baseline.
fn starts() -> Vec<Start> {
    let usual = [
        ("random", Design::Random),
        ("Latin hypercube", Design::LatinHypercube),
        ("maximin Latin hypercube", Design::MaximinLatinHypercube),
        ("Sobol", Design::Sobol),
        ("k-DPP", Design::KDpp),
        ("diverse with clusters", Design::CLUSTERED),
    ];
    let usual = usual.map(|(name, design)| -> Start { (name.into(), Box::new(move |_| design)) });
    let ranked =
        [5.0, 25.0, 50.0, 75.0, 95.0, 100.0].map(|at| percentile_start(format!("{at}th percentile"), at));
    usual.into_iter().chain(ranked).collect()
}

pub(super) fn run(options: &Options) -> Result<String> {
    let (lab, cases, starts) = (Lab::new(options), Case::levels(2), starts());
    let names: Vec<&str> = starts.iter().map(|(name, _)| name.as_str()).collect();
    let mut report = Report::new("Which initial design is best?", Key::Problem);
    report.paragraph(format!(
        "The thesis suspects space-filling designs, and proposes diverse ones with local clusters: here 3 of 10 \
         points lie within 5% of the box's side of another. Each design is compared with uniform random points, on \
         wildcat wells of low, medium and high ruggedness in 2-D, with fitted hyper-parameters. COG is the sum of \
         the gaps to the optimum over 100 iterations, so lower is better. {PROTOCOL_TERMS}"
    ));
    let mut plot =
        Plot::new().y_categories(&names[1..]).x_label("COG against random points (%)").vline(0.0, "");
    for protocol in PROTOCOLS {
        // Designs differ little, and standard runs cost a tenth as much, so they get ten times the seeds.
        let lab = Lab {
            seeds: lab.seeds.saturating_mul(if protocol == Protocol::Standard { 10 } else { 1 }),
            ..lab
        };
        let (searches, name) =
            (lab.search_from(&starts, &cases, protocol, Method::FITTED)?, protocol_name(protocol));
        let (mut table, mut changes) = (Table::new(["Design", "COG", "Against random (%)"]), Vec::new());
        for (index, design) in names.iter().enumerate() {
            let costs = searches.cog_of([index, 0]);
            let ([cog, _], change) = (costs.means()?, costs.percent(names.len() - 1)?);
            report.record(protocol, design, &cases, &[("cog", &cog), ("against_random", &change)]);
            let against = if index == 0 { String::new() } else { show(change.pooled) };
            table = table.row([design.to_string(), show(cog.pooled), against]);
            changes.push(change.pooled);
        }
        let caption = format!(
            "The {name} protocol, {} seeds on each of 3 problems.\n\
             The change against random is a geometric mean over the problems. Its intervals hold together at 95%.",
            lab.seeds
        );
        report.table(table, caption);
        report.verdict(verdict(&names[1..], &changes[1..]));
        plot = plot.series(plots::forest(name, &changes[1..]));
    }
    report.figure(
        "designs",
        plot,
        "The change in COG from each design. Left of zero, it beats random points.",
    );
    report.save(options)
}

fn verdict(names: &[&str], changes: &[Interval]) -> String {
    let list = |clear: fn(&Interval) -> bool| {
        let found = names.iter().zip(changes).filter(|(_, change)| clear(change)).map(|(name, _)| *name);
        Some(found.collect::<Vec<_>>().join(", ")).filter(|list| !list.is_empty()).unwrap_or("none".into())
    };
    let (better, worse) = (list(|change| change.high < 0.0), list(|change| change.low > 0.0));
    format!("Better than random points: {better}. Worse: {worse}. Any others cannot be told apart from them.")
}
