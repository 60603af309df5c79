//! The statistics of searches and of fits, as rows of `summary.csv` and as tables.

use super::case::Case;
use super::fits::Fits;
use super::paired::Estimate;
use super::report::{Report, labels, show, show_share};
use super::search::Searches;
use crate::Result;
use bo_report::{Table, number};

pub(super) const FIT_TERMS: &str = "On each instance, a GP is fitted to ten designs from each band of diversity, \
    and their lengthscales are averaged. The error is that mean's distance from the optimal lengthscale, in percent \
    of it. The optimal value is the mode of fits to 1,000 to 1,200 points of one instance. A fit is near if it is \
    within a factor of 3 of that. On wildcat wells it is stuck if it is below 1.3, and so has not left ln 2.";

/// Arrays of two are for the 5th and the 95th percentile.
pub(super) struct SearchStatistics {
    pub cog: [Estimate; 2],
    pub ncog: Estimate,
    pub pcog: Estimate,
}

impl SearchStatistics {
    /// Computes them, and adds them to the report's summary.
    pub fn record(
        report: &mut Report,
        experiment: &str,
        cases: &[Case],
        searches: &Searches,
    ) -> Result<Self> {
        let (costs, first) = (searches.cog(), searches.first_gap().means()?);
        let (cog, ncog, pcog) = (costs.means()?, costs.difference()?, costs.percent(1)?);
        let metrics = [
            ("cog_5", &cog[0]),
            ("cog_95", &cog[1]),
            ("ncog", &ncog),
            ("pcog", &pcog),
            ("first_gap_5", &first[0]),
            ("first_gap_95", &first[1]),
        ];
        report.record(searches.protocol, experiment, cases, &metrics);
        Ok(Self { cog, ncog, pcog })
    }

    /// A row for each case and one for all, beside the thesis's figures if there are any.
    pub fn table(&self, cases: &[Case], heading: &str, thesis: &[f64]) -> Table {
        let columns = [&self.cog[0], &self.cog[1], &self.ncog, &self.pcog].map(Estimate::all);
        let compared = thesis.iter().any(|figure| !figure.is_nan());
        let rows = labels(cases).into_iter().enumerate().map(|(i, label)| {
            let thesis = compared.then(|| number(thesis.get(i).copied().unwrap_or(f64::NAN)));
            [label.into()].into_iter().chain(columns.iter().map(move |column| show(column[i]))).chain(thesis)
        });
        let headings = ["Problem", "COG, 5th", "COG, 95th", "NCOG", "PCOG"];
        Table::new(headings.into_iter().chain(compared.then_some(heading))).rows(rows)
    }
}

/// Arrays of two are for the 5th and the 95th percentile.
pub(super) struct FitStatistics {
    pub error: [Estimate; 2],
    pub error_difference: Estimate,
    pub near: [Estimate; 2],
    pub stuck: [Estimate; 2],
}

impl FitStatistics {
    /// Computes them, and adds them to the report's summary.
    pub fn record(report: &mut Report, experiment: &str, cases: &[Case], fits: &Fits) -> Result<Self> {
        let (errors, lengthscale) = (fits.error(), fits.lengthscale().means()?);
        let (error, error_difference) = (errors.means()?, errors.difference()?);
        let (near, stuck) = (fits.near().means()?, fits.stuck().means()?);
        let mut metrics = vec![
            ("lengthscale_5", &lengthscale[0]),
            ("lengthscale_95", &lengthscale[1]),
            ("error_5", &error[0]),
            ("error_95", &error[1]),
            ("error_difference", &error_difference),
            ("near_5", &near[0]),
            ("near_95", &near[1]),
        ];
        if can_stick(cases) {
            metrics.extend([("stuck_5", &stuck[0]), ("stuck_95", &stuck[1])]);
        }
        report.record(fits.protocol, experiment, cases, &metrics);
        Ok(Self { error, error_difference, near, stuck })
    }

    /// A row for each case and one for all.
    pub fn table(&self, cases: &[Case], fits: &Fits) -> Table {
        let headings = [
            "Problem",
            "Optimal",
            "Error, 5th",
            "Error, 95th",
            "Near, 5th",
            "Near, 95th",
            "Stuck, 5th",
            "Stuck, 95th",
        ];
        let width = if can_stick(cases) { 8 } else { 6 };
        let rows = labels(cases).into_iter().enumerate().map(|(i, label)| {
            let optimal = number(fits.optimal.get(i).map_or(f64::NAN, |optimal| optimal.lengthscale));
            let errors = self.error.iter().map(move |error| show(error.all()[i]));
            let shares = self.near.iter().chain(&self.stuck).map(move |share| show_share(share.all()[i]));
            [label.into(), optimal].into_iter().chain(errors).chain(shares).take(width)
        });
        Table::new(&headings[..width]).rows(rows)
    }
}

/// On the smaller boxes of the other functions, a lengthscale near ln 2 can be the right one.
fn can_stick(cases: &[Case]) -> bool {
    cases.iter().all(|case| case.family.is_some())
}
