//! The figures of section 3.4, on ranking designs by their determinants.

use super::case::band;
use super::lab::Lab;
use super::report::{Key, Report};
use super::scan::grid;
use crate::paper::Options;
use crate::{Error, Result};
use bo_core::Seed;
use bo_report::{Figure, Heatmap, Plot, Series, Table, number};
use bo_study::Runner;
use ranked_dpp::{Band, Dpp, Ranker};
use std::hint::black_box;
use std::time::Instant;

pub(super) fn gamma(options: &Options) -> Result<String> {
    let powers: Vec<i32> = (-8..=0).collect();
    let scan = Lab::new(options).scan_gamma(&powers)?;
    let correlations = scan.correlations();
    let names = powers.iter().map(|power| format!("1e{power}"));

    let mut report = Report::new("How γ changes the ranking of designs", Key::Problem);
    report.paragraph(
        "The thesis's figure 3.7 scans γ from 1e-7 to 1e-2 for a range that ranks designs alike, and it uses 1e-5. \
         As there, 10,000 random sets of 10 points of a 100 × 100 grid are ranked by ln det exp(−γ |x − y|²).",
    );
    let rows = names.clone().zip(correlations.row_iter()).map(|(name, row)| {
        [name].into_iter().chain(row.iter().map(|rho| format!("{rho:.3}"))).collect::<Vec<_>>()
    });
    let table = Table::new(["γ".into()].into_iter().chain(names.clone())).rows(rows);
    report.table(table, "Spearman's correlation between the rankings under two values of γ.");
    report.verdict(format!(
        "The middle of the longest run of values that all correlate at 0.95 or more is γ = {}.",
        number(scan.gamma())
    ));
    let map = Heatmap::new(powers.len(), correlations.iter().copied()).label("Rank correlation").numbers();
    let plot =
        Plot::new().x_categories(names.clone()).y_categories(names).x_label("γ").y_label("γ").heatmap(map);
    report.figure("gamma", plot, "The same correlations.");
    report.save(options)
}

/// The mean microseconds that `work` takes, and its last result.
fn time<T>(repeats: u32, mut work: impl FnMut() -> T) -> (f64, T) {
    let start = Instant::now();
    let last = (1..repeats).fold(work(), |_, _| black_box(work()));
    (1e6 * start.elapsed().as_secs_f64() / f64::from(repeats), last)
}

/// To construct the ranked DPP and the exact k-DPP, and then to draw from each.
fn timings(k: usize, repeats: u32) -> ranked_dpp::Result<[f64; 4]> {
    // Large enough for the exact kernel to have a rank above every k.
    const GAMMA: f64 = 1e-2;
    let (grid, mut rng, (low, high)) = (grid()?, Seed::default().rng(), band(95.0));
    let (rank, ranking) = time(repeats, || Ranker::new(k).gamma(GAMMA).rank(&grid));
    let (decompose, exact) = time(repeats, || Dpp::on_grid(&grid, GAMMA));
    let (ranking, exact, band) = (ranking?, exact?, Band::new(low, high)?);
    let (prepare, sampler) = time(repeats, || exact.of_size(k));
    let (draw, set) = time(10_000 * repeats, || ranking.draw(band, &mut rng));
    let sampler = set.and(sampler)?;
    let (sample, _) = time(10 * repeats, || sampler.sample(&mut rng));
    Ok([rank, decompose + prepare, draw, sample])
}

pub(super) fn timing(options: &Options) -> Result<String> {
    const SIZES: [usize; 6] = [5, 10, 20, 40, 70, 100];
    // Times belong to the machine and the moment, so they are taken on one thread and never stored.
    let runner = Runner::new().threads(1).progress(&options.progress);
    let times = runner.map("timing", &SIZES, |&k| timings(k, if options.full { 10 } else { 2 }))?;
    let times: Vec<[f64; 4]> = times.into_iter().collect::<Result<_, _>>().map_err(Error::experiment)?;

    let mut report = Report::new("The cost of ranked and exact DPP sampling", Key::Problem);
    report.paragraph(
        "The thesis's figure 3.8 finds that the ranked DPP is the quicker to construct, at a cost linear in k, and \
         that it draws in constant time. Both methods here use its 100 × 100 grid, with γ = 0.01, and the ranking \
         has 10,000 sets. The exact method decomposes one 100 × 100 matrix per axis, as a grid allows. On 10,000 \
         scattered points it would have to decompose the whole kernel matrix.",
    );
    let rows =
        SIZES.iter().zip(&times).map(|(k, times)| [k.to_string()].into_iter().chain(times.map(number)));
    let table =
        Table::new(["k", "Construct ranked", "Construct exact", "Draw ranked", "Draw exact"]).rows(rows);
    report.table(table, "Microseconds on one thread.");
    let line = |name, column: usize| {
        Series::line(name, SIZES.map(|k| k as f64), times.iter().map(|row| row[column]))
    };
    let panels = [("Construction", 0), ("One draw", 2)].map(|(title, first)| {
        let plot = Plot::new().title(title).x_label("k").y_label("Microseconds").log_x().log_y();
        plot.series(line("ranked", first)).series(line("exact k-DPP", first + 1))
    });
    report.figure("dpp-timing", Figure::grid(2, panels), "Time against the size of a set.");
    report.save(options)
}
