//! Chapter 4 in two dimensions: the three experiments on the grid of wildcat families.

use super::case::{ARMS, Case, STEPS};
use super::fits::Fits;
use super::lab::Lab;
use super::method::{Method, PROTOCOLS, protocol_name};
use super::paired::{Estimate, winner};
use super::published::{self, grid_mean, with_mean};
use super::report::{Key, PROTOCOL_TERMS, Report, TERMS, labels, show, show_share};
use super::search::Searches;
use super::{plots, tables};
use crate::paper::Options;
use crate::{Error, Result};
use bo_report::{Figure, Plot, Series, Table, number};
use bo_study::stats::Interval;

/// The three experiments of chapter 4 under one protocol.
#[derive(Debug, Clone)]
pub struct Experiments {
    /// Experiment 1.
    pub fitted: Searches,
    /// Experiment 2.
    pub fits: Fits,
    /// Experiment 3.
    pub fixed: Searches,
}

pub(super) fn run(options: &Options) -> Result<String> {
    let (lab, families) = (Lab::new(options), Case::wildcat_grid());
    let run = |protocol| {
        Ok(Experiments {
            fitted: lab.search(&families, protocol, Method::FITTED)?,
            fits: lab.fit(&families, protocol)?,
            fixed: lab.search(&families, protocol, Method::FIXED)?,
        })
    };
    lab.report(&PROTOCOLS.into_iter().map(run).collect::<Result<Vec<_>>>()?)
}

/// The statistics of one protocol. Arrays of two are for the 5th and the 95th percentile.
struct Findings<'a> {
    name: &'static str,
    runs: &'a Experiments,
    fitted: tables::SearchStatistics,
    fixed: tables::SearchStatistics,
    fits: tables::FitStatistics,
    /// NCOG with fixed hyper-parameters less NCOG with fitted ones.
    gain: Estimate,
}

impl Lab<'_> {
    /// Writes `summary.csv`, `report.html` and its figures for experiments on [`Case::wildcat_grid`], one set for
    /// each protocol. Returns a small table and the verdicts.
    pub fn report(&self, experiments: &[Experiments]) -> Result<String> {
        let families = Case::wildcat_grid();
        let on_grid = |runs: &Experiments| {
            [runs.fitted.gaps.len(), runs.fits.optimal.len(), runs.fixed.gaps.len()] == [families.len(); 3]
        };
        if experiments.is_empty() || !experiments.iter().all(on_grid) {
            return Err(Error::Invalid("the report needs experiments on all 16 wildcat families".into()));
        }
        let mut report = Report::new("Does a diverse initial design help a Bayesian optimiser?", Key::Family);
        let mut findings = Vec::new();
        for runs in experiments {
            let protocol = runs.fitted.protocol;
            let fitted = tables::SearchStatistics::record(&mut report, "1", &families, &runs.fitted)?;
            let fits = tables::FitStatistics::record(&mut report, "2", &families, &runs.fits)?;
            let fixed = tables::SearchStatistics::record(&mut report, "3", &families, &runs.fixed)?;
            let gain = runs.fixed.cog().against(&runs.fitted.cog()).difference()?;
            report.record(protocol, "3", &families, &[("ncog_gain", &gain)]);
            findings.push(Findings { name: protocol_name(protocol), runs, fitted, fixed, fits, gain });
        }

        report.paragraph(format!(
            "A rerun of chapter 4 of Kamrah's thesis, Effects of Diverse Initialization on Bayesian Optimizers \
             (2023). On {} instances of each of 16 families of wildcat wells, an optimiser starts from 10 points \
             at the 5th or the 95th percentile of diversity, and makes up to 100 iterations. {PROTOCOL_TERMS}",
            self.seeds
        ));
        report.paragraph(TERMS);
        let caption = format!(
            "Means over 16 families and {} seeds, with 95% intervals, from the 5th and 95th percentiles of diversity.\n\
 COG sums the gap to the optimum over a run. NCOG is that of the 5th less that of the 95th.",
            self.seeds
        );
        report.table(overview(&findings), caption);
        findings.iter().for_each(|findings| report.verdict(findings.verdict()));
        report.figure("headline", headline(&findings), "The main results, over all families.");
        report.heading("The landscapes");
        report.figure("gallery", plots::gallery()?, plots::GALLERY_CAPTION);

        report.heading("Experiment 1: hyper-parameters fitted at every step");
        searches(
            &mut report,
            &findings,
            |f| (&f.runs.fitted, &f.fitted),
            &with_mean(&published::NCOG_FITTED),
        )?;
        report.heading("Experiment 2: the lengthscale that a design teaches");
        fits(&mut report, &findings);
        report.heading("Experiment 3: hyper-parameters fixed at their optimal values");
        report.paragraph(
            "In the authors' code the fixed values were lost after the first step, which made the rest of each \
             run a random search. Here they stay fixed, so these figures are expected to differ from the thesis's.",
        );
        searches(&mut report, &findings, |f| (&f.runs.fixed, &f.fixed), &with_mean(&published::NCOG_FIXED))?;
        report.save(self.options)
    }
}

impl Findings<'_> {
    fn verdict(&self) -> String {
        let (fitted, fixed) = (self.fitted.ncog.pooled, self.fixed.ncog.pooled);
        let gain = match self.gain.pooled {
            Interval { low, .. } if low > 0.0 => "makes diversity worth more",
            Interval { high, .. } if high < 0.0 => "makes diversity worth less",
            _ => "does not measurably change what diversity is worth",
        };
        format!(
            "Under the {} protocol:\n\
             1. With fitted hyper-parameters, {}: NCOG {}.\n\
             2. At learning the lengthscale, {}: error of the 5th less the 95th, {} points.\n\
             3. With fixed hyper-parameters, {}: NCOG {}.\n\
             Fixing them {gain}: NCOG changes by {}.",
            self.name,
            winner(fitted),
            show(fitted),
            winner(self.fits.error_difference.pooled),
            show(self.fits.error_difference.pooled),
            winner(fixed),
            show(fixed),
            show(self.gain.pooled),
        )
    }
}

fn overview(findings: &[Findings]) -> Table {
    let whole = |grid| format!("{:.0}", grid_mean(grid));
    let share = |grid| format!("{:.0}%", 100.0 * grid_mean(grid));
    type Row = (&'static str, String, fn(&Findings) -> String);
    let rows: [Row; 10] = [
        ("Fitted: COG, 5th", whole(&published::COG_5), |f| show(f.fitted.cog[0].pooled)),
        ("Fitted: COG, 95th", whole(&published::COG_95), |f| show(f.fitted.cog[1].pooled)),
        ("Fitted: NCOG", whole(&published::NCOG_FITTED), |f| show(f.fitted.ncog.pooled)),
        ("Designs alone: fits stuck, 5th", share(&published::STUCK_5), |f| {
            show_share(f.fits.stuck[0].pooled)
        }),
        ("Designs alone: fits stuck, 95th", share(&published::STUCK_95), |f| {
            show_share(f.fits.stuck[1].pooled)
        }),
        ("Designs alone: error (%), 5th", "25 to 68".into(), |f| show(f.fits.error[0].pooled)),
        ("Designs alone: error (%), 95th", "68 to 93".into(), |f| show(f.fits.error[1].pooled)),
        ("Fixed: COG, 5th", number(f64::NAN), |f| show(f.fixed.cog[0].pooled)),
        ("Fixed: COG, 95th", number(f64::NAN), |f| show(f.fixed.cog[1].pooled)),
        ("Fixed: NCOG", whole(&published::NCOG_FIXED), |f| show(f.fixed.ncog.pooled)),
    ];
    let row = |(name, thesis, ours): Row| [name.into(), thesis].into_iter().chain(findings.iter().map(ours));
    let ours = findings.iter().map(|f| format!("Ours, {}", f.name));
    Table::new(["Measure".into(), "Thesis".into()].into_iter().chain(ours)).rows(rows.map(row))
}

fn headline(findings: &[Findings]) -> Figure {
    let panel = |rows: [&str; 2], thesis: [f64; 2], ours: fn(&Findings) -> [Interval; 2]| {
        let plot = Plot::new().y_categories(rows).series(plots::thesis_marks("thesis", thesis).color(6));
        let series = |f: &Findings| plots::forest(format!("{} protocol", f.name), &ours(f));
        findings.iter().map(series).fold(plot, Plot::series)
    };
    let ncog = [&published::NCOG_FITTED, &published::NCOG_FIXED].map(grid_mean);
    let stuck = [&published::STUCK_5, &published::STUCK_95].map(grid_mean);
    let panels = [
        panel(["fitted", "fixed"], ncog, |f| [f.fitted.ncog.pooled, f.fixed.ncog.pooled])
            .title("What a diverse design gains")
            .x_label("NCOG (positive favours diversity)")
            .vline(0.0, ""),
        panel(ARMS.map(|arm| arm.0), stuck, |f| [f.fits.stuck[0].pooled, f.fits.stuck[1].pooled])
            .title("Fits stuck at the start")
            .x_label("Share of fits to a design"),
    ];
    Figure::grid(2, panels).panel_size(280.0, 130.0)
}

fn searches<'a>(
    report: &mut Report,
    findings: &'a [Findings],
    select: fn(&'a Findings) -> (&'a Searches, &'a tables::SearchStatistics),
    thesis: &[f64],
) -> Result<()> {
    let (families, method) = (Case::wildcat_grid(), select(&findings[0]).0.method);
    let gaps = findings.iter().map(|f| Ok(plots::gaps(select(f).0)?.title(f.name)));
    let gaps = Figure::grid(2, gaps.collect::<Result<Vec<_>>>()?).share_y();
    report.figure(format!("gaps-{method}"), gaps, "The gap after each iteration, over all families.");

    let named: Vec<_> = findings.iter().map(|f| (f.name.into(), select(f).0)).collect();
    let caption = "The gap from the 5th percentile less that from the 95th. Above zero, diversity is ahead.";
    report.figure(format!("differences-{method}"), plots::family_grid(plots::differences(&named)?), caption);

    let plot = Plot::new().y_categories(labels(&families)).x_label("NCOG").vline(0.0, "");
    let plot = plot.series(plots::thesis_marks("thesis", thesis.iter().copied()).color(6));
    let plot =
        findings.iter().map(|f| plots::forest(f.name, &select(f).1.ncog.all())).fold(plot, Plot::series);
    report.figure(
        format!("ncog-{method}"),
        plot,
        "NCOG for each smoothness s and amplitude a, beside the thesis's.",
    );
    for f in findings {
        let table = select(f).1.table(&families, "Thesis's NCOG", thesis);
        report.details(table, format!("Hyper-parameters {method}, {} protocol.", f.name));
    }
    Ok(())
}

fn fits(report: &mut Report, findings: &[Findings]) {
    let families = Case::wildcat_grid();
    report.paragraph(tables::FIT_TERMS);
    for f in findings {
        let lengthscales = f.runs.fits.lengthscale().0;
        let panel = |row: usize| {
            let cells = 4 * row..4 * row + 4;
            let optimal = f.runs.fits.optimal[cells.clone()].iter().map(|optimal| optimal.lengthscale);
            let boxes = |arm: usize| {
                Series::boxes(ARMS[arm].0, lengthscales[cells.clone()].iter().map(|case| case[arm].clone()))
            };
            let plot = Plot::new().x_categories(STEPS).x_label("Amplitude").y_label("Lengthscale").log_y();
            let plot = plot.title(format!("smoothness {}", STEPS[row])).series(boxes(0));
            plot.series(Series::points("optimal", [0.0, 1.0, 2.0, 3.0], optimal).color(6)).series(boxes(1))
        };
        let caption = format!("Each instance's mean fitted lengthscale under the {} protocol.", f.name);
        report.figure(
            format!("lengthscales-{}", f.name),
            Figure::grid(4, (0..4).map(panel)).share_y().panel_size(190.0, 220.0),
            caption,
        );
        report.details(f.fits.table(&families, &f.runs.fits), format!("Fits under the {} protocol.", f.name));
    }
    let thesis = [&published::STUCK_5, &published::STUCK_95].map(|grid| grid.as_flattened());
    let rows = families.iter().enumerate().map(|(i, family)| {
        let [less, more] = thesis.map(|shares| format!("{:.0}%", 100.0 * shares[i]));
        [family.label.clone(), number(published::LENGTHSCALE.as_flattened()[i]), less, more]
    });
    let table = Table::new(["Problem", "Optimal lengthscale", "Stuck, 5th", "Stuck, 95th"]).rows(rows);
    report.details(table, "The same figures in the authors' stored fits.");
}
