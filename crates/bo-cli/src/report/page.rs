//! An analysis as a web page.

use super::advice::capitalized;
use super::words::{aim, limit, listed};
use super::{Analysis, Findings, OutputFindings};
use bo_report::Page;

impl Analysis {
    /// A page that needs no other file: the advice, the results, effects, importances and a check of the model.
    pub fn html(&self) -> String {
        let mut page = Page::new(self.title()).verdict(self.advice());
        if let Some(settings) = self.settings() {
            page = page.table(settings, "The settings to use. Brackets are 95% intervals.");
        }
        if let Some(figure) = self.front_figure() {
            page = page.figure("front", figure, "What each row measured. Lines mark the limits and targets.");
        }
        page = page.table(self.leading_rows(), format!("{}.", self.leading_title()));
        page = self.remarks().into_iter().fold(page, Page::paragraph);
        if !self.experiment.outputs.has_front() {
            page = page.heading("Results").figure("convergence", self.results_plot(), self.results_caption());
        }
        let Some(findings) = &self.findings else { return page.html() };
        findings.outputs.iter().fold(page, |page, found| self.with_model(page, findings, found)).html()
    }

    fn title(&self) -> String {
        let aims = capitalized(&listed(self.outputs().iter().filter_map(aim)));
        let limits: Vec<String> = self
            .outputs()
            .iter()
            .filter_map(|output| Some(format!("{} {}", output.name, limit(output)?)))
            .collect();
        match limits.len() {
            0 => aims,
            1..=3 => format!("{aims}, with {}", limits.join(" and ")),
            count => format!("{aims}, within {count} limits"),
        }
    }

    fn results_caption(&self) -> String {
        let order = match self.is_sorted_by_result() {
            true => {
                "Each result, by its line. The rows are sorted by result, so the order of the runs is unknown."
            }
            false if self.experiment.outputs.has_limits() => {
                "Each result, in the order of the rows, and the best so far within the limits."
            }
            false => "Each result, in the order of the rows, and the best so far.",
        };
        format!("{order} Marks for rows that failed or lie off the scale stand just beyond the others.")
    }

    fn with_model(&self, page: Page, findings: &Findings, found: &OutputFindings) -> Page {
        let output = &self.outputs()[found.index];
        let name = &output.name;
        let of_output = if self.outputs().len() > 1 { format!(": {name}") } else { String::new() };
        let space = &self.experiment.space;
        let giving_way = match (space.constraints(), space.rules()) {
            ([], []) => "",
            _ => " Parameters that share a constraint with it give way as little as they must.",
        };
        let failures = match self.counts() {
            [_, 0, _] => "",
            _ => " Marks along the edge show its values in the runs that failed.",
        };
        let central = self.leaders.iter().chain(&self.nearest).find(|row| row.point == findings.optimum);
        let centre = match central.filter(|_| !findings.has_optimum) {
            Some(row) => format!("the settings of line {}", row.line),
            None => "the predicted best".into(),
        };
        let absent = match space.active(&findings.optimum).contains(&false) {
            true => " One that does not exist there is shown at the best row that has it.",
            false => "",
        };
        let varying = format!(
            "as one parameter varies and the others stay at {centre} (the vertical line).{giving_way}{absent}"
        );
        let mut page = page
            .heading(format!("Importance{of_output}"))
            .figure(
                "importance",
                self.importances_plot(found),
                format!(
                    "How much the predicted {name} changes when one parameter is set at random, within the range \
                     beside its name. Interactions count for each parameter in them.{giving_way}"
                ),
            )
            .heading(format!("Effects{of_output}"))
            .figure(
                "effects",
                self.effects_figure(findings, found),
                format!("The predicted {name}, with its 95% interval, {varying}{failures}"),
            );
        if let Some(limit) = limit(output) {
            let caption = format!("The chance that the true {name} is {limit}, {varying}");
            page = page.figure("chances", self.chances_figure(findings, found), caption);
        }
        page.heading(format!("Leave-one-out check{of_output}")).figure(
            "leave-one-out",
            self.validation_plot(found),
            "Each result against what the results at other settings predict for it, with a 95% interval. \
             A sound model keeps near the diagonal, and about 19 of 20 bars cross it.",
        )
    }
}
