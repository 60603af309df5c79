//! The figures of chapter 3 that show its landscapes, its kernel and its optimal hyper-parameters.

use super::case::{ARMS, Case};
use super::density::density;
use super::fits::nu;
use super::lab::Lab;
use super::method::{PROTOCOLS, kernel_name, matern, protocol_name};
use super::plots;
use super::published::NCOG_BY_NU;
use super::report::{Key, PROTOCOL_TERMS, Report, show};
use super::scales::Scales;
use crate::paper::Options;
use crate::{Error, Result};
use bo_core::{Points, Seed};
use bo_gp::{Data, Gp, Hyperparameters};
use bo_report::{Figure, Plot, Series, Table, number};

pub(super) fn gallery(options: &Options) -> Result<String> {
    let mut report = Report::new("Wildcat wells", Key::Problem);
    report.verdict(
        "Smoothness sets the size of a landscape's features, and amplitude their height beside its peak.",
    );
    report.figure("gallery", plots::gallery()?, plots::GALLERY_CAPTION);
    report.save(options)
}

pub(super) fn kernel_samples(options: &Options) -> Result<String> {
    const LENGTHSCALES: [f64; 2] = [20.0, 5.0];
    let xs = Points::from_flat(1, (0..=400).map(|i| f64::from(i) / 4.0).collect())?;
    let mut panels = Vec::new();
    for lengthscale in LENGTHSCALES {
        for (nu, _) in NCOG_BY_NU {
            // One observation so far away leaves the prior as it is.
            let data = Data::new(Points::from_flat(1, vec![1e6])?, vec![0.0]).map_err(Error::experiment)?;
            let prior = Gp::new(Hyperparameters::new(matern(nu)?, 1.0, vec![lengthscale], 1e-6), data);
            let draws = prior.and_then(|gp| gp.sample(&xs, 3, Seed::default())).map_err(Error::experiment)?;
            let lines = draws.column_iter().enumerate().map(|(i, draw)| {
                Series::line("", xs.as_flat().iter().copied(), draw.iter().copied()).color(i)
            });
            panels.push(lines.fold(Plot::new().x_label("x").y_label("f(x)"), Plot::series));
        }
    }
    let figure = Figure::grid(NCOG_BY_NU.len(), panels)
        .column_titles(NCOG_BY_NU.map(|(nu, _)| kernel_name(nu)))
        .row_titles(LENGTHSCALES.map(|lengthscale| format!("lengthscale {lengthscale}")));
    let mut report = Report::new("Samples from Matérn kernels", Key::Problem);
    report
        .verdict("ν sets how rough a sample is up close, and the lengthscale how far it goes between turns.");
    report.figure(
        "kernel-samples",
        figure.share_y(),
        "Three draws from each prior (the thesis's figure 3.2).",
    );
    report.save(options)
}

pub(super) fn hyperparameters(options: &Options) -> Result<String> {
    let (lab, cases) = (Lab::new(options), [Case::wildcat(2, 0.6, 0.4)]);
    let instances: Vec<_> = (0..lab.seeds.min(5)).map(|number| (&cases[0], number)).collect();
    let mut report = Report::new("Optimal hyper-parameters", Key::Problem);
    report.paragraph(format!(
        "The thesis's figures 3.4 to 3.6, on wildcat wells of smoothness 0.6 and amplitude 0.4. An optimal value is \
         the top of the peak of largest area in the density of fits to nested samples. The thesis finds that \
         diversity changes only the lengthscale that 10 points teach. {PROTOCOL_TERMS}"
    ));
    for protocol in PROTOCOLS {
        let (fits, name) = (lab.fit(&cases, protocol)?, protocol_name(protocol));
        let large = lab.large_fits(&instances, protocol, nu(protocol))?;
        let optimal: Vec<Scales> = large.iter().map(|fits| Scales::mode(fits)).collect();
        let mut table = Table::new(["Parameter", "Optimal, by instance", "5th", "95th", "5th less 95th"]);
        let (mut traces, mut densities, mut boxes) = (Vec::new(), Vec::new(), Vec::new());
        for (index, parameter) in Scales::NAMES.into_iter().enumerate() {
            let (values, modes) = (Scales::column(&large[0], index), Scales::column(&optimal, index));
            let curve = density(&values);
            let curve =
                Series::line("", curve.iter().map(|point| point.0), curve.iter().map(|point| point.1));
            densities.push(
                Plot::new().x_label(parameter).y_label("Density").series(curve).vline(modes[0], "optimal"),
            );
            let trace = Series::points("", lab.large_sizes().into_iter().map(|size| size as f64), values);
            traces.push(
                Plot::new().x_label("Points").y_label(parameter).series(trace).hline(modes[0], "optimal"),
            );

            let learnt = fits.average(|fit, _| fit.values()[index]);
            let plot = Plot::new().x_categories([parameter]).log_y();
            let plot = modes.iter().fold(plot, |plot, &mode| plot.hline(mode, "optimal"));
            let arms =
                ARMS.iter().zip(&learnt.0[0]).map(|((arm, _), means)| Series::boxes(*arm, [means.clone()]));
            boxes.push(arms.fold(plot, Plot::series));

            let ([less, more], difference) = (learnt.means()?, learnt.difference()?);
            report.record(
                protocol,
                parameter,
                &cases,
                &[("mean_5", &less), ("mean_95", &more), ("difference", &difference)],
            );
            let modes = modes.into_iter().map(number).collect::<Vec<_>>().join(", ");
            table = table.row(
                [parameter.into(), modes].into_iter().chain([less, more, difference].map(|e| show(e.pooled))),
            );
        }
        report.heading(format!("The {name} protocol"));
        report.table(
            table,
            format!("Mean fits to designs of 10 points: {name} protocol, {} seeds.", lab.seeds),
        );
        let caption = "Fits to large samples of the first instance, and their densities.";
        report.figure(format!("modes-{name}"), Figure::grid(4, traces.into_iter().chain(densities)), caption);
        let caption =
            "Each instance's mean fit to ten designs, and the optimal values of the first instances.";
        report.figure(format!("learnt-{name}"), Figure::grid(4, boxes), caption);
    }
    report.save(options)
}
