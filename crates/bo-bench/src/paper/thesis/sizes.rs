//! How the size of a design decides whether its diversity matters to the fit (figures 4.4 and 5.4 to 5.6).

use super::case::{ARMS, Case};
use super::lab::Lab;
use super::method::{PROTOCOLS, protocol_name};
use super::plots;
use super::published::SIZES;
use super::report::{Key, PROTOCOL_TERMS, Report};
use super::tables::{FIT_TERMS, FitStatistics};
use crate::Result;
use crate::paper::Options;
use bo_report::{Figure, Plot, Series, Table};

pub(super) fn wildcat(options: &Options) -> Result<String> {
    let [[.., flat], [.., solid]] = [2, 3].map(Case::levels);
    let claim = "On rugged wildcat wells, the thesis finds three regimes. In 2-D the less diverse design has the \
        advantage at 10 points, and both learn from about 40. In 3-D neither learns below 26 points, the less \
        diverse one has the advantage from 35 to 75, and both learn from about 100.";
    let sweeps =
        [(flat, &[3, 5, 10, 15, 20, 30, 40, 60][..]), (solid, &[5, 10, 20, 30, 40, 50, 75, 100, 150])];
    sweep(Lab::new(options), claim, &sweeps)
}

pub(super) fn classic(options: &Options) -> Result<String> {
    let claim = "The thesis chose the design sizes of its table 5.1 as those at which the less diverse design has \
        the advantage.";
    let of_dim =
        |dim| SIZES.map(|(name, _)| (Case::named(name, dim, 0), &[4, 5, 8, 12, 20, 30, 40, 60, 75][..]));
    sweep(Lab::quick(options, 3), claim, &(2..=5).flat_map(of_dim).collect::<Vec<_>>())
}

/// An arm has learnt the lengthscale if at least half of its fits are near the optimal one.
fn regime(near: [f64; 2]) -> usize {
    usize::from(near[0] >= 0.5) + 2 * usize::from(near[1] >= 0.5)
}

const REGIMES: [&str; 4] = ["Neither learns", "Only the 5th", "Only the 95th", "Both learn"];

fn sweep(lab: Lab, claim: &str, sweeps: &[(Case, &[usize])]) -> Result<String> {
    let mut report = Report::new("How large must a design be to teach the lengthscale?", Key::Problem);
    report.paragraph(format!("{claim} Here an arm has learnt if at least half of its fits are near."));
    report.paragraph(format!("{FIT_TERMS} {PROTOCOL_TERMS}"));
    let sized = |(case, sizes): &(Case, &[usize])| -> Vec<Case> {
        let at =
            |&size: &usize| Case { size, label: format!("{}, {size} points", case.label), ..case.clone() };
        sizes.iter().map(at).collect()
    };
    let cases: Vec<Case> = sweeps.iter().flat_map(sized).collect();
    for protocol in PROTOCOLS {
        let (fits, name) = (lab.fit(&cases, protocol)?, protocol_name(protocol));
        let statistics = FitStatistics::record(&mut report, "lengthscale", &cases, &fits)?;
        let ratios = plots::relative_lengthscales(&fits);
        let mut table = Table::new(["Problem"].into_iter().chain(REGIMES));
        let (mut boxes, mut shares, mut rows) = (Vec::new(), Vec::new(), 0..0);
        for (case, sizes) in sweeps {
            rows = rows.end..rows.end + sizes.len();
            let near = statistics.near.each_ref().map(|near| &near.cases[rows.clone()]);
            let sizes_in = |wanted: usize| {
                let within = (0..sizes.len()).filter(|&i| regime(near.map(|arm| arm[i].value)) == wanted);
                within.map(|i| sizes[i].to_string()).collect::<Vec<_>>().join(", ")
            };
            table = table.row([case.label.clone()].into_iter().chain((0..REGIMES.len()).map(sizes_in)));

            let frame = |plot: Plot| plot.title(&case.label).x_label("Points in the design");
            boxes.push(frame(plots::lengthscales(&ratios[rows.clone()], *sizes)));
            let lines = ARMS.iter().zip(near).map(|((arm, _), near)| {
                let line =
                    Series::line(*arm, sizes.iter().map(|&size| size as f64), near.iter().map(|i| i.value));
                plots::with_ends(line, near)
            });
            let plot = Plot::new().log_x().y_range(0.0, 1.0).y_label("Share of fits near").hline(0.5, "");
            shares.push(frame(lines.fold(plot, Plot::series)));
        }
        report.heading(format!("The {name} protocol"));
        report
            .table(table, format!("The design sizes in each regime: {name} protocol, {} seeds.", lab.seeds));
        let caption = "The share of fits within a factor of 3 of the optimal lengthscale.";
        report.figure(format!("near-{name}"), Figure::grid(3, shares), caption);
        let caption = "Each instance's mean fitted lengthscale.";
        report.figure(format!("lengthscales-{name}"), Figure::grid(3, boxes), caption);
        report.details(statistics.table(&cases, &fits), format!("Fits under the {name} protocol."));
    }
    report.save(lab.options)
}
