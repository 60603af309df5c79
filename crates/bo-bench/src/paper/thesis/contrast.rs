//! The thesis's comparison of two designs, on any cases and with any methods.

use super::case::Case;
use super::fits::{Fits, is_near};
use super::lab::Lab;
use super::method::{Method, PROTOCOLS, protocol_name};
use super::paired::{Estimate, winner};
use super::report::{Key, PROTOCOL_TERMS, Report, TERMS, labels, show, show_share};
use super::search::Searches;
use super::tables::{FIT_TERMS, FitStatistics, SearchStatistics};
use super::{plots, published};
use crate::Result;
use bo_report::{Figure, Plot, Table};
use bo_study::stats::Interval;

/// The 5th against the 95th percentile, under both protocols.
pub(super) struct Contrast<'a> {
    pub title: &'a str,
    /// What the thesis found or predicts, and how it is tested.
    pub question: &'a str,
    pub cases: Vec<Case>,
    pub methods: &'a [Method],
    /// Whether to run experiment 2 as well.
    pub fits: bool,
}

impl Contrast<'_> {
    pub fn run(&self, lab: Lab) -> Result<String> {
        let mut report = Report::new(self.title, Key::Problem);
        let (mut searches, mut fits) = (Vec::new(), Vec::new());
        for protocol in PROTOCOLS {
            for &method in self.methods {
                let runs = lab.search(&self.cases, protocol, method)?;
                let statistics =
                    SearchStatistics::record(&mut report, &method.to_string(), &self.cases, &runs)?;
                searches.push((runs, statistics));
            }
            if self.fits {
                let runs = lab.fit(&self.cases, protocol)?;
                let statistics = FitStatistics::record(&mut report, "lengthscale", &self.cases, &runs)?;
                fits.push((runs, statistics));
            }
        }
        report.paragraph(self.question);
        report
            .paragraph(format!("{TERMS} Over several problems, PCOG is a geometric mean. {PROTOCOL_TERMS}"));
        self.summarize(&mut report, lab.seeds, &searches);
        for (runs, FitStatistics { near, .. }) in &fits {
            // Errors have no upper bound, so their mean over unlike functions would speak only of the worst.
            let misses = runs.average(|fit, optimal| f64::from(!is_near(fit, optimal))).difference()?;
            report.verdict(format!(
                "At learning the lengthscale under the {} protocol, {}:\n\
                 {} of fits are within a factor of 3 from the 5th percentile, and {} from the 95th.",
                protocol_name(runs.protocol),
                winner(misses.pooled),
                show_share(near[0].pooled),
                show_share(near[1].pooled)
            ));
        }
        for of_protocol in searches.chunks(self.methods.len()) {
            self.show_searches(&mut report, of_protocol)?;
        }
        if self.fits {
            self.show_fits(&mut report, &fits);
        }
        report.save(lab.options)
    }

    fn summarize(&self, report: &mut Report, seeds: u64, searches: &[(Searches, SearchStatistics)]) {
        let rows = searches.iter().map(|(runs, statistics)| {
            let (protocol, pcog) = (protocol_name(runs.protocol).into(), statistics.pcog.pooled);
            [protocol, runs.method.to_string(), show(statistics.ncog.pooled), show(pcog), winner(pcog).into()]
        });
        let iterations = self.cases.iter().map(|case| case.iterations).max().unwrap_or(0);
        report.table(
            Table::new(["Protocol", "Hyper-parameters", "NCOG", "PCOG", "By PCOG"]).rows(rows),
            format!(
                "Over {} problems and {seeds} seeds, with up to {iterations} iterations.",
                self.cases.len()
            ),
        );
        let panel = |searches: &[(Searches, SearchStatistics)]| {
            let plot = Plot::new()
                .y_categories(labels(&self.cases))
                .x_label("COG, 5th / 95th")
                .vline(1.0, "")
                .log_x();
            let plot = plot.title(protocol_name(searches[0].0.protocol));
            let series = searches
                .iter()
                .map(|(runs, found)| plots::forest(runs.method.to_string(), &ratios(&found.pcog)));
            series.fold(plot, Plot::series)
        };
        let figure = Figure::grid(2, searches.chunks(self.methods.len()).map(panel));
        report.figure("pcog", figure, "PCOG as a ratio, cut off at 0.01 and 100. Above 1, diversity helps.");
    }

    fn show_searches(&self, report: &mut Report, searches: &[(Searches, SearchStatistics)]) -> Result<()> {
        let protocol = protocol_name(searches[0].0.protocol);
        report.heading(format!("Searches under the {protocol} protocol"));
        let named: Vec<_> = searches.iter().map(|(runs, _)| (runs.method.to_string(), runs)).collect();
        let panels = plots::differences(&named)?.into_iter().zip(&self.cases);
        report.figure(
            format!("differences-{protocol}"),
            Figure::grid(3, panels.map(|(plot, case)| plot.title(&case.label))),
            "The gap from the 5th percentile less that from the 95th. Above zero, diversity is ahead.",
        );
        for (runs, statistics) in searches {
            let thesis = |case| published::pcog(case, runs.method).unwrap_or(f64::NAN);
            let thesis: Vec<f64> = self.cases.iter().map(thesis).collect();
            report.details(
                statistics.table(&self.cases, "Thesis's PCOG", &thesis),
                format!("Hyper-parameters {}.", runs.method),
            );
        }
        Ok(())
    }

    fn show_fits(&self, report: &mut Report, fits: &[(Fits, FitStatistics)]) {
        report.heading("The lengthscale that a design teaches");
        report.paragraph(FIT_TERMS);
        for (runs, statistics) in fits {
            let protocol = protocol_name(runs.protocol);
            let plot = plots::lengthscales(
                &plots::relative_lengthscales(runs),
                self.cases.iter().map(|case| &case.label),
            );
            let caption = format!("Each instance's mean fitted lengthscale under the {protocol} protocol.");
            report.figure(format!("lengthscales-{protocol}"), plot, caption);
            report
                .details(statistics.table(&self.cases, runs), format!("Fits under the {protocol} protocol."));
        }
    }
}

/// With few seeds an interval can span many powers of ten, which would hide all the others.
fn ratios(pcog: &Estimate) -> Vec<Interval> {
    let ratio = |percent: f64| (1.0 + percent / 100.0).clamp(0.01, 100.0);
    let ratios = |i: Interval| Interval { value: ratio(i.value), low: ratio(i.low), high: ratio(i.high) };
    pcog.all().into_iter().map(ratios).collect()
}
