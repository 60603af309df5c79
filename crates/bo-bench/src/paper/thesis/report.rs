//! What an experiment hands back: a page with figures, `summary.csv`, and a few lines of text.

use super::case::Case;
use super::method::protocol_name;
use super::paired::Estimate;
use crate::paper::Options;
use crate::{Error, Result};
use bo_optimizer::Protocol;
use bo_report::{Figure, Page, Table};
use bo_study::stats::Interval;

/// The two columns of `summary.csv` that name a case.
#[derive(Clone, Copy)]
pub(super) enum Key {
    Family,
    Problem,
}

pub(super) struct Report {
    title: String,
    page: Page,
    text: String,
    key: Key,
    rows: Vec<Vec<String>>,
}

impl Report {
    pub fn new(title: &str, key: Key) -> Self {
        Self { title: title.into(), page: Page::new(title), text: String::new(), key, rows: Vec::new() }
    }

    pub fn heading(&mut self, text: impl AsRef<str>) {
        self.edit(|page| page.heading(text));
    }

    pub fn paragraph(&mut self, text: impl AsRef<str>) {
        self.edit(|page| page.paragraph(text));
    }

    pub fn figure(&mut self, name: impl AsRef<str>, figure: impl Into<Figure>, caption: impl AsRef<str>) {
        self.edit(|page| page.figure(name, figure, caption));
    }

    /// A table for the page alone.
    pub fn details(&mut self, table: Table, caption: impl AsRef<str>) {
        self.edit(|page| page.table(table, caption));
    }

    /// A table for both the page and the text.
    pub fn table(&mut self, table: Table, caption: impl AsRef<str>) {
        self.text += &format!("{}\n\n{}\n\n", caption.as_ref(), table.to_string().trim_end());
        self.details(table, caption);
    }

    /// A conclusion for both the page and the text.
    pub fn verdict(&mut self, text: impl AsRef<str>) {
        self.text += &format!("{}\n\n", text.as_ref());
        self.edit(|page| page.verdict(text));
    }

    /// Adds rows to `summary.csv`: for each metric, one per case and one, named `all`, over all of them.
    pub fn record(
        &mut self,
        protocol: Protocol,
        experiment: &str,
        cases: &[Case],
        metrics: &[(&str, &Estimate)],
    ) {
        for (index, case) in cases.iter().map(Some).chain([None]).enumerate() {
            let [first, second] = match (self.key, case) {
                (Key::Family, Some(Case { family: Some((s, a)), .. })) => [s.to_string(), a.to_string()],
                (_, Some(case)) => [case.problem.clone(), case.size.to_string()],
                (_, None) => ["all".into(), "all".into()],
            };
            for (metric, estimate) in metrics {
                let Interval { value, low, high } = estimate.all()[index];
                let names = [protocol_name(protocol), experiment, &first, &second, metric].map(String::from);
                self.rows.push(names.into_iter().chain([value, low, high].map(cell)).collect());
            }
        }
    }

    /// Writes the files, and returns the text.
    pub fn save(self, options: &Options) -> Result<String> {
        let summary = if self.rows.is_empty() { None } else { Some(self.summary()?) };
        options.save(&self.title, &self.page, summary.as_deref())?;
        Ok(self.text.trim_end().into())
    }

    fn summary(&self) -> Result<Vec<u8>> {
        let [first, second] = match self.key {
            Key::Family => ["smoothness", "amplitude"],
            Key::Problem => ["problem", "design_size"],
        };
        let mut csv = csv::Writer::from_writer(Vec::new());
        csv.write_record(["protocol", "experiment", first, second, "metric", "value", "low", "high"])?;
        self.rows.iter().try_for_each(|row| csv.write_record(row))?;
        csv.into_inner().map_err(|error| Error::experiment(error.into_error()))
    }

    fn edit(&mut self, change: impl FnOnce(Page) -> Page) {
        self.page = change(std::mem::replace(&mut self.page, Page::new("")));
    }
}

/// One seed gives an interval no ends.
fn cell(number: f64) -> String {
    if number.is_finite() { number.to_string() } else { String::new() }
}

/// An interval in a table or a sentence.
pub(super) fn show(interval: Interval) -> String {
    bo_report::interval(interval.value, interval.low, interval.high)
}

/// A share in percent.
pub(super) fn show_share(share: Interval) -> String {
    format!("{:.0}% [{:.0}, {:.0}]", 100.0 * share.value, 100.0 * share.low, 100.0 * share.high)
}

/// The cases' labels, and one for all of them.
pub(super) fn labels(cases: &[Case]) -> Vec<&str> {
    cases.iter().map(|case| case.label.as_str()).chain(["all"]).collect()
}

/// The terms that every page of searches needs.
pub(super) const TERMS: &str = "The gap is the distance from the best value so far to the optimum, and COG is its \
    sum over the iterations after the initial design. NCOG is the mean COG from the 5th percentile of diversity \
    less that from the 95th, and PCOG is NCOG in percent of the latter: both are positive where diversity helps. \
    A run ends at a gap of 0.1. The arms meet the same instances, and brackets and bands are 95% bootstrap \
    intervals over those pairs.";

pub(super) const PROTOCOL_TERMS: &str = "The published protocol is that of the authors' code: raw units, every fit \
    started from a lengthscale of ln 2, and a light search of the acquisition. The standard protocol fits from \
    the data's own scales with weak priors, and searches the acquisition thoroughly.";
